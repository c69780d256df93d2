//! A call's plan at one site, with the profiles of that site.
//!
//! Only a function with a body is called. A field, a plain constructor and a primitive are done
//! right here, so each use of one is profiled by itself and costs no inlining.

use std::cell::Cell;
use std::rc::Rc;

use seaglass_engine::{
    BranchProfile, CallKind, CallSite, Engine, Exhausted, Flow, Machine, Root, Shape, Span, Value,
};

use super::Dispatch;
use crate::nodes::atom_field::AtomField;
use crate::nodes::instantiate::Construction;
use crate::nodes::primitives::Primitive;
use crate::nodes::type_test::TypeTest;
use crate::program::{Code, Form};
use crate::world::{CallForm, Failure, Input, MISSING, Plan, Target, World, family};

pub(crate) struct Linked {
    evaluates: Box<[bool]>,
    inputs: Box<[Input]>,
    self_test: Option<Box<TypeTest>>,
    action: Action,
    leftovers: Option<Box<Leftovers>>,
}

enum Action {
    Call(Value, Box<CallSite>),
    Primitive(Box<Primitive>),
    Construct(Construction),
    Field(AtomField),
    Curry(Shape),
    Constant(Root),
    Itself,
    Fail(Failure),
}

/// The arguments that found no parameter, and are for the result. They have not been evaluated.
struct Leftovers {
    arguments: Vec<Leftover>,
    dispatch: Dispatch,
}

struct Leftover {
    input: Input,
    is_thunk: BranchProfile,
    is_evaluated: BranchProfile,
    force: Dispatch,
}

impl Action {
    fn entering(
        engine: &Engine,
        code: &Rc<Code>,
        inputs: &[Input],
        span: Span,
        kind: CallKind,
    ) -> Self {
        let world = World::of(engine);
        match &*code.body.kind {
            Form::Builtin(name) if let Some(primitive) = Primitive::named(world, name) => {
                Self::Primitive(Box::new(primitive))
            }
            Form::Instantiate(id) if !inputs.contains(&Input::Missing) => {
                Self::Construct(Construction::checking(world, *id, code))
            }
            _ => Self::Call(world.function(engine, code), Box::new(CallSite::of_kind(span, kind))),
        }
    }

    fn constant(engine: &Engine, value: Result<Value, Exhausted>) -> Self {
        match value {
            Ok(value) => Self::Constant(engine.heap().root(value)),
            Err(limit) => Self::Fail(Failure::Exhausted(limit)),
        }
    }
}

impl Linked {
    pub(crate) fn new(engine: &Engine, plan: &Plan, span: Span, kind: CallKind) -> Self {
        let world = World::of(engine);
        let leftovers =
            (!plan.leftovers.is_empty()).then(|| Box::new(Leftovers::new(world, plan, span, kind)));
        let kind = if leftovers.is_some() { CallKind::Inner } else { kind };
        let action = match &plan.target {
            Target::Code(code) => Action::entering(engine, code, &plan.inputs, span, kind),
            Target::Field(id, index) => Action::Field(AtomField::new(engine, *id, *index, span)),
            Target::Curry(shape) => Action::Curry(shape.clone()),
            Target::Constant(constant) => {
                Action::constant(engine, world.constant(engine, constant))
            }
            Target::Itself => Action::Itself,
            Target::Fail(failure) => Action::Fail(failure.clone()),
        };
        Self {
            evaluates: plan.evaluates[..].into(),
            inputs: plan.inputs[..].into(),
            self_test: plan.self_check.as_ref().map(|check| Box::new(TypeTest::new(world, check))),
            action,
            leftovers,
        }
    }

