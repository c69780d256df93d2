//! `seaglass diff`: what changed between two runs, two compilations or two phases.

use std::ffi::OsString;
use std::{io, slice};

use anyhow::bail;
use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::diff::{Change, GraphDiff, RunDiff, Status};
use seaglass_analysis::stack::{Frame, WHOLE_FUNCTION_CAVEAT};
use seaglass_formats::{NodeId, Progress};
use serde_json::{Value, json};

use super::frequency_text;
use super::scope::Scope;
use crate::terminal::{Cell, Meter, Output, Table, counted, is_closed_pipe, note, style, warn};

const EXAMPLES: &str = "\
Compilations are paired by function and tier, and compared just before lowering. When each address
names one graph, those are compared, and the nodes that differ are listed too.
Exits with 0 if nothing differs, 1 if something does, and 2 on an error.

Examples:
  seaglass diff graal_dumps/good graal_dumps/bad
  seaglass diff 'dump.bgv:before lowering' 'dump.bgv:after high tier'";

/// How many changes in plain nodes are printed. They come last, the largest first.
const MAX_NODE_CHANGES: usize = 20;

/// Compare two runs or two graphs: calls, allocations, guards and inlining by source line
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The earlier or good run: a folder, a file or a graph
    #[arg(value_name = "OLD", value_hint = clap::ValueHint::AnyPath)]
    old: OsString,
    /// The later or bad run
    #[arg(value_name = "NEW", value_hint = clap::ValueHint::AnyPath)]
    new: OsString,
    /// Print one JSON object per difference
    #[arg(long)]
    json: bool,
}

/// A node that differs between two graphs.
struct NodeChange {
    status: Status,
    id: NodeId,
    name: String,
    changes: Vec<String>,
}

pub(super) fn finds_them_alike(arguments: &Arguments) -> anyhow::Result<bool> {
    let (run, nodes) = compare(&arguments.old, &arguments.new)?;
    if run.has_whole_functions() {
        warn(WHOLE_FUNCTION_CAVEAT);
    }
    let mut output = Output::new();
    let printed = if arguments.json {
        json_lines(&run, &nodes).try_for_each(|line| output.json(&line))
    } else {
        print(&mut output, &run, &nodes)
    };
    match printed.and_then(|()| output.flush()) {
        Err(error) if !is_closed_pipe(&error) => Err(error.into()),
        // The answer stands, however little of it was read.
        _ => Ok(run.is_empty() && nodes.is_empty()),
    }
}

fn compare(old: &OsString, new: &OsString) -> anyhow::Result<(RunDiff, Vec<NodeChange>)> {
    let [old, new] = [old, new].map(|address| {
        let scope = Scope::open(slice::from_ref(address))?;
        scope.warn_of_unfinished();
        let focus = scope.focus();
        if focus.is_empty() {
            bail!(
                "{} has no IR to compare; name an AST or a call tree as FILE:GRAPH",
                address.display()
            );
        }
        Ok((focus, scope.names_graphs()))
    });
    let ((old, names_old), (new, names_new)) = (old?, new?);
    if let ([(old, _)], [(new, _)]) = (&old[..], &new[..])
        && old.function() != new.function()
    {
        note(format_args!("comparing {} with {}", old.title(), new.title()));
    }
    if let ([old], [new], true) = (&old[..], &new[..], names_old || names_new) {
        let (run, graphs) = RunDiff::of_graphs((&old.0, &old.1), (&new.0, &new.1))?;
        return Ok((run, node_changes(&graphs)));
    }
    let progress = Progress::default();
    let _meter = Meter::start("Comparing", &progress);
    Ok((RunDiff::at_graphs(&old, &new, &progress)?, Vec::new()))
}

fn node_changes(diff: &GraphDiff) -> Vec<NodeChange> {
    let removed = diff.removed().map(|node| (Status::Removed, node));
    let others = [Status::Added, Status::Changed]
        .into_iter()
        .flat_map(|status| diff.new_nodes(status).map(move |node| (status, node)));
    (removed.chain(others))
        .map(|(status, node)| {
            let changes =
                if status == Status::Changed { diff.changes_of(node.id()) } else { Vec::new() };
            let changes = changes.iter().map(Change::to_string).collect();
            NodeChange { status, id: node.id(), name: node.name().into_owned(), changes }
        })
        .collect()
}

