//! One line of the report on two runs, and the order that those lines come in.

use std::cmp::Ordering;
use std::fmt;

use rustc_hash::FxHashSet;
use seaglass_formats::NodeId;

use crate::findings::FindingKind;
use crate::stack::Frame;

/// Below this frequency a change is in code that hardly runs.
const COLD: f64 = 0.001;

/// What sort of thing there is more or less of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Calls, allocations, boxes, guards or deoptimisations.
    Finding(FindingKind),
    /// Calls of one function that were inlined.
    Inlining,
    /// Other nodes, deoptimisation state apart.
    Nodes,
}

impl ChangeKind {
    /// Its name in lower case, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finding(kind) => kind.name(),
            Self::Inlining => "inlining",
            Self::Nodes => "nodes",
        }
    }
}

/// More or fewer of one thing at one place. `Display` gives it in a line.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunChange {
    /// What sort of thing.
    pub kind: ChangeKind,
    /// The callee, the allocated type or the guard's reason. Of other nodes, their commonest class.
    pub what: String,
    /// The guest line. It is the new run's, unless the thing is gone.
    pub guest: Option<Frame>,
    /// The interpreter method.
    pub interpreter: Option<Frame>,
    /// How many there are that only the old run has.
    pub before: usize,
    /// How many there are that only the new run has.
    pub after: usize,
    /// The frequency of the hottest of them.
    pub frequency: f64,
    /// Whether any of them is in a loop. It is not worked out for inlining and plain nodes.
    pub is_in_loop: bool,
    /// Their nodes in the old graph.
    pub old_nodes: Vec<NodeId>,
    /// Their nodes in the new graph.
    pub new_nodes: Vec<NodeId>,
    /// Both, as [`GraphDiff::merged`](super::GraphDiff::merged) numbers them.
    pub merged_nodes: Vec<NodeId>,
    /// The position of its compilations in [`RunDiff::pairs`](super::RunDiff::pairs).
    pub pair: usize,
    pub(super) importance: Importance,
}

impl RunChange {
    /// How many more there are in the new run.
    pub fn growth(&self) -> i64 {
        self.after as i64 - self.before as i64
    }

    /// The guest line, or for Java the method's.
    pub fn place(&self) -> Option<&Frame> {
        self.guest.as_ref().or(self.interpreter.as_ref())
    }

    /// Whether it only counts plain nodes. Such changes come last.
    pub fn is_about_size(&self) -> bool {
        self.kind == ChangeKind::Nodes
    }

    pub(super) fn most_telling_first(&self, other: &Self) -> Ordering {
        let size = |change: &Self| change.growth().abs() * i64::from(change.is_about_size());
        (self.importance.cmp(&other.importance))
            .then(size(other).cmp(&size(self)))
            .then((other.growth() > 0).cmp(&(self.growth() > 0)))
            .then(other.frequency.total_cmp(&self.frequency))
    }
}

impl fmt::Display for RunChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(formatter, "{}: ", place.file_and_line())?;
        }
        write!(formatter, "{:+} {} {}", self.growth(), self.kind.name(), self.what)?;
        let method = self.interpreter.as_ref().and_then(Frame::method);
        method.iter().try_for_each(|method| write!(formatter, " in {method}"))
    }
}

/// How much a change is likely to explain, from the most to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Importance {
    EscapingObject,
    Call,
    Argument,
    Inlining,
    Cold,
    Guard,
    Size,
}

/// Causes go before their effects. A new call brings an array and boxes for its arguments, on its
/// own line, so those follow it. An allocation on any other line is an object that began to escape.
pub(super) fn rank(changes: &mut [RunChange]) {
    use FindingKind::{Allocation, Box, Call};
    let line = |change: &RunChange| change.place().map(Frame::file_and_line);
    let calls = changes.iter().filter(|change| change.kind == ChangeKind::Finding(Call));
    let lines_with_calls: FxHashSet<_> = calls.map(line).collect();
    for change in changes {
        change.importance = match change.kind {
            ChangeKind::Finding(Allocation | Box | Call) if change.frequency < COLD => {
                Importance::Cold
            }
            ChangeKind::Finding(Allocation) if !lines_with_calls.contains(&line(change)) => {
                Importance::EscapingObject
            }
            ChangeKind::Finding(Call) => Importance::Call,
            ChangeKind::Finding(Allocation | Box) => Importance::Argument,
            ChangeKind::Inlining => Importance::Inlining,
            ChangeKind::Finding(_) => Importance::Guard,
            ChangeKind::Nodes => Importance::Size,
        };
    }
}
