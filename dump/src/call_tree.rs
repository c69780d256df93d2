//! The inlining decisions as a graph, with the properties that Graal gives its call nodes.

use std::io;

use seaglass_engine::report::Compilation;
use seaglass_formats::{Class, EdgeKind, Graph, Node, Title};

use crate::positions;
use crate::sketch::{Classes, Sketch};
use crate::sources::SourceCopies;

const PACKAGE: &str = "jdk.graal.compiler.truffle.phases.inlining.";
const STATES: [&str; 6] = ["Cutoff", "Expanded", "Inlined", "Removed", "BailedOut", "Indirect"];

/// The function's own calls, all undecided, and then the whole tree.
pub(crate) fn graphs(
    compilation: &Compilation,
    classes: &mut Classes,
    sources: &mut SourceCopies,
) -> io::Result<Vec<Graph>> {
    let states = Class::enumeration(format!("{PACKAGE}CallNode$State"), STATES);
    let calls = compilation.calls();
    let mut callees = vec![Vec::new(); calls.len()];
    for (id, call) in (0..).zip(calls) {
        if let Some(caller) = call.caller {
            callees[caller].push(id);
        }
    }
    let mut graph = |title: Title, decided: bool| {
        let shown = (0..).zip(calls).filter(|(_, call)| decided || call.depth <= 1);
        let nodes = shown.map(|(id, call)| {
            let is_known = decided || call.caller.is_none() || call.decision.state() == "Indirect";
            let children = callees[id as usize].iter().copied().filter(|_| is_known);
            let caller = call.caller.map_or(&call.name, |caller| &calls[caller].name);
            let sketch = Sketch::new(PACKAGE, "CallNode", "{p#directCallTarget}")
                .edges("children", EdgeKind::Successor, children)
                .with("directCallTarget", &*call.name)
                .with(
                    "state",
                    states.constant(if is_known { call.decision.state() } else { "Cutoff" }),
                )
                .with_any("reason", is_known.then(|| call.decision.reason()))
                .with("Frequency", call.frequency)
                .with("rootRelativeFrequency", call.frequency)
                .with("Depth", call.depth as i32)
                .with("Recursion Depth", call.recursion_depth as i32)
                .with("AST Nodes", call.tree_size as i32)
                .with("IR Nodes", if decided { call.graph_size as i32 } else { 0 })
                .with_any("invoke", call.invoke.map(|node| node.as_u32() as i32))
                .with_any(
                    Node::POSITION_KEY,
                    positions::in_guest(caller, call.section.as_ref(), compilation, sources)?,
                );
            Ok(sketch.finish(id, classes))
        });
        nodes.collect::<io::Result<_>>().map(|nodes| Graph::new(title, nodes))
    };
    Ok(vec![
        graph(Title::new(0, "Before Inline"), false)?,
        graph(Title::new(1, "After Inline"), true)?,
    ])
}
