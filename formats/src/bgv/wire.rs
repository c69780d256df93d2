//! The tags and versions of the BGV wire format. All numbers in it are big-endian.

/// What a stream starts with, before its version.
pub(crate) const MAGIC: [u8; 4] = crate::kind::BGV_MAGIC;

/// From 8.0, this property count says that the real one follows as an `i32`.
pub(crate) const LONG_PROPERTY_COUNT: u16 = u16::MAX;

/// Graal hands out this many pool slots in turn, and then starts again at 0.
pub(crate) const GRAAL_POOL_SLOTS: u16 = 8000;

/// The tags of the records that a stream is made of.
pub(crate) mod record {
    pub(crate) const BEGIN_GROUP: u8 = 0;
    pub(crate) const GRAPH: u8 = 1;
    pub(crate) const END_GROUP: u8 = 2;
    pub(crate) const DOCUMENT_PROPERTIES: u8 = 3;
}

/// The first byte of a pool object. A kind alone starts a reference to a slot.
pub(crate) mod pool {
    pub(crate) const DEFINITION: u8 = 0;
    pub(crate) const STRING: u8 = 1;
    pub(crate) const ENUM: u8 = 2;
    pub(crate) const CLASS: u8 = 3;
    pub(crate) const METHOD: u8 = 4;
    pub(crate) const NULL: u8 = 5;
    pub(crate) const NODE_CLASS: u8 = 6;
    pub(crate) const FIELD: u8 = 7;
    pub(crate) const SIGNATURE: u8 = 8;
    pub(crate) const POSITION: u8 = 9;
    pub(crate) const NODE: u8 = 10;

    /// A tag and a slot number, as both a reference and a definition start.
    pub(crate) const HEAD_BYTES: usize = 3;

    #[inline(always)]
    pub(crate) fn is_kind(tag: u8) -> bool {
        (STRING..=NODE).contains(&tag) && tag != NULL
    }

    /// The slot and what follows, if `bytes` start with a reference.
    #[inline(always)]
    pub(crate) fn split_reference(bytes: &[u8]) -> Option<(u16, &[u8])> {
        let (&[tag, high, low], rest) = bytes.split_first_chunk()?;
        is_kind(tag).then_some((u16::from_be_bytes([high, low]), rest))
    }
}

/// What follows a class's name.
pub(crate) mod flavour {
    pub(crate) const PLAIN: u8 = 0;
    pub(crate) const ENUM: u8 = 1;
}

/// The tags of property values, and of an array's elements.
pub(crate) mod value {
    pub(crate) const OBJECT: u8 = 0;
    pub(crate) const INT: u8 = 1;
    pub(crate) const LONG: u8 = 2;
    pub(crate) const DOUBLE: u8 = 3;
    pub(crate) const FLOAT: u8 = 4;
    pub(crate) const TRUE: u8 = 5;
    pub(crate) const FALSE: u8 = 6;
    pub(crate) const ARRAY: u8 = 7;
    pub(crate) const SUBGRAPH: u8 = 8;
}
