//! The part of lowering that knows how objects lie in memory.

use std::sync::Arc;

use seaglass_heap::layout::{
    self, ELEMENTS, FIELDS, INLINE_FIELDS, ITEMS, LENGTH, OVERFLOW, SHAPE, WORD,
};
use seaglass_heap::{Field, Kinds, Shape};

use super::lower::Lowering;
use crate::ir::{Arithmetic, Comparison, NodeId, Op, Probability};

/// The offset of a word from an untagged address.
fn word(index: usize) -> i32 {
    (index * WORD) as i32
}

/// The offset of an object's word from the object as a value, which makes untagging free.
fn object_word(index: usize) -> i32 {
    word(index) - Kinds::OBJECT.tag() as i32
}

fn location(field: &Field) -> String {
    format!("Object.{}", field.name)
}

impl Lowering<'_> {
    pub(super) fn lower_memory_access(&mut self, node: NodeId) {
        let inputs = self.graph.inputs(node);
        let value = match self.graph[node].op.clone() {
            Op::NewInstance(shape) => self.new_instance(&shape, &inputs),
            Op::LoadShape => self.read(inputs[0], "Header.shape", object_word(SHAPE)),
            Op::LoadElements => self.read(inputs[0], "Header.elements", object_word(ELEMENTS)),
            Op::ArrayLength => self.read(inputs[0], "Array.length", word(LENGTH)),
            Op::LoadField(field) => {
                let (base, offset) = self.field_address(inputs[0], &field);
                self.read(base, &location(&field), offset)
            }
            Op::LoadIndexed => {
                let base = self.item_address(inputs[0], inputs[1]);
                self.read(base, "Array.item", word(ITEMS))
            }
            Op::StoreIndexed => {
                let base = self.item_address(inputs[0], inputs[1]);
                self.write(base, "Array.item", word(ITEMS), inputs[2]);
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
        self.graph[value].stamp = self.graph[node].stamp;
        self.graph.replace(node, value);
    }

    fn with_constant(&mut self, operation: Arithmetic, x: NodeId, constant: usize) -> NodeId {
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
    fn write_barrier(&mut self, holder: NodeId, value: NodeId) {
        if self.graph[value].stamp.kinds().intersects(Kinds::IN_CELL) {
            let block = self.with_constant(Arithmetic::And, holder, !(layout::BLOCK_BYTES - 1));
            let yes = self.graph.integer(1);
            self.write(block, "Block.dirty", word(layout::DIRTY), yes);
        }
    }

    fn set_shape(&mut self, object: NodeId, shape: &Shape) {
        let shape = self.graph.pure(Op::Shape(shape.clone()), &[]);
        self.write(object, "Header.shape", object_word(SHAPE), shape);
    }

    fn add_field(&mut self, object: NodeId, shape: &Shape, value: NodeId) {
        let (_, field) = shape.last_step().expect("a shape that adds a field has one");
        if layout::overflow_growth(field.slot).is_some() {
            let reserve = Op::Call(Arc::clone(&self.linkage.reserve_field));
            self.graph.append(self.block, reserve, &[object]);
        }
        self.set_shape(object, shape);
        self.store_field(object, field, value);
    }

    fn new_instance(&mut self, shape: &Shape, values: &[NodeId]) -> NodeId {
        if let (Some((smaller, _)), [first @ .., last]) = (shape.last_step(), values)
            && values.len() > INLINE_FIELDS
        {
            let object = self.new_instance(smaller, first);
            self.add_field(object, shape, *last);
            return object;
        }
        let cell = self.allocate_cell();
        let object = self.graph.pure(Op::TagObject, &[cell]);
        self.set_shape(object, shape);
        let no_elements = Op::Address("no elements", self.linkage.allocator.no_elements);
        let no_elements = self.graph.pure(no_elements, &[]);
        self.write(object, "Header.elements", object_word(ELEMENTS), no_elements);
        for (field, &value) in shape.fields().into_iter().zip(values) {
            // A new object is young, so it needs no barrier.
            self.write(object, &location(field), object_word(FIELDS + field.slot), value);
        }
        object
    }

    /// Bumps the heap's pointer, and only calls the runtime when the run of free cells is used up.
    fn allocate_cell(&mut self) -> NodeId {
        let allocator = self.linkage.allocator;
        let cursor = self.graph.pure(Op::Address("allocator", allocator.top), &[]);
        let top = self.read(cursor, "Allocator.top", 0);
        let end =
            self.read(cursor, "Allocator.end", allocator.end.wrapping_sub(allocator.top) as i32);
        let used_up = self.graph.pure(Op::Compare(Comparison::Equal), &[top, end]);
        let [slow, fast] = self.graph.branch(self.block, used_up, Probability::RARE);

        let refilled = self.graph.append(slow, Op::Call(Arc::clone(&self.linkage.allocate)), &[]);
        self.block = fast;
        let next = self.with_constant(Arithmetic::Add, top, layout::OBJECT_BYTES);
        self.write(cursor, "Allocator.top", 0, next);

        self.block = self.graph.new_block();
        self.graph.jump(slow, self.block);
        self.graph.jump(fast, self.block);
        self.graph.merge_values(self.block, &[refilled, top])
    }
}
