//! `seaglass compilations`: a row for each compilation, with what is left in it.

use std::ffi::OsString;
use std::ops::ControlFlow;

use seaglass_analysis::compilation::Ending;
use seaglass_analysis::run::{Column, Order, Row, RowMatch, summarise_all};
use seaglass_formats::Progress;
use serde::Serialize;

use super::one_of;
use super::scope::{Scope, place};
use crate::terminal::{Cell, Meter, Output, Table, note, style, warn};

const EXAMPLES: &str = "\
The counts are those of the last graph before lowering, whose address ends each row.
A remark follows if the compilation failed, or its dump stops early or has no compiler graph.
GraalVM states tiers from 23.1 on. Before that they are inferred from the phases that ran.

Examples:
  seaglass compilations graal_dumps
  seaglass compilations graal_dumps --filter 'primes next'
  seaglass compilations graal_dumps --sort time";

/// List compilations, with the calls, allocations and guards left in each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A file or folder
    #[arg(required = true, value_name = "ADDRESS", value_hint = clap::ValueHint::AnyPath)]
    addresses: Vec<OsString>,
    /// Keep the compilations of a function whose name has these words, and those that inlined it
    #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true)]
    filter: String,
    /// The column to sort by; counts go from the largest down
    #[arg(long, value_name = "COLUMN", default_value = "function", value_parser = one_of(Column::ALL, Column::name))]
    sort: Column,
    /// Print one JSON object per compilation
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listed<'a> {
    function: &'a str,
    name: String,
    share: Option<f64>,
    code_size: Option<u64>,
    id: Option<u64>,
    tier: Option<u32>,
    tier_inferred: bool,
    split: Option<&'a str>,
    latest: bool,
    bailout: Option<&'a str>,
    ending: &'static str,
    size: Option<usize>,
    calls: Option<usize>,
    allocations: Option<usize>,
    boxes: Option<usize>,
    guards: Option<usize>,
    branches: Option<usize>,
    loops: Option<usize>,
    inlined: Option<&'a [String]>,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let scope = Scope::open_with_logs(&arguments.addresses)?;
    let columns: Vec<_> = Column::ALL.iter().filter(|it| it.is_known_in(scope.run())).collect();
    let rows = summarised(&scope);
    let rows = Order::by(arguments.sort).arrange(rows, &arguments.filter);
    let titles: Vec<_> = columns.iter().map(|column| column.name()).chain(["graph"]).collect();
    let mut output = Output::new();
    let mut table = Table::new(&titles);
    for (row, matched) in &rows {
        if arguments.json {
            output.json(&place(row.compilation.landing()).with(listed(row)))?;
            continue;
        }
        let cells = columns.iter().map(|column| match (column, matched) {
            (Column::Function, RowMatch::Own) => Cell::text(column.cell(row)),
            (Column::Function, RowMatch::Inlined(callee)) => {
                Cell::text(format!("{} (inlined {callee})", column.cell(row)))
            }
            _ => Cell::number(column.cell(row)),
        });
        let landing = row.compilation.landing();
        let remark =
            row.compilation.remark().map(|remark| Cell::text(remark).styled(style::WARNING));
        table.row(cells.chain([Cell::text(landing).styled(style::FAINT)]).chain(remark));
    }
    if table.is_empty() && !arguments.json {
        note("no compilation passes the filter");
    }
    table.print(&mut output)?;
    Ok(output.flush()?)
}

fn summarised(scope: &Scope) -> Vec<Row> {
    scope.warn_of_unfinished();
    let compilations = scope.compilations();
    let progress = Progress::default();
    progress.expect(compilations.len() as u64);
    let meter = Meter::start("Counting", &progress);
    let mut rows = Vec::new();
    summarise_all(&compilations, |compilation, summary| {
        let summary = summary.inspect_err(|error| meter.suspend(|| warn(error))).ok();
        rows.push(Row::new(compilation, summary));
        progress.advance(1);
        ControlFlow::Continue(())
    });
    rows
}

fn listed(Row { compilation, summary, .. }: &Row) -> Listed<'_> {
    let summary = summary.as_ref();
    Listed {
        function: compilation.function(),
        name: compilation.name(),
        share: compilation.share(),
        code_size: compilation.code_size(),
        id: compilation.id(),
        tier: compilation.tier(),
        tier_inferred: compilation.is_tier_inferred(),
        split: compilation.split(),
        latest: compilation.is_latest(),
        bailout: if let Ending::Failed(reason) = compilation.ending() {
            Some(reason)
        } else {
            None
        },
        ending: compilation.ending().name(),
        size: compilation.ir_size(),
        calls: summary.map(|left| left.calls),
        allocations: summary.map(|left| left.allocations),
        boxes: summary.map(|left| left.boxes),
        guards: summary.map(|left| left.guards),
        branches: summary.map(|left| left.branches),
        loops: summary.map(|left| left.loops),
        inlined: summary.map(|left| left.inlined.as_slice()),
    }
}
