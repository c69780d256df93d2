//! Translates blocks and fixed nodes into Cranelift's IR.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{
    self as clif, BlockArg, InstBuilder, MemFlagsData, SigRef, SourceLoc, StackSlot, StackSlotData,
    StackSlotKind, UserFuncName,
};
use cranelift_codegen::isa::TargetIsa;
use cranelift_entity::SecondaryMap;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use rustc_hash::FxHashMap;
use seaglass_heap::layout::WORD;

use super::records::Records;
use super::{Site, host, keeper};
use crate::ir::{BlockId, Cases, Division, Graph, NodeId, Op, Stamp};
use crate::linkage::{FIXED_WORDS, Linkage};
use crate::{Schedule, Settings};

const CALLER_WORD: usize = 1;
/// A block this much rarer than the branch before it is moved out of the way.
const COLD: f64 = 0.002;

pub(super) struct Emitter<'a> {
    pub(super) graph: &'a Graph,
    pub(super) builder: FunctionBuilder<'a>,
    pub(super) values: SecondaryMap<NodeId, Option<clif::Value>>,
    /// The function's own argument registers.
    pub(super) arguments: Vec<clif::Value>,
    pub(super) linkage: &'a Linkage,
    pub(super) exit_word: Option<usize>,
    blocks: SecondaryMap<BlockId, Option<clif::Block>>,
    /// Where every way out to the interpreter ends.
    hand_over: clif::Block,
    pub(super) records: Records,
    /// The block of each tail, and the first way out that uses it, which its instructions count for.
    tails: FxHashMap<usize, (clif::Block, SourceLoc)>,
    /// That of the node which is being translated.
    place: SourceLoc,
    pub(super) signature: SigRef,
    /// Where the code is that rare calls go through, and how it is called.
    pub(super) keeper: (usize, SigRef),
    pub(super) record: StackSlot,
    /// For calls whose arguments go in memory.
    pub(super) outgoing: StackSlot,
    pub(super) sites: Vec<Site>,
}

pub(super) fn emit(
    graph: &Graph,
    schedule: &Schedule,
    records: Records,
    linkage: &Linkage,
    settings: &Settings,
    keeper: usize,
    isa: &dyn TargetIsa,
) -> (clif::Function, Vec<Site>) {
    let signature = host::entry_signature(isa);
    let mut function =
        clif::Function::with_name_signature(UserFuncName::default(), signature.clone());
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut context);
    let [record, outgoing] = [(); 2].map(|()| {
        builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            0,
            WORD.ilog2() as u8,
        ))
    });
    let mut emitter = Emitter {
        graph,
        linkage,
        exit_word: settings.exit_word,
        records,
        tails: FxHashMap::default(),
        place: SourceLoc::default(),
        values: SecondaryMap::new(),
        blocks: SecondaryMap::new(),
        arguments: Vec::new(),
        hand_over: builder.create_block(),
        signature: builder.import_signature(signature),
        keeper: (keeper, builder.import_signature(keeper::signature())),
        record,
        outgoing,
        sites: Vec::new(),
        builder,
    };
    emitter.declare_blocks(schedule);
    let mut scheduled = 0;
    for &block in schedule.cfg.blocks() {
        emitter.builder.switch_to_block(emitter.block(block));
        if block == graph.entry() {
            emitter.enter();
        }
        for &node in schedule.nodes(block) {
            emitter.place = SourceLoc::new(scheduled);
            emitter.builder.set_srcloc(emitter.place);
            emitter.node(node, block);
            scheduled += 1;
        }
    }
    emitter.fill_tails();
    emitter.builder.set_srcloc(SourceLoc::new(scheduled));
    emitter.builder.switch_to_block(emitter.hand_over);
    let result = emitter.call(&linkage.deoptimize, &[]);
    emitter.builder.ins().return_(&[result]);

    let Emitter { mut builder, sites, .. } = emitter;
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    (function, sites)
}

fn type_of(graph: &Graph, node: NodeId) -> clif::Type {
    if graph[node].stamp == Stamp::Float { F64 } else { I64 }
}

