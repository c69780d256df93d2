//! `seaglass report`: why a run is slow, function by function.

mod page;
mod text;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::bail;
use seaglass_analysis::report::{Problem, Report, Row};
use seaglass_analysis::stack::Frame;
use seaglass_formats::Progress;
use serde_json::{Value, json};

use crate::terminal::{Meter, Output, counted, is_closed_pipe, note, open_run};

const EXAMPLES: &str = "\
Dumps, traces and the sampler's profiles are found by their content, and any of them may be missing.
The text fits in 50 lines of 120 columns. With --function or --all it has each problem's evidence and address.
Exits with 0, or with 1 if a problem reaches --threshold, and with 2 on an error.

Examples:
  seaglass report runs/orders
  seaglass report graal_dumps trace.log cpusampler.json
  seaglass report runs/orders --function total_tax
  seaglass report runs/orders --threshold 5
  seaglass report runs/orders --out orders.html";

/// Say why a run is slow: each function's time, its problems, and what to do about them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A run's folder, its files, or a bundle
    #[arg(required = true, value_name = "RUN", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Give only this function, in full; may be repeated
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    /// Give every function, in full
    #[arg(long, conflicts_with = "function")]
    all: bool,
    /// Exit with 1 if a function with this share of the time has a problem. With no profile, any function counts
    #[arg(long, value_name = "PERCENT", value_parser = share)]
    threshold: Option<f64>,
    /// Print one JSON object per function
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: page::Options,
}

pub(super) fn passes(arguments: &Arguments) -> anyhow::Result<bool> {
    let run = open_run(&arguments.paths)?;
    let progress = Progress::default();
    let meter = Meter::start("Examining", &progress);
    let report = Report::examine(&run, &progress, |_| ControlFlow::Continue(()));
    drop(meter);

    let is_known = |name: &&String| run.functions().iter().any(|it| it.is_named(name));
    if let Some(name) = arguments.function.iter().find(|name| !is_known(name)) {
        bail!("no function is called {name}; --all lists them");
    }
    let names = &arguments.function;
    let is_wanted =
        |row: &&Row| names.is_empty() || names.iter().any(|it| row.function.is_named(it));
    let rows: Vec<&Row> = report.rows().iter().filter(is_wanted).collect();

    let mut output = Output::new();
    let printed = if let Some(out) = &arguments.page.out {
        Ok(page::write(arguments, out, &run, &report, &rows)?)
    } else if arguments.json {
        report.notes().iter().for_each(note);
        rows.iter().try_for_each(|row| output.json(&row_json(row)))
    } else {
        text::print(&mut output, &report, &rows, arguments.all || !names.is_empty())
    };
    match printed.and_then(|()| output.flush()) {
        Err(error) if !is_closed_pipe(&error) => return Err(error.into()),
        // The answer stands, however little of it was read.
        _ => {}
    }
    let Some(threshold) = arguments.threshold else { return Ok(true) };
    let is_over =
        |row: &&&Row| !row.problems.is_empty() && row.share().is_none_or(|it| it >= threshold);
    let over = rows.iter().filter(is_over).count();
    if over > 0 {
        note(format_args!("over the threshold: {} with problems", counted(over, "function")));
    }
    Ok(over == 0)
}

fn row_json(row: &Row) -> Value {
    let (function, place) = (&row.function, row.function.place());
    json!({
        "function": function.name(),
        "label": function.label(),
        "guest_file": place.map(|place| place.source().as_dumped()),
        "guest_line": place.and_then(Frame::line),
        "share": row.share(),
        "total_share": function.time().map(|time| time.total),
        "tier_shares": function.time().map(|time| time.by_tier),
        "compilations": function.compilation_count(),
        "compile_seconds": function.compile_seconds(),
        "code_size": function.code_size(),
        "problems": row.problems.iter().map(problem_json).collect::<Vec<_>>(),
    })
}

pub(super) fn problem_json(problem: &Problem) -> Value {
    let event = problem.event.as_ref();
    json!({
        "kind": problem.kind.name(),
        "text": problem.text,
        "advice": problem.advice,
        "details": problem.details,
        "cost": problem.cost,
        "guest_file": problem.place.as_ref().map(|place| place.source().as_dumped()),
        "guest_line": problem.place.as_ref().and_then(Frame::line),
        "address": problem.address(),
        "event": event.map(|it| json!({"file": it.path().to_string_lossy(), "line": it.line()})),
    })
}

fn share(text: &str) -> Result<f64, &'static str> {
    super::percentage(text).map(|percent| percent / 100.0)
}
