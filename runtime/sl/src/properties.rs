//! The general case of property access: keys that are computed, and shapes that no cache holds.

use seaglass_engine::{
    Effects, Engine, Exhausted, GuestError, Kinds, Object, RuntimeFunction, Value,
};

use crate::{errors, values};

type Outcome = Result<Value, GuestError>;

pub(crate) static READ: RuntimeFunction<2> =
    RuntimeFunction::quick("readProperty", Effects::Pure, Kinds::PRESENT, read);
pub(crate) static WRITE: RuntimeFunction<3> =
    RuntimeFunction::quick("writeProperty", Effects::Writes, Kinds::PRESENT, write);
/// For a name that is written in the program, and so deserves a place in the object's shape.
pub(crate) static WRITE_NAMED: RuntimeFunction<3> =
    RuntimeFunction::new("writeNamedProperty", Effects::Writes, Kinds::PRESENT, write_named);

/// The slot of the field with a name, or null.
pub(crate) static SLOT: RuntimeFunction<2> =
    RuntimeFunction::new("findField", Effects::Pure, Kinds::SMALL.union(Kinds::NULL), slot);

#[inline]
fn object(engine: &Engine, receiver: Value, key: Value) -> Result<Object, GuestError> {
    receiver.as_object().ok_or_else(|| errors::undefined_property(engine, [key]))
}

/// Any value can be a key, by its text: `o[7]` is `o["7"]`.
#[inline]
fn as_key(engine: &Engine, key: Value) -> Result<Value, Exhausted> {
    if key.is(Kinds::SMALL | Kinds::TEXT) { Ok(key) } else { values::spelt_out(engine, key) }
}

fn read(engine: &Engine, [receiver, key]: [Value; 2]) -> Outcome {
    let found = object(engine, receiver, key)?.get_by(engine.heap(), as_key(engine, key)?)?;
    found.ok_or_else(|| errors::undefined_property(engine, [key]))
}

fn write(engine: &Engine, [receiver, key, value]: [Value; 3]) -> Outcome {
    object(engine, receiver, key)?.set_by(engine.heap(), as_key(engine, key)?, value)?;
    Ok(value)
}

fn write_named(engine: &Engine, [receiver, name, value]: [Value; 3]) -> Outcome {
    object(engine, receiver, name)?.set_named(engine.heap(), engine.heap().text(name)?, value)?;
    Ok(value)
}

fn slot(engine: &Engine, [receiver, name]: [Value; 2]) -> Outcome {
    let slot = object(engine, receiver, name)?.slot_of(engine.heap(), engine.heap().text(name)?);
    Ok(slot.map_or(Value::NULL, |slot| Value::wrapping_small(slot as i64)))
}
