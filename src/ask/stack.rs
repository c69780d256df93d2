//! `seaglass stack`: the guest lines and interpreter methods that a node came from.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use anyhow::{Context, bail};
use seaglass_analysis::Analysis;
use seaglass_analysis::source::{Editor, SourceError, SourceFile, SourceName};
use seaglass_analysis::stack::{Frame, Stack, StackRow, WHOLE_FUNCTION_CAVEAT};
use seaglass_formats::NodeId;
use serde::Serialize;

use crate::terminal::{
    Cell, Output, Table, bytecode_json, counted, note, open_graph, open_sources, style, warn,
};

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
    whole_function: bool,
    bytecode: serde_json::Value,
}

type Files<'a> = HashMap<&'a SourceName, Result<SourceFile, SourceError>>;

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let sources = open_sources(&arguments.source_roots)?;
    let open = open_graph(&arguments.address)?;
    let Some(node) = open.node()? else {
        bail!("name a node as FILE:GRAPH:NODE; `seaglass search` finds its id");
    };
    let analysis = open.analysis();
    let mut stack = Stack::in_graph(&analysis, node.id());
    report_limits(&analysis, node.id(), &stack);
    if let Some(language) = arguments.language.as_ref().filter(|_| !stack.rows().is_empty()) {
        let known = stack.languages().join(", ");
        stack = stack.narrowed_to(language);
        if stack.rows().is_empty() {
            warn(format!("no frame is in {language}; this stack has {known}"));
        }
    }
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
        let first =
            rows.iter().find_map(|&(row, file)| Some((file?, file?.line_number_of(&row.frame)?)));
        let (file, line) = first.context("no frame has a source to edit")?;
        Editor::from_environment()?.run(file, line)?;
    }
    Ok(())
}

/// Says what the stack does not tell.
fn report_limits(analysis: &Analysis, id: NodeId, stack: &Stack) {
    let origin = analysis.origin_of(id);
    if origin != id {
        warn(format!("node {id} has no guest line, but node {origin}, a part of it, has"));
    } else if let Some(lack) = analysis.lack_of_positions().filter(|_| !analysis.flow().is_tree()) {
        warn(analysis.producer().advice(lack));
    } else if stack.rows().is_empty() {
        warn(format!("the compiler gave node {id} no source position"));
    } else if stack.has_whole_functions() {
        warn(WHOLE_FUNCTION_CAVEAT);
    }
    let is_shown = stack.rows().iter().any(|row| row.bytecode.is_some());
    if let Some(index) = analysis.bytecode_index(id).filter(|_| !is_shown) {
        note(format_args!("node {id}: {index}"));
    }
}

/// A frame of the stack, and its file if that was found.
type Row<'a> = (&'a StackRow, Option<&'a SourceFile>);

fn print_json(output: &mut Output, rows: &[Row<'_>]) -> io::Result<()> {
    for &(StackRow { frame, repeats, bytecode, .. }, file) in rows {
        output.json(&Shown {
            language: frame.language(),
            file: frame.source().as_dumped(),
            line: file.map_or(frame.line(), |file| file.line_number_of(frame)),
            path: file.map(|file| file.place().to_string()),
            text: file.and_then(|file| file.line_of(frame)),
            expression: file.and_then(|file| file.text().as_str().get(file.expression_of(frame)?)),
            method: frame.qualified_method(),
            repeats: *repeats,
            whole_function: frame.is_whole_function(),
            bytecode: bytecode_json(bytecode.as_ref()),
        })?;
    }
    Ok(())
}

fn print_table(output: &mut Output, rows: &[Row<'_>]) -> io::Result<()> {
    let mut table = Table::new(&[]);
    let has_guest_rows = rows.iter().any(|(row, _)| row.frame.is_whole_function());
    for &(StackRow { frame, repeats, bytecode, .. }, file) in rows {
        let frame = &file.map_or_else(|| frame.clone(), |file| file.place_frame(frame));
        let times = if *repeats > 1 { format!(" x{repeats}") } else { String::new() };
        let (label, place) = match frame.method() {
            Some(method) => (Cell::text(format!("  {method}{times}")), frame.file_and_line()),
            None => (Cell::text(format!("{frame}{times}")).styled(style::HEADING), String::new()),
        };
        // A guest's row has room for its index. A dispatch loop shows it only for want of that row.
        let place = match bytecode.as_ref().filter(|_| frame.is_guest() || !has_guest_rows) {
            Some(index) if frame.is_guest() => index.beside(Some(&frame.to_string())),
            Some(index) => format!("{place}, {index}"),
            None if frame.is_whole_function() => "the whole function".to_owned(),
            None => place,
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
