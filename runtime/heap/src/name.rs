//! The keys of properties.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{ShapeId, Value};

/// The key of a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key<'text> {
    /// An integer that fits in a value.
    Integer(i64),
    /// Any other text.
    Name(&'text str),
}

impl<'text> Key<'text> {
    /// The key for a text. One that spells a small integer is the same key as that integer.
    pub fn from_text(text: &'text str) -> Self {
        let integer = text.parse().ok().filter(|&integer| Value::small(integer).is_some());
        match integer {
            Some(integer) if itoa::Buffer::new().format(integer) == text => Self::Integer(integer),
            _ => Self::Name(text),
        }
    }
}

/// A name with its hash.
#[derive(Clone, Copy)]
pub(crate) struct Name<'text> {
    pub(crate) text: &'text str,
    /// Never 0.
    pub(crate) hash: u32,
}

impl<'text> Name<'text> {
    #[inline]
    pub(crate) fn new(text: &'text str) -> Self {
        Self { text, hash: FxBuildHasher.hash_one(text) as u32 | 1 }
    }
}

/// The names that get a field even as computed keys.
#[derive(Default)]
pub(crate) struct KeyNames {
    /// Another name with the same hash gets a field too, which does no harm.
    pub(crate) hashes: FxHashSet<u32>,
    /// The shapes that such keys have led to.
    pub(crate) shapes: FxHashSet<ShapeId>,
}
