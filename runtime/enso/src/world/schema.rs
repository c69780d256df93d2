//! What a function value is, apart from the values in it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_engine::{Engine, Exhausted, Mutability, Shape};

use super::{Sort, World, family};
use crate::program::Code;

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Applied {
    /// For each parameter, whether it has its argument.
    pub(crate) parameters: Vec<bool>,
    /// The names of the arguments that wait for the function's result.
    pub(crate) leftovers: Vec<Option<Arc<str>>>,
}

type Key = (*const Code, Option<Applied>);

#[derive(Default)]
pub(super) struct Schemas {
    made: RefCell<FxHashMap<Key, Rc<FunctionSchema>>>,
    partial: Cell<usize>,
}

/// Whether it can be called with no arguments.
fn is_fully_applied(code: &Code) -> bool {
    code.formals.iter().all(|formal| formal.has_default)
}

impl World {
    pub(crate) fn closure_schema(&self, engine: &Engine, code: &Rc<Code>) -> Rc<FunctionSchema> {
        let schema = self.schema(code, None, || {
            let captures =
                code.captures.iter().map(|each| (&*each.variable.name, Mutability::Final));
            let (heap, members) = (engine.heap(), captures.collect::<Vec<_>>());
            match is_fully_applied(code) {
                _ if code.is_thunk() => heap.placeholder_shape(&code.name, family::THUNK, &members),
                true => heap.record_shape(&code.name, family::FULLY_APPLIED, &members),
                false => heap.record_shape(&code.name, family::FUNCTION, &members),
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
                return Err(Exhausted::Shapes);
            }
            let closure = code.takes_closure().then_some("function");
            let given = code.formals.iter().zip(&applied.parameters).filter(|(_, given)| **given);
            let leftovers = applied.leftovers.iter().map(|name| name.as_deref().unwrap_or("_"));
            let names =
                closure.into_iter().chain(given.map(|(formal, _)| &*formal.name)).chain(leftovers);
            let members: Vec<_> = names.map(|name| (name, Mutability::Final)).collect();
            engine.heap().record_shape(&code.name, family::FUNCTION, &members)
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
