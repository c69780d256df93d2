//! What a function value is, apart from the values in it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_engine::{Engine, Exhausted, Family, Mutability, Shape};

use super::{Sort, World, family};
use crate::program::{Code, Formal, TypeId};

/// Arguments that fit no parameter pile up in a partial application, each time in a new shape.
const MOST_PARTIAL_SCHEMAS: usize = 100_000;

/// Each has a shape of its own, so one test of a function's shape tells all of this.
///
/// The members of a closure are its captures. Those of a partial application are the closure, if
/// its code takes one, then the arguments in the order of the parameters, then the leftovers.
pub(crate) struct FunctionSchema {
    pub(crate) code: Rc<Code>,
    pub(crate) shape: Shape,
    /// `None` for a closure.
    pub(crate) applied: Option<Applied>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Applied {
    /// For each parameter, whether it has its argument.
    pub(crate) parameters: Vec<bool>,
    /// The names of the arguments that wait for the function's result.
    pub(crate) leftovers: Vec<Option<Arc<str>>>,
    /// The type that an instance method was called on, as in `Shape.area`. Its `self` must be one.
    pub(crate) self_type: Option<TypeId>,
}

type Key = (*const Code, Option<Applied>);

#[derive(Default)]
pub(super) struct Schemas {
    made: RefCell<FxHashMap<Key, Rc<FunctionSchema>>>,
    partial: Cell<usize>,
}

/// The parameters that have neither an argument nor a default.
fn lacking<'code>(
    code: &'code Code,
    applied: Option<&Applied>,
) -> impl Iterator<Item = &'code Formal> {
    let is_given = move |index: usize| applied.is_some_and(|applied| applied.parameters[index]);
    let all = code.formals.iter().enumerate();
    all.filter(move |&(index, formal)| !formal.has_default && !is_given(index))
        .map(|(_, formal)| formal)
}

fn family_of(code: &Code, applied: Option<&Applied>) -> Family {
    if lacking(code, applied).next().is_none() { family::FULLY_APPLIED } else { family::FUNCTION }
}

impl FunctionSchema {
    pub(crate) fn lacking(&self) -> impl Iterator<Item = &Formal> {
        lacking(&self.code, self.applied.as_ref())
    }
}

impl World {
    pub(crate) fn closure_schema(&self, engine: &Engine, code: &Rc<Code>) -> Rc<FunctionSchema> {
        let schema = self.schema(code, None, || {
            let captures =
                code.captures.iter().map(|each| (&*each.variable.name, Mutability::Final));
            let (heap, members) = (engine.heap(), captures.collect::<Vec<_>>());
            match code.is_thunk() {
                true => heap.placeholder_shape(&code.name, family::THUNK, &members),
                false => heap.record_shape(&code.name, family_of(code, None), &members),
            }
        });
        schema.expect("the limits on code and on partial applications leave shapes to spare")
    }

    pub(super) fn partial_schema(
        &self,
        engine: &Engine,
        code: &Rc<Code>,
        applied: &Applied,
    ) -> Result<Rc<FunctionSchema>, Exhausted> {
        self.schema(code, Some(applied.clone()), || {
            self.schemas.partial.update(|count| count + 1);
            if self.schemas.partial.get() > MOST_PARTIAL_SCHEMAS {
                return Err(Exhausted::PartialApplications { limit: MOST_PARTIAL_SCHEMAS });
            }
            let closure = code.takes_closure().then_some("function");
            let given = code.formals.iter().zip(&applied.parameters).filter(|(_, given)| **given);
            let leftovers = applied.leftovers.iter().map(|name| name.as_deref().unwrap_or("_"));
            let names =
                closure.into_iter().chain(given.map(|(formal, _)| &*formal.name)).chain(leftovers);
            let members: Vec<_> = names.map(|name| (name, Mutability::Final)).collect();
            engine.heap().record_shape(&code.name, family_of(code, Some(applied)), &members)
        })
    }

    fn schema(
        &self,
        code: &Rc<Code>,
        applied: Option<Applied>,
        new_shape: impl FnOnce() -> Result<Shape, Exhausted>,
    ) -> Result<Rc<FunctionSchema>, Exhausted> {
        let key = (Rc::as_ptr(code), applied);
        if let Some(known) = self.schemas.made.borrow().get(&key) {
            return Ok(Rc::clone(known));
        }
        let (code, applied) = (Rc::clone(code), key.1.clone());
        let schema = Rc::new(FunctionSchema { code, shape: new_shape()?, applied });
        self.note(&schema.shape, Sort::Function(Rc::clone(&schema)));
        self.schemas.made.borrow_mut().insert(key, Rc::clone(&schema));
        Ok(schema)
    }
}
