//! What a read and a write of `receiver.name` share, for a shape that their inline cache lacks.
//!
//! A table of the site's own has the field's slot for each shape. Compiled code reads that too.

use seaglass_engine::{BranchProfile, Flow, Kinds, Machine, ShapeCache, SlowPath};

use crate::properties;

#[derive(Default)]
pub(super) struct FieldFinder {
    slots: ShapeCache,
    has_field: BranchProfile,
}

impl FieldFinder {
    /// Runs `found` with the slot of the receiver's field, or `missing` if its shape has none.
    #[track_caller]
    pub(super) fn find<M: Machine>(
        &self,
        m: &mut M,
        why: SlowPath,
        receiver_and_name: [M::Value; 2],
        found: impl FnOnce(&mut M, M::Integer) -> Flow<M>,
        missing: impl FnOnce(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        m.inline(|m| {
            let slot = m.call_cached(why, &self.slots, &properties::SLOT, receiver_and_name)?;
            let (has_field, slot) = (m.is_kind(slot, Kinds::SMALL), m.untag(slot));
            m.branch(has_field, &self.has_field, |m| found(m, slot), missing)
        })
    }
}
