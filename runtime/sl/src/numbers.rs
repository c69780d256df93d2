//! The general case of each operator: big integers, strings, and type errors.
//! The nodes do small integers themselves, and call these for the rest.

use std::cmp::Ordering;

use seaglass_engine::{BigInteger, Effects, Engine, GuestError, Kinds, RuntimeFunction, Value};

use crate::{errors, values};

type Outcome = Result<Value, GuestError>;
pub(crate) type Operator = RuntimeFunction<2>;

pub(crate) static ADD: Operator =
    Operator::new("add", Effects::Pure, Kinds::INTEGER.union(Kinds::TEXT), add);
pub(crate) static SUBTRACT: Operator =
    Operator::new("subtract", Effects::Pure, Kinds::INTEGER, subtract);
pub(crate) static MULTIPLY: Operator =
    Operator::new("multiply", Effects::Pure, Kinds::INTEGER, multiply);
pub(crate) static DIVIDE: Operator = Operator::new("divide", Effects::Pure, Kinds::INTEGER, divide);
pub(crate) static LESS: Operator = Operator::new("less", Effects::Pure, Kinds::BOOLEAN, less);
pub(crate) static LESS_OR_EQUAL: Operator =
    Operator::new("lessOrEqual", Effects::Pure, Kinds::BOOLEAN, less_or_equal);
pub(crate) static EQUAL: Operator = Operator::new("equal", Effects::Pure, Kinds::BOOLEAN, equal);

/// Applies `operation` to two numbers. Anything else is a type error of `operator`.
#[inline]
fn on_integers<T>(
    engine: &Engine,
    operator: &str,
    operands: [Value; 2],
    operation: impl FnOnce(&BigInteger, &BigInteger) -> T,
) -> Result<T, GuestError> {
    let (heap, [left, right]) = (engine.heap(), operands);
    heap.with_integer(left, |left| heap.with_integer(right, |right| operation(left, right)))
        .flatten()
        .ok_or_else(|| errors::type_error(engine, operator, &operands))
}

fn add(engine: &Engine, [left, right]: [Value; 2]) -> Outcome {
    if left.is(Kinds::TEXT) || right.is(Kinds::TEXT) {
        let left = values::to_string_value(engine, left)?;
        return Ok(engine.heap().join_texts(left, values::to_string_value(engine, right)?)?);
    }
    Ok(engine.heap().new_integer(on_integers(engine, "+", [left, right], |x, y| x + y)?)?)
}

fn subtract(engine: &Engine, operands: [Value; 2]) -> Outcome {
    Ok(engine.heap().new_integer(on_integers(engine, "-", operands, |x, y| x - y)?)?)
}

fn multiply(engine: &Engine, operands: [Value; 2]) -> Outcome {
    Ok(engine.heap().new_integer(on_integers(engine, "*", operands, |x, y| x * y)?)?)
}

fn divide(engine: &Engine, operands: [Value; 2]) -> Outcome {
    let quotient = on_integers(engine, "/", operands, |x, y| (!y.is_zero()).then(|| x / y))?;
    Ok(engine.heap().new_integer(quotient.ok_or_else(errors::division_by_zero)?)?)
}

fn less(engine: &Engine, operands: [Value; 2]) -> Outcome {
    Ok(Value::boolean(on_integers(engine, "<", operands, BigInteger::cmp)? == Ordering::Less))
}

fn less_or_equal(engine: &Engine, operands: [Value; 2]) -> Outcome {
    Ok(Value::boolean(on_integers(engine, "<=", operands, BigInteger::cmp)? != Ordering::Greater))
}

/// A type is equal to nothing, not even itself.
fn equal(engine: &Engine, [left, right]: [Value; 2]) -> Outcome {
    let heap = engine.heap();
    Ok(Value::boolean(match (left.kind(), right.kind()) {
        (Kinds::TEXT, Kinds::TEXT) => heap.texts_equal(left, right)?,
        (Kinds::BIG, Kinds::BIG) => on_integers(engine, "==", [left, right], BigInteger::eq)?,
        (Kinds::SYMBOL, _) => false,
        _ => left == right,
    }))
}
