//! The part of lowering that knows how objects lie in memory.

use std::sync::Arc;

use seaglass_heap::layout::{
    self, ELEMENTS, FIELDS, INLINE_FIELDS, ITEMS, LENGTH, MEMBERS, OVERFLOW, SHAPE, TABLE, WORD,
};
use seaglass_heap::{Field, Kinds, Member, Shape, Value};

use super::lower::Lowering;
use crate::ir::{Arithmetic, Callee, Comparison, NodeId, Op, Probability};

const FLOAT_LOCATION: &str = "Float.value";

/// The offset of a word from an untagged address.
pub(super) fn word(index: usize) -> i32 {
    (index * WORD) as i32
}

/// The offset of an object's word from the object as a value, which makes untagging free.
pub(super) fn object_word(index: usize) -> i32 {
    word(index) - Kinds::OBJECT.tag() as i32
}

fn location(field: &Field) -> String {
    format!("Object.{}", field.name)
}

fn member_location(member: &Member) -> String {
    format!("{}.{}", member.holder(), member.name())
}

impl Lowering<'_> {
    pub(super) fn lower_memory_access(&mut self, node: NodeId) {
        let inputs = self.graph.inputs(node);
        let value = match self.graph[node].op.clone() {
            Op::NewInstance(shape) if shape.id().is_vector() => self.new_vector(&shape, &inputs),
            Op::NewInstance(shape) if shape.id().is_fixed() => self.new_record(&shape, &inputs),
            Op::UnboxFloat => self.read(inputs[0], FLOAT_LOCATION, object_word(MEMBERS)),
            Op::LoadMember(member) => self.read(
                inputs[0],
                &member_location(&member),
                object_word(MEMBERS + member.slot()),
            ),
            Op::StoreMember(member) => {
                let offset = object_word(MEMBERS + member.slot());
                self.write(inputs[0], &member_location(&member), offset, inputs[1]);
                return self.write_barrier(inputs[0], inputs[1]);
            }
            Op::NewInstance(shape) => self.new_instance(&shape, &inputs),
            Op::LoadShape => self.read(inputs[0], "Header.shape", object_word(SHAPE)),
            Op::LoadElements => self.read(inputs[0], "Header.elements", object_word(ELEMENTS)),
            Op::ArrayLength => {
                self.read(inputs[0], "Array.length", self.array_word(inputs[0], LENGTH))
            }
            Op::LoadField(field) => {
                let (base, offset) = self.field_address(inputs[0], &field);
                self.read(base, &location(&field), offset)
            }
            Op::LoadFieldAt(name) => {
                let base = self.slot_address(inputs[0], inputs[1]);
                self.read(base, &format!("Object.{name}"), 0)
            }
            Op::StoreFieldAt(name) => {
                let base = self.slot_address(inputs[0], inputs[1]);
                self.write(base, &format!("Object.{name}"), 0, inputs[2]);
                // An overflow array is small, so all of it lies in one block.
                return self.write_barrier(base, inputs[2]);
            }
            Op::LoadIndexed => {
                let base = self.item_address(inputs[0], inputs[1]);
                self.read(base, "Array.item", self.array_word(inputs[0], ITEMS))
            }
            Op::StoreIndexed => {
                let base = self.item_address(inputs[0], inputs[1]);
                self.write(base, "Array.item", self.array_word(inputs[0], ITEMS), inputs[2]);
                return self.write_barrier(inputs[0], inputs[2]);
            }
            Op::StoreField(field) => return self.store_field(inputs[0], &field, inputs[1]),
            Op::AddField(shape) => return self.add_field(inputs[0], &shape, inputs[1]),
            Op::Count => {
                let count = self.read(inputs[0], "Counter", 0);
                let next = self.with_constant(Arithmetic::Add, count, 1);
                return self.write(inputs[0], "Counter", 0, next);
            }
            other => unreachable!("{other} is not found in a block's body before lowering"),
        };
        if !self.graph[value].op.is_floating() {
            self.graph[value].stamp = self.graph[node].stamp;
        }
        self.graph.replace(node, value);
    }

    pub(super) fn with_constant(
        &mut self,
        operation: Arithmetic,
        x: NodeId,
        constant: usize,
    ) -> NodeId {
        let y = self.graph.integer(constant as i64);
        self.graph.pure(Op::Arithmetic(operation), &[x, y])
    }

    fn field_address(&mut self, object: NodeId, field: &Field) -> (NodeId, i32) {
        match field.slot.checked_sub(INLINE_FIELDS) {
            None => (object, object_word(FIELDS + field.slot)),
            Some(index) => {
                (self.read(object, "Header.overflow", object_word(OVERFLOW)), word(ITEMS + index))
            }
        }
    }

    /// The address of a field. It takes no branch: where an
    /// object has no overflow array, that word is read but not followed.
    pub(super) fn slot_address(&mut self, object: NodeId, slot: NodeId) -> NodeId {
        let overflow = self.read(object, "Header.overflow", object_word(OVERFLOW));
        let firsts = [(object, object_word(FIELDS)), (overflow, word(ITEMS) - word(INLINE_FIELDS))];
        let [inside, outside] =
            firsts.map(|(base, offset)| self.with_constant(Arithmetic::Add, base, offset as usize));
        let inline_fields = self.graph.integer(INLINE_FIELDS as i64);
        let is_inside = self.graph.pure(Op::Compare(Comparison::Less), &[slot, inline_fields]);
        let first = self.graph.pure(Op::Conditional, &[is_inside, inside, outside]);
        self.item_address(first, slot)
    }

    /// An object's elements are known by their address, and a vector by its value.
    fn array_word(&self, array: NodeId, index: usize) -> i32 {
        if self.graph[array].stamp.is_value() { object_word(index) } else { word(index) }
    }

    fn item_address(&mut self, array: NodeId, index: NodeId) -> NodeId {
        let bytes = self.with_constant(Arithmetic::ShiftLeft, index, WORD.ilog2() as usize);
        self.graph.pure(Op::Arithmetic(Arithmetic::Add), &[array, bytes])
    }

    fn store_field(&mut self, object: NodeId, field: &Field, value: NodeId) {
        let (base, offset) = self.field_address(object, field);
        self.write(base, &location(field), offset, value);
        self.write_barrier(base, value);
    }

    /// Tells the collector that a cell, which may be old, may now point to a young one.
    pub(super) fn write_barrier(&mut self, holder: NodeId, value: NodeId) {
        if self.needs_barrier && self.graph[value].stamp.kinds().intersects(Kinds::IN_CELL) {
            self.mark_dirty(holder);
        }
    }

    fn mark_dirty(&mut self, holder: NodeId) {
        let block = self.with_constant(Arithmetic::And, holder, !(layout::BLOCK_BYTES - 1));
        let yes = self.graph.integer(1);
        self.write(block, "Block.dirty", word(layout::DIRTY), yes);
    }

    fn set_shape(&mut self, object: NodeId, shape: &Shape) {
        let shape = self.graph.pure(Op::Shape(shape.clone()), &[]);
        self.write(object, "Header.shape", object_word(SHAPE), shape);
    }

    fn add_field(&mut self, object: NodeId, shape: &Shape, value: NodeId) {
        let (_, field) = shape.last_step().expect("a shape that adds a field has one");
        if field.slot == INLINE_FIELDS {
            self.add_overflow_array(object);
        } else if layout::overflow_growth(field.slot).is_some() {
            let reserve = Op::Call(Arc::clone(&self.linkage.reserve_field));
            self.graph.append(self.block, reserve, &[object]);
        }
        self.set_shape(object, shape);
        self.store_field(object, field, value);
    }

    fn add_overflow_array(&mut self, object: NodeId) {
        let length = layout::FIRST_OVERFLOW_LENGTH;
        let array = self.allocate_cell((ITEMS + length) * WORD);
        let header = [
            ("Array.kind", SHAPE, layout::ARRAY_KIND as usize),
            ("Array.length", LENGTH, length),
            ("Array.table", TABLE, 0),
        ];
        for (location, index, content) in header {
            let content = self.graph.integer(content as i64);
            self.write(array, location, word(index), content);
        }
        let absent = self.graph.constant(Value::ABSENT);
        (0..length).for_each(|index| self.write(array, "Array.item", word(ITEMS + index), absent));
        self.write(object, "Header.overflow", object_word(OVERFLOW), array);
        self.mark_dirty(object);
    }

    fn new_instance(&mut self, shape: &Shape, values: &[NodeId]) -> NodeId {
        if let (Some((smaller, _)), [.., last]) = (shape.last_step(), values)
            && values.len() > INLINE_FIELDS
        {
            let object = self.new_instance(smaller, &values[..smaller.id().field_count()]);
            self.add_field(object, shape, *last);
            return object;
        }
        let is_small = self.makes_small_objects && shape.claim_small_cells();
        let bytes = if is_small { layout::SMALL_OBJECT_BYTES } else { layout::OBJECT_BYTES };
        let object = self.new_cell(shape, bytes);
        let no_elements = Op::Address("no elements", self.linkage.allocator.no_elements);
        let no_elements = self.graph.pure(no_elements, &[]);
        self.write(object, "Header.elements", object_word(ELEMENTS), no_elements);
        for (field, &value) in shape.fields().into_iter().zip(values) {
            // A new object is young, so it needs no barrier.
            self.write(object, &location(field), object_word(FIELDS + field.slot), value);
        }
        object
    }

    /// A cell of a shape, whose other words the caller writes.
    fn new_cell(&mut self, shape: &Shape, bytes: usize) -> NodeId {
        let cell = self.allocate_cell(bytes);
        let object = self.graph.pure(Op::TagObject, &[cell]);
        self.set_shape(object, shape);
        object
    }

    fn new_vector(&mut self, shape: &Shape, items: &[NodeId]) -> NodeId {
        let vector = self.new_cell(shape, (ITEMS + items.len()) * WORD);
        let [length, no_table] = [items.len() as i64, 0].map(|word| self.graph.integer(word));
        self.write(vector, "Array.length", object_word(LENGTH), length);
        self.write(vector, "Array.table", object_word(TABLE), no_table);
        for (index, &item) in items.iter().enumerate() {
            self.write(vector, "Array.item", object_word(ITEMS + index), item);
        }
        vector
    }

    fn new_record(&mut self, shape: &Shape, values: &[NodeId]) -> NodeId {
        let record = self.new_cell(shape, layout::record_bytes(values.len()));
        for (slot, &value) in values.iter().enumerate() {
            let location = shape.members().get(slot).map_or(FLOAT_LOCATION.into(), member_location);
            self.write(record, &location, object_word(MEMBERS + slot), value);
        }
        record
    }

    /// Bumps the heap's pointer, and only calls the runtime when the run of free cells is used up.
    fn allocate_cell(&mut self, bytes: usize) -> NodeId {
        let refill = Arc::new(Callee { data: bytes, ..Callee::clone(&self.linkage.allocate) });
        let (allocator, cell_bytes) = self.linkage.allocator.for_size(bytes);
        let cursor = self.graph.pure(Op::Address("allocator", allocator.top), &[]);
        let top = self.read(cursor, "Allocator.top", 0);
        let end =
            self.read(cursor, "Allocator.end", allocator.end.wrapping_sub(allocator.top) as i32);
        let used_up = self.graph.pure(Op::Compare(Comparison::Equal), &[top, end]);
        let [slow, fast] = self.graph.branch(self.block, used_up, Probability::RARE);

        let refilled = self.graph.append(slow, Op::Call(refill), &[]);
        self.block = fast;
        let next = self.with_constant(Arithmetic::Add, top, cell_bytes);
        self.write(cursor, "Allocator.top", 0, next);

        self.block = self.graph.new_block();
        self.graph.jump(slow, self.block);
        self.graph.jump(fast, self.block);
        self.graph.merge_values(self.block, &[refilled, top])
    }
}
