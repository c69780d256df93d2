//! The hash table that holds the properties which fit neither an object's shape nor its elements.
//!
//! ```text
//! | kind | 0 | itself | capacity | count | count of integers | key, value ...
//! ```
//!
//! It starts like an array of no items whose table it is, so an object with no elements needs no
//! other cell. A key is a small integer or a flat text, and lies at the first free place from its hash on.

use crate::cell::{RawCell, TABLE_CAPACITY as CAPACITY, TABLE_ENTRIES as ENTRIES, header};
use crate::layout::{LENGTH, TABLE, WORD};
use crate::name::Name;
use crate::text::HashedText;
use crate::{Exhausted, Heap, Value};

const COUNT: usize = 4;
const INTEGERS: usize = 5;

const LEAST_CAPACITY: usize = 4;

/// 2^64 over the golden ratio. The top bits of its multiples are spread evenly.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/// What a table can be searched for.
pub(crate) trait Sought: Copy {
    fn hash(self) -> u64;
    fn is(self, key: Value) -> bool;
    /// What the table keeps.
    fn to_key(self, heap: &Heap) -> Result<Value, Exhausted>;
}

/// A small integer.
impl Sought for Value {
    /// One multiplication alone would put the multiples of some numbers side by side.
    #[inline]
    fn hash(self) -> u64 {
        let product = (self.untagged() as u64).wrapping_mul(SCATTER);
        product ^ (product >> 29)
    }
    #[inline]
    fn is(self, key: Value) -> bool {
        self == key
    }
    fn to_key(self, _: &Heap) -> Result<Value, Exhausted> {
        Ok(self)
    }
}

impl Sought for HashedText {
    #[inline]
    fn hash(self) -> u64 {
        self.name().hash.into()
    }
    #[inline]
    fn is(self, key: Value) -> bool {
        Self::of_key(key).is_some_and(|key| self.is_like(key))
    }
    fn to_key(self, _: &Heap) -> Result<Value, Exhausted> {
        Ok(self.value())
    }
}

impl Sought for Name<'_> {
    fn hash(self) -> u64 {
        self.hash.into()
    }
    fn is(self, key: Value) -> bool {
        HashedText::of_key(key).is_some_and(|key| key.name().text == self.text)
    }
    fn to_key(self, heap: &Heap) -> Result<Value, Exhausted> {
        heap.new_hashed_text(self).map(HashedText::value)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Table(pub(crate) RawCell);

impl Table {
    /// One that has room for this many entries.
    #[inline]
    pub(crate) fn with_room(heap: &Heap, count: usize) -> Result<Self, Exhausted> {
        let capacity = (count * 4).div_ceil(3).next_power_of_two().max(LEAST_CAPACITY);
        let cell = heap.try_allocate((ENTRIES + 2 * capacity) * WORD)?;
        cell.write(0, header::TABLE);
        for (index, word) in
            [(LENGTH, 0), (TABLE, cell.0), (CAPACITY, capacity), (COUNT, 0), (INTEGERS, 0)]
        {
            cell.write(index, word);
        }
        (0..2 * capacity).for_each(|index| cell.write(ENTRIES + index, Value::ABSENT));
        Ok(Self(cell))
    }

    #[inline]
    fn capacity(self) -> usize {
        self.0.read(CAPACITY)
    }

    #[inline]
    pub(crate) fn count(self) -> usize {
        self.0.read(COUNT)
    }

    pub(crate) fn integer_count(self) -> usize {
        self.0.read(INTEGERS)
    }

    /// A quarter stays free, so that every search ends, and soon.
    #[inline]
    pub(crate) fn is_full(self) -> bool {
        self.count() >= self.capacity() / 4 * 3
    }

    /// The word that holds the key, or else the free one where it would go.
    #[inline]
    fn find(self, hash: u64, is_it: impl Fn(Value) -> bool) -> Result<usize, usize> {
        let capacity = self.capacity();
        let mut place =
            (hash.wrapping_mul(SCATTER) >> (u64::BITS - capacity.trailing_zeros())) as usize;
        loop {
            let word = ENTRIES + 2 * place;
            match self.0.read(word) {
                Value::ABSENT => return Err(word),
                key if is_it(key) => return Ok(word),
                _ => place = (place + 1) & (capacity - 1),
            }
        }
    }

    #[inline]
    pub(crate) fn get(self, sought: impl Sought) -> Option<Value> {
        self.find(sought.hash(), |key| sought.is(key)).ok().map(|word| self.0.read(word + 1))
    }

    /// Says whether it has the key, and so has taken the value.
    #[inline]
    pub(crate) fn replace(self, sought: impl Sought, value: Value) -> bool {
        let found = self.find(sought.hash(), |key| sought.is(key));
        found.map(|word| self.0.write_value(word + 1, value)).is_ok()
    }

    /// For a key that it lacks. Panics if it is full.
    #[inline]
    pub(crate) fn add(self, key: Value, value: Value) {
        assert!(!self.is_full());
        let hash = HashedText::of_key(key).map_or_else(|| key.hash(), Sought::hash);
        let (Ok(word) | Err(word)) = self.find(hash, |_| false);
        self.0.write_value(word, key);
        self.0.write_value(word + 1, value);
        self.0.write(COUNT, self.count() + 1);
        self.0.write(INTEGERS, self.integer_count() + usize::from(key.is_small()));
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (Value, Value)> + Clone {
        let words = (0..self.capacity()).map(|place| ENTRIES + 2 * place);
        words
            .map(move |word| (self.0.read(word), self.0.read(word + 1)))
            .filter(|&(key, _)| key != Value::ABSENT)
    }

    /// Its keys that could be indices, with their values.
    pub(crate) fn indexed(self) -> impl Iterator<Item = (usize, Value)> + Clone {
        self.entries()
            .filter_map(|(key, value)| Some((usize::try_from(key.as_small()?).ok()?, value)))
    }

    /// The integers in order, and then the names.
    pub(crate) fn keys(self) -> Vec<String> {
        let keys = self.entries().map(|(key, _)| key);
        let mut integers: Vec<i64> = keys.clone().filter_map(Value::as_small).collect();
        let mut names: Vec<String> =
            keys.filter_map(HashedText::of_key).map(|key| key.name().text.to_owned()).collect();
        integers.sort_unstable();
        names.sort_unstable();
        integers.iter().map(i64::to_string).chain(names).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::HeapOptions;

    #[test]
    fn the_multiples_of_any_number_are_found_in_few_steps() {
        const KEYS: usize = 3000;
        let heap = Heap::new(HeapOptions::default(), || ());
        for stride in [1, 1000, 832_040, 100_000_000, 1 << 32, 2_971_215_073] {
            let (table, steps) = (Table::with_room(&heap, KEYS).unwrap(), std::cell::Cell::new(0));
            let keys = (0..KEYS as i64).map(|index| Value::wrapping_small(index * stride));
            keys.clone().for_each(|key| table.add(key, key));
            for sought in keys {
                let is_it = |key| {
                    steps.update(|steps| steps + 1);
                    key == sought
                };
                assert!(table.find(sought.hash(), is_it).is_ok());
            }
            assert!(steps.get() < 4 * KEYS, "{} steps for the stride {stride}", steps.get());
        }
    }
}
