//! A Mermaid flowchart, for Markdown.

use std::collections::BTreeMap;

use crate::Picture;
use crate::paint::Fills;

/// Mermaid refuses a larger chart, unless the page that holds it says otherwise.
const MOST_EDGES: usize = 500;
const MOST_CHARACTERS: usize = 50_000;

pub(super) fn shortcoming(picture: &Picture, fills: &Fills) -> Option<String> {
    let length = || encode(picture, fills).encode_utf16().count();
    (picture.edges().len() > MOST_EDGES || length() > MOST_CHARACTERS).then(|| {
        format!(
            "Mermaid by default draws at most {MOST_EDGES} edges and {MOST_CHARACTERS} characters"
        )
    })
}

pub(super) fn encode(picture: &Picture, fills: &Fills) -> String {
    let mut chart = String::from("flowchart TD\n");
    for (index, node) in picture.nodes().iter().enumerate() {
        let lines: Vec<String> =
            node.content.plain_lines().iter().map(|line| escaped(line)).collect();
        let [open, close] = if node.floats { ["([", "])"] } else { ["[", "]"] };
        let [fill, ink] = fills.of_plain_box(node);
        chart += &format!("  n{index}{open}\"{}\"{close}\n", lines.join("<br>"));
        chart +=
            &format!("  style n{index} fill:{fill},color:{ink},stroke:{}\n", fills.palette().muted);
    }
    let mut by_class: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for (index, edge) in picture.edges().iter().enumerate() {
        let arrow = if fills.palette().edge(edge.kind).dashed { "-.->" } else { "-->" };
        let label = if edge.label.is_empty() {
            String::new()
        } else {
            format!("|\"{}\"|", escaped(&edge.label))
        };
        chart += &format!("  n{} {arrow}{label} n{}\n", edge.from, edge.to);
        by_class.entry(edge.kind).or_default().push(index.to_string());
    }
    for (class, links) in by_class {
        let stroke = fills.palette().edge(class);
        chart += &format!(
            "  linkStyle {} stroke:{},stroke-width:{}px\n",
            links.join(","),
            stroke.colour,
            stroke.width
        );
    }
    chart
}

/// Mermaid reads HTML, Markdown, icons and maths in a label, so all but plain letters become
/// entities.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        _ if letter.is_alphanumeric() || " .,=()".contains(letter) => letter.to_string(),
        _ => format!("#{};", u32::from(letter)),
    };
    text.chars().map(escape).collect()
}
