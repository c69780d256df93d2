//! Translates the tests of a fixed shape. They take any value, but only an object has a first word.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use seaglass_heap::{Family, Kinds, ShapeId};

use super::emit::Emitter;
use crate::ir::{NodeId, Op, Range};

/// Is read in place of a first word. It is in a family that does not exist.
static NO_SHAPE: i64 = -1;

impl Emitter<'_> {
    /// Ends a block with a test of the tag and then one of the shape, if this is such a condition.
    pub(super) fn branch_on_shape(&mut self, condition: NodeId, sides: &[clif::Block]) -> bool {
        let test @ (Op::HasShape { .. } | Op::HasShapeAmong { .. } | Op::IsFamily { .. }) =
            &self.graph[condition].op
        else {
            return false;
        };
        let node = self.graph.input(condition, 0);
        let value = self.value(node);
        if self.graph[node].stamp.kinds() != Kinds::OBJECT {
            let (is_other, _) = self.is_kind(value, Kinds::OBJECT);
            let is_object = self.builder.create_block();
            if self.builder.current_block().is_some_and(|now| self.builder.func.layout.is_cold(now))
            {
                self.builder.set_cold_block(is_object);
            }
            self.builder.ins().brif(is_other, sides[1], &[], is_object, &[]);
            self.builder.switch_to_block(is_object);
        }
        let holds = self.test_first_word(test, value);
        self.builder.ins().brif(holds, sides[0], &[], sides[1], &[]);
        true
    }

    /// The same test without a branch.
    pub(super) fn test_shape(&mut self, test: &Op, value: clif::Value) -> clif::Value {
        let stand_in = std::ptr::from_ref(&NO_SHAPE).expose_provenance() as u64;
        let stand_in = self.word(stand_in + Kinds::OBJECT.tag());
        let (is_other, _) = self.is_kind(value, Kinds::OBJECT);
        let object = self.builder.ins().select(is_other, stand_in, value);
        self.test_first_word(test, object)
    }

    /// A shape's number is the top of its word, so shapes that were made in a row take one comparison.
    fn is_among(&mut self, word: clif::Value, shapes: &[ShapeId]) -> clif::Value {
        let mut found = None;
        for row in shapes.chunk_by(|shape, next| shape.number() + 1 == next.number()) {
            let holds = self.in_range(word, Range::new(row[0].bits(), row[row.len() - 1].bits()));
            found = Some(found.map_or(holds, |earlier| self.builder.ins().bor(earlier, holds)));
        }
        found.unwrap_or_else(|| self.word(0))
    }

    fn test_first_word(&mut self, test: &Op, object: clif::Value) -> clif::Value {
        let offset = -(Kinds::OBJECT.tag() as i32);
        let word = self.builder.ins().load(I64, MemFlagsData::trusted(), object, offset);
        let (found, wanted) = match test {
            Op::HasShapeAmong { shapes, .. } => return self.is_among(word, shapes),
            Op::HasShape { shape, .. } => (word, shape.bits()),
            Op::IsFamily { family, .. } => {
                (self.builder.ins().band_imm_u(word, Family::MASK), family.bits())
            }
            other => unreachable!("{other} tests no shape"),
        };
        self.builder.ins().icmp_imm_u(IntCC::Equal, found, wanted)
    }
}