    /// Whether both are the same call, as a method's is for every constructor of its type.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let function = |plan: &Self| match (&plan.action, &plan.leftovers, &plan.self_test) {
            (Action::Call(function, _), None, None) => Some(*function),
            _ => None,
        };
        function(self).is_some_and(|own| Some(own) == function(other))
            && (&self.inputs, &self.evaluates) == (&other.inputs, &other.evaluates)
    }

    pub(crate) fn evaluates(&self, index: usize) -> bool {
        self.evaluates[index]
    }

    #[track_caller]
    pub(crate) fn run<M: Machine>(
        &self,
        m: &mut M,
        callee: M::Value,
        arguments: &[Cell<M::Value>],
    ) -> Flow<M> {
        m.inline(|m| {
            let result = m.with_row(self.inputs.len(), |m, inputs| {
                for (value, input) in inputs.iter().zip(&self.inputs) {
                    value.set(fetch(m, input, callee, arguments));
                }
                if let Some(test) = &self.self_test {
                    inputs[0].set(test.check(m, inputs[0].get())?);
                }
                self.act(m, callee, inputs)
            })?;
            match &self.leftovers {
                None => Ok(result),
                Some(leftovers) => leftovers.apply(m, result, callee, arguments),
            }
        })
    }

    fn act<M: Machine>(&self, m: &mut M, callee: M::Value, inputs: &[Cell<M::Value>]) -> Flow<M> {
        match &self.action {
            Action::Call(function, site) => {
                let function = m.constant(*function);
                m.call_with(site, function, inputs.iter().map(Cell::get))
            }
            Action::Primitive(primitive) => primitive.run(m, inputs),
            Action::Construct(construction) => construction.run(m, inputs),
            Action::Field(field) => field.read(m, callee),
            Action::Curry(shape) => Ok(m.new_record(shape, inputs.iter().map(Cell::get))),
            Action::Constant(value) => Ok(m.constant(value.get())),
            Action::Itself => Ok(callee),
            Action::Fail(failure) => m.fail([callee], |engine, [callee]| {
                World::of(engine).failed_call(engine, failure, callee)
            }),
        }
    }
}

#[inline(always)]
fn fetch<M: Machine>(
    m: &mut M,
    input: &Input,
    callee: M::Value,
    arguments: &[Cell<M::Value>],
) -> M::Value {
    match input {
        Input::Callee => callee,
        Input::Argument(index) => arguments[*index].get(),
        Input::Held(member) => m.load_member(callee, member),
        Input::Missing => m.constant(MISSING),
    }
}

impl Leftovers {
    fn new(world: &World, plan: &Plan, span: Span, kind: CallKind) -> Self {
        let leftover = |input: &Input| Leftover {
            input: input.clone(),
            is_thunk: BranchProfile::default(),
            is_evaluated: BranchProfile::default(),
            force: Dispatch::forcing(world, span, CallKind::Inner),
        };
        let (names, arguments) =
            plan.leftovers.iter().map(|(name, input)| (name.clone(), leftover(input))).unzip();
        let form = CallForm {
            method: None,
            names,
            holds_defaults: plan.holds_defaults,
            is_of_leftovers: true,
        };
        Self { arguments, dispatch: Dispatch::new(world, form, span, kind) }
    }

    fn apply<M: Machine>(
        &self,
        m: &mut M,
        result: M::Value,
        callee: M::Value,
        arguments: &[Cell<M::Value>],
    ) -> Flow<M> {
        m.with_row(self.arguments.len(), |m, values| {
            for (index, leftover) in self.arguments.iter().enumerate() {
                let given = fetch(m, &leftover.input, callee, arguments);
                let as_wanted = |m: &mut M| {
                    let wants_value = self.dispatch.wants_value(m, result, index)?;
                    let force = |m: &mut M| leftover.force.call(m, given, &[]);
                    m.choose(wants_value, &leftover.is_evaluated, force, |_| Ok(given))
                };
                let is_thunk = m.is_family(given, family::THUNK);
                values[index]
                    .set(m.branch(is_thunk, &leftover.is_thunk, as_wanted, |_| Ok(given))?);
            }
            self.dispatch.call(m, result, values)
        })
    }
}
