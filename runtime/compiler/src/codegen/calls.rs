//! Translates calls, and the records that are filled in before them.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use seaglass_heap::layout::WORD;
use seaglass_heap::{Kinds, Value};

use super::emit::Emitter;
use super::records::Store;
use crate::ir::{Callee, CalleeAddress, NodeId};
use crate::linkage::{ARGUMENT_REGISTERS, FIXED_WORDS};

impl Emitter<'_> {
    /// Returns the tail that has yet to write some of it, if any.
    pub(super) fn fill_record(&mut self, node: NodeId) -> Option<usize> {
        let (site, writing) = self.records.sites.remove(&node).expect("the node is a site");
        let header = self.word(self.linkage.record_tag + self.sites.len() as u64);
        self.sites.push(site);
        self.store(self.record, 0, header);
        self.write_record(&writing.stores);
        writing.tail
    }

    pub(super) fn write_record(&mut self, stores: &[Store]) {
        for &(index, value) in stores {
            let value = self.value(value);
            self.store(
                self.record,
                FIXED_WORDS + self.graph.reserved_words as usize + index,
                value,
            );
        }
    }

    pub(super) fn call(&mut self, callee: &Callee, arguments: &[NodeId]) -> clif::Value {
        let mut values: Vec<clif::Value> =
            arguments.iter().map(|&argument| self.value(argument)).collect();
        if values.len() > ARGUMENT_REGISTERS
            || matches!(callee.address, CalleeAddress::Dispatcher(_))
        {
            for (index, value) in values.drain(..).enumerate() {
                self.store(self.outgoing, index, value);
            }
            values.push(self.builder.ins().stack_addr(I64, self.outgoing, 0));
        }
        values.resize_with(ARGUMENT_REGISTERS, || self.builder.ins().iconst(I64, 0));
        let data = self.word(callee.data as u64);
        let record = self.builder.ins().stack_addr(I64, self.record, 0);
        values.splice(0..0, [record, data]);
        let code = self.code_of(callee, record);
        self.call_at(code, &values)
    }

    /// The words for the parameters that the callee does not take are left as they are.
    pub(super) fn call_keeping_registers(
        &mut self,
        callee: &Callee,
        arguments: &[NodeId],
    ) -> clif::Value {
        let record = self.builder.ins().stack_addr(I64, self.record, 0);
        let mut words = vec![self.code_of(callee, record), record, self.word(callee.data as u64)];
        words.extend(arguments.iter().map(|&argument| self.value(argument)));
        self.reserve(self.outgoing, 1 + FIXED_WORDS + ARGUMENT_REGISTERS);
        for (index, word) in words.into_iter().enumerate() {
            self.store(self.outgoing, index, word);
        }
        let (keeper, signature) = (self.word(self.keeper.0 as u64), self.keeper.1);
        let words = self.builder.ins().stack_addr(I64, self.outgoing, 0);
        self.builder.ins().call_indirect(signature, keeper, &[words]);
        self.builder.ins().stack_load(I64, I64, self.outgoing, 0)
    }

    /// A sampler is also told of a call that leaves compiled code.
    fn code_of(&mut self, callee: &Callee, record: clif::Value) -> clif::Value {
        match callee.address {
            CalleeAddress::Runtime(code) | CalleeAddress::Dispatcher(code) => {
                if let Some(exit_word) = self.exit_word {
                    let exit_word = self.word(exit_word as u64);
                    self.builder.ins().store(MemFlagsData::trusted(), record, exit_word, 0);
                }
                self.word(code as u64)
            }
            CalleeAddress::Guest(cell) => {
                let cell = self.word(cell as u64);
                self.load(cell, 0)
            }
        }
    }

    /// A function as a value is its index times 16, plus its tag, and so leads straight to its row.
    pub(super) fn call_through_table(&mut self, callee: &Callee, inputs: &[NodeId]) -> clif::Value {
        let CalleeAddress::Guest(table) = callee.address else {
            unreachable!("an indirect call has a table")
        };
        let (table, function) = (self.word(table as u64), self.value(inputs[0]));
        let rows = self.load(table, 0);
        let row = self.builder.ins().iadd(rows, function);
        let start = -(Kinds::FUNCTION.tag() as i32);
        let (cell, data) = (self.load(row, start), self.load(row, start + WORD as i32));

        let mut values = vec![self.builder.ins().stack_addr(I64, self.record, 0), data];
        values.extend(inputs[1..].iter().map(|&argument| self.value(argument)));
        values.resize_with(FIXED_WORDS + ARGUMENT_REGISTERS, || self.word(Value::NULL.bits()));
        let code = self.load(cell, 0);
        self.call_at(code, &values)
    }

    fn call_at(&mut self, code: clif::Value, values: &[clif::Value]) -> clif::Value {
        let call = self.builder.ins().call_indirect(self.signature, code, values);
        self.builder.inst_results(call)[0]
    }

    fn load(&mut self, base: clif::Value, offset: i32) -> clif::Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), base, offset)
    }
}
