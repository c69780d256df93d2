//! Where in a guest function's bytecode a node is.
//!
//! A bytecode interpreter gives every node the position of its whole function. But partial
//! evaluation makes the dispatch loop's index a constant, and each frame state keeps a copy of it.
//! `states` reads those, `slot` finds which variable is the index, and `placing` carries it from
//! the nodes that have a state to those between them. The dump names no variable, so all of this is
//! inferred.

mod placing;
mod slot;
mod states;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Graph, NodeId};

use self::states::States;
use super::Stacks;
use crate::flow::Flow;

/// A place in a guest function's bytecode, inferred from frame states.
///
/// `Display` gives `bytecode 18 of fib (inferred)`, or `after bytecode 18 of fib (inferred)`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BytecodeIndex {
    /// The interpreter's index. It may have moved on from the instruction's start to an operand.
    pub index: u32,
    /// Whether the node belongs to that instruction. If not, this is the last index that a state
    /// recorded before the node, and other instructions may lie between.
    pub is_exact: bool,
    /// The function's name, or else its file and first line, if the dump has either.
    pub function: Option<Arc<str>>,
}

impl BytecodeIndex {
    /// Its text where `line` is shown beside it, and so need not be said again.
    pub fn beside(&self, line: Option<&str>) -> String {
        let after = if self.is_exact { "" } else { "after " };
        let function = self.function.as_deref().filter(|&function| Some(function) != line);
        let of = function.map(|function| format!(" of {function}")).unwrap_or_default();
        format!("{after}bytecode {}{of} (inferred)", self.index)
    }
}

impl fmt::Display for BytecodeIndex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.beside(None))
    }
}

/// An instruction, under the instructions that called its function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    outer: Option<usize>,
    function: Option<NodeId>,
    index: u32,
}

#[derive(Debug, Clone, Copy)]
struct Placing {
    site: usize,
    is_exact: bool,
}

/// The bytecode indices of all nodes of a graph. Nodes are given by their index in the graph.
#[derive(Debug, Default)]
pub(crate) struct Bytecodes {
    /// Each after its outer one.
    sites: Vec<Site>,
    functions: FxHashMap<NodeId, Arc<str>>,
    placings: Vec<Option<Placing>>,
}

impl Bytecodes {
    /// Most graphs have no dispatch loop, and for those `derived` is not called.
    pub(crate) fn new<'a>(graph: &Graph, derived: impl FnOnce() -> (&'a Flow, &'a Stacks)) -> Self {
        let Some(states) = States::of(graph) else { return Self::default() };
        let (flow, stacks) = derived();
        placing::place(graph, flow, stacks, &states)
    }

    /// Every index that occurs.
    pub(crate) fn indices(&self) -> impl Iterator<Item = BytecodeIndex> {
        (0..self.sites.len()).map(|site| self.index_at(site))
    }

    /// A node's index in the innermost function for which one is known.
    pub(crate) fn index_of(&self, node: usize) -> Option<BytecodeIndex> {
        let Placing { site, is_exact } = (*self.placings.get(node)?)?;
        Some(BytecodeIndex { is_exact, ..self.index_at(site) })
    }

    /// A node's index in each function, from the outermost inwards as far as they are known.
    pub(crate) fn indices_of(&self, node: usize) -> Vec<BytecodeIndex> {
        let outer = self.sites_round(node).skip(1).map(|site| self.index_at(site));
        let mut indices: Vec<_> = self.index_of(node).into_iter().chain(outer).collect();
        indices.reverse();
        indices
    }

    /// The instruction of the outermost function that a node belongs to, if that is known.
    pub(crate) fn outermost_index(&self, node: usize) -> Option<BytecodeIndex> {
        let site = self.sites_round(node).last()?;
        self.placings[node]?.is_exact.then(|| self.index_at(site))
    }

    fn sites_round(&self, node: usize) -> impl Iterator<Item = usize> {
        let innermost = self.placings.get(node).copied().flatten().map(|placing| placing.site);
        std::iter::successors(innermost, |&site| self.sites[site].outer)
    }

    fn index_at(&self, site: usize) -> BytecodeIndex {
        let Site { function, index, .. } = self.sites[site];
        let function = function.and_then(|function| self.functions.get(&function)).cloned();
        BytecodeIndex { index, is_exact: true, function }
    }
}
