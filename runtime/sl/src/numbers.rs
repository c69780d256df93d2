//! The general case of each operator: big integers, strings, and type errors.
//! The nodes do small integers themselves, and call these for the rest.

use std::cmp::Ordering;

use seaglass_engine::{
    Effects, Engine, GuestError, IntegerOperation, Kinds, RuntimeFunction, Value,
};

use crate::{errors, values};

type Outcome = Result<Value, GuestError>;
pub(crate) type Operator = RuntimeFunction<2>;

pub(crate) static ADD: Operator =
    Operator::quick("add", Effects::Pure, Kinds::INTEGER.union(Kinds::TEXT), add);
pub(crate) static SUBTRACT: Operator =
    Operator::quick("subtract", Effects::Pure, Kinds::INTEGER, subtract);
pub(crate) static MULTIPLY: Operator =
    Operator::quick("multiply", Effects::Pure, Kinds::INTEGER, multiply);
pub(crate) static DIVIDE: Operator =
    Operator::quick("divide", Effects::Pure, Kinds::INTEGER, divide);
/// Null unless both are numbers, and the divisor is not zero.
pub(crate) static REMAINDER: Operator =
    Operator::quick("remainder", Effects::Pure, Kinds::INTEGER.union(Kinds::NULL), remainder);
pub(crate) static LESS: Operator = Operator::quick("less", Effects::Pure, Kinds::BOOLEAN, less);
pub(crate) static LESS_OR_EQUAL: Operator =
    Operator::quick("lessOrEqual", Effects::Pure, Kinds::BOOLEAN, less_or_equal);
pub(crate) static EQUAL: Operator = Operator::quick("equal", Effects::Pure, Kinds::BOOLEAN, equal);

/// Anything but two numbers is a type error of `operator`.
#[inline(always)]
fn calculate(
    engine: &Engine,
    operator: &str,
    operation: IntegerOperation,
    operands: [Value; 2],
) -> Outcome {
    let result = engine.heap().calculate(operation, operands[0], operands[1]);
    Ok(result.ok_or_else(|| errors::type_error(engine, operator, &operands))??)
}

#[inline]
fn compare(engine: &Engine, operator: &str, operands: [Value; 2]) -> Result<Ordering, GuestError> {
    let order = engine.heap().compare_integers(operands[0], operands[1]);
    order.ok_or_else(|| errors::type_error(engine, operator, &operands))
}

#[inline(always)]
fn add(engine: &Engine, [left, right]: [Value; 2]) -> Outcome {
    #[inline(never)]
    fn join(engine: &Engine, left: Value, right: Value) -> Outcome {
        let left = values::to_string_value(engine, left)?;
        Ok(engine.heap().join_texts(left, values::to_string_value(engine, right)?)?)
    }

    let heap = engine.heap();
    match (left.is(Kinds::TEXT), right.is(Kinds::TEXT)) {
        (true, true) => Ok(heap.join_texts(left, right)?),
        (true, _) if right.is_small() => Ok(heap.append_decimal(left, right.untagged())?),
        (_, true) if left.is_small() => Ok(heap.prepend_decimal(left.untagged(), right)?),
        (false, false) => calculate(engine, "+", IntegerOperation::Add, [left, right]),
        _ => join(engine, left, right),
    }
}

fn subtract(engine: &Engine, operands: [Value; 2]) -> Outcome {
    calculate(engine, "-", IntegerOperation::Subtract, operands)
}

fn multiply(engine: &Engine, operands: [Value; 2]) -> Outcome {
    calculate(engine, "*", IntegerOperation::Multiply, operands)
}

fn divide(engine: &Engine, operands @ [dividend, divisor]: [Value; 2]) -> Outcome {
    if divisor.as_small() == Some(0) && dividend.is(Kinds::INTEGER) {
        return Err(errors::division_by_zero());
    }
    calculate(engine, "/", IntegerOperation::Divide, operands)
}

fn remainder(engine: &Engine, [dividend, divisor]: [Value; 2]) -> Outcome {
    let result = engine.heap().calculate(IntegerOperation::Remainder, dividend, divisor);
    Ok(result.unwrap_or(Ok(Value::NULL))?)
}

fn less(engine: &Engine, operands: [Value; 2]) -> Outcome {
    Ok(Value::boolean(compare(engine, "<", operands)?.is_lt()))
}

fn less_or_equal(engine: &Engine, operands: [Value; 2]) -> Outcome {
    Ok(Value::boolean(compare(engine, "<=", operands)?.is_le()))
}

/// A type is equal to nothing, not even itself.
fn equal(engine: &Engine, [left, right]: [Value; 2]) -> Outcome {
    let heap = engine.heap();
    Ok(Value::boolean(match (left.kind(), right.kind()) {
        (Kinds::TEXT, Kinds::TEXT) => heap.texts_equal(left, right)?,
        (Kinds::BIG, Kinds::BIG) => compare(engine, "==", [left, right])?.is_eq(),
        (Kinds::SYMBOL, _) => false,
        _ => left == right,
    }))
}
