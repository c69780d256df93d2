//! `report --out X.html`: writes the page, and says what went into it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::ensure;
use seaglass_analysis::notebook::{Notebooks, Placed};
use seaglass_analysis::numbers::bytes;
use seaglass_analysis::report::{Report, Row};
use seaglass_analysis::run::Run;
use seaglass_formats::Progress;

use super::Arguments;
use crate::page::{self, Material};
use crate::terminal::{
    Meter, Output, counted, ensure_not_input, open_sources, style, warn, write_file,
};

#[derive(clap::Args)]
#[command(next_help_heading = "As a web page")]
pub(super) struct Options {
    /// Write one HTML file, with the timeline and the leading functions' source, code and picture
    #[arg(long, short, value_name = "FILE.html", conflicts_with = "json", value_parser = page_name)]
    pub(super) out: Option<PathBuf>,
    /// Leave out all source text
    #[arg(long, requires = "out")]
    no_sources: bool,
    /// Leave out your notes
    #[arg(long, requires = "out")]
    no_notes: bool,
    /// Look for sources in this folder, at any depth, or in this .jar or .zip
    #[arg(long = "source-root", value_name = "DIR", requires = "out", value_hint = clap::ValueHint::AnyPath)]
    source_roots: Vec<PathBuf>,
}

fn page_name(name: &str) -> anyhow::Result<PathBuf> {
    let ending = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(ending == "html" || ending == "htm", "the name must end in .html");
    Ok(name.into())
}

pub(super) fn write(
    arguments: &Arguments,
    out: &Path,
    run: &Run,
    report: &Report,
    rows: &[&Row],
) -> anyhow::Result<()> {
    let options = &arguments.page;
    arguments.paths.iter().try_for_each(|input| ensure_not_input(out, input))?;
    let sources = Arc::new(open_sources(&options.source_roots)?);
    let mut notes = if options.no_notes {
        Vec::new()
    } else {
        Notebooks::of_user(run).notes(run, &sources, warn)
    };
    notes.retain(|placed| is_about(placed, rows));
    let material = Material {
        title: title(&arguments.paths[0], rows),
        run,
        report,
        rows,
        are_chosen: arguments.all || !arguments.function.is_empty(),
        sources: (!options.no_sources).then_some(sources),
        notes: &notes,
    };
    let progress = Progress::default();
    let meter = Meter::start("Drawing", &progress);
    let page = page::write(&material, &progress);
    drop(meter);
    write_file(out, |file| Ok(file.write_all(page.html.as_bytes())?))?;

    let mut output = Output::new();
    let (size, notes) = (bytes(page.html.len() as u64), counted(notes.len(), "note"));
    let quoted = counted(page.quoted.len(), "source");
    output.line(
        style::HEADING,
        format!("{} has {size}, with {notes} and lines of {quoted}", out.display()),
    )?;
    page.quoted.iter().try_for_each(|file| output.line(style::PLAIN, format!("  {file}")))?;
    page.left_out
        .iter()
        .try_for_each(|what| output.line(style::FAINT, format!("Left out: {what}")))?;
    Ok(output.flush()?)
}

/// The run's name, after its leading file's if the run is only named after its time.
fn title(path: &Path, rows: &[&Row]) -> String {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let place = rows.iter().find_map(|row| row.function.place());
    match place.filter(|_| !name.contains(char::is_alphabetic)) {
        Some(place) => format!("{}, {name}", place.source().file_name()),
        None => name.into_owned(),
    }
}

/// A notebook may also have notes on other programs of the project.
fn is_about(placed: &Placed, rows: &[&Row]) -> bool {
    rows.iter().any(|Row { function, .. }| match (&placed.function, &placed.place) {
        (Some(own), _) => own.label() == function.label(),
        (None, place) => place
            .as_ref()
            .zip(function.place())
            .is_some_and(|(own, other)| own.source() == other.source()),
    })
}
