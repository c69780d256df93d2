//! Opens the addresses on a command line, and shows the progress, warnings and errors of that.

use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, bail};
pub(crate) use seaglass_analysis::run::Selection;
use seaglass_analysis::run::{OpenGraph, Opened, Run, open_each};
use seaglass_analysis::source::Sources;
use seaglass_formats::{Address, Progress};

use super::{Meter, report, style, warn};

/// Opens the one graph that an address means.
pub(crate) fn open_graph(text: impl AsRef<OsStr>) -> anyhow::Result<OpenGraph> {
    let address = Address::parse(text)?;
    let progress = Progress::default();
    let meter = Meter::start("Reading", &progress);
    Ok(OpenGraph::open(address, &progress, |warning| meter.suspend(|| warn(warning)))?)
}

/// Opens all that some folders, bundles and files hold.
pub(crate) fn open_run(paths: &[PathBuf]) -> anyhow::Result<Run> {
    let progress = Progress::default();
    let meter = Meter::start("Reading", &progress);
    let run = Run::open(paths, &progress);
    drop(meter);
    if let Some(error) = paths.iter().find_map(|path| run.failure_of(path)) {
        bail!("{error}");
    }
    run.warnings().iter().for_each(warn);
    if run.functions().is_empty() {
        let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        bail!("{}: no dump, trace or profile here tells of any function", names.join(", "));
    }
    Ok(run)
}

/// The roots of `--source-root`. One that is not there is a mistake.
pub(crate) fn open_sources(roots: &[PathBuf]) -> anyhow::Result<Sources> {
    for root in roots {
        root.metadata()
            .with_context(|| format!("cannot use the source root {}", root.display()))?;
    }
    Ok(Sources::new(roots.iter().cloned()))
}

/// Hands each file's graphs to `each` in order, until that fails. An address that fails makes this
/// fail only after the others are done.
pub(crate) fn for_each_selection(
    addresses: &[impl AsRef<OsStr>],
    mut each: impl FnMut(Selection) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let progress = Progress::default();
    let meter = Meter::start("Reading", &progress);
    let mut outcome = Ok(());
    let mut failures = open_each(addresses, &progress, |opened| {
        meter.suspend(|| match opened {
            Opened::Graphs(selection) => outcome = each(selection),
            Opened::Warning(warning) => warn(warning),
        });
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(meter);
    outcome?;
    let last = failures.pop();
    for failure in failures {
        report("error", style::ERROR, failure);
    }
    last.map_or(Ok(()), |failure| Err(failure.into()))
}
