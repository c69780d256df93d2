//! What is left in a compilation, in a few numbers.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use seaglass_formats::Error;

use crate::Analysis;
use crate::compilations::Compilation;
use crate::findings::{CallTree, FindingKind, count_by_kind};
use crate::flow::{Kind, Op};
use crate::parallel::map_in_order;
use crate::stack::Frame;

/// What is left in a graph. For a compilation, that is its [landing](Compilation::landing) graph.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Calls that were not inlined.
    pub calls: usize,
    /// Objects that are really allocated, boxes apart.
    pub allocations: usize,
    /// Boxes that are allocated.
    pub boxes: usize,
    /// Guards, and paths that end by deoptimising.
    pub guards: usize,
    /// `If`s and switches.
    pub branches: usize,
    /// Loops, nested ones included.
    pub loops: usize,
    /// The functions that were inlined, in alphabetical order.
    pub inlined: Vec<String>,
}

impl Summary {
    /// The counts of any graph. Only a compilation knows what it inlined.
    pub fn of(analysis: &Analysis) -> Self {
        let count = count_by_kind(analysis);
        let nodes = analysis.graph().nodes();
        Self {
            calls: count(FindingKind::Call),
            allocations: count(FindingKind::Allocation),
            boxes: count(FindingKind::Box),
            guards: count(FindingKind::Guard) + count(FindingKind::Deopt),
            branches: (0..nodes.len()).filter(|&node| analysis.kind(node) == Kind::Branch).count(),
            loops: nodes.iter().filter(|node| Op::of(node) == Op::LoopBegin).count(),
            inlined: Vec::new(),
        }
    }
}

impl Compilation {
    /// Counts what is left. This decodes a graph and the call tree.
    pub fn summarise(&self) -> Result<Summary, Error> {
        let analysis = self.landing().load()?;
        let inlined: BTreeSet<String> = match CallTree::load(self)? {
            Some(tree) => {
                tree.inlined().map(|row| self.dialect().plain_function_name(&row.callee)).collect()
            }
            None if self.is_guest() => BTreeSet::new(),
            None => (analysis.stacks().distinct_frames().iter().filter_map(Frame::method))
                .filter(|method| !self.is_of(method))
                .collect(),
        };
        Ok(Summary { inlined: inlined.into_iter().collect(), ..Summary::of(&analysis) })
    }
}

/// Summarises compilations on all cores, and gives each result in turn until `receive` breaks.
pub fn summarise_all(
    compilations: &[Compilation],
    mut receive: impl FnMut(Compilation, Result<Summary, Error>) -> ControlFlow<()>,
) {
    map_in_order(compilations, Compilation::summarise, |compilation, summary| {
        receive(compilation.clone(), summary)
    });
}
