//! The fields of a record's shape.

use std::sync::Arc;

/// When a member can be written. The compiler trusts this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mutability {
    /// Never, once the record is made.
    Final,
    /// Only while it holds a placeholder (see [`Heap::placeholder_shape`](crate::Heap::placeholder_shape)).
    WriteOnce,
    /// At any time.
    Mutable,
}

/// A field of a record. It serves for every shape that has the same mutability in its slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    holder: Arc<str>,
    name: Arc<str>,
    slot: usize,
    mutability: Mutability,
}

impl Member {
    pub(crate) fn new(holder: &Arc<str>, name: &str, slot: usize, mutability: Mutability) -> Self {
        Self { holder: Arc::clone(holder), name: name.into(), slot, mutability }
    }

    /// The name of the shape that it was made for.
    pub fn holder(&self) -> &str {
        &self.holder
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its index among the record's members.
    #[inline]
    pub fn slot(&self) -> usize {
        self.slot
    }

    /// When it can be written.
    #[inline]
    pub fn mutability(&self) -> Mutability {
        self.mutability
    }
}
