//! The part of lowering that does a call's usual work in place, and only calls for the rest.

use std::sync::Arc;

use seaglass_heap::layout::{self, KEY_ROW_WORDS, KEY_ROWS, SHAPE, SHAPE_ROWS, WORD};
use seaglass_heap::{Kinds, Value};

use super::lower::Lowering;
use super::lower_memory::{object_word, word};
use crate::ir::{
    Arithmetic, BlockId, Callee, Comparison, NodeId, Op, Probability, Shortcut, Stamp,
};

/// The ways by which a shortcut is given up.
type Misses = Vec<BlockId>;

impl Lowering<'_> {
    /// Looks in the row of the object's shape, and only calls if that is another's.
    pub(super) fn lower_cached_call(&mut self, node: NodeId, callee: Arc<Callee>) {
        let mut misses = Misses::new();
        let shape = self.read(self.graph.input(node, 0), "Header.shape", object_word(SHAPE));
        let table = self.graph.pure(Op::Address("shape cache", callee.data), &[]);
        let row = self.row(table, shape, layout::SHAPE_HASH_FACTOR, [SHAPE_ROWS, 2]);
        let cached = self.read(row, "ShapeCache.shape", word(0));
        self.go_on_if(Op::Compare(Comparison::Equal), [shape, cached], &mut misses);
        let found = self.read(row, "ShapeCache.value", word(1));
        self.graph[found].stamp = self.graph[node].stamp;
        self.call_after_misses(node, callee, found, misses);
    }

    pub(super) fn lower_shortcut(
        &mut self,
        node: NodeId,
        shortcut: Shortcut,
        key_cache: usize,
        callee: Arc<Callee>,
    ) {
        let (inputs, mut misses) = (self.graph.inputs(node), Misses::new());
        let found = match shortcut {
            Shortcut::ReadByKey => {
                let (_, field) = self.find_field(&inputs, key_cache, &mut misses);
                let found = self.read(field, "Object.field", 0);
                self.graph[found].stamp = self.graph[node].stamp;
                found
            }
            Shortcut::WriteByKey => {
                let rows = key_cache + KEY_ROWS * KEY_ROW_WORDS * WORD;
                let (row, field) = self.find_field(&inputs, rows, &mut misses);
                let next_shape = self.read(row, "KeyCache.nextShape", word(3));
                self.write(inputs[0], "Header.shape", object_word(SHAPE), next_shape);
                self.write(field, "Object.field", 0, inputs[2]);
                self.write_barrier(field, inputs[2]);
                inputs[2]
            }
            Shortcut::EqualTexts => self.equal_texts([inputs[0], inputs[1]], &mut misses),
        };
        self.call_after_misses(node, callee, found, misses);
    }

    /// The addresses of the row for (object, key), and of the field.
    fn find_field(
        &mut self,
        inputs: &[NodeId],
        rows: usize,
        misses: &mut Misses,
    ) -> (NodeId, NodeId) {
        let (object, key) = (inputs[0], inputs[1]);
        let shape = self.read(object, "Header.shape", object_word(SHAPE));
        let both = self.graph.pure(Op::Arithmetic(Arithmetic::Add), &[key, shape]);
        let table = self.graph.pure(Op::Address("key cache", rows), &[]);
        let row = self.row(table, both, layout::KEY_HASH_FACTOR, [KEY_ROWS, KEY_ROW_WORDS]);
        let cached_key = self.read(row, "KeyCache.key", word(1));
        self.graph[cached_key].stamp = Stamp::Value(Kinds::all());
        self.go_on_if(Op::Identical, [key, cached_key], misses);
        let cached_shape = self.read(row, "KeyCache.shape", word(0));
        self.go_on_if(Op::Compare(Comparison::Equal), [shape, cached_shape], misses);
        let slot = self.read(row, "KeyCache.slot", word(2));
        (row, self.slot_address(object, slot))
    }

    /// If the first is short. The second may then be any, since one of the same length is short too.
    fn equal_texts(&mut self, texts: [NodeId; 2], misses: &mut Misses) -> NodeId {
        let at = |index| word(index) - Kinds::TEXT.tag() as i32;
        let [length, other] = texts.map(|text| {
            let size = self.read(text, "Text.length", at(layout::TEXT_SIZE));
            self.with_constant(Arithmetic::And, size, u32::MAX as usize)
        });
        let limit = self.graph.integer(layout::SHORT_TEXT_BYTES as i64 + 1);
        self.go_on_if(Op::Compare(Comparison::Less), [length, limit], misses);
        let mut difference = self.graph.pure(Op::Arithmetic(Arithmetic::Xor), &[length, other]);
        for index in 0..layout::SHORT_TEXT_BYTES / WORD {
            let words =
                texts.map(|text| self.read(text, "Text.bytes", at(layout::TEXT_BYTES + index)));
            let more = self.graph.pure(Op::Arithmetic(Arithmetic::Xor), &words);
            difference = self.graph.pure(Op::Arithmetic(Arithmetic::Or), &[difference, more]);
        }
        let none = self.graph.integer(0);
        let are_equal = self.graph.pure(Op::Compare(Comparison::Equal), &[difference, none]);
        let [yes, no] = [Value::TRUE, Value::FALSE].map(|truth| self.graph.constant(truth));
        self.graph.pure(Op::Conditional, &[are_equal, yes, no])
    }

    /// The address of the row that the top bits of `hashed * factor` choose.
    fn row(
        &mut self,
        table: NodeId,
        hashed: NodeId,
        factor: i64,
        [rows, words]: [usize; 2],
    ) -> NodeId {
        let hash = self.with_constant(Arithmetic::Multiply, hashed, factor as usize);
        let unused_bits = usize::BITS - rows.ilog2();
        let row = self.with_constant(Arithmetic::ShiftRightUnsigned, hash, unused_bits as usize);
        let offset = self.with_constant(Arithmetic::Multiply, row, words * WORD);
        self.graph.pure(Op::Arithmetic(Arithmetic::Add), &[table, offset])
    }

    fn go_on_if(&mut self, test: Op, operands: [NodeId; 2], misses: &mut Misses) {
        let holds = self.graph.pure(test, &operands);
        let [hit, miss] = self.graph.branch(self.block, holds, Probability::RARE.complement());
        self.block = hit;
        misses.push(miss);
    }

    fn merge(&mut self, ends: &[BlockId]) {
        self.block = self.graph.new_block();
        ends.iter().for_each(|&from| self.graph.jump(from, self.block));
    }

    fn call_after_misses(
        &mut self,
        node: NodeId,
        callee: Arc<Callee>,
        found: NodeId,
        misses: Misses,
    ) {
        let hit = self.block;
        match misses[..] {
            [only] => self.block = only,
            _ => self.merge(&misses),
        }
        let call = self.graph.add(Op::Call(callee), &self.graph.inputs(node));
        self.graph.set_state(call, self.graph.state(node));
        self.lower(call);
        self.merge(&[hit, self.block]);
        let value = self.graph.merge_values(self.block, &[found, call]);
        self.graph.replace(node, value);
    }
}
