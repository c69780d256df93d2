//! Graphs written as text: a line for each node, with its id, class, `port=ids` and `key:value`.

use seaglass_analysis::flow::Flow;
use seaglass_analysis::simplify::View;
use seaglass_formats::{EdgeKind, Graph, Node, NodeClass, NodeId, Value};
use seaglass_layout::{Picture, Rect};

/// `for (i = 0; i < n; i++) { check(n); for (j = 0; j < i; j++) call(j, n * n); } return i;`
pub(crate) const LOOP_NEST: &str = "
    0 Start next=4
    1 Parameter
    2 Constant rawvalue:0
    3 Constant rawvalue:1
    4 End
    5 LoopBegin ends=4 next=8
    6 ValuePhi merge=5 values=2,26
    7 calc.IntegerLessThan x=6 y=1
    8 If condition=7 trueSuccessor=27 falseSuccessor=9
    9 Begin next=11
    10 calc.IsNull value=1
    11 If condition=10 trueSuccessor=12 falseSuccessor=14
    12 Begin next=13
    13 Deoptimize stateBefore=30
    14 Begin next=15
    15 End
    16 LoopBegin ends=15 next=19
    17 ValuePhi merge=16 values=2,23
    18 calc.IntegerLessThan x=17 y=6
    19 If condition=18 trueSuccessor=20 falseSuccessor=24
    20 Begin next=21
    21 Invoke callTarget=31 next=22
    22 LoopEnd loopBegin=16
    23 calc.Add x=17 y=3
    24 LoopExit loopBegin=16 next=25
    25 LoopEnd loopBegin=5
    26 calc.Add x=6 y=3
    27 LoopExit loopBegin=5 next=28
    28 Return result=32
    29 calc.Mul x=1 y=1
    30 FrameState values=6
    31 MethodCallTarget arguments=17,29
    32 Pi object=6";

/// A cycle that can be entered at 2 or at 3.
pub(crate) const IRREDUCIBLE: &str = "
    0 Start next=1
    1 If trueSuccessor=2 falseSuccessor=3
    2 Step next=3
    3 If trueSuccessor=2 falseSuccessor=4
    4 Return";

pub(crate) fn graph(text: &str) -> Graph {
    graph_in("jdk.graal.compiler", text)
}

pub(crate) fn graph_in(package: &str, text: &str) -> Graph {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    Graph::new("test", lines.map(|line| node(package, line)).collect())
}

fn node(package: &str, line: &str) -> Node {
    let words: Vec<&str> = line.split_whitespace().collect();
    let suffix = if words[1].ends_with("State") { "" } else { "Node" };
    let mut class = NodeClass::new(format!("{package}.nodes.{}{suffix}", words[1]), "");
    let ports = words[2..].iter().filter_map(|word| word.split_once('='));
    for (port, _) in ports.clone() {
        class = match (kind_of(port), port.ends_with('s') || port == "children") {
            (EdgeKind::Successor, false) => class.with_successor(port),
            (EdgeKind::Successor, true) => class.with_successor_list(port),
            (kind, false) => class.with_input(port, kind),
            (kind, true) => class.with_input_list(port, kind),
        };
    }
    let mut node = Node::new(words[0].parse().unwrap(), &class.shared());
    for (port, ids) in ports {
        node = node.with_edges(port, ids.split(',').map(|id| id.parse().unwrap()));
    }
    for (key, text) in words[2..].iter().filter_map(|word| word.split_once(':')) {
        let number = text.parse().map(Value::Int).or(text.parse().map(Value::Double));
        node = node.with_property(key, number.unwrap_or(text.into()));
    }
    node
}

fn kind_of(port: &str) -> EdgeKind {
    match port {
        "next" | "exceptionEdge" | "children" | "successors" => EdgeKind::Successor,
        "trueSuccessor" | "falseSuccessor" => EdgeKind::Successor,
        "ends" | "merge" | "loopBegin" | "loopExit" => EdgeKind::Association,
        "stateBefore" | "stateAfter" => EdgeKind::State,
        "callTarget" | "commit" => EdgeKind::Extension,
        "condition" => EdgeKind::Condition,
        "guard" => EdgeKind::Guard,
        _ => EdgeKind::Value,
    }
}

/// Lays a graph out, and checks what must hold of every picture.
pub(crate) fn picture(graph: &Graph, view: &View) -> Picture {
    let picture = Picture::new(graph, &Flow::new(graph), view);
    crate::invariants::check(&picture);
    picture
}

#[track_caller]
pub(crate) fn rect(picture: &Picture, id: NodeId) -> Rect {
    picture.locate(id).unwrap_or_else(|| panic!("node {id} is hidden"))
}
