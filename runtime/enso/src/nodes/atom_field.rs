//! Reading a field of an atom whose constructor is known.
//!
//! A strict field is one load. A lazy one holds a thunk until it is first read, and from then on
//! its value.

use seaglass_engine::{BranchProfile, CallSite, Engine, Flow, Machine, Member, Span, Value};

use crate::program::ConstructorId;
use crate::world::{World, family};

pub(super) struct AtomField {
    member: Member,
    lazy: Option<Box<Lazy>>,
}

struct Lazy {
    /// The function whose body is a [`LazyField`](super::LazyField).
    evaluator: Value,
    site: CallSite,
    is_pending: BranchProfile,
}

impl AtomField {
    pub(super) fn new(
        engine: &Engine,
        constructor: ConstructorId,
        index: usize,
        span: Span,
    ) -> Self {
        let world = World::of(engine);
        let lazy = world.program.field(constructor, index).evaluator.as_ref().map(|code| {
            let evaluator = world.function(engine, code);
            Box::new(Lazy {
                evaluator,
                site: CallSite::new(span),
                is_pending: BranchProfile::default(),
            })
        });
        Self { member: world.atom_shape(constructor).member(index).clone(), lazy }
    }

    pub(super) fn is_lazy(&self) -> bool {
        self.lazy.is_some()
    }

    #[track_caller]
    pub(super) fn read<M: Machine>(&self, m: &mut M, atom: M::Value) -> Flow<M> {
        m.inline(|m| {
            let stored = m.load_member(atom, &self.member);
            let Some(lazy) = &self.lazy else { return Ok(stored) };
            let is_pending = m.is_family(stored, family::THUNK);
            let evaluate = |m: &mut M| {
                let evaluator = m.constant(lazy.evaluator);
                m.call_with(&lazy.site, evaluator, [atom, stored])
            };
            m.branch(is_pending, &lazy.is_pending, evaluate, |_| Ok(stored))
        })
    }
}