impl Emitter<'_> {
    fn block(&self, block: BlockId) -> clif::Block {
        self.blocks[block].expect("every reachable block is declared")
    }

    fn declare_blocks(&mut self, schedule: &Schedule) {
        self.builder.set_cold_block(self.hand_over);
        for &id in schedule.cfg.blocks() {
            let block = self.builder.create_block();
            self.blocks[id] = Some(block);
            for &phi in &self.graph[id].phis {
                self.values[phi] =
                    Some(self.builder.append_block_param(block, type_of(self.graph, phi)));
            }
            let leaves = matches!(
                self.graph[self.graph[id].end()].op,
                Op::Deoptimize { .. } | Op::Unwind | Op::Refuted(_)
            );
            let is_rare = match self.graph[id].predecessors[..] {
                // What follows a loop is rare next to the loop, but is no slow path.
                [from] if schedule.cfg.loops_left(from, id).next().is_none() => {
                    schedule.frequencies[id] < schedule.frequencies[from] * COLD
                }
                _ => false,
            };
            let follows_cold = schedule
                .cfg
                .dominator(id)
                .is_some_and(|above| self.builder.func.layout.is_cold(self.block(above)));
            // Cranelift refuses a cold entry, even in a function that only deoptimises.
            if id != self.graph.entry() && (leaves || is_rare || follows_cold) {
                self.builder.set_cold_block(block);
            }
        }
    }

    fn enter(&mut self) {
        let entry = self.block(self.graph.entry());
        self.builder.append_block_params_for_function_params(entry);
        self.arguments = self.builder.block_params(entry)[FIXED_WORDS..].to_vec();
        self.store(self.record, CALLER_WORD, self.caller_record());
    }

    pub(super) fn caller_record(&self) -> clif::Value {
        self.builder.block_params(self.block(self.graph.entry()))[0]
    }

    /// Writes a word of a stack slot, which grows to hold it.
    pub(super) fn store(&mut self, slot: StackSlot, index: usize, value: clif::Value) {
        self.reserve(slot, index + 1);
        self.builder.ins().stack_store(I64, value, slot, (index * WORD) as i32);
    }

    pub(super) fn reserve(&mut self, slot: StackSlot, words: usize) {
        let size = &mut self.builder.func.sized_stack_slots[slot].size;
        *size = (*size).max((words * WORD) as u32);
    }

    fn node(&mut self, node: NodeId, block: BlockId) {
        let graph = self.graph;
        let inputs = graph.inputs(node);
        let value = match &graph[node].op {
            Op::Read(access) => {
                let base = self.value(inputs[0]);
                self.builder.ins().load(
                    type_of(graph, node),
                    MemFlagsData::trusted(),
                    base,
                    access.offset,
                )
            }
            Op::Write(access) => {
                let base = self.value(inputs[0]);
                let word = self.value(inputs[1]);
                self.builder.ins().store(MemFlagsData::trusted(), word, base, access.offset);
                return;
            }
            Op::LoadVariable(word) => {
                let offset = (FIXED_WORDS + *word as usize) * WORD;
                self.builder.ins().stack_load(I64, I64, self.record, offset as i32)
            }
            Op::StoreVariable(word) => {
                let value = self.value(inputs[0]);
                return self.store(self.record, FIXED_WORDS + *word as usize, value);
            }
            Op::Divide(known) => self.divide(*known, inputs[0], inputs[1]),
            Op::Call(callee) => {
                self.fill_record(node);
                self.call(callee, &inputs)
            }
            Op::RareCall(callee) => {
                self.fill_record(node);
                self.call_keeping_registers(callee, &inputs)
            }
            Op::IndirectCall(callee) => {
                self.fill_record(node);
                self.call_through_table(callee, &inputs)
            }
            _ if node == graph[block].end() => return self.end(node, block),
            _ => return self.floating(node),
        };
        self.values[node] = Some(value);
    }

    fn end(&mut self, node: NodeId, block: BlockId) {
        let graph = self.graph;
        let successors: Vec<clif::Block> =
            graph[block].successors.iter().map(|&next| self.block(next)).collect();
        match graph[node].op {
            Op::Jump => {
                let phis = graph.outgoing_phis(block).into_iter();
                let passed: Vec<BlockArg> =
                    phis.map(|(phi, edge)| self.value(graph.input(phi, edge)).into()).collect();
                self.builder.ins().jump(successors[0], &passed);
            }
            Op::If(_) if self.branch_on_shape(graph.input(node, 0), &successors) => {}
            Op::If(taken) => {
                // Cranelift moves a cold side away, and otherwise falls through to the second. So that is
                // made the likelier, unless it would only cost an instruction.
                let condition = graph.input(node, 0);
                let has_cold_side =
                    successors.iter().any(|&side| self.builder.func.layout.is_cold(side));
                let is_rare = taken.fraction() < 0.5;
                let (test, holds_if_set) = if has_cold_side {
                    self.test(condition)
                } else {
                    (self.test_for(condition, is_rare), is_rare)
                };
                let [if_set, if_clear] =
                    if holds_if_set { [0, 1] } else { [1, 0] }.map(|side| successors[side]);
                self.builder.ins().brif(test, if_set, &[], if_clear, &[]);
            }
            Op::Switch(ref cases) => self.switch(graph.input(node, 0), cases, &successors),
            Op::Return => {
                let result = self.value(graph.input(node, 0));
                self.builder.ins().return_(&[result]);
            }
            Op::Unwind => self.leave_through(None),
            _ => {
                let tail = self.fill_record(node);
                self.leave_through(tail);
            }
        }
    }

    fn leave_through(&mut self, tail: Option<usize>) {
        let new = || (self.builder.create_block(), self.place);
        let next = tail.map_or(self.hand_over, |tail| self.tails.entry(tail).or_insert_with(new).0);
        self.builder.set_cold_block(next);
        self.builder.ins().jump(next, &[]);
    }

    /// The last first, since a tail goes on in an earlier one.
    fn fill_tails(&mut self) {
        for (index, writing) in std::mem::take(&mut self.records.tails).iter().enumerate().rev() {
            let (block, place) = self.tails[&index];
            self.place = place;
            self.builder.set_srcloc(place);
            self.builder.switch_to_block(block);
            self.write_record(&writing.stores);
            self.leave_through(writing.tail);
        }
    }

    /// A value is rotated and not shifted, so one that is no small integer lands far past the table.
    fn switch(&mut self, word: NodeId, cases: &Cases, successors: &[clif::Block]) {
        let tag_bits = i64::from(!matches!(self.graph[word].stamp, Stamp::Integer(_)));
        let span = cases.span();
        let (mut index, entries) = (self.value(word), span.end().abs_diff(*span.start()) + 1);
        if *span.start() != 0 {
            index = self.builder.ins().iadd_imm_s(index, (span.start() << tag_bits).wrapping_neg());
        }
        if tag_bits != 0 {
            index = self.builder.ins().rotr_imm_u(index, tag_bits);
        }
        // A table only looks at 32 bits. This branch is predicted, where a minimum would delay the jump.
        let (in_table, default) = (self.builder.create_block(), successors[cases.keys.len()]);
        let is_past =
            self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, index, entries as i64);
        self.builder.ins().brif(is_past, default, &[], in_table, &[]);
        self.builder.switch_to_block(in_table);
        let index = self.builder.ins().ireduce(I32, index);

        let mut way = |key: Option<i64>| {
            let case = cases.keys.iter().position(|&known| Some(known) == key);
            self.builder.func.dfg.block_call(successors[case.unwrap_or(cases.keys.len())], &[])
        };
        let (otherwise, table): (_, Vec<_>) = (way(None), span.map(Some).map(way).collect());
        let table = self.builder.create_jump_table(clif::JumpTableData::new(otherwise, &table));
        self.builder.ins().br_table(index, table);
    }

    fn divide(&mut self, known: Division, x: NodeId, y: NodeId) -> clif::Value {
        let (x, y) = (self.value(x), self.value(y));
        match known {
            Division::Signed => self.builder.ins().sdiv(x, y),
            Division::Unsigned => self.builder.ins().udiv(x, y),
            Division::Narrow => {
                let [x, y] = [x, y].map(|operand| self.builder.ins().ireduce(I32, operand));
                let quotient = self.builder.ins().udiv(x, y);
                self.builder.ins().uextend(I64, quotient)
            }
        }
    }
}
