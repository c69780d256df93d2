//! Shapes: objects that got the same named properties in the same order share one, so that a
//! single comparison tells where a property is.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Heap;

/// Past this many fields, an object's further properties go to its hash table.
const MOST_FIELDS: usize = 64;
/// Past this many shapes no more are made, since they are never freed.
const MOST_SHAPES: usize = 100_000;
/// For the same reason, a longer name gets no field.
const LONGEST_NAME: usize = 256;
const FIELD_COUNT_BITS: u32 = 8;

/// The first word of an object. It holds the field count too, which is all the collector needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct ShapeId(u64);

impl ShapeId {
    pub(crate) const EMPTY: Self = Self::new(0, 0);

    const fn new(index: usize, field_count: usize) -> Self {
        Self(((index + 1) << FIELD_COUNT_BITS | field_count) as u64)
    }

    fn index(self) -> usize {
        (self.0 >> FIELD_COUNT_BITS) as usize - 1
    }

    /// The word, as compiled code sees it.
    #[inline]
    pub fn bits(self) -> i64 {
        self.0 as i64
    }

    /// How many fields an object of this shape has.
    #[inline]
    pub fn field_count(self) -> usize {
        self.0 as usize & ((1 << FIELD_COUNT_BITS) - 1)
    }
}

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
pub struct Shape(Arc<ShapeData>);

struct ShapeData {
    id: ShapeId,
    /// The shape before the last field was added, and that field.
    last: Option<(Shape, Field)>,
}

impl Shape {
    /// The shape of an object with no fields. It is the same in every heap.
    pub fn empty() -> Self {
        Self(Arc::new(ShapeData { id: ShapeId::EMPTY, last: None }))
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
        self.fields_backwards().find(|field| *field.name == *name)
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
        let names: Vec<&str> = self.fields().into_iter().map(|field| &*field.name).collect();
        write!(out, "{{{}}}", names.join(", "))
    }
}

/// Every shape of a heap, each with the shapes that grow from it.
pub(crate) struct Shapes(Vec<(Shape, FxHashMap<Arc<str>, Shape>)>);

impl Default for Shapes {
    fn default() -> Self {
        Self(vec![(Shape::empty(), FxHashMap::default())])
    }
}

impl Heap {
    /// The shape with this id.
    pub fn shape(&self, id: ShapeId) -> Shape {
        self.shapes.borrow().0[id.index()].0.clone()
    }

    /// The shape that an object of shape `from` gets with a new field, unless a limit is reached.
    pub fn shape_with(&self, from: ShapeId, name: &str) -> Option<Shape> {
        let shapes = &mut self.shapes.borrow_mut().0;
        let (index, slot) = (shapes.len(), from.field_count());
        let (parent, transitions) = &mut shapes[from.index()];
        if let Some(known) = transitions.get(name) {
            return Some(known.clone());
        }
        if slot == MOST_FIELDS || index == MOST_SHAPES || name.len() > LONGEST_NAME {
            return None;
        }
        let name: Arc<str> = name.into();
        let last = Some((parent.clone(), Field { name: Arc::clone(&name), slot }));
        let shape = Shape(Arc::new(ShapeData { id: ShapeId::new(index, slot + 1), last }));
        transitions.insert(name, shape.clone());
        shapes.push((shape.clone(), FxHashMap::default()));
        Some(shape)
    }

    pub(crate) fn slot_of(&self, shape: ShapeId, name: &str) -> Option<usize> {
        self.shapes.borrow().0[shape.index()].0.field(name).map(|field| field.slot)
    }
}
