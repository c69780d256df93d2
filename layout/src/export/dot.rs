//! Graphviz's DOT language: the same boxes, edges and colours, for `dot` to place.

use crate::paint::Fills;
use crate::{EdgeClass, Picture};

pub(super) fn encode(picture: &Picture, fills: &Fills) -> String {
    let palette = fills.palette();
    let mut dot = format!(
        "digraph {{\n  bgcolor=\"{}\"\n  node [shape=box fontname=monospace fontsize=12 height=0.3 color=\"{muted}\"]\n  \
         edge [fontname=monospace fontsize=10 arrowsize=0.6 fontcolor=\"{muted}\"]\n",
        palette.background,
        muted = palette.muted,
    );
    for (index, node) in picture.nodes().iter().enumerate() {
        let lines: Vec<String> =
            node.content.plain_lines().iter().map(|line| escaped(line)).collect();
        let label = if lines.len() == 1 { lines.concat() } else { lines.join("\\l") + "\\l" };
        let style = if node.floats { "filled,rounded" } else { "filled" };
        let [fill, ink] = fills.of_plain_box(node);
        dot += &format!(
            "  n{index} [label=\"{label}\" style=\"{style}\" fillcolor=\"{fill}\" fontcolor=\"{ink}\"]\n"
        );
    }
    for edge in picture.edges() {
        let stroke = palette.edge(edge.kind);
        dot += &format!(
            "  n{} -> n{} [color=\"{}\" penwidth={}",
            edge.from, edge.to, stroke.colour, stroke.width
        );
        if !edge.label.is_empty() {
            dot += &format!(" label=\"{}\"", escaped(&edge.label));
        }
        dot += if stroke.dashed { " style=dashed" } else { "" };
        dot += match edge.kind {
            EdgeClass::Control => " weight=8]\n",
            EdgeClass::Back => " constraint=false]\n",
            _ => "]\n",
        };
    }
    dot + "}\n"
}

/// Graphviz also reads HTML's entities in a quoted string.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
