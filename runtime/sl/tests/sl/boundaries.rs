//! Integers at which something changes for the compiler, for the makers of random programs.

use fastrand::Rng;

const LEAST_SMALL: i128 = -(1 << 62);

/// Wider than a narrow division or product takes, but far from overflowing.
const WIDE: [i128; 6] = [1 << 30, 1 << 31, 3_037_000_500, 1 << 32, 1_000_000_000_000, 1 << 40];
/// A few of these add up to an overflow. From 2^61 a loop's limit fails, and 2^62 is not small.
const HUGE: [i128; 8] =
    [1 << 57, 1 << 59, 1 << 60, (1 << 62) / 3, 1 << 61, 1 << 61, 1 << 62, 1 << 62];
/// These do not fit in a machine word either.
const BIG: [i128; 2] = [1 << 63, 1 << 64];

/// An integer within two of a boundary, of either sign.
pub(crate) fn near_any(random: &mut Rng) -> i128 {
    let boundary = match random.u32(..20) {
        0..3 => 0,
        3..11 => WIDE[random.usize(..WIDE.len())],
        11..19 => HUGE[random.usize(..HUGE.len())],
        _ => BIG[random.usize(..BIG.len())],
    };
    let sign = if random.u32(..3) == 0 { -1 } else { 1 };
    sign * boundary + random.i128(-2..=2)
}

/// An expression that the compiler folds to the integer, if that is small. SL has no unary minus.
pub(crate) fn literal(integer: i128) -> String {
    match integer {
        0.. => integer.to_string(),
        LEAST_SMALL => format!("({} - 1)", literal(integer + 1)),
        _ => format!("(0 - {})", -integer),
    }
}
