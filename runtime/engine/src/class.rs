//! What a [`Switch`](crate::Switch) tells values apart by.

use seaglass_heap::{Kinds, ShapeId, Value};

/// The values that one test recognises. Every value has one class, for life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    /// The records, vectors, floats or host data of this shape.
    Shape(ShapeId),
    /// This one function or symbol.
    Constant(Value),
    /// All other values of this one kind. For `OBJECT`, those are the objects with properties.
    Kind(Kinds),
}

impl Class {
    /// The class of a value.
    #[inline]
    pub fn of(value: Value) -> Self {
        match value.shape() {
            Some(shape) if shape.is_fixed() => Self::Shape(shape),
            _ if value.is(Kinds::FUNCTION | Kinds::SYMBOL) => Self::Constant(value),
            _ => Self::Kind(value.kind()),
        }
    }

    /// The class of every value that has one of these kinds, if there is just one.
    pub(crate) fn of_kinds(kinds: Kinds) -> Option<Self> {
        let whole =
            [Kinds::SMALL, Kinds::BIG, Kinds::TEXT, Kinds::BOOLEAN, Kinds::NULL, Kinds::ABSENT];
        whole.contains(&kinds).then_some(Self::Kind(kinds))
    }
}
