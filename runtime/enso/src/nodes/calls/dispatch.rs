//! The inline cache of a call: from the class of a function, or of a receiver, to what is done.
//!
//! A function's shape stands for its `FunctionSchema`. So compiled code tests one word, and then
//! knows the code, the arguments applied so far, and whether the function is fully applied.

mod linked;
mod megamorphic;

use std::cell::Cell;

use seaglass_engine::{
    CallKind, CallSite, Class, Description, Engine, Flow, Machine, Span, Switch, Value,
};

pub(crate) use self::linked::Linked;
use self::megamorphic::Megamorphic;
use crate::world::{CallForm, FormId, World};

pub(crate) struct Dispatch {
    form: FormId,
    span: Span,
    kind: CallKind,
    plans: Switch<Linked>,
    /// For the callees that the cache has no room for.
    others: Megamorphic,
    indirect: CallSite,
}

impl Dispatch {
    pub(crate) fn new(world: &World, form: CallForm, span: Span, kind: CallKind) -> Self {
        let (indirect, arguments) = (CallSite::of_kind(span, kind), form.names.len());
        let form = world.form_id(form);
        Self {
            form,
            others: Megamorphic::new(form, arguments),
            span,
            kind,
            plans: Switch::default().sharing(Linked::is_like),
            indirect,
        }
    }

    /// For running a thunk, which is a function of no arguments.
    pub(crate) fn forcing(world: &World, span: Span, kind: CallKind) -> Self {
        Self::new(world, CallForm::default(), span, kind)
    }

    fn link(&self, engine: &Engine, callee: Class) -> Option<Linked> {
        let plan = World::of(engine).plan(engine, self.form, callee);
        Some(Linked::new(engine, &plan, self.span, self.kind))
    }

    /// Whether the callee wants the argument at `index` evaluated, as a Boolean.
    #[track_caller]
    pub(crate) fn wants_value<M: Machine>(
        &self,
        m: &mut M,
        callee: M::Value,
        index: usize,
    ) -> Flow<M> {
        m.inline(|m| {
            m.switch(
                callee,
                &self.plans,
                |engine, class| self.link(engine, class),
                |m, plan| Ok(m.constant(Value::boolean(plan.evaluates(index)))),
                |m| self.others.wants_value(m, callee, index),
            )
        })
    }

    /// Makes the call, with arguments that are as the callee wants them.
    #[track_caller]
    pub(crate) fn call<M: Machine>(
        &self,
        m: &mut M,
        callee: M::Value,
        arguments: &[Cell<M::Value>],
    ) -> Flow<M> {
        m.inline(|m| {
            m.switch(
                callee,
                &self.plans,
                |engine, class| self.link(engine, class),
                |m, plan| plan.run(m, callee, arguments),
                |m| {
                    let function = self.others.function_for(m, callee)?;
                    let arguments = arguments.iter().map(Cell::get);
                    m.call_with(&self.indirect, function, [callee].into_iter().chain(arguments))
                },
            )
        })
    }

    pub(crate) fn describe(&self, description: &mut Description<'_>) {
        description
            .switch("plans", &self.plans)
            .property("tailStatus", format_args!("{:?}", self.kind));
    }
}
