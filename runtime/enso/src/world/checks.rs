//! Whether a value has a type, and what becomes of one that has not.

use std::rc::Rc;

use seaglass_engine::{Engine, GuestError, Value};

use super::{Sort, World, family};
use crate::program::{Check, Role, TypeId};

impl World {
    /// A number by which compiled code can name the check.
    pub(crate) fn register_check(&self, check: &Rc<Check>) -> Value {
        let mut checks = self.checks.borrow_mut();
        checks.push(Rc::clone(check));
        Value::wrapping_small(checks.len() as i64 - 1)
    }

    pub(crate) fn registered_check(&self, number: Value) -> Rc<Check> {
        Rc::clone(&self.checks.borrow()[number.untagged() as usize])
    }

    /// Whether a pattern `_ : T` matches.
    pub(crate) fn is_instance(&self, sort: &Sort, types: &[TypeId]) -> bool {
        let own = self.type_of(sort);
        own != TypeId::ERROR && own.lineage().any(|id| types.contains(&id))
    }

    /// Whether a check lets the value through as it is. A thunk is checked when it is evaluated.
    pub(crate) fn passes(&self, sort: &Sort, types: &[TypeId]) -> bool {
        match sort {
            Sort::Instance(TypeId::ERROR | TypeId::HOLE) => true,
            Sort::Function(schema) if schema.code.is_thunk() => true,
            _ => self.scope_for(sort, types).is_none() && self.is_instance(sort, types),
        }
    }

    /// The type that an autoscoped constructor belongs to.
    pub(crate) fn scope_for(&self, sort: &Sort, types: &[TypeId]) -> Option<TypeId> {
        let Sort::Function(schema) = sort else { return None };
        let Role::Autoscope(name) = &schema.code.role else { return None };
        types.iter().copied().find(|&id| match id {
            TypeId::NOTHING => **name == *self.program[id].name,
            _ => self.program.constructor(id, name).is_some(),
        })
    }

    /// The value as one that passes the check, or a `Type_Error`.
    pub(crate) fn coerce(
        &self,
        engine: &Engine,
        value: Value,
        check: &Check,
    ) -> Result<Value, GuestError> {
        let (heap, sort) = (engine.heap(), self.sort_of(value));
        if self.passes(&sort, &check.types) {
            return Ok(value);
        }
        let as_float = heap.with_integer(value, |integer| integer.to_f64().value());
        if let Some(float) = as_float.filter(|_| check.types.contains(&TypeId::FLOAT)) {
            return Ok(heap.new_float(float));
        }
        if let (Some(scope), Sort::Function(schema)) = (self.scope_for(&sort, &check.types), &sort)
        {
            if scope == TypeId::NOTHING {
                return Ok(Value::NULL);
            }
            let atom = engine
                .call(self.function(engine, &schema.code), &[value, self.type_value(scope)])?;
            // A constructor that still lacks a field is what the message shows.
            return match atom.is_family(family::FUNCTION) {
                true => Err(self.type_error(engine, &check.types, atom, &check.subject)),
                false => Ok(atom),
            };
        }
        Err(self.type_error(engine, &check.types, value, &check.subject))
    }
}
