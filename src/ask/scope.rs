//! The compilations and graphs that the addresses on a command line mean.

use std::collections::HashSet;
use std::ffi::OsString;
use std::sync::Arc;

use anyhow::bail;
use seaglass_analysis::compilation::{Compilation, GraphRef};
use seaglass_formats::Dump;
use seaglass_formats::json::Place;

use crate::terminal::{Selection, for_each_selection, warn};

#[derive(Default)]
pub(super) struct Scope {
    dumps: Vec<Arc<Dump>>,
    /// The graphs of the addresses that have no `:GRAPH`.
    implied: HashSet<GraphRef>,
    /// The graphs that an address names.
    named: HashSet<GraphRef>,
}

impl Scope {
    /// Opens all addresses, and fails if any does.
    pub(super) fn open(addresses: &[OsString]) -> anyhow::Result<Self> {
        let mut scope = Self::default();
        for_each_selection(addresses, |selection| scope.add(selection))?;
        Ok(scope)
    }

    pub(super) fn add(&mut self, selection: Selection) -> anyhow::Result<()> {
        let Selection { dump, graphs, address } = selection;
        if address.node.is_some() || !address.subgraphs.is_empty() {
            bail!("{address}: this command takes files, folders and graphs, but not nodes");
        }
        let is_known = GraphRef::all(&dump).any(|graph| self.includes(&graph));
        let chosen = graphs.iter().filter_map(|&index| GraphRef::new(&dump, index));
        if address.graph.is_some() {
            self.named.extend(chosen);
        } else {
            self.implied.extend(chosen);
        }
        if !is_known {
            self.dumps.push(dump);
        }
        Ok(())
    }

    pub(super) fn includes(&self, graph: &GraphRef) -> bool {
        self.implied.contains(graph) || self.named.contains(graph)
    }

    pub(super) fn names_graphs(&self) -> bool {
        !self.named.is_empty()
    }

    /// The compilations that have a graph in the scope.
    pub(super) fn compilations(&self) -> Vec<Compilation> {
        let mut all = Compilation::find_all(&self.dumps);
        all.retain(|compilation| compilation.graphs().iter().any(|graph| self.includes(graph)));
        all
    }

    /// Says which compilations would pass for optimised though their dumps stop early.
    pub(super) fn warn_of_unfinished(&self) {
        let mut unfinished = self.compilations();
        unfinished.retain(|each| each.is_unfinished() && self.implied.contains(each.landing()));
        let Some((first, others)) = unfinished.split_first() else { return };
        let more = match others.len() {
            0 => String::new(),
            count => format!("; the same holds for {count} more"),
        };
        warn(format_args!(
            "the dump of {} ends at \"{}\", so its graph is not the optimised one{more}",
            first.title(),
            first.landing().entry().phase
        ));
    }

    /// The graphs that are named, and of each other compilation with IR the one before lowering.
    pub(super) fn focus(&self) -> Vec<(Compilation, GraphRef)> {
        let mut focus = Vec::new();
        for compilation in self.compilations() {
            let is_in_focus = |graph: &&GraphRef| {
                let is_landing =
                    *graph == compilation.landing() && !compilation.phases().is_empty();
                self.named.contains(graph) || (is_landing && self.implied.contains(graph))
            };
            let graphs = compilation.graphs().iter().filter(is_in_focus);
            focus.extend(graphs.map(|graph| (compilation.clone(), graph.clone())));
        }
        focus
    }
}

/// The `file`, `index` and `groups` of a line of JSON.
pub(super) fn place(graph: &GraphRef) -> Place<'_> {
    Place::new(graph.dump(), graph.index())
}

/// A graph's address, and its title.
pub(super) fn heading(graph: &GraphRef) -> String {
    let failure = graph.bailout().map(|cause| format!(": {cause}")).unwrap_or_default();
    format!("{graph}  {}{failure}", graph.entry().phase)
}
