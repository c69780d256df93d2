//! What is known about the value of a node.

use std::fmt;

use seaglass_heap::{Kinds, ShapeId, Value};

/// The integers from `low` to `high`, both included. It is empty if `low` is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    /// The least.
    pub low: i64,
    /// The greatest.
    pub high: i64,
}

impl Range {
    /// Every 64-bit integer.
    pub(crate) const FULL: Self = Self::new(i64::MIN, i64::MAX);
    /// The integers that fit in a value.
    pub const SMALL: Self = Self::new(Value::MIN_SMALL, Value::MAX_SMALL);
    pub(crate) const EMPTY: Self = Self::new(i64::MAX, i64::MIN);

    /// From `low` to `high`.
    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// The non-negative integers of at most this many bits.
    pub const fn unsigned(bits: u32) -> Self {
        Self::new(0, (1 << bits) - 1)
    }

    pub(crate) const fn exactly(integer: i64) -> Self {
        Self::new(integer, integer)
    }

    /// The least range that holds all of `bounds`, or `None` if one is not a 64-bit integer.
    pub(crate) fn around(bounds: impl IntoIterator<Item = i128>) -> Option<Self> {
        bounds.into_iter().try_fold(Self::EMPTY, |range, bound| {
            Some(range.union(Self::exactly(bound.try_into().ok()?)))
        })
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(crate) fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let common = Self::new(self.low.max(other.low), self.high.min(other.high));
        if common.is_empty() { Self::EMPTY } else { common }
    }
}

/// The sort of a node's value, and the values of that sort that it can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stamp {
    /// No value.
    Void,
    /// The outcome of a test, if it is known.
    Condition(Option<bool>),
    /// A machine word: an untagged integer, a shape or an address.
    Integer(Range),
    /// A tagged guest value.
    Value(Kinds),
    /// A guest value that has this fixed shape.
    Shaped(ShapeId),
    /// A float that is in no box.
    Float,
}

impl Stamp {
    /// Any machine word.
    pub const WORD: Self = Self::Integer(Range::FULL);

    /// The kinds that a guest value can have.
    pub fn kinds(self) -> Kinds {
        match self {
            Self::Value(kinds) => kinds,
            Self::Shaped(_) => Kinds::OBJECT,
            _ => Kinds::all(),
        }
    }

    /// What holds for good of an object that has this shape now.
    pub fn of_shape(shape: ShapeId) -> Self {
        if shape.is_fixed() { Self::Shaped(shape) } else { Self::Value(Kinds::OBJECT) }
    }

    /// Whether it is that of a guest value.
    pub(crate) fn is_value(self) -> bool {
        matches!(self, Self::Value(_) | Self::Shaped(_))
    }

    pub(crate) fn range(self) -> Range {
        if let Self::Integer(range) = self { range } else { Range::FULL }
    }

    /// The outcome of a test, if it is known.
    pub fn truth(self) -> Option<bool> {
        if let Self::Condition(truth) = self { truth } else { None }
    }

    /// Whether every value with the other stamp has this one too.
    pub(crate) fn allows(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// Whether it says more of a guest value or a machine word than that it is one.
    pub(crate) fn rules_out_values(self) -> bool {
        self.range() != Range::FULL || !self.kinds().is_all()
    }

    /// The stamp of the same sort that allows no value.
    pub(crate) fn emptied(self) -> Self {
        match self {
            Self::Integer(_) => Self::Integer(Range::EMPTY),
            Self::Value(_) | Self::Shaped(_) => Self::Value(Kinds::empty()),
            other => other,
        }
    }

    /// What holds of a value that has either stamp.
    pub(crate) fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Self::Integer(a.union(b)),
            (Self::Value(kinds), rest) | (rest, Self::Value(kinds))
                if kinds.is_empty() && rest.is_value() =>
            {
                rest
            }
            (a, b) if a != b && a.is_value() && b.is_value() => Self::Value(a.kinds() | b.kinds()),
            (Self::Condition(a), Self::Condition(b)) if a != b => Self::Condition(None),
            _ => self,
        }
    }

    /// What holds of a value that has both stamps.
    pub(crate) fn intersection(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Self::Integer(a.intersection(b)),
            (Self::Value(a), Self::Value(b)) => Self::Value(a & b),
            (Self::Shaped(a), Self::Shaped(b)) if a != b => self.emptied(),
            (Self::Value(kinds), shaped @ Self::Shaped(_))
            | (shaped @ Self::Shaped(_), Self::Value(kinds)) => {
                if kinds.contains(Kinds::OBJECT) {
                    shaped
                } else {
                    self.emptied()
                }
            }
            (Self::Condition(a), Self::Condition(b)) => Self::Condition(a.or(b)),
            _ => self,
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.constant() {
            Some(constant) => write!(out, "[{constant}]"),
            None if self.is_empty() => out.write_str("<empty>"),
            None => write!(out, "[{} - {}]", self.low, self.high),
        }
    }
}

/// Graal's notation, in which `a` starts the stamp of a reference.
impl fmt::Display for Stamp {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Void | Self::Condition(_) => out.write_str("void"),
            Self::WORD => out.write_str("i64"),
            Self::Integer(range) => write!(out, "i64 {range}"),
            Self::Value(kinds) => write!(out, "a {kinds}"),
            Self::Shaped(ShapeId::FLOAT) => out.write_str("a float"),
            Self::Shaped(shape) => write!(out, "a shape {}", shape.number()),
            Self::Float => out.write_str("f64"),
        }
    }
}
