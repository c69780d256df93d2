//! `seaglass list`: the graphs of files and folders, from their indexes alone.

use std::ffi::OsString;
use std::io;

use seaglass_formats::json::Place;
use serde::Serialize;

use crate::terminal::{Cell, Output, Selection, Table, for_each_selection, style};

const EXAMPLES: &str = "\
Examples:
  seaglass list graal_dumps
  seaglass list 'graal_dumps:before lowering'
  seaglass list --json dump.bgv.gz";

/// List the graphs in dumps
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A file or folder, with :GRAPH for only the graphs at that position or phase
    #[arg(required = true, value_name = "ADDRESS", value_hint = clap::ValueHint::AnyPath)]
    addresses: Vec<OsString>,
    /// Print one JSON object per graph
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a str,
    nodes: usize,
    edges: usize,
    blocks: usize,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let mut output = Output::new();
    let mut is_first = true;
    for_each_selection(&arguments.addresses, |selection| {
        if arguments.json {
            print_json(&mut output, &selection)?;
        } else {
            if !std::mem::take(&mut is_first) {
                output.end_line()?;
            }
            print_table(&mut output, &selection)?;
        }
        Ok(output.flush()?)
    })
}

fn print_json(output: &mut Output, Selection { dump, graphs, .. }: &Selection) -> io::Result<()> {
    graphs.iter().try_for_each(|&index| {
        let entry = &dump.graphs()[index];
        let nodes = entry.nodes;
        let edges = entry.edges;
        let blocks = entry.blocks;
        output.json(&Place::new(dump, index).with(Listed {
            name: &entry.name,
            nodes,
            edges,
            blocks,
        }))
    })
}

/// The graphs under their groups, as a tree in the last column.
fn print_table(output: &mut Output, Selection { dump, graphs, .. }: &Selection) -> io::Result<()> {
    let indented = |depth, name: &str| Cell::text(format_args!("{}{name}", "  ".repeat(depth)));
    let mut table = Table::new(&["graph", "nodes", "edges", "blocks", "name"]);
    let mut shown_groups = Vec::new();
    for &index in graphs {
        let entry = &dump.graphs()[index];
        let groups = dump.group_path(index);
        for (depth, &group) in groups.iter().enumerate() {
            if shown_groups.get(depth) != Some(&group) {
                let name = indented(depth, &dump.groups()[group].group.name());
                table.row([""; 4].map(Cell::text).into_iter().chain([name.styled(style::FAINT)]));
            }
        }
        let [nodes, edges, blocks] = [entry.nodes, entry.edges, entry.blocks].map(Cell::number);
        table.row([Cell::id(index), nodes, edges, blocks, indented(groups.len(), &entry.name)]);
        shown_groups = groups;
    }
    output.line(style::HEADING, dump.path().to_string_lossy())?;
    if table.is_empty() { output.line(style::FAINT, "  no graphs") } else { table.print(output) }
}
