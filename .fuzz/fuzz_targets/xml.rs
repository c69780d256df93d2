//! Any XML opens or is refused. What is listed is damaged, or can be asked about, listed and drawn.

#![no_main]

use seaglass_analysis::Analysis;
use seaglass_analysis::findings::Report;
use seaglass_analysis::listing::{Context, Folding, Listing};
use seaglass_analysis::simplify::{Scene, Style, View};
use seaglass_formats::{Dump, Error};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(dump) = Dump::from_bytes("fuzz", bytes.to_vec()) else { return };
    let mut reader = dump.reader();
    for entry in dump.graphs().iter().filter(|_| dump.format_name() == "IGV XML") {
        // The index does not look inside nodes and blocks, so damage there shows only now.
        let graph = match reader.graph(entry.index) {
            Err(Error::Damaged { .. }) => continue,
            decoded => decoded.expect("nothing else can go wrong in memory"),
        };
        assert_eq!((entry.nodes, entry.blocks), (graph.nodes().len(), graph.blocks().len()));
        assert!(graph.edges().count() <= entry.edges);
        assert!(dump.graph(entry.index).is_ok_and(|alone| alone == graph));
        let analysis = Analysis::new(graph);
        assert_eq!(analysis.graph().nodes().len(), entry.nodes);
        Report::new(&analysis, None);
        Listing::new(&analysis, &Context::default()).rows(&Folding::default());
        for &style in Style::ALL {
            Scene::new(analysis.graph(), analysis.flow(), &View::new(style));
        }
    }
});
