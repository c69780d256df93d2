//! `seaglass code`: a graph as structured pseudo-code.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;
use seaglass_analysis::listing::{Context, Folding, Line, Listing, Side};
use seaglass_analysis::source::Sources;
use seaglass_analysis::stack::{Frame, WHOLE_FUNCTION_CAVEAT};
use serde_json::{Value, json};

use super::scope::Scope;
use crate::terminal::{Output, is_closed_pipe, style, warn};

const EXAMPLES: &str = "\
With no :GRAPH, the compilation's last graph before lowering is used.
A row has its line's number, its share of the time if that is known, how often it runs for each entry, ! if it is part of a problem, its code and its source.
With --against, it exits with 1 if the listings differ.

Examples:
  seaglass code dump.bgv
  seaglass code 'dump.bgv:after low tier' --unfold
  seaglass code new.bgv --against old.bgv";

/// How many lines that both listings have are shown round a difference.
const CONTEXT: usize = 3;

/// Show a graph as code: loops, branches and guards, beside the guest's lines
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A compilation's file, or one graph of it
    #[arg(value_name = "FILE[:GRAPH]", value_hint = clap::ValueHint::FilePath)]
    address: OsString,
    /// Show every line, also of cold paths, runs of guards and plain inlined calls
    #[arg(long)]
    unfold: bool,
    /// Show how it differs from this older graph, of the same compilation or another
    #[arg(long, value_name = "FILE[:GRAPH]", value_hint = clap::ValueHint::FilePath)]
    against: Option<OsString>,
    /// Look for sources in this folder, at any depth, or in this .jar or .zip
    #[arg(long = "source-root", value_name = "DIR", value_hint = clap::ValueHint::AnyPath)]
    source_roots: Vec<PathBuf>,
    /// Print one JSON object per line, with nothing folded
    #[arg(long)]
    json: bool,
}

pub(super) fn finds_no_difference(arguments: &Arguments) -> anyhow::Result<bool> {
    let sources = Arc::new(Sources::new(arguments.source_roots.iter().cloned()));
    let listing = load(&arguments.address, &sources)?;
    let older = arguments.against.as_ref().map(|address| load(address, &sources)).transpose()?;
    if listing.lines().iter().any(|line| line.place.as_ref().is_some_and(Frame::is_whole_function))
    {
        warn(format_args!("{WHOLE_FUNCTION_CAVEAT}; ~@ gives the inferred index in its bytecode"));
    }
    let (mut output, mut is_alike) = (Output::new(), true);
    let printed = match &older {
        Some(older) => {
            print_differences(&mut output, [older, &listing], arguments.json, &mut is_alike)
        }
        None if arguments.json => {
            listing.lines().iter().try_for_each(|line| output.json(&line_json(line)))
        }
        None => print(
            &mut output,
            &listing,
            &if arguments.unfold { Folding::open() } else { Folding::default() },
        ),
    };
    match printed.and_then(|()| output.flush()) {
        Err(error) if !is_closed_pipe(&error) => Err(error.into()),
        // The answer stands, however little of it was read.
        _ => Ok(is_alike),
    }
}

fn load(address: &OsString, sources: &Arc<Sources>) -> anyhow::Result<Listing> {
    let (mut scope, graph, analysis) = Scope::open_one_graph(address)?;
    scope.add_machine_code();
    let context = Context::of_decoded(scope.run(), (&graph, &analysis), Arc::clone(sources))?;
    let listing = Listing::new(&analysis, &context);
    if listing.lines().is_empty() {
        bail!("{graph} has no control flow to list; `seaglass list` shows the compiler's phases");
    }
    Ok(listing)
}

fn print(output: &mut Output, listing: &Listing, folding: &Folding) -> io::Result<()> {
    let mut problems: Vec<&str> = Vec::new();
    for row in listing.rows(folding) {
        let problem = listing.lines()[row.line].problem.as_deref().filter(|_| !row.is_title);
        problems.extend(problem.filter(|problem| !problems.contains(problem)));
        let style = match problem {
            Some(_) => style::WARNING,
            None if row.is_title => style::FAINT,
            None => style::PLAIN,
        };
        output.line(style, listing.row_text(&row))?;
    }
    if !problems.is_empty() {
        output.end_line()?;
    }
    problems.iter().try_for_each(|problem| output.line(style::WARNING, format!("! {problem}")))
}

fn print_differences(
    output: &mut Output,
    [old, new]: [&Listing; 2],
    is_json: bool,
    is_alike: &mut bool,
) -> io::Result<()> {
    let all = new.compared_with(old);
    *is_alike = all.iter().all(|line| line.side == Side::Both);
    let shown =
        if is_json { all.into_iter().map(Some).collect() } else { Listing::hunks(&all, CONTEXT) };
    for difference in shown.into_iter().filter(|_| is_json || !*is_alike) {
        let Some(difference) = difference else {
            output.line(style::FAINT, "  ...")?;
            continue;
        };
        let (listing, change, style) = match difference.side {
            Side::Old => (old, "removed", style::ERROR),
            Side::New => (new, "added", style::ID),
            Side::Both => (new, "same", style::PLAIN),
        };
        if is_json {
            let mut line = line_json(&listing.lines()[difference.line]);
            line["change"] = change.into();
            output.json(&line)?;
        } else {
            output.line(
                style,
                format!(
                    "{}{}",
                    difference.side.sign(),
                    listing.row_text(&listing.row_of(difference.line))
                ),
            )?;
        }
    }
    Ok(())
}

fn line_json(line: &Line) -> Value {
    json!({
        "text": line.text,
        "depth": line.depth,
        "nodes": line.nodes,
        "guest_file": line.place.as_ref().map(|place| place.source().as_dumped()),
        "guest_line": line.place.as_ref().and_then(Frame::line),
        "bytecode": line.bytecode,
        "frequency": line.frequency,
        "frequency_estimated": line.is_estimated,
        "share": line.share,
        "note": line.note,
        "target": line.target.map(|target| target + 1),
        "problem": line.problem,
    })
}
