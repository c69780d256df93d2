//! `seaglass export --out X.zip`: writes a bundle, and says what went into it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use seaglass_analysis::bundle::{Choice, Packing, paths_for};
use seaglass_analysis::notebook::Notebooks;
use seaglass_formats::{Address, Progress};

use crate::terminal::{
    Meter, Output, counted, ensure_not_input, note, open_run, open_sources, style, warn, write_file,
};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Bundles")]
pub(super) struct Options {
    /// Take only this function's compilations and events; may be repeated
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    /// Leave out every source file
    #[arg(long)]
    no_sources: bool,
    /// Leave out the source files of this name, or in this folder; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "no_sources")]
    without_source: Vec<PathBuf>,
    /// Leave out your notes
    #[arg(long)]
    no_notes: bool,
    /// Look for sources in this folder, at any depth, or in this .jar or .zip
    #[arg(long = "source-root", value_name = "DIR", value_hint = clap::ValueHint::AnyPath)]
    source_roots: Vec<PathBuf>,
    /// Say what would go in, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn export(addresses: &[OsString], out: &Path, options: &Options) -> anyhow::Result<()> {
    let addresses = addresses.iter().map(Address::parse).collect::<Result<Vec<_>, _>>()?;
    let (sources, paths) = (open_sources(&options.source_roots)?, paths_for(&addresses));
    let run = open_run(&paths)?;
    let choice = Choice::of_addresses(&run, &addresses, &options.function)?;

    let progress = Progress::default();
    let meter = Meter::start("Finding sources", &progress);
    let mut packing = Packing::new(&run, &paths, choice, &sources, &progress)?;
    drop(meter);
    packing.inputs().try_for_each(|input| ensure_not_input(out, input))?;
    if !options.no_notes {
        packing.take_notes(&Notebooks::of_user(&run).notes(&run, &sources, warn));
    }
    leave_out_sources(&mut packing, options)?;

    if !options.dry_run {
        let progress = Progress::default();
        let _meter = Meter::start("Exporting", &progress);
        write_file(out, |file| Ok(packing.write(file, &progress)?))?;
    }
    let mut output = Output::new();
    let verb = if options.dry_run { "would hold" } else { "holds" };
    output.line(style::HEADING, format!("{} {verb} {}", out.display(), packing.summary()))?;
    for source in &packing.sources {
        output.line(style::PLAIN, format!("  {}", source.place()))?;
    }
    output.flush()?;
    if let Some(first) = packing.missing_sources.first().filter(|_| !options.no_sources) {
        let missing = counted(packing.missing_sources.len(), "cited source file");
        note(format_args!(
            "{missing} not found, such as {first}: give the folder, .jar or .zip with --source-root"
        ));
    }
    Ok(())
}

/// A misspelt name must not let a file through.
fn leave_out_sources(packing: &mut Packing, options: &Options) -> anyhow::Result<()> {
    for name in &options.without_source {
        let is_known = packing.sources.iter().any(|source| source.is_named(name));
        ensure!(is_known, "no source of this bundle is {}; --dry-run lists them", name.display());
    }
    packing.sources.retain(|source| {
        !options.no_sources && !options.without_source.iter().any(|name| source.is_named(name))
    });
    Ok(())
}
