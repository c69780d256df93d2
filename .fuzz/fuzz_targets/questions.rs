//! Whatever graphs some bytes hold can be asked every question.

#![no_main]

use std::sync::Arc;

use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::diff::{GraphDiff, History};
use seaglass_analysis::findings::Report;
use seaglass_analysis::listing::{Context, Folding, Listing};
use seaglass_analysis::query::Query;
use seaglass_analysis::stack::{Flame, FlameLevels, Stack};
use seaglass_formats::{Dump, Graph, Progress};

thread_local! {
    static QUERY: Query = Query::parse("a or in:loop or line:1 or user(frequency>1) or stamp=a")
        .expect("it is well formed");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(dump) = Dump::from_bytes("fuzz", bytes.to_vec()) else { return };
    let mut previous = Analysis::new(Graph::new("", Vec::new()));
    for graph in dump.graphs().iter().filter_map(|entry| dump.graph(entry.index).ok()) {
        let analysis = Analysis::new(graph);
        ask_graph(&analysis, &previous);
        previous = analysis;
    }
    Compilation::find_all(&[Arc::new(dump)]).iter().for_each(ask_compilation);
});

fn ask_graph(analysis: &Analysis, previous: &Analysis) {
    let nodes = analysis.graph().nodes();
    assert!(QUERY.with(|query| query.search(analysis)).len() <= nodes.len());
    assert_eq!(Flame::new(analysis, FlameLevels::All).bars()[0].extent, 0..nodes.len());
    nodes.last().map(Stack::of);
    Listing::new(analysis, &Context::default()).rows(&Folding::default());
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
