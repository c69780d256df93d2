//! A graph that no compiler would make still gets an answer to every question.

use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::Summary;
use seaglass_analysis::diff::GraphDiff;
use seaglass_analysis::findings::Report;
use seaglass_analysis::query::Query;
use seaglass_formats::{Dump, Graph, Node};

use crate::support::real_dump;

/// One edge in `every` leads somewhere else: to any node, to its own, or to none that is there.
/// That makes rings of casts, of operands and of control.
fn rewired(graph: &Graph, every: usize) -> Graph {
    let ids: Vec<_> = graph.nodes().iter().map(Node::id).collect();
    let mut count = 0;
    let nodes = graph.nodes().iter().map(|node| {
        let mut far_end = |&id| {
            count += 1;
            let choices = [ids[count * count % ids.len()], node.id(), i32::MAX];
            if count % every == 0 { choices[count / every % choices.len()] } else { id }
        };
        node.ports().fold(node.clone(), |copy, (port, old)| {
            copy.with_edges(port.name(), old.iter().map(&mut far_end))
        })
    });
    Graph::new("rewired", nodes.collect())
}

#[test]
fn edges_that_lead_anywhere_lose_no_finding_and_no_node() {
    let sound = Analysis::new(Dump::open(real_dump()).unwrap().graph(3).unwrap());
    let calls = Query::parse("is:call and (in:loop or not in:loop)").unwrap();
    for every in [1, 2, 5, 17] {
        let broken = Analysis::new(rewired(sound.graph(), every));
        let left = Summary::of(&broken);
        let report = Report::new(&broken, None);
        assert_eq!(
            report.findings().len(),
            left.calls + left.allocations + left.boxes + left.guards
        );
        assert!(report.findings().iter().all(|finding| !finding.explanation().is_empty()));
        assert_eq!(calls.matches(&broken), calls.matches(&sound));

        let diff = GraphDiff::by_content(&sound, &broken);
        let counts = diff.counts();
        assert_eq!(counts.added, counts.removed);
        assert_eq!(diff.merged().0.nodes().len(), sound.graph().nodes().len() + counts.removed);
    }
}