fn json_lines<'a>(run: &'a RunDiff, nodes: &'a [NodeChange]) -> impl Iterator<Item = Value> + 'a {
    let place = |graph: &GraphRef| json!({"file": graph.dump().path().to_string_lossy(), "index": graph.index()});
    let changes = run.changes().iter().map(move |change| {
        let pair = &run.pairs()[change.pair];
        json!({
            "kind": change.kind.name(),
            "what": change.what,
            "growth": change.growth(),
            "frequency": change.frequency,
            "guest_file": change.guest.as_ref().map(|frame| frame.source().as_dumped()),
            "guest_line": change.guest.as_ref().and_then(Frame::line),
            "whole_function": change.guest.as_ref().is_some_and(Frame::is_whole_function),
            "method": change.interpreter.as_ref().and_then(Frame::qualified_method),
            "compilation": pair.title,
            "old": place(&pair.old),
            "new": place(&pair.new),
            "old_nodes": change.old_nodes,
            "new_nodes": change.new_nodes,
        })
    });
    let pairs = run.pairs().iter().filter(|pair| pair.differs()).map(move |pair| {
        json!({
            "kind": "compilation",
            "compilation": pair.title,
            "old": place(&pair.old),
            "new": place(&pair.new),
            "added": pair.counts.added,
            "removed": pair.counts.removed,
        })
    });
    let unpaired = [("old", run.only_old()), ("new", run.only_new())].into_iter();
    let unpaired = unpaired.flat_map(move |(side, compilations)| {
        compilations.iter().map(move |one| {
            json!({"kind": "unpaired", "compilation": one.title(), side: place(one.landing())})
        })
    });
    let nodes = nodes.iter().map(|node| {
        json!({"kind": node.status.name(), "id": node.id, "name": node.name, "changes": node.changes})
    });
    changes.chain(pairs).chain(unpaired).chain(nodes)
}

fn print(output: &mut Output, run: &RunDiff, nodes: &[NodeChange]) -> io::Result<()> {
    let mut node_table = Table::new(&["node", "", "name", "changes"]);
    for NodeChange { status, id, name, changes } in nodes {
        let changes = Cell::text(changes.join("; ")).styled(style::FAINT);
        node_table.row([Cell::id(id), Cell::text(status.name()), Cell::text(name), changes]);
    }
    let tables = [change_table(run), compilation_table(run), node_table];
    for (position, table) in tables.iter().filter(|table| !table.is_empty()).enumerate() {
        if position > 0 {
            output.end_line()?;
        }
        table.print(output)?;
    }
    Ok(())
}

/// The line comes first, so that the report starts with the place to look at.
fn change_table(run: &RunDiff) -> Table {
    let mut table = Table::new(&[]);
    let telling = run.changes().partition_point(|change| !change.is_about_size());
    let (shown, left_out) =
        run.changes().split_at(run.changes().len().min(telling + MAX_NODE_CHANGES));
    for change in shown {
        let method = change.interpreter.as_ref().and_then(Frame::method);
        let context = format!(
            "{}, frequency {}{}",
            run.pairs()[change.pair].title,
            frequency_text(change.frequency),
            if change.is_in_loop { ", in a loop" } else { "" }
        );
        table.row([
            Cell::text(change.place().map_or("(no line)".into(), Frame::file_and_line))
                .styled(style::HEADING),
            Cell::number(format!("{:+}", change.growth())),
            Cell::text(change.kind.name()),
            Cell::text(&change.what),
            Cell::text(method.unwrap_or_default()),
            Cell::text(format!("in {context}")).styled(style::FAINT),
        ]);
    }
    if !left_out.is_empty() {
        let rest = format!("{} in --json", counted(left_out.len(), "more change"));
        table.row(["...", "", "", &rest].map(|text| Cell::text(text).styled(style::FAINT)));
    }
    table
}

fn compilation_table(run: &RunDiff) -> Table {
    let mut table = Table::new(&["compilation", "old size", "new size", "nodes", "graph"]);
    let size = |graph: Option<&GraphRef>| {
        Cell::number(graph.map_or("none".into(), |graph| graph.entry().nodes.to_string()))
    };
    let mut add = |title: &str, old: Option<&GraphRef>, new: Option<&GraphRef>, nodes: String| {
        let graph = Cell::text(new.or(old).map(GraphRef::to_string).unwrap_or_default());
        table.row([
            Cell::text(title),
            size(old),
            size(new),
            Cell::text(nodes),
            graph.styled(style::FAINT),
        ]);
    };
    for pair in run.pairs().iter().filter(|pair| pair.differs()) {
        let nodes = format!("+{} -{}", pair.counts.added, pair.counts.removed);
        add(&pair.title, Some(&pair.old), Some(&pair.new), nodes);
    }
    for one in run.only_old() {
        add(&one.title(), Some(one.landing()), None, "only in OLD".to_owned());
    }
    for one in run.only_new() {
        add(&one.title(), None, Some(one.landing()), "only in NEW".to_owned());
    }
    table
}
