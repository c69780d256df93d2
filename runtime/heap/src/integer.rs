//! Integers of any size. One that fits in a value never has a cell, so equal integers have the
//! same kind.

use std::borrow::Cow;

use crate::cell::{RawCell, header};
use crate::layout::WORD;
use crate::{BigInteger, Exhausted, Heap, Kinds, Value};

/// About ten million digits. Past this, a single multiplication takes many seconds.
pub(crate) const MOST_BITS: usize = 1 << 25;

const LEAST_BITS_PER_DIGIT: usize = 3;

pub(crate) fn in_cell<'cell>(cell: RawCell) -> &'cell BigInteger {
    // SAFETY: `new_integer` made the cell, and the reference points into it and so keeps it alive.
    unsafe { &*cell.pointer(1) }
}

pub(crate) fn bytes(integer: &BigInteger) -> usize {
    size_of_val(integer.as_sign_words().1)
}

impl Heap {
    /// The value for an integer.
    pub fn new_integer(&self, integer: BigInteger) -> Result<Value, Exhausted> {
        if let Some(small) = i64::try_from(&integer).ok().and_then(Value::small) {
            return Ok(small);
        }
        if bytes(&integer) * 8 > MOST_BITS {
            return Err(Exhausted::Integer);
        }
        self.make_room_for(bytes(&integer))?;
        self.spend(bytes(&integer));
        let cell = self.allocate(WORD + size_of::<BigInteger>());
        cell.write(0, header::BIG_INTEGER);
        cell.write(1, integer);
        self.owners.borrow_mut().push(cell);
        Ok(Value::in_cell(Kinds::BIG, cell.0))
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
        let integer = match value.as_small() {
            Some(small) => &small.into(),
            None => in_cell(RawCell(value.address(Kinds::BIG)?)),
        };
        let result = look(integer);
        // The digits lie outside the heap, where a pointer to them does not keep the cell alive.
        std::hint::black_box(value);
        Some(result)
    }
}
