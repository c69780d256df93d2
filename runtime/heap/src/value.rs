//! The tagged word that every guest value is.

use std::fmt;

use crate::layout::{TAG_BITS, TAG_MASK};

/// A guest value.
///
/// An even word is a 63-bit integer. In an odd word the low four bits give the kind, so no type
/// test reads memory, and the rest is a cell's address or a small payload.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(u64);

bitflags::bitflags! {
    /// A set of the kinds that a value can have. Bit *n* stands for the tag *n*.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Kinds: u16 {
        /// An integer that fits in the word: every even tag.
        const SMALL = 0x5555;
        /// Whatever has a shape: an object with properties, a record, a vector, a float or host data.
        const OBJECT = 1 << 1;
        /// A string.
        const TEXT = 1 << 3;
        /// An integer that does not fit in the word.
        const BIG = 1 << 5;
        /// A function, by its index in the engine's table.
        const FUNCTION = 1 << 7;
        /// True or false.
        const BOOLEAN = 1 << 9;
        /// The one null.
        const NULL = 1 << 11;
        /// A constant whose meaning the guest language chooses.
        const SYMBOL = 1 << 13;
        /// No value: a variable or an element that has not been written.
        const ABSENT = 1 << 15;
    }
}

impl Kinds {
    /// Every kind that a program can get hold of.
    pub const PRESENT: Self = Self::all().difference(Self::ABSENT);
    /// An integer of any size.
    pub const INTEGER: Self = Self::SMALL.union(Self::BIG);
    /// The kinds that live in the heap.
    pub const IN_CELL: Self = Self::OBJECT.union(Self::TEXT).union(Self::BIG);

    /// The lowest tag in the set: for a single kind other than `SMALL`, its tag.
    pub const fn tag(self) -> u64 {
        self.bits().trailing_zeros() as u64
    }
}

impl Value {
    /// The least integer that needs no cell.
    pub const MIN_SMALL: i64 = i64::MIN >> 1;
    /// The greatest integer that needs no cell.
    pub const MAX_SMALL: i64 = i64::MAX >> 1;
    /// The null value.
    pub const NULL: Self = Self::immediate(Kinds::NULL, 0);
    /// The boolean false.
    pub const FALSE: Self = Self::immediate(Kinds::BOOLEAN, 0);
    /// The boolean true.
    pub const TRUE: Self = Self::immediate(Kinds::BOOLEAN, 1);
    /// What a variable or an element holds before it is written.
    pub const ABSENT: Self = Self::immediate(Kinds::ABSENT, 0);
    /// What a call returns to compiled code that must not go on.
    pub const UNWIND: Self = Self::immediate(Kinds::ABSENT, 1);

    const fn immediate(kind: Kinds, payload: u32) -> Self {
        Self((payload as u64) << TAG_BITS | kind.tag())
    }

    /// The integer, if it lies from [`Self::MIN_SMALL`] to [`Self::MAX_SMALL`].
    #[inline]
    pub const fn small(integer: i64) -> Option<Self> {
        let value = Self::wrapping_small(integer);
        if value.untagged() == integer { Some(value) } else { None }
    }

    /// The low 63 bits of the integer.
    #[inline]
    pub const fn wrapping_small(integer: i64) -> Self {
        Self((integer as u64) << 1)
    }

    /// True or false.
    #[inline]
    pub const fn boolean(truth: bool) -> Self {
        Self::immediate(Kinds::BOOLEAN, truth as u32)
    }

    /// The function with this index.
    pub const fn function(index: u32) -> Self {
        Self::immediate(Kinds::FUNCTION, index)
    }

    /// The language's constant with this index.
    pub const fn symbol(index: u32) -> Self {
        Self::immediate(Kinds::SYMBOL, index)
    }

    #[inline]
    pub(crate) fn in_cell(kind: Kinds, address: usize) -> Self {
        Self(address as u64 | kind.tag())
    }

    /// The word, as compiled code sees it.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The one kind that this value has.
    #[inline]
    pub const fn kind(self) -> Kinds {
        if self.is_small() {
            Kinds::SMALL
        } else {
            Kinds::from_bits_retain(1 << (self.0 & TAG_MASK))
        }
    }

    /// Whether this value has one of the kinds.
    #[inline]
    pub const fn is(self, kinds: Kinds) -> bool {
        kinds.bits() >> (self.0 & TAG_MASK) & 1 != 0
    }

    /// Whether this is an integer that needs no cell.
    #[inline]
    pub const fn is_small(self) -> bool {
        self.0 & 1 == 0
    }

    /// The integer of a small value. For any other it is meaningless, but harmless.
    #[inline]
    pub const fn untagged(self) -> i64 {
        self.0 as i64 >> 1
    }

    /// The integer, if this is a small one.
    #[inline]
    pub const fn as_small(self) -> Option<i64> {
        if self.is_small() { Some(self.untagged()) } else { None }
    }

    /// The index, if this is a function.
    #[inline]
    pub const fn as_function(self) -> Option<u32> {
        self.payload(Kinds::FUNCTION)
    }

    /// The index, if this is a symbol.
    pub const fn as_symbol(self) -> Option<u32> {
        self.payload(Kinds::SYMBOL)
    }

    #[inline]
    const fn payload(self, kind: Kinds) -> Option<u32> {
        if self.is(kind) { Some((self.0 >> TAG_BITS) as u32) } else { None }
    }

    /// It takes no branch. The tags of cells are odd and below 8, and of the others only a function's is.
    #[inline(always)]
    pub(crate) fn may_have_cells<const COUNT: usize>(values: [Self; COUNT]) -> bool {
        values.iter().fold(0, |any, value| any | value.0 & !(value.0 >> 3)) & 1 != 0
    }

    /// The address of the cell, if this value has one of `kinds` and lives in a cell.
    #[inline]
    pub(crate) fn address(self, kinds: Kinds) -> Option<usize> {
        self.is(kinds & Kinds::IN_CELL).then_some((self.0 & !TAG_MASK) as usize)
    }
}

/// Shows what the word alone tells, so it is safe on any thread.
impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Kinds::SMALL => write!(out, "{}", self.untagged()),
            Kinds::BOOLEAN => write!(out, "{}", *self == Self::TRUE),
            Kinds::FUNCTION => write!(out, "function {}", self.0 >> TAG_BITS),
            Kinds::SYMBOL => write!(out, "symbol {}", self.0 >> TAG_BITS),
            kind => write!(out, "{kind}"),
        }
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |kinds: Self| -> Vec<String> {
            kinds.iter_names().map(|(name, _)| name.to_lowercase()).collect()
        };
        match *self {
            Self::PRESENT => out.write_str("any"),
            kinds if kinds.is_all() => out.write_str("any|absent"),
            kinds if kinds.is_empty() => out.write_str("nothing"),
            kinds => out.write_str(&names(kinds).join("|")),
        }
    }
}
