//! Checks of beliefs about virtual objects. They must not be what makes an object escape.

use std::sync::Arc;

use super::Walk;
use super::objects::Objects;
use crate::ir::{Belief, Claim, Inputs, NodeId, Op};

impl Walk<'_> {
    /// Says whether the walk's own knowledge of the objects bears the belief out. If it does not,
    /// the check stays and has them allocated, so that it can fail.
    pub(super) fn confirms(&mut self, check: NodeId, belief: &Belief, objects: &Objects) -> bool {
        let inputs = self.current_inputs(check, objects);
        if inputs.iter().all(|&input| objects.as_virtual(input).is_none()) {
            return false;
        }
        let (load, found) = match (&belief.claim, objects.as_virtual(inputs[0])) {
            (Claim::Stamp(stamp), _) => return stamp.allows(self.graph[inputs[0]].stamp),
            (Claim::Outcome(Op::Identical, outcome), _) => {
                return (inputs[0] == inputs[1]) == *outcome;
            }
            (Claim::Outcome(condition, outcome), _) => {
                let test = self.graph.pure(condition.clone(), &inputs);
                return self.graph[test].stamp.truth() == Some(*outcome);
            }
            (Claim::Result(load @ Op::LoadShape), Some(object)) => {
                (load, self.graph.pure(Op::Shape(object.shape.clone()), &[]))
            }
            (Claim::Result(load @ Op::LoadField(field)), Some(object))
                if object.has_field(field) =>
            {
                (load, objects.real_or_same(object.fields[field.slot]))
            }
            (Claim::Result(load @ Op::LoadMember(member)), Some(object))
                if member.slot() < object.shape.members().len() =>
            {
                (load, objects.real_or_same(object.fields[member.slot()]))
            }
            (Claim::Result(load @ Op::UnboxFloat), Some(object)) if object.is_box() => {
                (load, object.fields[0])
            }
            _ => return false,
        };
        // Each phase makes its own phis, so only a run can tell whether these two are the same.
        let claim = Claim::Found(load.clone());
        let belief = Arc::new(Belief { claim, phase: Arc::clone(&belief.phase), ..*belief });
        self.graph[check].op = Op::Check { belief, only_if: None };
        *self.graph.inputs_mut(check) = Inputs::from_slice(&[found, inputs[1]]);
        found == inputs[1]
    }
}
