//! What the phases take to be true, kept in the graph so that compiled code can check it.
//!
//! A wrong range seldom reaches a program's output, so comparing outputs misses it. While beliefs
//! are checked, a phase that relies on one also leaves an [`Op::Check`] where it should hold. The
//! test is part of that node, and is only spelt out by lowering, so no belief can fold it away.
//!
//! Checks count for nothing where a phase weighs the size of code. They do keep their operands alive.

use std::fmt;
use std::sync::Arc;

use super::Op;
use crate::ir::{NodeId, Stamp};

/// Something that a phase took to be true of a node.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Belief {
    pub(crate) phase: Arc<str>,
    pub(crate) node: NodeId,
    pub(crate) claim: Claim,
}

/// What should hold of a check's inputs, which each comment lists in brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Claim {
    /// (value) has this stamp.
    Stamp(Stamp),
    /// This condition on (operands) has this outcome.
    Outcome(Op, bool),
    /// This operation or load on (operands) gives (result).
    Result(Op),
    /// This load, which has been done on a virtual object and found (value), gives (result).
    Found(Op),
}

impl fmt::Display for Belief {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} took node {} ", self.phase, self.node.as_u32())?;
        match &self.claim {
            Claim::Stamp(Stamp::Integer(range)) => write!(out, "to be in {range}"),
            Claim::Stamp(stamp @ Stamp::Shaped(_)) => write!(out, "to be {stamp}"),
            Claim::Stamp(stamp) => write!(out, "to be {}", stamp.kinds()),
            Claim::Outcome(condition, outcome) => write!(out, "({condition}) to be {outcome}"),
            Claim::Result(op) | Claim::Found(op) => write!(out, "({op}) to be known"),
        }
    }
}
