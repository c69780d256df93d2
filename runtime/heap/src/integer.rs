//! Integers of any size. One that is not small has its words in its cell, so equal integers have the
//! same kind, and the collector has nothing to free.
//!
//! ```text
//! | kind | count of words, negated for a negative number | words, the least first ...
//! ```
//!
//! Numbers of up to four words are padded to an even count, and are worked on in registers. Sums and
//! most products of larger ones go straight into their cell, and `dashu` does the rest.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_int::{Sign, UBig};
use ethnum::U256;

use crate::cell::{RawCell, header};
use crate::layout::WORD;
use crate::limits::MOST_BITS;
use crate::wide::Wide;
use crate::{BigInteger, Exhausted, Heap, IntegerOperation, Kinds, Value, magnitude};

const LEAST_BITS_PER_DIGIT: usize = 3;
const MOST_WORDS: usize = MOST_BITS / u64::BITS as usize;

/// Where both factors have more words than this, there are faster ways than long multiplication.
const MOST_WORDS_OF_SHORT_FACTOR: usize = 24;

const SIGNED_COUNT: usize = 1;
const WORDS: usize = 2;

/// The integer, if it has at most `MOST` words: two or four.
#[inline(always)]
fn as_wide<const MOST: usize>(value: Value) -> Option<Wide> {
    if let Some(small) = value.as_small() {
        return Some(Wide::of_small(small));
    }
    let cell = RawCell(value.address(Kinds::BIG)?);
    let count: isize = cell.read(SIGNED_COUNT);
    let pair = |at| u128::from(cell.read::<u64>(at)) | u128::from(cell.read::<u64>(at + 1)) << 64;
    let high = match count.unsigned_abs() {
        ..=2 => 0,
        words if words <= MOST => pair(WORDS + 2),
        _ => return None,
    };
    Some(Wide { is_negative: count < 0, magnitude: U256::from_words(high, pair(WORDS)) })
}

/// A sign, and a magnitude that is trimmed.
#[derive(Clone, Copy)]
struct Digits<'words> {
    is_negative: bool,
    words: &'words [u64],
}

impl Digits<'_> {
    /// Lets `look` at those of a value, if it is an integer.
    #[inline(always)]
    fn of<T>(value: Value, look: impl FnOnce(Digits<'_>) -> T) -> Option<T> {
        let small = [value.untagged().unsigned_abs()];
        let digits = if value.is_small() {
            Digits { is_negative: value.untagged() < 0, words: magnitude::trimmed(&small) }
        } else {
            let cell = RawCell(value.address(Kinds::BIG)?);
            let count: isize = cell.read(SIGNED_COUNT);
            // SAFETY: the cell has that many words, which never change, and `value` keeps it alive.
            let words =
                unsafe { std::slice::from_raw_parts(cell.pointer(WORDS), count.unsigned_abs()) };
            Digits { is_negative: count < 0, words }
        };
        let result = look(digits);
        std::hint::black_box(value);
        Some(result)
    }

    fn to_big(self) -> BigInteger {
        let sign = if self.is_negative { Sign::Negative } else { Sign::Positive };
        BigInteger::from_parts(sign, UBig::from_words(self.words))
    }
}

#[inline(always)]
fn finish(cell: RawCell, is_negative: bool, count: usize) -> Value {
    cell.write(0, header::BIG_INTEGER);
    cell.write(SIGNED_COUNT, if is_negative { -(count as isize) } else { count as isize });
    Value::in_cell(Kinds::BIG, cell.0)
}

impl Heap {
    /// The value for an integer.
    pub fn new_integer(&self, integer: BigInteger) -> Result<Value, Exhausted> {
        let (sign, words) = integer.as_sign_words();
        self.copy_integer(sign == Sign::Negative, words)
    }

    fn copy_integer(&self, is_negative: bool, words: &[u64]) -> Result<Value, Exhausted> {
        match Wide::of_words(is_negative, words) {
            Some(wide) => Ok(self.new_wide(wide)),
            None => self.fill_integer(is_negative, words.len(), |room| room.copy_from_slice(words)),
        }
    }

    /// The integer whose words `fill` writes, all `most` of them.
    fn fill_integer(
        &self,
        is_negative: bool,
        most: usize,
        fill: impl FnOnce(&mut [u64]),
    ) -> Result<Value, Exhausted> {
        if most > MOST_WORDS + 1 {
            return Err(Exhausted::Integer);
        }
        let cell = self.try_allocate((WORDS + most) * WORD)?;
        finish(cell, is_negative, 0);
        // SAFETY: the cell has room for that many, and is new. `fill` reads none that it has not written.
        let room = unsafe { std::slice::from_raw_parts_mut(cell.pointer(WORDS), most) };
        fill(room);
        match magnitude::trimmed(room) {
            words if words.len() > MOST_WORDS => Err(Exhausted::Integer),
            words if words.len() > Wide::WORDS.max(most / 2) => {
                Ok(finish(cell, is_negative, words.len()))
            }
            words => self.copy_integer(is_negative, words),
        }
    }

