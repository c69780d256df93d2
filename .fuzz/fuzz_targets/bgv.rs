//! Any bytes open or are refused. What is listed decodes, has names, exports to an equal graph,
//! and can be asked every question.

#![no_main]

use std::sync::Arc;

use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::diff::{GraphDiff, History};
use seaglass_analysis::findings::Report;
use seaglass_analysis::query::Query;
use seaglass_analysis::stack::{Flame, FlameLevels, Stack};
use seaglass_formats::{Dump, ExportFormat, Exporter, Graph, Progress};

thread_local! {
    static QUERY: Query = Query::parse("a or in:loop or line:1 or user(frequency>1) or stamp=a")
        .expect("it is well formed");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(dump) = Dump::from_bytes("fuzz", bytes.to_vec()) else { return };
    check_graphs(&dump);
    Compilation::find_all(&[Arc::new(dump)]).iter().for_each(ask_compilation);
});

fn check_graphs(dump: &Dump) {
    let mut reader = dump.reader();
    let mut previous = Analysis::new(Graph::new("", Vec::new()));
    for entry in dump.graphs() {
        // Only pool objects that nest past the limit through references can fail here.
        let Ok(graph) = reader.graph(entry.index) else { continue };
        let counts = (graph.nodes().len(), graph.edges().count(), graph.blocks().len());
        assert_eq!((entry.nodes, entry.edges, entry.blocks), counts);
        if let Ok(alone) = dump.graph(entry.index) {
            assert!(alone == graph, "a graph depends on what was decoded before it");
        }
        export(dump, entry.index, &graph, ExportFormat::Json).expect("JSON can hold any graph");
        if let Some(bytes) = export(dump, entry.index, &graph, ExportFormat::Bgv) {
            let copy = Dump::from_bytes("copy", bytes).and_then(|copy| copy.graph(0));
            assert!(copy.is_ok_and(|copy| copy == graph), "an export does not read back equal");
        }
        let analysis = Analysis::new(graph);
        ask_graph(&analysis, &previous);
        previous = analysis;
    }
}

fn export(dump: &Dump, index: usize, graph: &Graph, format: ExportFormat) -> Option<Vec<u8>> {
    let mut exporter = Exporter::new(Vec::new(), format).ok()?;
    exporter.add(dump, index, graph).ok()?;
    exporter.finish().ok()
}

fn ask_graph(analysis: &Analysis, previous: &Analysis) {
    let nodes = analysis.graph().nodes();
    assert!(QUERY.with(|query| query.search(analysis)).len() <= nodes.len());
    assert_eq!(Flame::new(analysis, FlameLevels::All).bars()[0].extent, 0..nodes.len());
    nodes.last().map(Stack::of);
    for diff in [GraphDiff::by_id(previous, analysis), GraphDiff::by_content(previous, analysis)] {
        assert_eq!(diff.merged().0.nodes().len(), nodes.len() + diff.counts().removed);
    }
}

fn ask_compilation(compilation: &Compilation) {
    let Ok(report) = Report::load(compilation, compilation.landing()) else { return };
    assert!(compilation.summarise().is_ok());
    report.findings().iter().for_each(|finding| drop(finding.explanation()));
    if let Some(finding) = report.findings().first() {
        // Another phase may fail to decode.
        _ = History::of(compilation, finding.node, &Progress::default());
    }
}
