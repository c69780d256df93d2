//! Integers of any size. Each is in the first of three forms that holds it: small, `Wide`, or with
//! its digits outside the heap. So equal integers have the same kind.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::cell::{RawCell, header};
use crate::layout::WORD;
use crate::limits::MOST_BITS;
use crate::owners::OWNED;
use crate::wide::Wide;
use crate::{BigInteger, Exhausted, Heap, IntegerOperation, Kinds, Value};

const LEAST_BITS_PER_DIGIT: usize = 3;

/// The words of a wide integer's cell.
const SIGN: usize = 1;
const MAGNITUDE: usize = 2;
const WIDE_BYTES: usize = 6 * WORD;

#[inline(always)]
fn as_wide(value: Value) -> Option<Wide> {
    if let Some(small) = value.as_small() {
        return Some(Wide::of_small(small));
    }
    let cell = RawCell(value.address(Kinds::BIG)?);
    let is_wide = cell.header() == header::WIDE_INTEGER;
    is_wide.then(|| Wide { is_negative: cell.read(SIGN), magnitude: cell.read(MAGNITUDE) })
}

impl Heap {
    /// The value for an integer.
    pub fn new_integer(&self, integer: BigInteger) -> Result<Value, Exhausted> {
        if let Some(wide) = Wide::of_big(&integer) {
            return Ok(self.new_wide(wide));
        }
        let bytes = size_of_val(integer.as_sign_words().1);
        if bytes * 8 > MOST_BITS {
            return Err(Exhausted::Integer);
        }
        self.make_room_for(bytes)?;
        self.spend(bytes);
        let cell = self.allocate(WORD + size_of::<BigInteger>());
        cell.write(0, header::BIG_INTEGER);
        cell.write(OWNED, integer);
        self.owners.borrow_mut().add(cell, bytes);
        Ok(Value::in_cell(Kinds::BIG, cell.0))
    }

    #[inline(always)]
    fn new_wide(&self, wide: Wide) -> Value {
        if let Some(small) = wide.to_i64().and_then(Value::small) {
            return small;
        }
        let cell = self.allocate(WIDE_BYTES);
        cell.write(0, header::WIDE_INTEGER);
        cell.write(SIGN, wide.is_negative);
        cell.write(MAGNITUDE, wide.magnitude);
        Value::in_cell(Kinds::BIG, cell.0)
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
        if let Some(x) = as_wide(x)
            && let Some(y) = as_wide(y)
            && let Some(result) = x.calculate(operation, y)
        {
            return Some(Ok(self.new_wide(result)));
        }
        self.calculate_big(operation, x, y)
    }

    #[inline(never)]
    fn calculate_big(
        &self,
        operation: IntegerOperation,
        x: Value,
        y: Value,
    ) -> Option<Result<Value, Exhausted>> {
        let result = |x: &BigInteger, y: &BigInteger| match operation {
            IntegerOperation::Add => x + y,
            IntegerOperation::Subtract => x - y,
            IntegerOperation::Multiply => x * y,
            IntegerOperation::Divide => x / y,
            IntegerOperation::Remainder => x % y,
        };
        Some(self.new_integer(self.with_integer(x, |x| self.with_integer(y, |y| result(x, y)))??))
    }

    /// The order of two values, if both are integers.
    #[inline]
    pub fn compare_integers(&self, x: Value, y: Value) -> Option<Ordering> {
        match as_wide(x).zip(as_wide(y)) {
            Some((x, y)) => Some(x.compare(y)),
            None => self.with_integer(x, |x| self.with_integer(y, |y| x.cmp(y)))?,
        }
    }

    /// The value for decimal digits with an optional sign, or `None` for any other text.
    pub fn parse_integer(&self, text: &str) -> Option<Result<Value, Exhausted>> {
        // Parsing far more digits than fit would take minutes.
        if text.trim_start_matches(['-', '+', '0']).len() > MOST_BITS / LEAST_BITS_PER_DIGIT {
            return Some(Err(Exhausted::Integer));
        }
        Some(self.new_integer(text.parse().ok()?))
    }

    /// The integer of a value, small or big, as a copy. [`Heap::with_integer`] makes none.
    pub fn integer(&self, value: Value) -> Option<Cow<'_, BigInteger>> {
        self.with_integer(value, |integer| Cow::Owned(integer.clone()))
    }

    /// Lets `look` at the integer of a value, small or big.
    #[inline]
    pub fn with_integer<T>(&self, value: Value, look: impl FnOnce(&BigInteger) -> T) -> Option<T> {
        let integer = match as_wide(value) {
            Some(wide) => &wide.to_big(),
            // SAFETY: `new_integer` made the cell, and `value` keeps it alive until after the look.
            None => unsafe { &*RawCell(value.address(Kinds::BIG)?).pointer(OWNED) },
        };
        let result = look(integer);
        // The digits lie outside the heap, where a pointer to them does not keep the cell alive.
        std::hint::black_box(value);
        Some(result)
    }
}
