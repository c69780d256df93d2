//! Shapes: objects that got the same named properties in the same order share one, so that a
//! single comparison tells where a property is. A record or a vector has a *fixed* shape instead,
//! which its language makes for it and which it keeps for life.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::layout::SMALL_OBJECT_FIELDS;
use crate::name::Name;
use crate::{Member, ShapeId};

/// A named property and the slot that a shape gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The property's name.
    pub name: Arc<str>,
    /// Its index among the object's fields.
    pub slot: usize,
}

/// The names of an object's fields, in order. Immutable, so the compiler's thread can read it.
#[derive(Clone)]
pub struct Shape(pub(crate) Arc<ShapeData>);

pub(crate) struct ShapeData {
    pub(crate) id: ShapeId,
    /// The shape before the last field was added, and that field.
    pub(crate) last: Option<(Shape, Field)>,
    /// The hash of that field's name.
    pub(crate) hash: u32,
    /// A bit for each field's hash, so that most other names are ruled out at once.
    pub(crate) filter: u64,
    pub(crate) name: Arc<str>,
    pub(crate) members: Box<[Member]>,
    pub(crate) is_placeholder: bool,
    /// Whether its objects may have small cells. Whoever first needs to know decides.
    pub(crate) allows_small_cells: OnceLock<bool>,
}

impl ShapeData {
    pub(crate) fn filter_bit(hash: u32) -> u64 {
        1 << (hash >> 26)
    }

    pub(crate) fn named(id: ShapeId, name: &str) -> Self {
        Self {
            id,
            last: None,
            hash: 0,
            filter: 0,
            name: name.into(),
            members: Box::default(),
            is_placeholder: false,
            allows_small_cells: OnceLock::new(),
        }
    }
}

impl Shape {
    /// The shape of an object with no fields. It is the same in every heap.
    pub fn empty() -> Self {
        Self(Arc::new(ShapeData::named(ShapeId::EMPTY, "Object")))
    }

    /// The shape of a float. It is the same in every heap.
    pub fn float() -> Self {
        Self(Arc::new(ShapeData::named(ShapeId::FLOAT, "Float")))
    }

    /// The name that a fixed shape was given, or `Object`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The members of a record, in slot order.
    #[inline]
    pub fn members(&self) -> &[Member] {
        &self.0.members
    }

    /// The member in a slot. Panics if there is none.
    #[inline]
    pub fn member(&self, slot: usize) -> &Member {
        &self.0.members[slot]
    }

    /// Whether its records stand in a [write-once](crate::Mutability::WriteOnce) member until that is written.
    pub fn is_placeholder(&self) -> bool {
        self.0.is_placeholder
    }

    /// What objects of this shape hold in their first word.
    #[inline]
    pub fn id(&self) -> ShapeId {
        self.0.id
    }

    /// The shape that this one grew from, and the field that it added.
    pub fn last_step(&self) -> Option<(&Shape, &Field)> {
        self.0.last.as_ref().map(|(parent, field)| (parent, field))
    }

    /// Says whether objects of this shape may be given cells of [`SMALL_OBJECT_BYTES`](crate::layout::SMALL_OBJECT_BYTES).
    /// They may if no shape that has grown from it needs more, and from then on none will. A shape of one
    /// field may not, since objects of many sorts begin with the same `kind` or `next`.
    pub fn claim_small_cells(&self) -> bool {
        let id = self.id();
        !id.is_fixed()
            && (2..=SMALL_OBJECT_FIELDS).contains(&id.field_count())
            && *self.0.allows_small_cells.get_or_init(|| true)
    }

    /// The opposite claim: that every object which has come to this shape has a whole cell.
    pub(crate) fn claim_whole_cells(&self) -> bool {
        let mut steps = std::iter::successors(Some(self), |shape| Some(shape.last_step()?.0));
        steps.all(|shape| !shape.0.allows_small_cells.get_or_init(|| false))
    }

    fn fields_backwards(&self) -> impl Iterator<Item = &Field> {
        std::iter::successors(self.last_step(), |(parent, _)| parent.last_step())
            .map(|(_, field)| field)
    }

    /// The fields, in slot order.
    pub fn fields(&self) -> Vec<&Field> {
        let mut fields: Vec<&Field> = self.fields_backwards().collect();
        fields.reverse();
        fields
    }

    /// The field with this name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.find(Name::new(name))
    }

    pub(crate) fn find(&self, name: Name<'_>) -> Option<&Field> {
        let mut shape = self;
        while shape.0.filter & ShapeData::filter_bit(name.hash) != 0 {
            let (parent, field) = shape.last_step()?;
            if shape.0.hash == name.hash && *field.name == *name.text {
                return Some(field);
            }
            shape = parent;
        }
        None
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Shape {}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.id().is_fixed() {
            return out.write_str(self.name());
        }
        let names: Vec<&str> = self.fields().into_iter().map(|field| &*field.name).collect();
        write!(out, "{{{}}}", names.join(", "))
    }
}

/// Every shape of a heap, each with the shapes that grow from it.
pub(crate) struct Shapes(pub(crate) Vec<(Shape, FxHashMap<Arc<str>, ShapeId>)>);

impl Default for Shapes {
    fn default() -> Self {
        let host = Shape(Arc::new(ShapeData::named(ShapeId::HOST, "Host")));
        let reserved = [Shape::empty(), Shape::float(), host];
        Self(reserved.map(|shape| (shape, FxHashMap::default())).into())
    }
}
