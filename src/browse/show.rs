//! `seaglass show`: all that a dump says about a file, a graph or a node.

use std::ffi::OsString;
use std::io;
use std::sync::Arc;

use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::Summary;
use seaglass_analysis::stack::{Stack, WHOLE_FUNCTION_CAVEAT};
use seaglass_formats::json::{GraphJson, NodeJson, Place, PropertiesJson};
use seaglass_formats::{
    Address, Dump, Edge, Graph, Length, Node, NodeId, Port, Properties, SourcePosition, Value,
};
use serde_json::json;

use crate::terminal::{
    Cell, Output, Table, bytecode_json, counted, for_each_selection, open_graph, style,
};

const EXAMPLES: &str = "\
Examples:
  seaglass show dump.bgv                       the file's properties and groups
  seaglass show 'dump.bgv:before lowering'     a graph's nodes and blocks
  seaglass show dump.bgv:3:303                 a node's properties and edges
  seaglass show dump.bgv:0:0:ir                the graph in node 0's property `ir`";

/// Print a file, a graph or a node
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// PATH[:GRAPH[:NODE]], where GRAPH is a position from 0 or a phase name
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    address: OsString,
    /// Print one JSON object per file, graph or node
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct ShownNode<'a> {
    #[serde(flatten)]
    node: NodeJson<'a>,
    bytecode: serde_json::Value,
}

pub(super) fn execute(Arguments { address, json }: &Arguments) -> anyhow::Result<()> {
    let output = &mut Output::new();
    if Address::parse(address)?.graph.is_none() {
        return for_each_selection(&[address], |selection| {
            if *json { file_json(output, &selection.dump) } else { file(output, &selection.dump) }?;
            Ok(output.flush()?)
        });
    }
    let opened = open_graph(address)?;
    let place = Place::new(&opened.dump, opened.index);
    let analysis = opened.analysis();
    match (opened.node()?, json) {
        (Some(shown), true) => {
            let bytecode = bytecode_json(analysis.bytecode_index(shown.id()).as_ref());
            output.json(&place.with(ShownNode { node: NodeJson(&opened.graph, shown), bytecode }))
        }
        (Some(shown), false) => {
            node(output, &analysis, analysis.graph().node(shown.id()).unwrap_or(shown))
        }
        (None, true) => output.json(&place.with(GraphJson(&opened.graph))),
        (None, false) => graph(output, &opened.dump, opened.index, &opened.graph),
    }?;
    Ok(output.flush()?)
}

fn file_json(output: &mut Output, dump: &Dump) -> io::Result<()> {
    let groups = dump.groups().iter().map(|entry| {
        let properties = PropertiesJson(&entry.group.properties);
        json!({"name": entry.group.name(), "parent": entry.parent, "properties": properties})
    });
    output.json(&json!({
        "file": dump.path().to_string_lossy(),
        "version": dump.version().to_string(),
        "format": dump.format_name(),
        "bytes": dump.size(),
        "graphs": dump.graphs().len(),
        "properties": PropertiesJson(dump.properties()),
        "groups": groups.collect::<Vec<_>>(),
        "warnings": dump.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
    }))
}

fn file(output: &mut Output, dump: &Dump) -> io::Result<()> {
    output.line(style::HEADING, dump.path().to_string_lossy())?;
    let graphs = counted(dump.graphs().len(), "graph");
    let groups = counted(dump.groups().len(), "group");
    let summary = format!("  {}, {} bytes, {graphs} in {groups}", dump.format_name(), dump.size());
    output.line(style::PLAIN, summary)?;
    section(output, "Properties", &property_table(dump.properties()))?;
    for entry in dump.groups() {
        output.end_line()?;
        output.line(style::HEADING, format!("Group {}", entry.group.name()))?;
        property_table(&entry.group.properties).print(output)?;
    }
    output.end_line()
}

fn graph(output: &mut Output, dump: &Dump, index: usize, graph: &Arc<Graph>) -> io::Result<()> {
    output.line(style::HEADING, graph.name())?;
    for group in dump.groups_of(index) {
        output.line(style::PLAIN, format!("  in {}", group.name()))?;
    }
    let counts = [
        counted(graph.nodes().len(), "node"),
        counted(graph.edges().count(), "edge"),
        counted(graph.blocks().len(), "block"),
    ];
    output.line(style::PLAIN, format!("  {}", counts.join(", ")))?;
    if let Some(contents) = contents(graph) {
        output.line(style::PLAIN, format!("  {contents}"))?;
    }
    section(output, "Properties", &property_table(graph.properties()))?;

    let mut nodes = Table::new(&["id", "name", "inputs -> successors"]);
    for node in graph.nodes() {
        nodes.row([Cell::id(node.id()), Cell::text(node.name()), Cell::text(port_summary(node))]);
    }
    section(output, "Nodes", &nodes)?;

    let mut blocks = Table::new(&["id", "successors", "nodes"]);
    for block in graph.blocks() {
        let successors = Cell::text(id_list(&block.successors));
        blocks.row([Cell::number(block.id), successors, Cell::text(id_list(&block.nodes))]);
    }
    section(output, "Blocks", &blocks)
}

