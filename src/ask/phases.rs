//! `seaglass phases`: what each phase of a compilation did, or what became of one node.

use std::ffi::OsString;
use std::slice;

use anyhow::{Context, bail};
use seaglass_analysis::advice::{Lack, Producer};
use seaglass_analysis::compilation::{Compilation, GraphRef};
use seaglass_analysis::diff::{EventKind, History, phase_steps};
use seaglass_formats::{Address, NodeId, Progress};
use serde_json::json;

use super::scope::{Scope, place};
use crate::terminal::{Cell, Output, Table, open_graph, style};

const EXAMPLES: &str = "\
Changes to the schedule alone, such as renumbered blocks, do not count.

Examples:
  seaglass phases dump.bgv
  seaglass phases 'dump.bgv:before lowering:303'";

/// Show the nodes that each phase added, removed and changed, or one node's history
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A file or folder, or a node as FILE:GRAPH:NODE
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    address: OsString,
    /// Print one JSON object per phase, or per event in the node's history
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let mut output = Output::new();
    if let Some(node) = Address::parse(&arguments.address)?.node {
        print_history(&mut output, arguments, node)?;
    } else {
        let scope = Scope::open(slice::from_ref(&arguments.address))?;
        scope.warn_of_unfinished();
        let mut compilations = scope.compilations();
        compilations.retain(|compilation| !compilation.phases().is_empty());
        if compilations.is_empty() {
            bail!(Producer::default().advice(Lack::Ir));
        }
        for (position, compilation) in compilations.iter().enumerate() {
            if position > 0 && !arguments.json {
                output.end_line()?;
            }
            print_steps(&mut output, compilation, arguments.json)?;
        }
    }
    Ok(output.flush()?)
}

fn print_steps(
    output: &mut Output,
    compilation: &Compilation,
    as_json: bool,
) -> anyhow::Result<()> {
    let mut steps = Vec::new();
    phase_steps(compilation, &Progress::default(), |graph, counts| {
        steps.push((graph.clone(), counts))
    });
    let mut table = Table::new(&["graph", "nodes", "added", "removed", "changed", "phase"]);
    for (graph, counts) in steps {
        let (counts, entry) = (counts?, graph.entry());
        if as_json {
            output.json(&place(&graph).with(json!({
                "name": entry.name,
                "nodes": entry.nodes,
                "added": counts.added,
                "removed": counts.removed,
                "changed": counts.changed,
            })))?;
            continue;
        }
        let signed = |sign, count| {
            Cell::number(if count > 0 { format!("{sign}{count}") } else { String::new() })
        };
        table.row([
            Cell::id(graph.index()),
            Cell::number(entry.nodes),
            signed('+', counts.added),
            signed('-', counts.removed),
            signed('~', counts.changed),
            Cell::text(&entry.phase).styled(if counts.is_zero() {
                style::FAINT
            } else {
                style::PLAIN
            }),
        ]);
    }
    if !as_json {
        output.line(style::HEADING, compilation.title())?;
        output.line(style::FAINT, compilation.landing().dump().path().to_string_lossy())?;
    }
    Ok(table.print(output)?)
}

/// The node need not be in the graph that the address names, only in its compilation.
fn print_history(output: &mut Output, arguments: &Arguments, node: NodeId) -> anyhow::Result<()> {
    let open = open_graph(&arguments.address)?;
    let graph = GraphRef::new(&open.dump, open.index).filter(|_| open.address.subgraphs.is_empty());
    let compilation = (Compilation::find_all(slice::from_ref(&open.dump)).into_iter())
        .find(|compilation| {
            graph.as_ref().is_some_and(|graph| compilation.phases().contains(graph))
        })
        .with_context(|| {
            format!("\"{}\" is not a phase, so its nodes have no history", open.graph.name())
        })?;
    let history = History::of(&compilation, node, &Progress::default())?;
    if history.events().is_empty() {
        bail!("no dumped phase of {} has a node {node}", compilation.title());
    }
    let mut table = Table::new(&["graph", "phase", "event"]);
    for event in history.events() {
        let entry = event.graph.entry();
        if !arguments.json {
            table.row([Cell::id(entry.index), Cell::text(&entry.phase), Cell::text(&event.kind)]);
            continue;
        }
        let heirs =
            if let EventKind::Removed(heirs) = &event.kind { heirs.as_slice() } else { &[] };
        output.json(&place(&event.graph).with(json!({
            "name": entry.name,
            "id": node,
            "event": event.kind.name(),
            "text": event.kind.to_string(),
            "replacements": heirs.iter().map(|heir| heir.id).collect::<Vec<_>>(),
        })))?;
    }
    Ok(table.print(output)?)
}
