//! Arithmetic on the words of magnitudes, the least first, into room that the caller has made.

use std::cmp::Ordering;

/// A carry stays in the processor's flag for this many words at a time.
const RUN: usize = 8;

/// Without the zeros at its top.
#[inline]
pub(crate) fn trimmed(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)]
}

/// Of two that are trimmed.
#[inline]
pub(crate) fn compare(x: &[u64], y: &[u64]) -> Ordering {
    x.len().cmp(&y.len()).then_with(|| x.iter().rev().cmp(y.iter().rev()))
}

/// `sum` has one word more than `long`.
pub(crate) fn add(sum: &mut [u64], long: &[u64], short: &[u64]) {
    sum[long.len()] = with_carry(sum, long, short, u64::carrying_add).into();
}

/// `difference` is as long as `greater`.
pub(crate) fn subtract(difference: &mut [u64], greater: &[u64], lesser: &[u64]) {
    with_carry(difference, greater, lesser, u64::borrowing_sub);
}

#[inline(always)]
fn with_carry(
    result: &mut [u64],
    long: &[u64],
    short: &[u64],
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) -> bool {
    let (runs, mut carry) = (short.as_chunks::<RUN>().0, false);
    let results = result.as_chunks_mut::<RUN>().0.iter_mut();
    for ((result, x), y) in results.zip(long.as_chunks::<RUN>().0).zip(runs) {
        for index in 0..RUN {
            (result[index], carry) = step(x[index], y[index], carry);
        }
    }
    let mut index = runs.len() * RUN;
    while index < long.len() && (carry || index < short.len()) {
        (result[index], carry) = step(long[index], short.get(index).copied().unwrap_or(0), carry);
        index += 1;
    }
    result[index..long.len()].copy_from_slice(&long[index..]);
    carry
}

/// Long multiplication. `product` has as many words as both together, and `short` is not zero.
pub(crate) fn multiply(product: &mut [u64], long: &[u64], short: &[u64]) {
    let mut carry = 0;
    for (word, &x) in product.iter_mut().zip(long) {
        (*word, carry) = x.carrying_mul(short[0], carry);
    }
    product[long.len()] = carry;
    for (row, &y) in short.iter().enumerate().skip(1) {
        let mut carry = 0;
        for (word, &x) in product[row..].iter_mut().zip(long) {
            (*word, carry) = x.carrying_mul_add(y, *word, carry);
        }
        product[row + long.len()] = carry;
    }
}
