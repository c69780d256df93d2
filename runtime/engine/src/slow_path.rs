//! Why compiled code calls the runtime, where it usually has no need to.

use crate::InlineCache;

/// The reason for a [`Machine::call_slow_path`](crate::Machine::call_slow_path). A dump gives it as
/// the call's `slowPath`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlowPath {
    /// The node has met more shapes than its cache holds.
    TooManyShapes,
    /// The object keeps the property in a table, or has no such property.
    OutsideShape,
    /// The key is no index, and is only known as the program runs.
    ComputedKey,
    /// The object needs room for another field or element.
    Growth,
    /// The index is not among the object's dense elements.
    MissingElement,
    /// The result does not fit in a small integer.
    Overflow,
    /// The operands are big integers, strings or the like.
    OperandKinds,
}

impl SlowPath {
    /// Why a shape is not in this cache.
    #[inline]
    pub fn miss_of<K: Copy + Eq, T>(cache: &InlineCache<K, T>) -> Self {
        if cache.has_overflowed() { Self::TooManyShapes } else { Self::OutsideShape }
    }

    /// The reason, in a few words.
    pub fn words(self) -> &'static str {
        match self {
            Self::TooManyShapes => "too many shapes",
            Self::OutsideShape => "property outside the shape",
            Self::ComputedKey => "computed key",
            Self::Growth => "growth",
            Self::MissingElement => "missing element",
            Self::Overflow => "overflow",
            Self::OperandKinds => "operands are not small integers",
        }
    }
}
