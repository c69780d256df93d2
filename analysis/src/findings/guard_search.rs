//! Finds the guard that a trace names, among the phases of some compilations.
//!
//! A guard may exist in only some phases. The deoptimisation that it is lowered to remembers its id.

use seaglass_formats::{Error, NodeId};

use super::{Finding, guard};
use crate::Analysis;
use crate::advice::{Producer, Setting};
use crate::compilations::{Compilation, GraphRef};
use crate::dialect::{self, HostPlace, Kind};

/// Why a trace leads to no guard.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DeoptError {
    /// The line is about a deoptimisation, but has no node id.
    #[error("{}", self.advice(&Producer::default()))]
    NoId,
    /// The compilation that the line names is not among those searched.
    #[error("these dumps have no compilation of {0}: was the trace made by the same run?")]
    NoCompilation(String),
    /// No phase has the guard.
    #[error("{}", self.advice(&Producer::default()))]
    NotDumped(NodeId),
    /// A graph could not be read.
    #[error(transparent)]
    Read(#[from] Error),
    /// The trap was in a compilation of this method of the host.
    #[error("this trap is in Java's {0}, and not in these compilations")]
    InHost(String),
    /// The line has an id of 0, as for code that was not dumped.
    #[error("this line's guard id is 0, which means that its compilation was not dumped")]
    ZeroId,
    /// No guard was involved. [`answer`](super::DeoptTrace::answer) gives the compilations.
    #[error("no guard failed: {0}")]
    NoGuard(String),
}

impl DeoptError {
    /// The error in words, with any option spelt for the compiler that made the dumps.
    pub fn advice(&self, producer: &Producer) -> String {
        let with = |advice: &str, setting| {
            producer
                .option(setting)
                .map(|option| advice.replace("OPTION", &option))
                .unwrap_or_default()
        };
        match self {
            Self::NoId => {
                let advice =
                    ": run with OPTION, and give the line or block that has the guard's id";
                format!("this line names no guard{}", with(advice, Setting::TraceDeoptimization))
            }
            Self::NotDumped(id) => format!(
                "no dumped phase has a guard or deoptimisation with the id {id}: check that the \
                 trace is of this run{}",
                with(", and dump at a higher level, with OPTION", Setting::EveryPhase)
            ),
            other => other.to_string(),
        }
    }
}

/// A guard, in a phase that has it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Located {
    /// The compilation.
    pub compilation: Compilation,
    /// The phase.
    pub graph: GraphRef,
    /// The guard.
    pub finding: Finding,
    /// Whether the trace fits this compilation, but does not give its number.
    pub is_inferred: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    /// The guard of this id, or what it became, in code that can resume at this place.
    Guard(NodeId, Option<&'a HostPlace>),
    /// The guard or deoptimisation of this very id.
    Node(NodeId),
}

pub(super) struct Search<'a> {
    pub(super) wanted: Wanted<'a>,
    pub(super) open: Option<&'a GraphRef>,
    pub(super) is_inferred: bool,
}

impl Search<'_> {
    pub(super) fn among(
        &self,
        mut candidates: Vec<&Compilation>,
    ) -> Result<Vec<Located>, DeoptError> {
        // Ids are small and recur, so a trap in other code would often find a guard here.
        if let Wanted::Guard(_, Some(place)) = self.wanted {
            let mut fitting = Vec::new();
            for compilation in candidates {
                if can_resume_at(&compilation.landing().load()?, place) {
                    fitting.push(compilation);
                }
            }
            if fitting.is_empty() {
                return Err(DeoptError::InHost(place.method.clone()));
            }
            candidates = fitting;
        }
        let is_open = |it: &Compilation| self.open.is_some_and(|open| it.graphs().contains(open));
        candidates.sort_by_key(|compilation| !is_open(compilation));
        let mut found = Vec::new();
        for compilation in candidates {
            found.extend(self.within(compilation)?);
            if is_open(compilation) && !found.is_empty() {
                break;
            }
        }
        let (Wanted::Guard(id, _) | Wanted::Node(id)) = self.wanted;
        if found.is_empty() { Err(DeoptError::NotDumped(id)) } else { Ok(found) }
    }

    fn within(&self, compilation: &Compilation) -> Result<Option<Located>, Error> {
        let phases = compilation.phases();
        let landing = phases.iter().position(|phase| phase == compilation.landing());
        let (until_landing, later) = phases.split_at(landing.map_or(0, |landing| landing + 1));
        let open = self.open.filter(|open| phases.contains(open));
        let order = open.into_iter().chain(until_landing.iter().rev()).chain(later);
        for (graph, analysis) in GraphRef::load_each(order) {
            let analysis = analysis?;
            if let Some(index) = self.index_in(&analysis) {
                let mut finding = guard::finding(&analysis, index);
                guard::reword([&mut finding], &analysis, compilation, graph)?;
                return Ok(Some(Located {
                    compilation: compilation.clone(),
                    graph: graph.clone(),
                    finding,
                    is_inferred: self.is_inferred,
                }));
            }
        }
        Ok(None)
    }

    fn index_in(&self, analysis: &Analysis) -> Option<usize> {
        let graph = &**analysis.graph();
        let is_guard = |index: &usize| matches!(analysis.kind(*index), Kind::Guard | Kind::Deopt);
        match self.wanted {
            Wanted::Node(id) => graph.index_of(id).filter(is_guard),
            Wanted::Guard(id, _) => graph.index_of(id).filter(is_guard).or_else(|| {
                let traced_as =
                    |index: usize| dialect::of(graph).guard_facts(&graph.nodes()[index]).traced_as;
                (0..graph.nodes().len())
                    .filter(is_guard)
                    .find(|&index| traced_as(index) == Some(id))
            }),
        }
    }
}

/// Whether the place is that of an innermost frame state.
fn can_resume_at(analysis: &Analysis, place: &HostPlace) -> bool {
    let graph = &**analysis.graph();
    let is_state = |id| graph.index_of(id).is_some_and(|index| analysis.kind(index) == Kind::State);
    let mut states = graph.nodes().iter().filter(|node| is_state(node.id()));
    states.any(|state| {
        dialect::of(graph).resumes_at(state, place)
            && graph.users(state.id()).any(|edge| !is_state(edge.to))
    })
}