/// `1 branch, 2 calls`, if the graph has any such node.
fn contents(graph: &Arc<Graph>) -> Option<String> {
    let summary = Summary::of(&Analysis::new(Arc::clone(graph)));
    let counts = [
        (summary.branches, "branch"),
        (summary.loops, "loop"),
        (summary.calls, "call"),
        (summary.allocations, "allocation"),
        (summary.boxes, "box"),
        (summary.guards, "guard"),
    ];
    let has_any = counts.iter().any(|&(count, _)| count > 0);
    has_any.then(|| counts.map(|(count, noun)| counted(count, noun)).join(", "))
}

/// `object=44 values=[1 2] -> next=7`, without the ports that are empty.
fn port_summary(node: &Node) -> String {
    let describe = |(port, ids): (&Port, &[NodeId])| {
        let listed = Some(id_list(ids)).filter(|listed| !listed.is_empty())?;
        let name = port.name();
        Some(if port.is_list() { format!("{name}=[{listed}]") } else { format!("{name}={listed}") })
    };
    let input_count = node.class().inputs().len();
    let inputs = node.ports().take(input_count).filter_map(describe);
    let arrow = node.successors().next().map(|_| "->".to_owned());
    let successors = node.ports().skip(input_count).filter_map(describe);
    inputs.chain(arrow).chain(successors).collect::<Vec<_>>().join(" ")
}

fn id_list(ids: &[i32]) -> String {
    let present = ids.iter().filter(|&&id| id >= 0);
    present.map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn node(output: &mut Output, analysis: &Analysis, node: &Node) -> io::Result<()> {
    let (graph, id) = (&**analysis.graph(), node.id());
    output.line(style::HEADING, format!("{id} {}", node.name()))?;
    output.line(style::PLAIN, format!("  {}", node.class().name()))?;
    let block = graph.block_of(id).map(|block| format!(", block {}", block.id));
    output.line(style::PLAIN, format!("  in {}{}", graph.name(), block.unwrap_or_default()))?;
    if let Some(index) = analysis.bytecode_index(id) {
        output.line(style::PLAIN, format!("  {index}"))?;
    }
    section(output, "Properties", &property_table(node.properties()))?;
    let from = |edge: &Edge<'_>| edge.from;
    let to = |edge: &Edge<'_>| edge.to;
    section(output, "Predecessors", &edge_table(graph, graph.predecessors(id), from))?;
    section(output, "Inputs", &edge_table(graph, node.inputs(), from))?;
    section(output, "Successors", &edge_table(graph, node.successors(), to))?;
    section(output, "Users", &edge_table(graph, graph.users(id), to))?;
    let title = if Stack::of(node).has_whole_functions() {
        format!("Position ({WHOLE_FUNCTION_CAVEAT})")
    } else {
        "Position".to_owned()
    };
    node.position().map_or(Ok(()), |position| section(output, &title, &frame_table(position)))
}

fn section(output: &mut Output, title: &str, table: &Table) -> io::Result<()> {
    if table.is_empty() {
        return Ok(());
    }
    output.end_line()?;
    output.line(style::HEADING, title)?;
    table.print(output)
}

fn property_table(properties: &Properties) -> Table {
    let mut table = Table::new(&[]);
    let mut sorted: Vec<_> = properties.iter().collect();
    sorted.sort_by_cached_key(|(key, _)| key.to_lowercase());
    for (key, value) in sorted {
        let text = match value {
            Value::Enum(constant) => constant.name().into(),
            Value::Position(position) => counted(position.frames().count(), "frame").into(),
            _ => value.text(),
        };
        table.row([Cell::text(key).styled(style::FAINT), Cell::text(text)]);
    }
    table
}

fn edge_table<'a>(
    graph: &Graph,
    edges: impl Iterator<Item = Edge<'a>>,
    far_end: impl Fn(&Edge<'a>) -> NodeId,
) -> Table {
    let mut table = Table::new(&[]);
    for edge in edges {
        let id = far_end(&edge);
        let name = graph.node(id).map_or("(not in the graph)".into(), Node::name);
        let port = Cell::text(format_args!("{} ({})", edge.label(), edge.port.type_name()));
        table.row([Cell::id(id), Cell::text(name), port.styled(style::FAINT)]);
    }
    table
}

/// Each frame with its first location in each language. `stack` tells the whole story.
fn frame_table(position: &SourcePosition) -> Table {
    let mut table = Table::new(&[]);
    for frame in position.frames() {
        let method = Value::from(frame.method().clone());
        let languages = frame.locations().chunk_by(|left, right| left.language == right.language);
        let places = languages.map(|run| {
            let file = run[0].uri.rsplit('/').next().unwrap_or_default();
            Cell::text(format_args!("{file}:{}", run[0].line))
        });
        table.row([Cell::text(method.text_at(Length::Short))].into_iter().chain(places));
    }
    table
}
