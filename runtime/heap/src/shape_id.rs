//! The first word of every cell whose value has the kind `OBJECT`.
//!
//! ```text
//! | number + 1 | family: 5 bits | form: 2 bits | has a gap | field count: 10 bits |
//! ```
//!
//! So the collector needs no table, and compiled code tests for a family with one mask.

use std::fmt;

use crate::layout::{INLINE_FIELDS, SHAPE_NUMBER_SHIFT as NUMBER_SHIFT, SMALL_OBJECT_FIELDS};

const COUNT_BITS: u32 = 10;
const HAS_GAP: u64 = 1 << COUNT_BITS;
const FORM_SHIFT: u32 = COUNT_BITS + 1;
const FAMILY_SHIFT: u32 = FORM_SHIFT + 2;
const _: () = assert!(NUMBER_SHIFT == FAMILY_SHIFT + 5);

/// A coarse class of shapes, such as all closures, that one test tells from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family(u8);

impl Family {
    /// The [`Object`](crate::Object)s, which gain properties as the program runs.
    pub const DYNAMIC: Self = Self(0);
    /// The floats.
    pub const FLOAT: Self = Self(1);
    /// The values that hold Rust data.
    pub const HOST: Self = Self(2);
    /// The calls that a function has left for its caller to make.
    pub const TAIL_CALL: Self = Self(3);
    /// The bits of a shape's word that hold its family.
    pub const MASK: i64 = (1 << NUMBER_SHIFT) - (1 << FAMILY_SHIFT);

    const RESERVED: u8 = 4;

    /// One of a language's own families. It may have 27, numbered from 0.
    pub const fn new(number: u8) -> Self {
        assert!(number < 27, "a language has at most 27 families");
        Self(Self::RESERVED + number)
    }

    /// What [`Family::MASK`] leaves of the word of a shape in this family.
    pub const fn bits(self) -> i64 {
        (self.0 as i64) << FAMILY_SHIFT
    }
}

impl fmt::Display for Family {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DYNAMIC => out.write_str("Object"),
            Self::FLOAT => out.write_str("Float"),
            Self::HOST => out.write_str("Host"),
            Self::TAIL_CALL => out.write_str("TailCall"),
            Self(own) => write!(out, "Family{}", own - Self::RESERVED),
        }
    }
}

/// How the rest of a cell is laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Dynamic,
    Record,
    Vector,
    /// It holds no values.
    Raw,
}

/// Names a shape, as the first word of each of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct ShapeId(u64);

impl ShapeId {
    pub(crate) const EMPTY: Self = Self::new(0, Form::Dynamic, Family::DYNAMIC, 0);
    /// The shape of every float.
    pub const FLOAT: Self = Self::new(1, Form::Raw, Family::FLOAT, 1);
    pub(crate) const HOST: Self = Self::new(2, Form::Raw, Family::HOST, 0);

    pub(crate) const fn new(number: usize, form: Form, family: Family, fields: usize) -> Self {
        let class = family.bits() as u64 | (form as u64) << FORM_SHIFT;
        Self((number as u64 + 1) << NUMBER_SHIFT | class | fields as u64)
    }

    pub(crate) const fn with_gap(self, has_gap: bool) -> Self {
        if has_gap { Self(self.0 | HAS_GAP) } else { self }
    }

    #[inline]
    pub(crate) fn has_gap(self) -> bool {
        self.0 & HAS_GAP != 0
    }

    /// How many of an object's fields lie in its own cell.
    #[inline]
    pub(crate) fn inline_fields(self) -> usize {
        self.field_count().min(if self.has_gap() { SMALL_OBJECT_FIELDS } else { INLINE_FIELDS })
    }

    /// Its place among the shapes of its heap. A language can index its own tables with it.
    #[inline]
    pub fn number(self) -> usize {
        (self.0 >> NUMBER_SHIFT) as usize - 1
    }

    /// The word, as compiled code sees it.
    #[inline]
    pub const fn bits(self) -> i64 {
        self.0 as i64
    }

    /// How many fields an object or a record of this shape has, counting any slots of a [gap](crate::layout).
    #[inline]
    pub fn field_count(self) -> usize {
        self.0 as usize & ((1 << COUNT_BITS) - 1)
    }

    /// Its family.
    #[inline]
    pub fn family(self) -> Family {
        Family(((self.bits() & Family::MASK) >> FAMILY_SHIFT) as u8)
    }

    /// Whether a cell keeps this shape for life, as all do but an [`Object`](crate::Object).
    #[inline]
    pub fn is_fixed(self) -> bool {
        self.form() != Form::Dynamic
    }

    /// Whether it is for vectors.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.form() == Form::Vector
    }

    #[inline]
    pub(crate) fn form(self) -> Form {
        match self.0 >> FORM_SHIFT & 3 {
            0 => Form::Dynamic,
            1 => Form::Record,
            2 => Form::Vector,
            _ => Form::Raw,
        }
    }
}