    #[inline(always)]
    fn new_wide(&self, wide: Wide) -> Value {
        if let Some(small) = wide.to_i64().and_then(Value::small) {
            return small;
        }
        let (high, low) = wide.magnitude.into_words();
        let write = |cell: RawCell, at, pair: u128| {
            cell.write(at, pair as u64);
            cell.write(at + 1, (pair >> 64) as u64);
        };
        let (cell, count) = if high == 0 {
            (self.allocate((WORDS + 2) * WORD), 1 + usize::from(low >> 64 != 0))
        } else {
            let cell = self.allocate((WORDS + 4) * WORD);
            write(cell, WORDS + 2, high);
            (cell, 3 + usize::from(high >> 64 != 0))
        };
        write(cell, WORDS, low);
        finish(cell, wide.is_negative, count)
    }

    /// The exact result. It is `None` unless both are integers, and for a division by zero.
    #[inline(always)]
    pub fn calculate(
        &self,
        operation: IntegerOperation,
        x: Value,
        y: Value,
    ) -> Option<Result<Value, Exhausted>> {
        let divides = matches!(operation, IntegerOperation::Divide | IntegerOperation::Remainder);
        if divides && y.as_small() == Some(0) {
            return None;
        }
        let in_registers = |x: Option<Wide>, y: Option<Wide>| x?.calculate(operation, y?);
        match in_registers(as_wide::<2>(x), as_wide::<2>(y)) {
            Some(result) if self.options.wide_integers => Some(Ok(self.new_wide(result))),
            _ => self.calculate_longer(operation, x, y),
        }
    }

    #[inline(never)]
    fn calculate_longer(
        &self,
        operation: IntegerOperation,
        x: Value,
        y: Value,
    ) -> Option<Result<Value, Exhausted>> {
        if self.options.wide_integers
            && let Some(x) = as_wide::<4>(x)
            && let Some(y) = as_wide::<4>(y)
            && let Some(result) = x.calculate(operation, y)
        {
            return Some(Ok(self.new_wide(result)));
        }
        Digits::of(x, |x| Digits::of(y, |y| self.calculate_in_memory(operation, x, y)))?
    }

    #[inline(never)]
    fn calculate_in_memory(
        &self,
        operation: IntegerOperation,
        x: Digits<'_>,
        mut y: Digits<'_>,
    ) -> Result<Value, Exhausted> {
        y.is_negative ^= operation == IntegerOperation::Subtract;
        let signs_differ = x.is_negative != y.is_negative;
        let [greater, lesser] =
            if magnitude::compare(x.words, y.words).is_lt() { [y, x] } else { [x, y] };
        let (long, short) = (greater.words, lesser.words);
        match operation {
            IntegerOperation::Add | IntegerOperation::Subtract if signs_differ => self
                .fill_integer(greater.is_negative, long.len(), |room| {
                    magnitude::subtract(room, long, short)
                }),
            IntegerOperation::Add | IntegerOperation::Subtract => {
                self.fill_integer(x.is_negative, long.len() + 1, |room| {
                    magnitude::add(room, long, short)
                })
            }
            IntegerOperation::Multiply
                if (1..=MOST_WORDS_OF_SHORT_FACTOR).contains(&short.len()) =>
            {
                self.fill_integer(signs_differ, long.len() + short.len(), |room| {
                    magnitude::multiply(room, long, short)
                })
            }
            IntegerOperation::Multiply => self.new_integer(x.to_big() * y.to_big()),
            IntegerOperation::Divide => self.new_integer(x.to_big() / y.to_big()),
            IntegerOperation::Remainder => self.new_integer(x.to_big() % y.to_big()),
        }
    }

    /// The order of two values, if both are integers.
    #[inline]
    pub fn compare_integers(&self, x: Value, y: Value) -> Option<Ordering> {
        let order = |x: Digits<'_>, y: Digits<'_>| {
            let by_magnitude = magnitude::compare(x.words, y.words);
            let by_sign = y.is_negative.cmp(&x.is_negative);
            by_sign.then(if x.is_negative { by_magnitude.reverse() } else { by_magnitude })
        };
        Digits::of(x, |x| Digits::of(y, |y| order(x, y)))?
    }

    /// The value for decimal digits with an optional sign, or `None` for any other text.
    pub fn parse_integer(&self, text: &str) -> Option<Result<Value, Exhausted>> {
        // Parsing far more digits than fit would take minutes.
        if text.trim_start_matches(['-', '+', '0']).len() > MOST_BITS / LEAST_BITS_PER_DIGIT {
            return Some(Err(Exhausted::Integer));
        }
        Some(self.new_integer(text.parse().ok()?))
    }

    /// The integer of a value, small or big, as a copy.
    pub fn integer(&self, value: Value) -> Option<Cow<'_, BigInteger>> {
        Digits::of(value, |digits| Cow::Owned(digits.to_big()))
    }

    /// Lets `look` at the integer of a value, small or big.
    #[inline]
    pub fn with_integer<T>(&self, value: Value, look: impl FnOnce(&BigInteger) -> T) -> Option<T> {
        self.integer(value).map(|integer| look(&integer))
    }
}
