//! The first read of a lazy field, which stores its outcome in the atom.
//!
//! A panic is an outcome too: the field gets a thunk that throws it again.

use seaglass_engine::{
    BranchProfile, Child, Description, Engine, Flow, GuestError, Machine, Member, Node, Value,
};

use crate::world::{World, family};

pub(crate) struct LazyField {
    /// Forces the thunk, and checks the field's type.
    value: Child,
    member: Member,
    is_still_pending: BranchProfile,
}

impl LazyField {
    pub(crate) fn new(value: Child, member: Member) -> Self {
        Self { value, member, is_still_pending: BranchProfile::default() }
    }

    fn remember_panic(
        &self,
        engine: &Engine,
        panic: GuestError,
        atom: Value,
    ) -> Result<Value, GuestError> {
        if let (Some(atom), Some(_)) = (atom.as_record(), panic.payload(engine)) {
            let maker = World::of(engine).library_function(engine, "thunk_that_throws");
            let thunk = engine.call(maker, &[engine.heap().new_host(panic.clone())])?;
            if atom.get(self.member.slot()).is_family(family::THUNK) {
                atom.set(self.member.slot(), thunk);
            }
        }
        Err(panic)
    }
}

impl Node for LazyField {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let atom = m.read_local(0);
        let value = m.catch_error(
            |m| m.execute(&self.value),
            [atom],
            |engine, panic, [atom]| self.remember_panic(engine, panic, atom),
            |_, handled| Ok(handled),
        )?;
        // The thunk may have read this very field, and then that value stands.
        let stored = m.load_member(atom, &self.member);
        let is_still_pending = m.is_family(stored, family::THUNK);
        let store = |m: &mut M| {
            m.store_member(atom, &self.member, value);
            Ok(value)
        };
        m.branch(is_still_pending, &self.is_still_pending, store, |_| Ok(stored))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("value", &self.value).property("field", self.member.name());
    }
}
