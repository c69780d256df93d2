//! The program as it runs: its trees, their functions and probes, and their frames.
//!
//! All of these lead back to a [`Child`]. A call site holds its callee's tree, a probe holds an
//! instrument's expression, and a node runs in a frame that holds the node's own tree.

mod call_site;
mod description;
mod function;
mod probe;
mod resume;
mod stack;

use std::any::Any;
use std::rc::Rc;

use seaglass_compiler::NodeId;

pub use self::call_site::CallSite;
pub use self::description::Description;
pub(crate) use self::description::{outside_inner_loops, snapshot};
pub use self::function::Definition;
pub(crate) use self::function::{CallTarget, Functions, splitting};
pub(crate) use self::probe::{Accessed, Action, Attachment, Attachments};
pub use self::probe::{Attached, Event, Exited, ExpressionListener, Listener, Probe, Reaction};
pub(crate) use self::resume::{Called, InMemory, ResumePoint, SavedFrame, Step};
pub(crate) use self::stack::{
    Activation, CallStack, Frame, Held, LINK_VALUES, Link, MOST_CALLS, MOST_COMPILED_CALLS,
    MOST_INLINED_FRAMES, bottom,
};
use crate::code_slot::CodeSlot;
use crate::unwinding::Ending;

/// A node of any type: one entry in its vtable for each machine. Replay's log and the evaluator are
/// passed as `Any`, so that trees do not depend on the machines that walk them.
pub(crate) trait AnyNode {
    fn interpret(&self, frame: &Frame<'_>) -> Ending;
    fn replay(&self, frame: &Frame<'_>, log: &mut dyn Any) -> Ending;
    /// There is no value if no path leads on.
    fn evaluate(&self, evaluator: &mut dyn Any) -> Option<NodeId>;
    fn describe<'node>(&'node self, description: &mut Description<'node>);
}

/// A node in its place in a tree. A [`TreeBuilder`](crate::TreeBuilder) makes it,
/// and a [`Machine`](crate::Machine) runs it.
pub struct Child {
    pub(crate) node: Box<dyn AnyNode>,
    pub(crate) probe: Rc<Probe>,
}

/// The round of a loop, with what it takes to compile the loop while it runs.
pub struct Loop {
    pub(crate) round: Child,
    pub(crate) code: Rc<CodeSlot>,
}

impl Loop {
    /// `round` is run by [`Machine::repeat`](crate::Machine::repeat) until it leaves.
    pub fn new(round: Child) -> Self {
        round.probe.is_round_of_loop.set(true);
        Self { round, code: CodeSlot::for_loop() }
    }

    /// The round.
    pub fn round(&self) -> &Child {
        &self.round
    }
}
