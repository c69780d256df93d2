//! Floating-point numbers as Java prints them.

use std::fmt::{self, Debug, LowerExp, Write};
use std::ops::Range;

/// Java prints magnitudes in this range without an exponent.
const PLAIN_MAGNITUDES: Range<f64> = 1e-3..1e7;

/// Writes the shortest digits that identify the number, in Java's layout: `100.0`, `1.0E-4`.
pub(super) fn write_float<F>(out: &mut impl Write, number: F) -> fmt::Result
where
    F: Into<f64> + Copy + Debug + LowerExp,
{
    let wide: f64 = number.into();
    if let Some(name) = special_name(wide) {
        return out.write_str(name);
    }
    if wide == 0.0 || PLAIN_MAGNITUDES.contains(&wide.abs()) {
        return write!(out, "{number:?}");
    }
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
    let fraction = if digits.contains('.') { "" } else { ".0" };
    write!(out, "{digits}{fraction}E{exponent}")
}

/// Java's name for a number that has no digits.
pub(crate) fn special_name(number: f64) -> Option<&'static str> {
    match number {
        f64::INFINITY => Some("Infinity"),
        f64::NEG_INFINITY => Some("-Infinity"),
        _ => number.is_nan().then_some("NaN"),
    }
}

/// Java's `%.Nf`, which rounds the shortest decimal text half up: 1.005 gives 1.01.
pub(super) fn fixed_point(number: f64, precision: usize) -> String {
    if let Some(name) = special_name(number) {
        return name.to_owned();
    }
    let plain = number.abs().to_string();
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let kept_fraction = fraction.bytes().chain(std::iter::repeat(b'0')).take(precision);
    let mut digits: Vec<u8> = whole.bytes().chain(kept_fraction).collect();
    if fraction.as_bytes().get(precision).is_some_and(|&dropped| dropped >= b'5') {
        increment(&mut digits);
    }
    if precision > 0 {
        digits.insert(digits.len() - precision, b'.');
    }
    let sign = if number.is_sign_negative() { "-" } else { "" };
    format!("{sign}{}", String::from_utf8_lossy(&digits))
}

fn increment(digits: &mut Vec<u8>) {
    for digit in digits.iter_mut().rev() {
        if *digit < b'9' {
            *digit += 1;
            return;
        }
        *digit = b'0';
    }
    digits.insert(0, b'1');
}
