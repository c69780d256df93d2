//! The general case of property access: keys that are computed, and shapes that no cache holds.

use seaglass_engine::{Effects, Engine, GuestError, Key, Kinds, Object, RuntimeFunction, Value};

use crate::errors;
use crate::values::{self, Style};

type Outcome = Result<Value, GuestError>;

pub(crate) static READ: RuntimeFunction<2> =
    RuntimeFunction::new("readProperty", Effects::Pure, Kinds::PRESENT, read);
pub(crate) static WRITE: RuntimeFunction<3> =
    RuntimeFunction::new("writeProperty", Effects::Writes, Kinds::PRESENT, write);
/// For a name that is written in the program, and so deserves a place in the object's shape.
pub(crate) static WRITE_NAMED: RuntimeFunction<3> =
    RuntimeFunction::new("writeNamedProperty", Effects::Writes, Kinds::PRESENT, write_named);

/// Any value can be a key, by its text: `o[7]` is `o["7"]`.
fn access(
    engine: &Engine,
    receiver: Value,
    key: Value,
    work: impl FnOnce(Object, Key<'_>) -> Outcome,
) -> Outcome {
    let object = receiver.as_object().ok_or_else(|| errors::undefined_property(engine, [key]))?;
    match key.as_small() {
        Some(integer) => work(object, Key::Integer(integer)),
        None => work(object, Key::from_text(&values::text(engine, key, Style::Joined)?)),
    }
}

fn read(engine: &Engine, [receiver, key]: [Value; 2]) -> Outcome {
    access(engine, receiver, key, |object, found| {
        object.get(engine.heap(), found).ok_or_else(|| errors::undefined_property(engine, [key]))
    })
}

fn write(engine: &Engine, [receiver, key, value]: [Value; 3]) -> Outcome {
    access(engine, receiver, key, |object, key| {
        Ok(object.set(engine.heap(), key, value).map(|()| value)?)
    })
}

fn write_named(engine: &Engine, [receiver, name, value]: [Value; 3]) -> Outcome {
    access(engine, receiver, name, |object, _| {
        Ok(object.set_named(engine.heap(), engine.heap().text(name)?, value).map(|()| value)?)
    })
}
