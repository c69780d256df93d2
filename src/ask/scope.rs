//! The compilations and graphs that the addresses on a command line mean.

use std::ffi::OsString;
use std::ops::Deref;

use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::run;
use seaglass_formats::json::Place;

use crate::terminal::{Selection, for_each_selection, warn};

/// A [`run::Scope`] that reports to the terminal.
#[derive(Default)]
pub(super) struct Scope(run::Scope);

impl Scope {
    /// Opens all addresses, and fails if any does.
    pub(super) fn open(addresses: &[OsString]) -> anyhow::Result<Self> {
        let mut scope = Self::default();
        for_each_selection(addresses, |selection| scope.add(selection))?;
        Ok(scope)
    }

    pub(super) fn add(&mut self, selection: Selection) -> anyhow::Result<()> {
        Ok(self.0.add(selection)?)
    }

    /// Says which compilations would pass for optimised, though they failed or their dumps stop early.
    pub(super) fn warn_of_unfinished(&self) {
        self.caveats().into_iter().for_each(warn);
    }
}

impl Deref for Scope {
    type Target = run::Scope;

    fn deref(&self) -> &run::Scope {
        &self.0
    }
}

/// The `file`, `index` and `groups` of a line of JSON.
pub(super) fn place(graph: &GraphRef) -> Place<'_> {
    Place::new(graph.dump(), graph.index())
}

/// A graph's address, and its title.
pub(super) fn heading(graph: &GraphRef) -> String {
    let title = &graph.entry().phase;
    match graph.bailout().filter(|cause| !title.contains(cause)) {
        Some(cause) => format!("{graph}  {title}: {cause}"),
        None => format!("{graph}  {title}"),
    }
}
