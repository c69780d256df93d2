//! `seaglass diff`: what changed between two runs, two compilations or two phases.

mod json;
mod nodes;
mod text;

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::{io, slice};

use anyhow::bail;
use seaglass_analysis::diff::RunDiff;
use seaglass_analysis::report::{FunctionChange, Report};
use seaglass_analysis::stack::WHOLE_FUNCTION_CAVEAT;
use seaglass_formats::Progress;

use self::nodes::{NodeChange, node_changes};
use super::scope::Scope;
use crate::terminal::{Meter, Output, is_closed_pipe, note, warn};

const EXAMPLES: &str = "\
Two runs are first summed up by function: its share of the time, its compilations, and the problems
that came and went. Then compilations are paired by function and tier, and compared just before lowering.
When each address names one graph, those are compared, and the nodes that differ are listed too.
Exits with 0 if no graph differs, or with --summary no problem; with 1 if one does; and with 2 on an error.

Examples:
  seaglass diff runs/good runs/bad
  seaglass diff runs/good runs/bad --function total_tax
  seaglass diff 'dump.bgv:before lowering' 'dump.bgv:after high tier'";

/// Compare two runs or two graphs: time and problems by function, and what is left by source line
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The earlier or good run: a folder, a file or a graph
    #[arg(value_name = "OLD", value_hint = clap::ValueHint::AnyPath)]
    old: OsString,
    /// The later or bad run
    #[arg(value_name = "NEW", value_hint = clap::ValueHint::AnyPath)]
    new: OsString,
    /// Compare only this function; may be repeated
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    /// Give only the summary by function, and compare no graphs
    #[arg(long)]
    summary: bool,
    /// Print one JSON object per difference, or with --summary per function
    #[arg(long)]
    json: bool,
}

pub(super) fn finds_them_alike(arguments: &Arguments) -> anyhow::Result<bool> {
    let open = |address| Scope::open_any(slice::from_ref(address));
    let scopes = [open(&arguments.old)?, open(&arguments.new)?];
    let is_known = |name: &&String| scopes.iter().any(|scope| scope.has_function(name));
    if let Some(name) = arguments.function.iter().find(|name| !is_known(name)) {
        bail!("neither run has a function called {name}");
    }
    let is_summary = arguments.summary || scopes.iter().any(Scope::has_only_logs);
    if is_summary && !arguments.summary {
        note("a run has no dumps, so no graphs are compared");
    }
    let (run, nodes) = if is_summary { Default::default() } else { compare(&scopes, arguments)? };
    let leads = !arguments.json && !scopes.iter().any(|scope| scope.names_graphs());
    let functions = if is_summary || leads { summarise(&scopes, arguments) } else { Vec::new() };
    if run.has_whole_functions() {
        warn(WHOLE_FUNCTION_CAVEAT);
    }

    let mut output = Output::new();
    let printed: io::Result<()> = match (arguments.json, is_summary) {
        (true, true) => functions.iter().try_for_each(|it| output.json(&json::function_line(it))),
        (true, false) => json::graph_lines(&run, &nodes).try_for_each(|line| output.json(&line)),
        (false, _) => {
            let mut tables = vec![text::function_table(&functions)];
            tables.extend(text::graph_tables(&run, &nodes));
            text::print(&mut output, &tables)
        }
    };
    let has_other_problems = is_summary && functions.iter().any(FunctionChange::has_other_problems);
    match printed.and_then(|()| output.flush()) {
        Err(error) if !is_closed_pipe(&error) => Err(error.into()),
        // The answer stands, however little of it was read.
        _ => Ok(run.is_empty() && nodes.is_empty() && !has_other_problems),
    }
}

/// The functions that were asked for, or else those in which something notable changed.
fn summarise(scopes: &[Scope; 2], arguments: &Arguments) -> Vec<FunctionChange> {
    let progress = Progress::default();
    let meter = Meter::start("Examining", &progress);
    let [old, new] = (scopes.each_ref())
        .map(|scope| Report::examine(scope.run(), &progress, |_| ControlFlow::Continue(())));
    drop(meter);
    FunctionChange::caveats(scopes[0].run(), scopes[1].run()).into_iter().for_each(warn);
    let mut functions = FunctionChange::between(&old, &new);
    functions.retain(|change| match &arguments.function[..] {
        [] => change.is_notable(),
        names => names.iter().any(|name| change.is_named(name)),
    });
    functions
}

fn compare(
    [old, new]: &[Scope; 2],
    arguments: &Arguments,
) -> anyhow::Result<(RunDiff, Vec<NodeChange>)> {
    let names_graphs = old.names_graphs() || new.names_graphs();
    let [old, new] = [(old, &arguments.old), (new, &arguments.new)].map(|(scope, address)| {
        scope.warn_of_unfinished();
        let mut focus = scope.focus();
        if focus.is_empty() {
            bail!(
                "{} has no IR to compare; name an AST or a call tree as FILE:GRAPH",
                address.display()
            );
        }
        focus.retain(|(compilation, _)| scope.is_of(compilation, &arguments.function));
        Ok(focus)
    });
    let (old, new) = (old?, new?);
    if let ([(old, _)], [(new, _)]) = (&old[..], &new[..])
        && old.name() != new.name()
    {
        note(format_args!("comparing {} with {}", old.title(), new.title()));
    }
    if let ([old], [new], true) = (&old[..], &new[..], names_graphs) {
        let (run, graphs) = RunDiff::of_graphs((&old.0, &old.1), (&new.0, &new.1))?;
        return Ok((run, node_changes(&graphs)));
    }
    let progress = Progress::default();
    let _meter = Meter::start("Comparing", &progress);
    Ok((RunDiff::at_graphs(&old, &new, &progress)?, Vec::new()))
}
