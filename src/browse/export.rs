//! `seaglass export`: copies chosen graphs into one BGV or JSON file, or a run into a bundle.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use seaglass_analysis::run::Export;
use seaglass_formats::{ExportFormat, Progress};

use super::bundle;
use crate::terminal::{Meter, Selection, ensure_not_input, for_each_selection, write_file};

const EXAMPLES: &str = "\
In BGV, a phase that is asked for by name takes its compilation's last call tree along, so that the
inlining decisions are kept. A position copies only that graph.
A .zip is a bundle: whole compilations with their trace, profile, machine code, sources and notes.
Every command opens it as a folder.

Examples:
  seaglass export dump.bgv:2 dump.bgv:3 --out two-phases.bgv
  seaglass export 'graal_dumps:before lowering' --out report.bgv.gz
  seaglass export dump.bgv:last --out graph.json
  seaglass export runs/orders --function total_tax --out orders.zip";

/// Copy graphs into one BGV or JSON file, or a run into a bundle
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A file or folder, with :GRAPH for only the graphs at that position or phase
    #[arg(required = true, value_name = "ADDRESS", value_hint = clap::ValueHint::AnyPath)]
    addresses: Vec<OsString>,
    /// The file to write; its name ends in .bgv, .bgv.gz, .json or .zip
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    bundle: bundle::Options,
}

pub(super) fn execute(Arguments { addresses, out, bundle }: &Arguments) -> anyhow::Result<()> {
    if out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
        return bundle::export(addresses, out, bundle);
    }
    let format = ExportFormat::for_path(out).with_context(|| {
        format!(
            "{}: the name must end in .bgv, .bgv.gz or .json, or in .zip for a bundle",
            out.display()
        )
    })?;
    ensure!(
        *bundle == bundle::Options::default(),
        "the options of a bundle need an --out that ends in .zip"
    );
    let mut export = Export::new(format);
    for_each_selection(addresses, |selection| {
        check(&selection, out)?;
        export.add(selection);
        Ok(())
    })?;
    let progress = Progress::default();
    let _meter = Meter::start("Exporting", &progress);
    write_file(out, |file| Ok(export.write(file, &progress)?))
}

fn check(Selection { dump, address, .. }: &Selection, out: &Path) -> anyhow::Result<()> {
    if address.node.is_some() {
        bail!("{address} names a node, and export takes whole graphs");
    }
    ensure_not_input(out, dump.path())
}
