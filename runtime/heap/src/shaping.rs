//! Making a heap's shapes, and finding them again.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::layout::{INLINE_FIELDS, SMALL_OBJECT_FIELDS};
use crate::limits::{MOST_FIXED_SHAPES, MOST_MEMBERS};
use crate::name::Name;
use crate::shape::ShapeData;
use crate::shape_id::Form;
use crate::{Exhausted, Family, Field, Heap, Member, Mutability, Shape, ShapeId};

/// Past this many fields, an object's further properties go to its hash table.
const MOST_FIELDS: usize = 64;
/// Past this many shapes no more are made, since they are never freed.
const MOST_SHAPES: usize = 100_000;
/// For the same reason, a longer name gets no field.
const LONGEST_NAME: usize = 256;

/// An object with more computed keys than this serves as a map, and a table suits it better.
const MOST_FIELDS_BY_KEY: usize = 8;
/// Maps that get their keys in ever new orders would have more shapes than any cache holds.
const MOST_SHAPES_BY_KEY: usize = 64;

impl Heap {
    /// Says that a string is written in the program. As a computed key it then gets a field, where
    /// other strings get an entry in a table.
    pub fn declare_name(&self, name: &str) {
        self.key_names.borrow_mut().hashes.insert(Name::new(name).hash);
    }

    /// Like `id_with`, if this computed key deserves a field. It does not in an object that has named
    /// fields, since that would split the one shape which their accesses count on.
    pub(crate) fn id_with_key(&self, from: ShapeId, name: Name<'_>) -> Option<ShapeId> {
        let mut names = self.key_names.borrow_mut();
        if from.field_count() >= MOST_FIELDS_BY_KEY
            || from != ShapeId::EMPTY && !names.shapes.contains(&from)
            || !names.hashes.contains(&name.hash)
        {
            return None;
        }
        if names.shapes.len() == MOST_SHAPES_BY_KEY {
            let known = self.shapes.borrow().0[from.number()].1.get(name.text).copied();
            return known.filter(|known| names.shapes.contains(known));
        }
        self.id_with(from, name.text).inspect(|&grown| _ = names.shapes.insert(grown))
    }

    /// The shape with this id.
    pub fn shape(&self, id: ShapeId) -> Shape {
        self.shapes.borrow().0[id.number()].0.clone()
    }

    /// The shape that an object of shape `from` gets with a new field, unless a limit is reached.
    pub fn shape_with(&self, from: ShapeId, name: &str) -> Option<Shape> {
        self.id_with(from, name).map(|id| self.shape(id))
    }

    pub(crate) fn id_with(&self, from: ShapeId, name: &str) -> Option<ShapeId> {
        let shapes = &mut self.shapes.borrow_mut().0;
        let (index, mut slot) = (shapes.len(), from.field_count());
        let (parent, transitions) = &mut shapes[from.number()];
        if let Some(&known) = transitions.get(name) {
            return Some(known);
        }
        let is_full = slot == MOST_FIELDS || index >= MOST_SHAPES || name.len() > LONGEST_NAME;
        if is_full || from.is_fixed() {
            return None;
        }
        let opens_gap = slot == SMALL_OBJECT_FIELDS && !parent.claim_whole_cells();
        if opens_gap {
            slot = INLINE_FIELDS;
        }
        let hash = Name::new(name).hash;
        let (filter, name): (_, Arc<str>) =
            (parent.0.filter | ShapeData::filter_bit(hash), name.into());
        let last = Some((parent.clone(), Field { name: Arc::clone(&name), slot }));
        let id = ShapeId::new(index, Form::Dynamic, Family::DYNAMIC, slot + 1)
            .with_gap(opens_gap || from.has_gap());
        let shape =
            Shape(Arc::new(ShapeData { last, hash, filter, ..ShapeData::named(id, "Object") }));
        transitions.insert(name, id);
        shapes.push((shape, FxHashMap::default()));
        Some(id)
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

    #[inline]
    pub(crate) fn slot_of(&self, shape: ShapeId, name: Name<'_>) -> Option<usize> {
        if shape.field_count() == 0 {
            return None;
        }
        self.shapes.borrow().0[shape.number()].0.find(name).map(|field| field.slot)
    }
}
