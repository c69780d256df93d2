//! `receiver[key]`, with a key that is computed.

use seaglass_engine::{
    BranchProfile, Child, Description, Flow, KindProfile, Kinds, Machine, Node, Shortcut, SlowPath,
};

use super::subscript::Subscript;
use crate::properties;

pub(crate) struct ReadElement {
    subscript: Subscript,
    kinds: KindProfile,
    is_written: BranchProfile,
}

impl ReadElement {
    pub(crate) fn new(receiver: Child, key: Child) -> Self {
        Self {
            subscript: Subscript::new(receiver, key),
            kinds: KindProfile::default(),
            is_written: BranchProfile::default(),
        }
    }
}

impl Node for ReadElement {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let receiver = m.execute(&self.subscript.receiver)?;
        let key = m.execute(&self.subscript.key)?;
        let (read, operands) = (&properties::READ, [receiver, key]);
        let missing = |m: &mut M| m.call_slow_path(SlowPath::MissingElement, read, operands);
        let general = |m: &mut M| {
            m.call_with_shortcut(
                SlowPath::ComputedKey,
                Shortcut::ReadByKey,
                &self.subscript.is_cached,
                read,
                operands,
            )
        };
        let fast = |m: &mut M, elements, index| {
            let element = m.load_element(elements, index);
            m.profile_kind(element, &self.kinds)?;
            let is_written = m.is_kind(element, Kinds::PRESENT);
            m.branch(is_written, &self.is_written, |_| Ok(element), missing)
        };
        self.subscript.on_element(m, [receiver, key], fast, missing, general)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        self.subscript.describe(description.branch("isWritten", &self.is_written));
    }
}
