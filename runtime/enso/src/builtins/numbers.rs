//! The general case of each operation on numbers: big integers, errors and wrong types.

use std::cmp::Ordering;

use seaglass_engine::{BigInteger, Exhausted, IntegerOperation, Kinds, Value};

use super::{Answer, Context};
use crate::program::TypeId;

/// A little more than the heap allows an integer, so that no more than that is ever computed.
const MOST_BITS: f64 = 4e7;

/// `None` unless both are integers.
fn with_integers<T>(
    cx: Context<'_>,
    [left, right]: [Value; 2],
    operation: impl FnOnce(&BigInteger, &BigInteger) -> T,
) -> Option<T> {
    cx.heap
        .with_integer(left, |left| cx.heap.with_integer(right, |right| operation(left, right)))?
}

fn on_floats(cx: Context<'_>, [left, right]: [Value; 2], operation: fn(f64, f64) -> f64) -> Answer {
    Ok(cx.heap.new_float(operation(cx.float(left)?, cx.float(right)?)))
}

pub(super) fn on_float(cx: Context<'_>, [number]: [Value; 1], operation: fn(f64) -> f64) -> Answer {
    Ok(cx.heap.new_float(operation(cx.float(number)?)))
}

fn check_integers(cx: Context<'_>, both: [Value; 2]) -> Answer<()> {
    both.iter().try_for_each(|&each| cx.checked(each, Kinds::INTEGER, TypeId::INTEGER).map(drop))
}

pub(super) fn on_integers(
    cx: Context<'_>,
    both: [Value; 2],
    operation: fn(&BigInteger, &BigInteger) -> BigInteger,
) -> Answer {
    check_integers(cx, both)?;
    Ok(cx.heap.new_integer(with_integers(cx, both, operation).unwrap_or_default())?)
}

#[inline(always)]
pub(super) fn arithmetic(
    cx: Context<'_>,
    both: [Value; 2],
    exact: IntegerOperation,
    rounded: fn(f64, f64) -> f64,
) -> Answer {
    match cx.heap.calculate(exact, both[0], both[1]) {
        Some(result) => Ok(result?),
        None => on_floats(cx, both, rounded),
    }
}

pub(super) fn divide(cx: Context<'_>, both: [Value; 2]) -> Answer {
    on_floats(cx, both, |x, y| x / y)
}

fn check_divisor(cx: Context<'_>, [dividend, divisor]: [Value; 2]) -> Answer<()> {
    match dividend.is(Kinds::INTEGER) && divisor.as_small() == Some(0) {
        true => Err(cx.arithmetic_error("Cannot divide by zero.")),
        false => Ok(()),
    }
}

pub(super) fn quotient(cx: Context<'_>, both: [Value; 2]) -> Answer {
    check_divisor(cx, both)?;
    check_integers(cx, both)?;
    arithmetic(cx, both, IntegerOperation::Divide, |x, y| x / y)
}

pub(super) fn remainder(cx: Context<'_>, both: [Value; 2]) -> Answer {
    check_divisor(cx, both)?;
    arithmetic(cx, both, IntegerOperation::Remainder, |x, y| x % y)
}

/// Never more than the true logarithm, and not much less.
fn log2(integer: &BigInteger) -> f64 {
    match integer.as_sign_words().1 {
        [] => 0.0,
        [lower @ .., top] => (8 * size_of_val(lower)) as f64 + (*top as f64).log2(),
    }
}

