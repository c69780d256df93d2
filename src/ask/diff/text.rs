//! Differences as tables.

use std::io;

use seaglass_analysis::compilation::{Compilation, GraphRef, plain_name};
use seaglass_analysis::diff::{RunChange, RunDiff};
use seaglass_analysis::report::FunctionChange;
use seaglass_analysis::stack::Frame;

use super::nodes::NodeChange;
use crate::ask::frequency_text;
use crate::terminal::{Cell, Output, Table, counted, style};

/// How many changes in plain nodes are printed. They come last, the largest first.
const MAX_NODE_CHANGES: usize = 20;
/// How many of the less important changes, and of their compilations, are printed.
const MAX_INCIDENTAL: usize = 10;

/// Prints those that have rows, with an empty line between two.
pub(super) fn print(output: &mut Output, tables: &[Table]) -> io::Result<()> {
    for (position, table) in tables.iter().filter(|table| !table.is_empty()).enumerate() {
        if position > 0 {
            output.end_line()?;
        }
        table.print(output)?;
    }
    Ok(())
}

pub(super) fn function_table(functions: &[FunctionChange]) -> Table {
    let mut table = Table::new(&["function", "time", "compilations", "", "problem"]);
    for change in functions {
        let mut lead = [change.label.clone(), change.time_text(), change.compilations_text()];
        let fates = [
            ("new", &change.appeared, style::WARNING),
            ("gone", &change.gone, style::PLAIN),
            ("still", &change.kept, style::FAINT),
        ];
        let mut problems: Vec<[Cell; 2]> = Vec::new();
        for (fate, of_fate, style) in fates {
            let cells = |text: &str| [fate, text].map(|text| Cell::text(text).styled(style));
            problems.extend(of_fate.iter().map(|problem| cells(&problem.text)));
        }
        if problems.is_empty() {
            problems.push(["", ""].map(Cell::text));
        }
        for problem in problems {
            let [label, time, compilations] = std::mem::take(&mut lead);
            let label = Cell::text(label).styled(style::HEADING);
            let lead = [label, Cell::number(time), Cell::number(compilations)];
            table.row(lead.into_iter().chain(problem));
        }
    }
    table
}

/// What matters to the runs, and then what is incidental to them.
pub(super) fn graph_tables(run: &RunDiff, nodes: &[NodeChange]) -> [Table; 4] {
    let mut node_table = Table::new(&["node", "", "name", "changes"]);
    for NodeChange { status, id, plain_name: name, changes, .. } in nodes {
        let changes = Cell::text(changes.join("; ")).styled(style::FAINT);
        node_table.row([Cell::id(id), Cell::text(status.name()), Cell::text(name), changes]);
    }
    let all = run.changes();
    let (main, incidental) =
        all.split_at(all.partition_point(|change| !run.pairs()[change.pair].is_incidental));
    let telling = main.partition_point(|change| !change.is_about_size());
    [
        change_table(run, &[], main, telling + MAX_NODE_CHANGES),
        change_table(run, &["less important"], incidental, MAX_INCIDENTAL),
        compilation_table(run),
        node_table,
    ]
}

/// The line comes first, so that each row starts with the place to look at.
fn change_table(run: &RunDiff, titles: &[&str], changes: &[RunChange], most: usize) -> Table {
    let mut table = Table::new(titles);
    let (shown, left_out) = changes.split_at(changes.len().min(most));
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
            Cell::text(plain_name(&change.what)),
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
    let size = |graph: Option<&GraphRef>| {
        Cell::number(graph.map_or("none".into(), |graph| graph.entry().nodes.to_string()))
    };
    let row = |title: &str, old: Option<&GraphRef>, new: Option<&GraphRef>, nodes: &str| {
        let graph = Cell::text(new.or(old).map(GraphRef::to_string).unwrap_or_default());
        [Cell::text(title), size(old), size(new), Cell::text(nodes), graph.styled(style::FAINT)]
    };
    let paired = run.pairs().iter().filter(|pair| pair.differs()).map(|pair| {
        let nodes = format!("+{} -{}", pair.counts.added, pair.counts.removed);
        (pair.is_incidental, row(&pair.title, Some(&pair.old), Some(&pair.new), &nodes))
    });
    let only_old = run.only_old().iter().map(|one: &Compilation| {
        (one.is_incidental(), row(&one.title(), Some(one.landing()), None, "only in OLD"))
    });
    let only_new = run.only_new().iter().map(|one: &Compilation| {
        (one.is_incidental(), row(&one.title(), None, Some(one.landing()), "only in NEW"))
    });
    let (incidental, main): (Vec<_>, Vec<_>) =
        paired.chain(only_old).chain(only_new).partition(|(is_incidental, _)| *is_incidental);

    let mut table = Table::new(&["compilation", "old size", "new size", "nodes", "graph"]);
    let left_out = incidental.len().saturating_sub(MAX_INCIDENTAL);
    for (_, cells) in main.into_iter().chain(incidental.into_iter().take(MAX_INCIDENTAL)) {
        table.row(cells);
    }
    if left_out > 0 {
        table.row([Cell::text(format!("... {left_out} more in --json")).styled(style::FAINT)]);
    }
    table
}
