//! What `receiver[key]` and `receiver[key] = value` share.
//!
//! SL has no arrays, so programs use objects with integer keys. Those go straight to the object's
//! elements; any other key goes to the runtime, unless the heap's key cache knows its field.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Kinds, Machine};

use crate::errors;

/// The receiver and the key of an access by a computed key.
pub(super) struct Subscript {
    pub(super) receiver: Child,
    pub(super) key: Child,
    pub(super) is_cached: BranchProfile,
    is_index: BranchProfile,
    is_within: BranchProfile,
}

impl Subscript {
    pub(super) fn new(receiver: Child, key: Child) -> Self {
        Self {
            receiver,
            key,
            is_cached: BranchProfile::default(),
            is_index: BranchProfile::default(),
            is_within: BranchProfile::default(),
        }
    }

    /// Runs `fast` if the key is an index into the receiver's elements, `outside` if it is another
    /// integer, and `general` if it is none.
    #[track_caller]
    #[inline(always)]
    pub(super) fn on_element<M: Machine>(
        &self,
        m: &mut M,
        [receiver, key]: [M::Value; 2],
        fast: impl FnOnce(&mut M, M::Elements, M::Integer) -> Flow<M>,
        outside: impl FnOnce(&mut M) -> Flow<M>,
        general: impl FnOnce(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        m.inline(|m| {
            let is_object = m.is_kind(receiver, Kinds::OBJECT);
            m.require(is_object, [key], errors::undefined_property)?;
            let is_index = m.is_kind(key, Kinds::SMALL);
            let indexed = |m: &mut M| {
                let (elements, index) = (m.elements(receiver), m.untag(key));
                let is_within = m.within(elements, index);
                m.branch(is_within, &self.is_within, |m| fast(m, elements, index), outside)
            };
            m.specialize(is_index, &self.is_index, indexed, general)
        })
    }

    pub(super) fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("receiver", &self.receiver).child("key", &self.key);
        description.specialization("isIndex", &self.is_index).branch("isWithin", &self.is_within);
    }
}
