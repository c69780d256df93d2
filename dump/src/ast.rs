//! A function's tree as a graph. As in Truffle's dumps, children are successors.

use std::io;

use seaglass_engine::report::{Ast, Compilation, Cost};
use seaglass_formats::{Class, EdgeKind, Graph, Node, Title};

use crate::positions;
use crate::sketch::{Classes, Sketch};
use crate::sources::SourceCopies;

/// How much of a node's source text is shown with it.
const MOST_CHARACTERS: usize = 80;
const COSTS: [(Cost, &str); 5] = [
    (Cost::None, "NONE"),
    (Cost::Uninitialized, "UNINITIALIZED"),
    (Cost::Monomorphic, "MONOMORPHIC"),
    (Cost::Polymorphic, "POLYMORPHIC"),
    (Cost::Megamorphic, "MEGAMORPHIC"),
];

pub(crate) fn graph(
    index: i32,
    tree: &Ast,
    compilation: &Compilation,
    classes: &mut Classes,
    sources: &mut SourceCopies,
) -> io::Result<Graph> {
    let costs =
        Class::enumeration("com.oracle.truffle.api.nodes.NodeCost", COSTS.map(|(_, name)| name));
    let nodes = (0..).zip(&tree.nodes).map(|(id, node)| {
        let label = node.node_type.rsplit("::").next().unwrap_or_default();
        let text =
            node.section.as_ref().map(|section| section.text().lines().next().unwrap_or_default());
        let text: String = text.unwrap_or_default().chars().take(MOST_CHARACTERS).collect();
        let tags: Vec<String> = node.tags.iter_names().map(|(tag, _)| tag.to_lowercase()).collect();
        let cost = COSTS
            .iter()
            .find(|(cost, _)| *cost == node.cost)
            .and_then(|(_, name)| costs.constant(name));
        let position =
            positions::in_guest(&tree.name, node.section.as_ref(), compilation, sources)?;

        // A leaf says little without its text.
        let template =
            if node.children.is_empty() { "{p#label} {p#characters}" } else { "{p#label}" };
        let mut sketch =
            Sketch::new("seaglass.ast.", label, template).with("label", label).with("cost", cost);
        sketch = sketch
            .with("characters", text)
            .with("tags", tags.join(" "))
            .with("rustType", node.node_type);
        for (key, value) in &node.properties {
            sketch = sketch.with(key, value.as_str());
        }
        for (name, child) in &node.children {
            sketch = sketch.edge(name.clone(), EdgeKind::Successor, *child as i32);
        }
        Ok(sketch.with_any(Node::POSITION_KEY, position).finish(id, classes))
    });
    Ok(Graph::new(Title::new(index, &*tree.name), nodes.collect::<io::Result<_>>()?))
}