pub(super) fn power(cx: Context<'_>, both: [Value; 2]) -> Answer {
    let exact = with_integers(cx, both, |base, exponent| {
        (*exponent >= BigInteger::ZERO).then(|| match usize::try_from(exponent) {
            Ok(0) => Ok(BigInteger::ONE),
            // Powers of 0, 1 and -1 repeat, however large the exponent.
            _ if log2(base) == 0.0 => Ok(base.pow(if exponent % 2_u8 == 0 { 2 } else { 1 })),
            Ok(exponent) if log2(base) * exponent as f64 <= MOST_BITS => Ok(base.pow(exponent)),
            _ => Err(Exhausted::Integer),
        })
    });
    match exact.flatten() {
        Some(result) => Ok(cx.heap.new_integer(result?)?),
        // Unlike C's, Java's power of 1 is undefined where the exponent is not finite.
        None => {
            on_floats(
                cx,
                both,
                |x, y| if x.abs() == 1.0 && !y.is_finite() { f64::NAN } else { x.powf(y) },
            )
        }
    }
}

pub(super) fn shift(cx: Context<'_>, [number, count]: [Value; 2]) -> Answer {
    let count = cx.count(count)?;
    let distance = count.unsigned_abs().min(MOST_BITS as u64) as usize;
    let shifted = cx.heap.with_integer(number, |integer| match count {
        ..0 => Some(integer >> distance),
        _ => (count as f64 <= MOST_BITS || integer.is_zero()).then(|| integer << distance),
    });
    let shifted = shifted.ok_or_else(|| cx.mismatch(TypeId::INTEGER, number))?;
    Ok(cx
        .heap
        .new_integer(shifted.ok_or_else(|| cx.arithmetic_error("Shift amount too large."))?)?)
}

/// `None` if either is no number, and `Some(None)` if either is NaN.
pub(super) fn order(cx: Context<'_>, [left, right]: [Value; 2]) -> Option<Option<Ordering>> {
    let exact = cx.heap.compare_integers(left, right).map(Some);
    exact.or_else(|| Some(cx.as_float(left)?.partial_cmp(&cx.as_float(right)?)))
}

pub(super) fn compare(
    cx: Context<'_>,
    both @ [left, right]: [Value; 2],
    holds: fn(Ordering) -> bool,
) -> Answer {
    match order(cx, both) {
        Some(Some(order)) => Ok(Value::boolean(holds(order))),
        Some(None) if left.is(Kinds::INTEGER) => Ok(Value::FALSE),
        Some(None) => Err(cx.error("Incomparable_Values", &both)),
        None => {
            Err(cx.mismatch(TypeId::NUMBER, if cx.as_float(left).is_some() { right } else { left }))
        }
    }
}

pub(super) fn to_integer(cx: Context<'_>, [number]: [Value; 1], round: fn(f64) -> f64) -> Answer {
    let whole = format!("{:.0}", round(cx.float(number)?));
    let not_finite = || cx.arithmetic_error("Only a finite number can be rounded to an integer.");
    Ok(cx.heap.parse_integer(&whole).ok_or_else(not_finite)??)
}

fn without_sign(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

pub(super) fn parse_integer(cx: Context<'_>, [text, radix]: [Value; 2]) -> Answer {
    let content = cx.text(text)?;
    let radix = u32::try_from(cx.count(radix)?).ok().filter(|radix| (2..=36).contains(radix));
    let radix =
        radix.filter(|&radix| without_sign(content).chars().all(|next| next.is_digit(radix)));
    if radix.is_some_and(|radix| content.len() as f64 * f64::from(radix).log2() > MOST_BITS) {
        return Err(Exhausted::Integer.into());
    }
    let integer = radix.and_then(|radix| BigInteger::from_str_radix(content, radix).ok());
    Ok(cx.heap.new_integer(integer.ok_or_else(|| cx.error("Number_Parse_Error", &[text]))?)?)
}

pub(super) fn parse_float(cx: Context<'_>, [text]: [Value; 1]) -> Answer {
    let content = cx.text(text)?.trim();
    let is_spelt_right = match without_sign(content) {
        "NaN" | "Infinity" => true,
        digits => !digits.starts_with(char::is_alphabetic),
    };
    let float = content.parse().ok().filter(|_| is_spelt_right);
    Ok(cx.heap.new_float(float.ok_or_else(|| cx.error("Number_Parse_Error", &[text]))?))
}
