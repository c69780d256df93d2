//! A call site that has met more classes of callee than its cache holds.
//!
//! It looks the plan up in a table, and makes an indirect call. Most plans only pass the callee
//! and the arguments on to a function. Any other gets a small function that carries it out.

use std::rc::Rc;

use seaglass_engine::{
    BranchProfile, CallKind, Class, Description, Effects, Engine, Flow, Kinds, Machine, Node,
    RuntimeFunction, ShapeCache, Signature, SlowPath, Span, Tags, Value, Variable,
};

use super::Linked;
use crate::program::Form;
use crate::world::{FormId, Input, Plan, Target, World};

static WANTS_VALUE: RuntimeFunction<3> = RuntimeFunction::new(
    "isArgumentStrict",
    Effects::Pure,
    Kinds::BOOLEAN,
    |engine, [callee, form, index]| {
        Ok(Value::boolean(plan(engine, form, callee).evaluates[index.untagged() as usize]))
    },
);

static FUNCTION_FOR: RuntimeFunction<2> = RuntimeFunction::new(
    "resolveCallee",
    Effects::Pure,
    Kinds::FUNCTION,
    |engine, [callee, form]| {
        let plan = plan(engine, form, callee);
        Ok(*plan.as_function.get_or_init(|| as_function(engine, &plan)))
    },
);

/// What one site has found out, by the callee's shape.
pub(super) struct Megamorphic {
    form: FormId,
    has_shape: BranchProfile,
    functions: ShapeCache,
    /// For each argument.
    wanted: Box<[ShapeCache]>,
}

fn number<M: Machine>(m: &mut M, number: usize) -> M::Value {
    m.constant(Value::wrapping_small(number as i64))
}

impl Megamorphic {
    pub(super) fn new(form: FormId, arguments: usize) -> Self {
        let (has_shape, functions) = Default::default();
        Self {
            form,
            has_shape,
            functions,
            wanted: (0..arguments).map(|_| ShapeCache::default()).collect(),
        }
    }

    pub(super) fn wants_value<M: Machine>(
        &self,
        m: &mut M,
        callee: M::Value,
        index: usize,
    ) -> Flow<M> {
        let operands = [callee, number(m, self.form.0), number(m, index)];
        self.ask(m, &self.wanted[index], &WANTS_VALUE, operands)
    }

    /// A function of the callee and the arguments.
    pub(super) fn function_for<M: Machine>(&self, m: &mut M, callee: M::Value) -> Flow<M> {
        let form = number(m, self.form.0);
        self.ask(m, &self.functions, &FUNCTION_FOR, [callee, form])
    }

    fn ask<M: Machine, const N: usize>(
        &self,
        m: &mut M,
        cache: &ShapeCache,
        question: &'static RuntimeFunction<N>,
        operands: [M::Value; N],
    ) -> Flow<M> {
        let has_shape = m.is_kind(operands[0], Kinds::OBJECT);
        m.branch(
            has_shape,
            &self.has_shape,
            |m| m.call_cached(SlowPath::TooManyShapes, cache, question, operands),
            |m| m.call_slow_path(SlowPath::TooManyShapes, question, operands),
        )
    }
}

fn plan(engine: &Engine, form: Value, callee: Value) -> Rc<Plan> {
    World::of(engine).plan(engine, FormId(form.untagged() as usize), Class::of(callee))
}

fn as_function(engine: &Engine, plan: &Rc<Plan>) -> Value {
    let count = plan.evaluates.len();
    let in_order = [Input::Callee].into_iter().chain((0..count).map(Input::Argument));
    if let Target::Code(code) = &plan.target
        && !matches!(*code.body.kind, Form::Builtin(_))
        && plan.leftovers.is_empty()
        && plan.inputs.iter().cloned().eq(in_order)
    {
        return World::of(engine).function(engine, code);
    }
    let (name, plan) = ("<apply>", Rc::clone(plan));
    let function = engine.anonymous_function(name);
    let variables = vec![Variable::new("", Span::default()); 1 + count];
    let signature = Signature::new(name, None, 1 + count, variables).in_library();
    engine.define_function(function, signature, move |builder| {
        let linked = Linked::new(builder.engine(), &plan, Span::default(), CallKind::Last);
        // To tools this is no function: whether a call comes here depends on the site's cache.
        builder.child(Apply { linked, count }, Span::default(), Tags::empty())
    });
    function
}

struct Apply {
    linked: Linked,
    count: usize,
}

impl Node for Apply {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let callee = m.read_local(0);
        m.with_row(self.count, |m, arguments| {
            (1..).zip(arguments).for_each(|(slot, argument)| argument.set(m.read_local(slot)));
            self.linked.run(m, callee, arguments)
        })
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}
