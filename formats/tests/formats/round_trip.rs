//! Writing and then reading gives back what was written.

use std::io::ErrorKind;

use proptest::collection::vec;
use proptest::prelude::*;
use seaglass_formats::{
    Class, EdgeKind, Graph, Group, Method, Node, NodeClass, SourcePosition, WarningKind, Writer,
};

use crate::generate::{config, graph, properties};
use crate::support::{all_graphs, open, phase, written};

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn graphs_come_back_in_any_order_and_with_any_pool(
        graphs in vec(graph(), 1..5),
        (document, of_group) in (properties(), properties()),
        slots in prop_oneof![1..12_u16, Just(40), Just(8000)],
        jumps in vec(any::<prop::sample::Index>(), 6),
    ) {
        let group = Group::new("group").with_properties(of_group);
        let mut writer = Writer::with_pool_slots(Vec::new(), slots).unwrap();
        writer.document_properties(&document).unwrap();
        writer.begin_group(&group).unwrap();
        graphs.iter().for_each(|graph| writer.write_graph(graph).unwrap());
        let dump = open(writer.finish().unwrap());

        prop_assert!(dump.warnings().iter().all(|warning| warning.kind == WarningKind::Irregular));
        prop_assert_eq!(dump.properties(), &document);
        prop_assert_eq!(dump.groups_of(0), [&group]);
        prop_assert_eq!(&all_graphs(&dump), &graphs);
        let mut reader = dump.reader();
        for index in jumps.iter().map(|jump| jump.index(graphs.len())) {
            let (entry, graph) = (&dump.graphs()[index], &graphs[index]);
            prop_assert_eq!(&reader.graph(index).unwrap(), graph);
            prop_assert_eq!(&dump.graph(index).unwrap(), graph);
            prop_assert_eq!((&entry.name, &entry.properties), (&graph.name(), graph.properties()));
            let counts = (graph.nodes().len(), graph.edges().count(), graph.blocks().len());
            prop_assert_eq!((entry.nodes, entry.edges, entry.blocks), counts);
        }
    }
}

#[test]
fn an_inlining_stack_may_be_deeper_than_the_pool_and_the_call_stack() {
    let method = Method::new(Class::new("Deep"), "recurse");
    let stack = (0..50_000)
        .fold(None, |caller, bci| Some(SourcePosition::new(method.clone(), bci, [], caller)));
    let node =
        Node::new(0, &NodeClass::new("Leaf", "").shared()).with_property(Node::POSITION_KEY, stack);
    let graph = Graph::new("deep", vec![node]);
    let dump = open(written(&[graph.clone(), graph.clone()]));
    assert!(dump.graph(1).unwrap() == graph);
}

#[test]
fn a_graph_that_does_not_fit_leaves_the_stream_sound() {
    let class = NodeClass::new("Wide", "").with_input_list("values", EdgeKind::Value).shared();
    let mut nodes = phase(0, 3).nodes().to_vec();
    nodes.push(Node::new(9, &class).with_edges("values", 0..70_000));
    let mut writer = Writer::new(Vec::new()).unwrap();
    assert_eq!(writer.end_group().unwrap_err().kind(), ErrorKind::InvalidInput);
    let refusal = writer.write_graph(&Graph::new("wide", nodes)).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "in \"wide\", 70000 edges at one port are over BGV's limit of 65535"
    );
    writer.write_graph(&phase(0, 3)).unwrap();
    assert_eq!(all_graphs(&open(writer.finish().unwrap())), [phase(0, 3)]);
}

#[test]
fn edges_can_be_followed_from_either_end() {
    let class = NodeClass::new("Merge", "")
        .with_successor("next")
        .with_input_list("ends", EdgeKind::Association)
        .shared();
    let graph = Graph::new(
        "",
        vec![
            Node::new(1, &class).with_edges("next", [2]),
            Node::new(2, &class).with_edges("ends", [Node::NONE, 1, 7]),
        ],
    );
    let users: Vec<_> = graph.users(1).map(|edge| (edge.from, edge.to, edge.label())).collect();
    assert_eq!(users, [(1, 2, "ends[1]".into())]);
    assert_eq!(graph.predecessors(2).map(|edge| edge.from).collect::<Vec<_>>(), [1]);
    assert_eq!(graph.node(2).unwrap().linked("ends"), Some(1));
    assert_eq!(graph.edges().count(), 3);
}
