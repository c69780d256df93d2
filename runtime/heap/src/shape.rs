//! Shapes: objects that got the same named properties in the same order share one, so that a
//! single comparison tells where a property is. A record or a vector has a *fixed* shape instead,
//! which its language makes for it and which it keeps for life.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::shape_id::Form;
use crate::{Exhausted, Family, Heap, Member, Mutability, ShapeId};

/// Past this many fields, an object's further properties go to its hash table.
const MOST_FIELDS: usize = 64;
/// Past this many shapes no more are made, since they are never freed.
const MOST_SHAPES: usize = 100_000;
/// For the same reason, a longer name gets no field.
const LONGEST_NAME: usize = 256;
/// So that a record fits the largest cell that can be allocated without failing.
pub(crate) const MOST_MEMBERS: usize = 999;
/// A language makes fixed shapes for pieces of code, so only a huge program comes near this.
pub(crate) const MOST_FIXED_SHAPES: usize = 2_000_000;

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
    name: Arc<str>,
    members: Box<[Member]>,
    is_placeholder: bool,
}

impl ShapeData {
    fn named(id: ShapeId, name: &str) -> Self {
        Self { id, last: None, name: name.into(), members: Box::default(), is_placeholder: false }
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

    /// Whether its records stand in a [`Mutability::WriteOnce`] member until that is written.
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
        if self.id().is_fixed() {
            return out.write_str(self.name());
        }
        let names: Vec<&str> = self.fields().into_iter().map(|field| &*field.name).collect();
        write!(out, "{{{}}}", names.join(", "))
    }
}

/// Every shape of a heap, each with the shapes that grow from it.
pub(crate) struct Shapes(Vec<(Shape, FxHashMap<Arc<str>, Shape>)>);

impl Default for Shapes {
    fn default() -> Self {
        let host = Shape(Arc::new(ShapeData::named(ShapeId::HOST, "Host")));
        let reserved = [Shape::empty(), Shape::float(), host];
        Self(reserved.map(|shape| (shape, FxHashMap::default())).into())
    }
}

impl Heap {
    /// The shape with this id.
    pub fn shape(&self, id: ShapeId) -> Shape {
        self.shapes.borrow().0[id.number()].0.clone()
    }

    /// The shape that an object of shape `from` gets with a new field, unless a limit is reached.
    pub fn shape_with(&self, from: ShapeId, name: &str) -> Option<Shape> {
        let shapes = &mut self.shapes.borrow_mut().0;
        let (index, slot) = (shapes.len(), from.field_count());
        let (parent, transitions) = &mut shapes[from.number()];
        if let Some(known) = transitions.get(name) {
            return Some(known.clone());
        }
        let is_full = slot == MOST_FIELDS || index >= MOST_SHAPES || name.len() > LONGEST_NAME;
        if is_full || from.is_fixed() {
            return None;
        }
        let name: Arc<str> = name.into();
        let last = Some((parent.clone(), Field { name: Arc::clone(&name), slot }));
        let id = ShapeId::new(index, Form::Dynamic, Family::DYNAMIC, slot + 1);
        let shape = Shape(Arc::new(ShapeData { last, ..ShapeData::named(id, "Object") }));
        transitions.insert(name, shape.clone());
        shapes.push((shape.clone(), FxHashMap::default()));
        Some(shape)
    }

    /// A new shape for records with these members.
    pub fn record_shape(
        &self,
        name: &str,
        family: Family,
        members: &[(&str, Mutability)],
    ) -> Result<Shape, Exhausted> {
        self.fixed_shape(name, Form::Record, family, members, false)
    }

    /// Like [`Heap::record_shape`], for records that stand in for a value that is still to come.
    pub fn placeholder_shape(
        &self,
        name: &str,
        family: Family,
        members: &[(&str, Mutability)],
    ) -> Result<Shape, Exhausted> {
        self.fixed_shape(name, Form::Record, family, members, true)
    }

    /// A new shape for vectors.
    pub fn vector_shape(&self, name: &str, family: Family) -> Result<Shape, Exhausted> {
        self.fixed_shape(name, Form::Vector, family, &[], false)
    }

    fn fixed_shape(
        &self,
        name: &str,
        form: Form,
        family: Family,
        members: &[(&str, Mutability)],
        is_placeholder: bool,
    ) -> Result<Shape, Exhausted> {
        let is_reserved = [Family::DYNAMIC, Family::FLOAT, Family::HOST].contains(&family);
        assert!(!is_reserved, "the heap makes the shapes of that family");
        let shapes = &mut self.shapes.borrow_mut().0;
        if members.len() > MOST_MEMBERS {
            return Err(Exhausted::Members);
        } else if shapes.len() >= MOST_FIXED_SHAPES {
            return Err(Exhausted::Shapes);
        }
        let id = ShapeId::new(shapes.len(), form, family, members.len());
        let data = ShapeData::named(id, name);
        let members = members.iter().enumerate();
        let members = members
            .map(|(slot, &(name, mutability))| Member::new(&data.name, name, slot, mutability));
        let shape =
            Shape(Arc::new(ShapeData { members: members.collect(), is_placeholder, ..data }));
        shapes.push((shape.clone(), FxHashMap::default()));
        Ok(shape)
    }

    pub(crate) fn slot_of(&self, shape: ShapeId, name: &str) -> Option<usize> {
        self.shapes.borrow().0[shape.number()].0.field(name).map(|field| field.slot)
    }
}
