//! Arbitrary graphs. Their parts are drawn from small sets, so that the pool gets both hits and
//! misses.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use seaglass_formats::{
    Block, Class, EdgeKind, EnumValue, Field, Graph, Location, Method, Node, NodeClass, Properties,
    Signature, SourcePosition, Title, Value,
};

pub(crate) fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0xb16),
        failure_persistence: None,
        ..Config::default()
    }
}

fn text() -> impl Strategy<Value = Arc<str>> {
    let words = ["", "a", "b", "x.Y$Z", "{p#a}", "%s %d", "né\0\n", "BIGV", "name", "💎"];
    proptest::sample::select(words.to_vec()).prop_map(Arc::from)
}

fn class() -> impl Strategy<Value = Arc<Class>> {
    (text(), option::of(vec(text(), 0..4))).prop_map(|(name, constants)| {
        Arc::new(Class { name, constants: constants.map(Into::into) })
    })
}

fn signature() -> impl Strategy<Value = Arc<Signature>> {
    (vec(text(), 0..3), text()).prop_map(|(parameters, result)| {
        Arc::new(Signature { parameters: parameters.into(), result })
    })
}

fn method() -> impl Strategy<Value = Arc<Method>> {
    let bytecode = option::of(vec(any::<u8>(), 0..3).prop_map(Box::from));
    (class(), text(), signature(), 0..2, bytecode).prop_map(
        |(class, name, signature, modifiers, bytecode)| {
            Arc::new(Method { class, name, signature, modifiers, bytecode })
        },
    )
}

/// Some tail of a few inlining stacks, so that positions share their callers.
fn position() -> impl Strategy<Value = Arc<SourcePosition>> {
    (0..3, 1..5, option::of(method())).prop_map(|(stack, depth, innermost)| {
        let frame = |method, bci: i32, caller| {
            let locations: Vec<_> = (0..bci % 3)
                .map(|line| Location { start: bci, end: 9, ..Location::new("sl", "a.sl", line) })
                .collect();
            SourcePosition::new(method, bci, locations, caller)
        };
        let shared = Method::new(Class::new("Shared"), format!("stack{stack}"));
        let callers = (0..depth).fold(None, |caller, bci| Some(frame(shared.clone(), bci, caller)));
        frame(innermost.unwrap_or(shared), depth, callers)
    })
}

fn node_class() -> impl Strategy<Value = Arc<NodeClass>> {
    (text(), text(), vec(0..4, 0..4)).prop_map(|(name, template, ports)| {
        let ports = ports.into_iter().enumerate().map(|(place, sort)| (format!("p{place}"), sort));
        let class =
            ports.fold(NodeClass::new(name, &*template), |class, (name, sort)| match sort {
                0 => class.with_input(name, EdgeKind::Guard),
                1 => class.with_input_list(name, EdgeKind::Other),
                2 => class.with_successor(name),
                _ => class.with_successor_list(name),
            });
        class.shared()
    })
}

fn object() -> BoxedStrategy<Value> {
    prop_oneof![
        Just(Value::Null),
        text().prop_map(Value::from),
        class().prop_map(Value::from),
        (class(), -1..4).prop_map(|(class, ordinal)| EnumValue { class, ordinal }.into()),
        method().prop_map(Value::from),
        signature().prop_map(Value::from),
        (class(), text(), text()).prop_map(|(class, name, of)| Field::new(class, name, of).into()),
        node_class().prop_map(Value::from),
        (0..3, node_class()).prop_map(|(id, class)| Value::Node(id, class)),
        position().prop_map(Value::from),
    ]
    .boxed()
}

fn value() -> BoxedStrategy<Value> {
    let double = || any::<u64>().prop_map(f64::from_bits);
    prop_oneof![
        6 => object(),
        1 => any::<bool>().prop_map(Value::from),
        1 => any::<i32>().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => any::<u32>().prop_map(|bits| f32::from_bits(bits).into()),
        1 => prop_oneof![double(), Just(f64::NAN)].prop_map(Value::from),
        1 => vec(any::<i32>(), 0..3).prop_map(Value::from),
        1 => vec(double(), 0..3).prop_map(Value::from),
        1 => vec(object(), 0..3).prop_map(Value::from),
    ]
    .boxed()
}

pub(crate) fn properties() -> impl Strategy<Value = Properties> {
    vec((text(), value()), 0..4).prop_map(Properties::from_iter)
}

/// Nodes with distinct ids, whose subgraphs nest up to `depth` deep.
fn nodes(depth: u32) -> BoxedStrategy<Vec<Node>> {
    let subgraph = match depth.checked_sub(1) {
        Some(depth) => option::weighted(0.1, nodes(depth)).boxed(),
        None => Just(None).boxed(),
    };
    let node = (node_class(), any::<bool>(), properties(), vec(-2..9, 0..3), subgraph);
    let build = |(id, (class, has_predecessor, properties, targets, subgraph)): (
        i32,
        (Arc<NodeClass>, _, _, Vec<i32>, Option<_>),
    )| {
        let mut node =
            Node::new(id, &class).with_predecessor(has_predecessor).with_properties(properties);
        for port in class.inputs().iter().chain(class.successors()) {
            let count = if port.is_list() { targets.len() } else { 1 };
            node = node.with_edges(port.name(), targets.iter().copied().take(count));
        }
        match subgraph {
            Some(nodes) => node.with_property("ir", Graph::new(Title::new(id, "ir"), nodes)),
            None => node,
        }
    };
    vec(node, 0..5).prop_map(move |nodes| (0..).step_by(2).zip(nodes).map(build).collect()).boxed()
}

pub(crate) fn graph() -> impl Strategy<Value = Graph> {
    let title = (-1..3, text(), vec(value(), 0..2)).prop_map(|(id, format, arguments)| Title {
        id,
        format: format.to_string(),
        arguments,
    });
    let block = (0..3, vec(-1..9, 0..3), vec(0..3, 0..2))
        .prop_map(|(id, nodes, successors)| Block { id, nodes, successors });
    (title, properties(), nodes(2), vec(block, 0..3)).prop_map(
        |(title, properties, nodes, blocks)| {
            Graph::new(title, nodes).with_properties(properties).with_blocks(blocks)
        },
    )
}
