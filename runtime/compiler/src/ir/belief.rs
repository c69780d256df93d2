//! What the phases take to be true, kept in the graph so that compiled code can check it.
//!
//! A wrong range seldom reaches a program's output, so comparing outputs misses it. While beliefs
//! are checked, a phase that relies on one also leaves an [`Op::Check`] where it should hold. The
//! test is part of that node, and is only spelt out by lowering, so no belief can fold it away.
//!
//! Checks count for nothing where a phase weighs the size of code. They do keep their operands alive.

use std::fmt;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use super::{BlockId, Graph, NodeId, Op, Stamp};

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

/// The part of a graph that only exists while its beliefs are checked.
#[derive(Clone)]
pub(super) struct Believer {
    phase: Arc<str>,
    /// The stamp that each node's latest check is for.
    checked: SecondaryMap<NodeId, Option<Stamp>>,
}

impl Graph {
    /// Has compiled code check what is concluded from now on, and blame this phase if it is wrong.
    pub fn check_beliefs_of(&mut self, phase: &str) {
        let checked = self.believer.take().map(|earlier| earlier.checked).unwrap_or_default();
        self.believer = Some(Believer { phase: phase.into(), checked });
    }

    pub(crate) fn checks_beliefs(&self) -> bool {
        self.believer.is_some()
    }

    /// If beliefs are checked, adds the check of a claim about `node` to the end of a block's body.
    pub(crate) fn believe(&mut self, block: BlockId, node: NodeId, claim: Claim, on: &[NodeId]) {
        let Some(believer) = &self.believer else { return };
        let belief = Arc::new(Belief { phase: Arc::clone(&believer.phase), node, claim });
        let check = self.append(block, Op::Check { belief, only_if: None }, on);
        self[check].position = self[node].position.or(self.position);
    }

    /// Believes that `node`, which is about to go, would have given `result`.
    pub(crate) fn believe_result(&mut self, block: BlockId, node: NodeId, result: NodeId) {
        let mut inputs = self.inputs(node);
        let op = self[node].op.clone();
        let is_plain = op.is_pure() && inputs.iter().all(|&input| self[input].op.is_constant());
        if !self.checks_beliefs() || is_plain {
            return;
        }
        let claim = match self[result].op {
            Op::Truth(outcome) => Claim::Outcome(op, outcome),
            _ => {
                inputs.push(result);
                Claim::Result(op)
            }
        };
        self.believe(block, node, claim, &inputs);
    }

    /// The node's stamp, if it rules something out and this has not returned it before.
    pub(crate) fn unchecked_stamp(&mut self, node: NodeId) -> Option<Stamp> {
        let stamp = self[node].stamp;
        let before = self.believer.as_mut()?.checked[node].replace(stamp);
        (before != Some(stamp) && stamp.rules_out_values()).then_some(stamp)
    }

    /// A block's body without its checks.
    pub(crate) fn work(&self, block: BlockId) -> impl Iterator<Item = NodeId> {
        self[block].body.iter().copied().filter(|&node| !self[node].op.is_check())
    }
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
