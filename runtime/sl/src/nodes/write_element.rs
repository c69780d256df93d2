//! `receiver[key] = value`, with a key that is computed. It yields the value.

use seaglass_engine::{Child, Description, Flow, Machine, Node, Shortcut, SlowPath};

use super::subscript::Subscript;
use crate::properties;

pub(crate) struct WriteElement {
    subscript: Subscript,
    value: Child,
}

impl WriteElement {
    pub(crate) fn new(receiver: Child, key: Child, value: Child) -> Self {
        Self { subscript: Subscript::new(receiver, key), value }
    }
}

impl Node for WriteElement {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let receiver = m.execute(&self.subscript.receiver)?;
        let key = m.execute(&self.subscript.key)?;
        let value = m.execute(&self.value)?;
        let fast = |m: &mut M, elements, index| {
            m.store_element(elements, index, value);
            Ok(value)
        };
        let (write, operands) = (&properties::WRITE, [receiver, key, value]);
        let grow = |m: &mut M| m.call_slow_path(SlowPath::Growth, write, operands);
        let general = |m: &mut M| {
            m.call_with_shortcut(
                SlowPath::ComputedKey,
                Shortcut::WriteByKey,
                &self.subscript.is_cached,
                write,
                operands,
            )
        };
        self.subscript.on_element(m, [receiver, key], fast, grow, general)?;
        Ok(value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        self.subscript.describe(description);
        description.child("value", &self.value);
    }
}
