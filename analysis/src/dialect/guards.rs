//! Questions about deoptimisation: the nodes that do it, and the traces that tell of it.

use seaglass_formats::{Node, NodeId, Topic};

pub(crate) trait GuardWords {
    /// What a guard or a deoptimisation says of itself.
    fn guard_facts<'a>(&self, guard: &'a Node) -> GuardFacts<'a>;

    /// Whether a guard's reason says more than that it deoptimises.
    fn tells_cause(&self, reason: &str) -> bool;

    /// Whether a node is a frame state that resumes at this place.
    fn resumes_at(&self, state: &Node, place: &HostPlace) -> bool;

    /// What an event of a trace means for compiled code, unless it is only a step of a compilation.
    fn trace_event(
        &self,
        topic: &Topic,
        event: &seaglass_formats::TraceEvent,
    ) -> Option<TraceEvent>;
}

pub(crate) struct GuardFacts<'a> {
    pub reason: Option<&'a str>,
    /// What then happens to the compiled code.
    pub action: Option<&'a str>,
    /// The value of its condition on which a guard deoptimises.
    pub fails_on: bool,
    /// The id by which a trace names it, if that is another node's: the guard's that it came from.
    pub traced_as: Option<NodeId>,
}

/// One thing that happened to compiled code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TraceEvent {
    /// The line on which it begins, from 1.
    pub line: usize,
    pub function: Option<String>,
    pub compilation: Option<u64>,
    pub tier: Option<u32>,
    pub happening: Happening,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    /// A guard failed.
    Trap {
        guard: NodeId,
        /// Where the host's interpreter took over.
        resumed_at: Option<HostPlace>,
    },
    /// A guard failed in a compilation of this method of the host, and not of a guest function.
    HostTrap { guard: NodeId, method: String },
    /// Code deoptimised, and the trace does not say where.
    Deoptimised,
    /// A compilation was given up, since this node of it had deoptimised too often.
    Cycle { node: NodeId },
    /// Code was thrown away, with no guard failing.
    Invalidated { reason: String },
    /// A compilation failed.
    Failed { reason: String },
}

/// A place in a method of the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HostPlace {
    /// `Class.method`, with no package.
    pub method: String,
    pub bci: Option<i64>,
}
