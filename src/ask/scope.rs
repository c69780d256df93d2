//! The compilations and graphs that the addresses on a command line mean.

use std::ffi::OsString;
use std::ops::Deref;

use anyhow::{Context, bail};
use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::{Compilation, GraphRef};
use seaglass_analysis::run;
use seaglass_formats::json::Place;
use seaglass_formats::{Address, Progress, dump_files, is_folder, open_logs};

use crate::terminal::{Meter, Selection, counted, for_each_selection, open_graph, warn};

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

    /// The same with the traces and profiles that are named, or are in the folders.
    pub(super) fn open_with_logs(addresses: &[OsString]) -> anyhow::Result<Self> {
        let scope = Self::open_any(addresses)?;
        if scope.has_only_logs() {
            bail!(
                "there are no dumps here, only traces or profiles: `seaglass report` reads those"
            );
        }
        Ok(scope)
    }

    /// The same, and there need be no dumps.
    pub(super) fn open_any(addresses: &[OsString]) -> anyhow::Result<Self> {
        let (mut scope, progress) = (Self::default(), Progress::default());
        let meter = Meter::start("Reading", &progress);
        let (mut of_dumps, mut has_profile) = (Vec::new(), false);
        for address in addresses {
            let path = Address::parse(address).map(|address| address.path).unwrap_or_default();
            let logs = open_logs(&path, &progress);
            if logs.is_empty() || (is_folder(&path) && !dump_files(&path).is_empty()) {
                of_dumps.push(address);
            }
            for log in logs {
                meter.suspend(|| log.warnings().into_iter().for_each(|(_, warning)| warn(warning)));
                has_profile |= !log.profiles().is_empty();
                scope.0.add_log(log);
            }
        }
        drop(meter);
        for_each_selection(&of_dumps, |selection| scope.add(selection))?;
        // Its samples say which of a function's compilations had the profile's time.
        if has_profile {
            scope.add_machine_code();
        }
        Ok(scope)
    }

    /// The graph that an address names, or of its only compilation the one before lowering.
    pub(super) fn open_one_graph(address: &OsString) -> anyhow::Result<(Self, GraphRef, Analysis)> {
        if Address::parse(address)?.graph.is_some() {
            let (open, mut scope) = (open_graph(address)?, Self::default());
            let graph = GraphRef::new(&open.dump, open.index).context("the graph is gone")?;
            scope.0.add_dump(&open.dump);
            let analysis = open.analysis();
            return Ok((
                if open.address.subgraphs.is_empty() { scope } else { Self::default() },
                graph,
                analysis,
            ));
        }
        let scope = Self::open(std::slice::from_ref(address))?;
        scope.warn_of_unfinished();
        match &scope.compilations()[..] {
            [only] => Ok((scope, only.landing().clone(), only.landing().load()?)),
            all => bail!(
                "{} has {}; name one graph as FILE:GRAPH, which `seaglass compilations` shows",
                address.display(),
                counted(all.len(), "compilation")
            ),
        }
    }

    pub(super) fn add_machine_code(&mut self) {
        self.0.add_machine_code(&Progress::default());
    }

    pub(super) fn has_only_logs(&self) -> bool {
        self.run().compilations().is_empty() && !self.run().functions().is_empty()
    }

    pub(super) fn add(&mut self, selection: Selection) -> anyhow::Result<()> {
        Ok(self.0.add(selection)?)
    }

    /// Whether a compilation is of one of these functions. With none named, all are.
    pub(super) fn is_of(&self, compilation: &Compilation, names: &[String]) -> bool {
        let function = self.run().function_of(compilation);
        names.is_empty() || function.is_some_and(|it| names.iter().any(|name| it.is_named(name)))
    }

    /// Whether the run has a function of this name.
    pub(super) fn has_function(&self, name: &str) -> bool {
        self.run().functions().iter().any(|function| function.is_named(name))
    }

    /// A misspelt name must not pass for a function in which there is nothing to find.
    pub(super) fn check_functions(&self, names: &[String]) -> anyhow::Result<()> {
        let is_dumped = |name| {
            let name = std::slice::from_ref(name);
            self.compilations().iter().any(|compilation| self.is_of(compilation, name))
        };
        match names.iter().find(|name| !is_dumped(name)) {
            Some(name) if self.has_function(name) => bail!("no compilation of {name} was dumped"),
            Some(name) => bail!("no function is called {name}; `seaglass compilations` lists them"),
            None => Ok(()),
        }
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
