//! Leaving the checks of [beliefs](Belief) in a graph.

use std::sync::Arc;

use super::graph::Believer;
use super::{Belief, BlockId, Claim, Graph, NodeId, Op, Stamp};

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
