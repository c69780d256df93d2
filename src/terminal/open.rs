//! Opens the addresses on a command line, and shows the progress, warnings and errors of that.

use std::ffi::OsStr;
use std::ops::ControlFlow;

pub(crate) use seaglass_analysis::run::Selection;
use seaglass_analysis::run::{OpenGraph, Opened, open_each};
use seaglass_formats::{Address, Progress};

use super::{Meter, report, style, warn};

/// Opens the one graph that an address means.
pub(crate) fn open_graph(text: impl AsRef<OsStr>) -> anyhow::Result<OpenGraph> {
    let address = Address::parse(text)?;
    let progress = Progress::default();
    let meter = Meter::start("Reading", &progress);
    Ok(OpenGraph::open(address, &progress, |warning| meter.suspend(|| warn(warning)))?)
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
