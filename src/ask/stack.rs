//! `seaglass stack`: the guest lines and interpreter methods that a node came from.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail};
use seaglass_analysis::Analysis;
use seaglass_analysis::source::{Editor, SourceError, SourceFile, SourceName, Sources};
use seaglass_analysis::stack::{Frame, NO_POSITIONS_ADVICE, Stack, StackRow};
use serde::Serialize;

use crate::terminal::{Cell, Output, Table, counted, open_graph, style, warn};

const EXAMPLES: &str = "\
Examples:
  seaglass stack 'dump.bgv:before lowering:303'
  seaglass stack dump.bgv:3:303 --language sl --source-root ~/programs
  seaglass stack dump.bgv:3:303 --source-root $JAVA_HOME/lib/src.zip --edit";

/// Show the guest lines and interpreter methods that a node came from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The node
    #[arg(value_name = "FILE:GRAPH:NODE", value_hint = clap::ValueHint::FilePath)]
    address: OsString,
    /// Look for sources in this folder, at any depth, or in this .jar or .zip
    #[arg(long = "source-root", value_name = "DIR", value_hint = clap::ValueHint::AnyPath)]
    source_roots: Vec<PathBuf>,
    /// Show only the frames of this language, such as sl, Java or Rust
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// Open the first frame that has a source in the editor that VISUAL or EDITOR names
    #[arg(long)]
    edit: bool,
    /// Print one JSON object per frame
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Shown<'a> {
    language: &'a str,
    file: &'a str,
    line: Option<u32>,
    path: Option<String>,
    text: Option<&'a str>,
    expression: Option<&'a str>,
    method: Option<String>,
    repeats: usize,
}

type Files<'a> = HashMap<&'a SourceName, Result<SourceFile, SourceError>>;

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    for root in &arguments.source_roots {
        root.metadata()
            .with_context(|| format!("cannot use the source root {}", root.display()))?;
    }
    let open = open_graph(&arguments.address)?;
    let Some(node) = open.node()? else {
        bail!("name a node as FILE:GRAPH:NODE; `seaglass search` finds its id");
    };
    let mut stack = Stack::of(node);
    let analysis = Analysis::new(Arc::clone(&open.graph));
    let origin = analysis.origin_of(node.id());
    if origin != node.id() {
        warn(format!("node {} has no guest line, but node {origin}, a part of it, has", node.id()));
    } else if stack.rows().is_empty() {
        let cause = format!("the compiler gave node {} no source position", node.id());
        warn(if analysis.stacks().is_empty() { NO_POSITIONS_ADVICE } else { &cause });
    }
    if let Some(language) = arguments.language.as_ref().filter(|_| !stack.rows().is_empty()) {
        let known = stack.languages().join(", ");
        stack = stack.narrowed_to(language);
        if stack.rows().is_empty() {
            warn(format!("no frame is in {language}; this stack has {known}"));
        }
    }
    let sources = Sources::new(arguments.source_roots.clone());
    let mut files = Files::new();
    for StackRow { frame, .. } in stack.rows() {
        let find =
            || sources.find_for(open.dump.path(), frame, analysis.stacks().distinct_frames());
        files.entry(frame.source()).or_insert_with(find);
    }
    let rows: Vec<_> =
        stack.rows().iter().map(|row| (row, files[row.frame.source()].as_ref().ok())).collect();
    let mut output = Output::new();
    if arguments.json {
        print_json(&mut output, &rows)?;
    } else {
        print_table(&mut output, &rows)?;
    }
    output.flush()?;
    report_trouble(&stack, &files);
    if arguments.edit {
        let first = rows.iter().find_map(|&(row, file)| Some((file?, row.frame.line()?)));
        let (file, line) = first.context("no frame has a source to edit")?;
        Editor::from_environment()?.run(file, line)?;
    }
    Ok(())
}

/// A frame of the stack, and its file if that was found.
type Row<'a> = (&'a StackRow, Option<&'a SourceFile>);

fn print_json(output: &mut Output, rows: &[Row<'_>]) -> io::Result<()> {
    for &(StackRow { frame, repeats, .. }, file) in rows {
        output.json(&Shown {
            language: frame.language(),
            file: frame.source().as_dumped(),
            line: frame.line(),
            path: file.map(|file| file.place().to_string()),
            text: file.and_then(|file| file.line_of(frame)),
            expression: file.and_then(|file| file.text().as_str().get(file.expression_of(frame)?)),
            method: frame.qualified_method(),
            repeats: *repeats,
        })?;
    }
    Ok(())
}

fn print_table(output: &mut Output, rows: &[Row<'_>]) -> io::Result<()> {
    let mut table = Table::new(&[]);
    for &(StackRow { frame, repeats, .. }, file) in rows {
        let times = if *repeats > 1 { format!(" x{repeats}") } else { String::new() };
        let (label, place) = match frame.method() {
            Some(method) => (Cell::text(format!("  {method}{times}")), frame.file_and_line()),
            None => (Cell::text(frame).styled(style::HEADING), String::new()),
        };
        let line = file.and_then(|file| source_line(file, frame));
        table.row([label, Cell::text(place).styled(style::FAINT)].into_iter().chain(line));
    }
    table.print(output)
}

/// A frame's line without its indent, and with as much of its expression marked as is on it.
fn source_line(file: &SourceFile, frame: &Frame) -> Option<Cell> {
    let whole = file.line_of(frame)?;
    let line = whole.trim();
    let indent = whole.len() - whole.trim_start().len();
    let line_start = file.text().line_range(frame.line()?)?.start + indent;
    let expression = file.expression_of(frame).unwrap_or_default();
    let [start, end] = [expression.start, expression.end]
        .map(|byte| byte.saturating_sub(line_start).min(line.len()));
    let line = line.replace('\t', " ");
    Some(Cell::marked([&line[..start], &line[start..end], &line[end..]]))
}

/// One warning for each file that is unreadable or stale, and one for all that are missing.
fn report_trouble(stack: &Stack, files: &Files<'_>) {
    let mut missing = Vec::new();
    let mut reported = BTreeSet::new();
    for StackRow { frame, .. } in stack.rows() {
        match &files[frame.source()] {
            Ok(file) => {
                if let Some(misfit) = file.misfit(frame).filter(|_| reported.insert(frame.source()))
                {
                    warn(misfit);
                }
            }
            Err(SourceError::InMemory(_)) => {}
            Err(_) if !reported.insert(frame.source()) => {}
            Err(SourceError::NotFound(name)) => missing.push(name),
            Err(error) => warn(error),
        }
    }
    if let Some(first) = missing.first() {
        warn(format!(
            "{} not found, such as {first}: give the folder, .jar or .zip with --source-root",
            counted(missing.len(), "source file")
        ));
    }
}
