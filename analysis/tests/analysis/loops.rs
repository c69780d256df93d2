//! How hot the findings in a loop are, when the compiler may be a guess it or gives no figure.

use seaglass_analysis::Analysis;
use seaglass_analysis::findings::{FindingKind, Report};
use seaglass_formats::{EdgeKind, Graph, Node, NodeClass, NodeId};

use crate::support::{compilations_in, fixture};

#[test]
fn a_loop_that_was_assumed_cold_outranks_its_peeled_copy_and_says_so() {
    let compilation = &compilations_in(&fixture("cold-loop"))[0];
    let report = Report::load(compilation, compilation.landing()).unwrap();
    let first = report.findings().iter().find(|it| it.kind == FindingKind::Call).unwrap();
    assert_eq!((first.node, &*first.frequency_text()), (8097, "0.001?"));
    assert!(report.advice().iter().any(|note| note.contains("may be a guess")));
}

/// A call before a loop, one in it and one after it, with no frequencies, as GraalVM 25 dumps them.
fn calls_round_a_loop(profile: &str, rounds: Option<f64>) -> Vec<(NodeId, String)> {
    let node = |id, name: &str, inputs: &[(&str, NodeId)], successors: &[(&str, NodeId)]| {
        let mut class = NodeClass::new(format!("jdk.graal.compiler.nodes.{name}Node"), "");
        class =
            inputs.iter().fold(class, |it, (port, _)| it.with_input(*port, EdgeKind::Association));
        class = successors.iter().fold(class, |it, (port, _)| it.with_successor(*port));
        let edges = inputs.iter().chain(successors);
        edges.fold(Node::new(id, &class.shared()), |it, &(port, to)| it.with_edges(port, [to]))
    };
    let nodes = vec![
        node(0, "Start", &[], &[("next", 1)]),
        node(1, "Invoke", &[], &[("next", 2)]),
        node(2, "End", &[], &[]),
        node(3, "LoopBegin", &[("ends", 2)], &[("next", 4)]).with_property("loopFrequency", rounds),
        node(4, "If", &[], &[("trueSuccessor", 5), ("falseSuccessor", 7)])
            .with_property("profileData", profile),
        node(5, "Invoke", &[], &[("next", 6)]),
        node(6, "LoopEnd", &[("loopBegin", 3)], &[]),
        node(7, "LoopExit", &[("loopBegin", 3)], &[("next", 8)]),
        node(8, "Invoke", &[], &[("next", 9)]),
        node(9, "Return", &[], &[]),
    ];
    let report = Report::new(&Analysis::new(Graph::new("", nodes)), None);
    let mut found: Vec<_> =
        report.findings().iter().map(|it| (it.node, it.frequency_text())).collect();
    found[1..].sort();
    found
}

#[test]
fn a_loop_with_no_figure_takes_its_rounds_from_its_branches() {
    for (profile, rounds, in_loop) in [
        ("PROFILED designatedSuccessorProbability: 0.998", None, "~499"),
        ("PROFILED designatedSuccessorProbability: 0.6", None, "~1.5"),
        ("INJECTED designatedSuccessorProbability: 0.01", None, "~0.010?"),
        ("", None, "~5.0"),
        ("", Some(2f64.powi(500)), "~5.0"),
    ] {
        let expected = [(5, in_loop), (1, "~1.0"), (8, "~1.0")].map(|(id, it)| (id, it.to_owned()));
        assert_eq!(calls_round_a_loop(profile, rounds), expected, "{profile}");
    }
}
