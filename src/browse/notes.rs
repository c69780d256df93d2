//! `seaglass notes`: the bookmarks that were left in a run, or came with a bundle.

use std::path::PathBuf;

use seaglass_analysis::notebook::{Notebooks, Placed};
use seaglass_analysis::run::Function;
use seaglass_analysis::stack::Frame;
use serde_json::{Value, json};

use crate::terminal::{Output, note, open_run, open_sources, style, warn};

/// List the bookmarks and notes of a run or a bundle
#[derive(clap::Args)]
#[command(after_help = "Notes are made in the window, with B.

Examples:
  seaglass notes runs/orders
  seaglass notes orders.zip --json")]
pub(crate) struct Arguments {
    /// A run's folder, its files, or a bundle
    #[arg(required = true, value_name = "RUN", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Look for sources in this folder, at any depth, or in this .jar or .zip
    #[arg(long = "source-root", value_name = "DIR", value_hint = clap::ValueHint::AnyPath)]
    source_roots: Vec<PathBuf>,
    /// Print one JSON object per note
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let (sources, run) = (open_sources(&arguments.source_roots)?, open_run(&arguments.paths)?);
    let mut is_all_read = true;
    let notes = Notebooks::of_user(&run).notes(&run, &sources, |problem| {
        is_all_read = false;
        warn(problem);
    });
    if notes.is_empty() && is_all_read {
        note("this run has no notes; B makes one in the window");
    }
    let mut output = Output::new();
    for placed in &notes {
        if arguments.json {
            output.json(&note_json(placed))?;
            continue;
        }
        output.text(style::HEADING, format!("{} {}", placed.note.kind(), placed.note.title()))?;
        output.line(
            style::WARNING,
            placed.remark.as_ref().map(|it| format!("  {it}")).unwrap_or_default(),
        )?;
        for line in placed.note.text.lines() {
            output.line(style::PLAIN, format!("    {line}"))?;
        }
        placed
            .address()
            .iter()
            .try_for_each(|address| output.line(style::ID, format!("    {address}")))?;
    }
    Ok(output.flush()?)
}

fn note_json(placed: &Placed) -> Value {
    json!({
        "kind": placed.note.kind(),
        "title": placed.note.title(),
        "text": placed.note.text,
        "standing": placed.standing.name(),
        "remark": placed.remark,
        "function": placed.function.as_ref().map(Function::name),
        "guest_file": placed.place.as_ref().map(|place| place.source().as_dumped()),
        "guest_line": placed.place.as_ref().and_then(Frame::line),
        "address": placed.address(),
    })
}
