//! The panics and dataflow errors that the interpreter itself raises. Their payloads are atoms of
//! the library, which also has their messages.

use seaglass_engine::{Class, Engine, GuestError, Shape, Value};

use super::{Failure, World};
use crate::program::{Check, TypeId};

impl World {
    /// An atom of a library type, by `Type.Constructor`, or by the type's name for its first one.
    pub(crate) fn library_atom(&self, engine: &Engine, name: &str, fields: &[Value]) -> Value {
        let (owner, name) = name.split_once('.').unwrap_or((name, ""));
        let owner = self.program.library_type(owner);
        let constructor =
            self.program.constructor(owner, name).unwrap_or(self.program[owner].constructors[0]);
        engine.heap().new_record(self.atom_shape(constructor), fields.iter().copied()).value()
    }

    pub(crate) fn dataflow_error(&self, engine: &Engine, name: &str, fields: &[Value]) -> Value {
        let payload = self.library_atom(engine, name, fields);
        engine.heap().new_record(&self.error_shape, [payload]).value()
    }

    /// Its message is only a sketch, since the real one takes guest code. See [`World::explain`].
    pub(crate) fn panic(&self, engine: &Engine, payload: Value) -> GuestError {
        GuestError::thrown(engine, payload, self.describe(engine, payload))
    }

    /// Gives a panic that nothing has caught the message that its payload has for people.
    pub(crate) fn explain(&self, engine: &Engine, error: GuestError) -> GuestError {
        let Some(payload) = error.payload(engine) else { return error };
        match engine.call(self.library_function(engine, "panic_message"), &[payload]) {
            Ok(message) => match self.as_text(engine, message) {
                Some(message) => error.with_message(message),
                None => error,
            },
            Err(failure) if failure.exit_status().is_some() => failure,
            Err(_) => error,
        }
    }

    /// A panic with `fields` and then `text` in its payload.
    fn panic_with_text(
        &self,
        engine: &Engine,
        name: &str,
        fields: &[Value],
        text: &str,
    ) -> GuestError {
        let text = match engine.heap().new_text(text) {
            Ok(text) => engine.heap().root(text),
            Err(limit) => return limit.into(),
        };
        self.panic(engine, self.library_atom(engine, name, &[fields, &[text.get()]].concat()))
    }

    #[cold]
    pub(crate) fn type_error(
        &self,
        engine: &Engine,
        expected: &[TypeId],
        actual: Value,
        subject: &str,
    ) -> GuestError {
        let expected = match expected {
            [only] => Ok(self.type_value(*only)),
            union => engine.heap().new_vector(&self.vector_shape, union.len()).map(|vector| {
                union
                    .iter()
                    .enumerate()
                    .for_each(|(index, &id)| vector.set(index, self.type_value(id)));
                vector.value()
            }),
        };
        match expected {
            Ok(expected) => {
                self.panic_with_text(engine, "Type_Error", &[expected, actual], subject)
            }
            Err(limit) => limit.into(),
        }
    }

    /// A method was called statically, on something that has not its type's shape.
    #[cold]
    pub(crate) fn wrong_self(
        &self,
        engine: &Engine,
        expected: &Shape,
        actual: Value,
    ) -> GuestError {
        let expected = self.type_of(&self.sort(Class::Shape(expected.id())));
        let check = Check::of_self(expected);
        self.type_error(engine, &check.types, actual, &check.subject)
    }

    #[cold]
    pub(crate) fn failed_call(
        &self,
        engine: &Engine,
        failure: &Failure,
        callee: Value,
    ) -> GuestError {
        match failure {
            Failure::NoSuchMethod(name) => {
                self.panic_with_text(engine, "No_Such_Method", &[callee], name)
            }
            Failure::NoSuchField(name) => {
                self.panic_with_text(engine, "No_Such_Field", &[callee], name)
            }
            Failure::NotInvokable => {
                self.panic(engine, self.library_atom(engine, "Not_Invokable", &[callee]))
            }
            Failure::UnmatchedName(name) => {
                self.panic_with_text(engine, "Not_Invokable.Unmatched_Name", &[callee], name)
            }
            Failure::Exhausted(limit) => (*limit).into(),
        }
    }
}
