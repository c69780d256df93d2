//! Translates floating nodes into Cranelift's IR.
//!
//! Constants and conditions are made again at each use, so that they fold into the instruction
//! that uses them and never occupy a register.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, InstructionData, MemFlagsData};
use seaglass_heap::layout::{TAG_MASK, WORD};
use seaglass_heap::{Kinds, Value};

use super::emit::Emitter;
use crate::ARGUMENT_REGISTERS;
use crate::ir::{Arithmetic, Comparison, NodeId, Op, Range};

impl Emitter<'_> {
    pub(super) fn word(&mut self, word: u64) -> clif::Value {
        self.builder.ins().iconst(I64, word as i64)
    }

    pub(super) fn value(&mut self, node: NodeId) -> clif::Value {
        match &self.graph[node].op {
            Op::Constant(value) => self.word(value.bits()),
            Op::Integer(integer) => self.word(*integer as u64),
            Op::Float(bits) => self.builder.ins().f64const(f64::from_bits(*bits)),
            Op::Shape(shape) => self.word(shape.id().bits() as u64),
            Op::Address(_, address) => self.word(*address as u64),
            Op::StackPointer => self.builder.ins().get_stack_pointer(I64),
            Op::CallerRecord => self.caller_record(),
            _ => self.values[node].expect("the schedule puts a node before its uses"),
        }
    }

    /// Computes a floating node at its place in the schedule, if it has code of its own.
    pub(super) fn floating(&mut self, node: NodeId) {
        let inputs = self.graph.inputs(node);
        let value = match self.graph[node].op {
            Op::Parameter(index) if self.graph.parameters() as usize > ARGUMENT_REGISTERS => {
                let offset = (index as usize * WORD) as i32;
                self.builder.ins().load(I64, MemFlagsData::trusted(), self.arguments[0], offset)
            }
            Op::Parameter(index) => self.arguments[index as usize],
            Op::Tag => {
                let integer = self.value(inputs[0]);
                self.builder.ins().iadd(integer, integer)
            }
            Op::Untag => {
                let value = self.value(inputs[0]);
                self.builder.ins().sshr_imm_u(value, 1)
            }
            Op::TagObject => {
                let address = self.value(inputs[0]);
                self.builder.ins().iadd_imm_u(address, Kinds::OBJECT.tag() as i64)
            }
            Op::FloatArithmetic(operation) => {
                self.float_arithmetic(operation, inputs[0], inputs[1])
            }
            Op::FloatFunction(function) => self.float_function(function, inputs[0]),
            Op::ToFloat => {
                let integer = self.value(inputs[0]);
                self.builder.ins().fcvt_from_sint(F64, integer)
            }
            Op::ToInteger => {
                let float = self.value(inputs[0]);
                self.builder.ins().fcvt_to_sint_sat(I64, float)
            }
            Op::Arithmetic(operation) => self.arithmetic(operation, inputs[0], inputs[1]),
            Op::Conditional => {
                let if_true = self.value(inputs[1]);
                let if_false = self.value(inputs[2]);
                match self.test(inputs[0]) {
                    (test, true) => self.builder.ins().select(test, if_true, if_false),
                    (test, false) => self.builder.ins().select(test, if_false, if_true),
                }
            }
            _ => return,
        };
        self.values[node] = Some(value);
    }

    fn arithmetic(&mut self, operation: Arithmetic, x: NodeId, y: NodeId) -> clif::Value {
        let constant = self.graph[y].stamp.range().constant();
        let (x, y) = (self.value(x), self.value(y));
        let is_power_of_two = |n: i64| n > 0 && n.count_ones() == 1;
        match (operation, constant) {
            // Cranelift would fold a sum with a constant into every sum that uses it, as a three-part
            // address computation that takes twice as long. It leaves a difference alone.
            (Arithmetic::Add, Some(constant)) => {
                let negated = self.word(constant.wrapping_neg() as u64);
                self.builder.ins().isub(x, negated)
            }
            (Arithmetic::Add, _) => self.builder.ins().iadd(x, y),
            (Arithmetic::Subtract, _) => self.builder.ins().isub(x, y),
            (Arithmetic::Multiply | Arithmetic::MultiplyExact, Some(factor))
                if is_power_of_two(factor) =>
            {
                self.builder.ins().ishl_imm_u(x, i64::from(factor.ilog2()))
            }
            // x * 3, 5 and 9 are each one address computation.
            (Arithmetic::Multiply | Arithmetic::MultiplyExact, Some(factor @ (3 | 5 | 9))) => {
                let scaled = self.builder.ins().ishl_imm_u(x, i64::from(factor.ilog2()));
                self.builder.ins().iadd(x, scaled)
            }
            (Arithmetic::Multiply | Arithmetic::MultiplyExact, _) => self.builder.ins().imul(x, y),
            (Arithmetic::MultiplyHigh, _) => self.builder.ins().smulhi(x, y),
            (Arithmetic::And, _) => self.builder.ins().band(x, y),
            (Arithmetic::Or, _) => self.builder.ins().bor(x, y),
            (Arithmetic::Xor, _) => self.builder.ins().bxor(x, y),
            (Arithmetic::ShiftLeft, _) => self.builder.ins().ishl(x, y),
            (Arithmetic::ShiftRight, _) => self.builder.ins().sshr(x, y),
            (Arithmetic::ShiftRightUnsigned, _) => self.builder.ins().ushr(x, y),
        }
    }

    /// A value to branch on, and whether the condition holds when that value is not zero.
    pub(super) fn test(&mut self, condition: NodeId) -> (clif::Value, bool) {
        let inputs = self.graph.inputs(condition);
        let operands: Vec<clif::Value> = inputs.iter().map(|&input| self.value(input)).collect();
        let test = match (&self.graph[condition].op, &operands[..]) {
            (Op::Truth(truth), []) => self.word(u64::from(*truth)),
            (Op::IsKind(kinds), &[value]) => return self.is_kind(value, *kinds),
            (Op::BothSmall, &[x, y]) => {
                let either = self.builder.ins().bor(x, y);
                return self.is_kind(either, Kinds::SMALL);
            }
            (Op::Identical | Op::Compare(Comparison::Equal), &[x, y]) => {
                self.builder.ins().icmp(IntCC::Equal, x, y)
            }
            // Only the second operand of a comparison can be a constant.
            (Op::Compare(Comparison::Less), &[x, y]) if self.graph[inputs[0]].op.is_constant() => {
                self.builder.ins().icmp(IntCC::SignedGreaterThan, y, x)
            }
            (Op::Compare(Comparison::Less), &[x, y]) => {
                self.builder.ins().icmp(IntCC::SignedLessThan, x, y)
            }
            (Op::Compare(Comparison::Below), &[x, y]) => {
                self.builder.ins().icmp(IntCC::UnsignedLessThan, x, y)
            }
            (Op::FloatCompare(comparison), &[x, y]) => self.float_compare(*comparison, x, y),
            (
                test @ (Op::HasShape { .. } | Op::HasShapeAmong { .. } | Op::IsFamily { .. }),
                &[value],
            ) => self.test_shape(test, value),
            (Op::InRange(range), &[integer]) => self.in_range(integer, *range),
            (Op::Unwinding, &[result]) => {
                self.builder.ins().icmp_imm_u(IntCC::Equal, result, Value::UNWIND.bits() as i64)
            }
            (Op::ProductFits, &[x, y]) => match self.graph[inputs[1]].stamp.range().constant() {
                Some(factor @ 1..) => self
                    .in_range(x, Range::new(Value::MIN_SMALL / factor, Value::MAX_SMALL / factor)),
                _ => {
                    // The product has 63 bits exactly if twice the product has 64.
                    let doubled = self.builder.ins().iadd(y, y);
                    return (self.builder.ins().smul_overflow(x, doubled).1, false);
                }
            },
            (other, _) => unreachable!("{other} is no condition"),
        };
        (test, true)
    }

    /// Like `test`, with the choice of what a value that is not zero means.
    pub(super) fn test_for(&mut self, condition: NodeId, outcome: bool) -> clif::Value {
        let (test, holds_if_set) = self.test(condition);
        let made_by = self.builder.func.dfg.value_def(test).inst();
        match made_by.map(|instruction| self.builder.func.dfg.insts[instruction]) {
            _ if holds_if_set == outcome => test,
            Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => {
                self.builder.ins().icmp(cond.complement(), x, y)
            }
            Some(InstructionData::FloatCompare { cond, args: [x, y], .. }) => {
                self.builder.ins().fcmp(cond.complement(), x, y)
            }
            _ => self.builder.ins().icmp_imm_u(IntCC::Equal, test, 0),
        }
    }

    /// low <= x <= high  exactly if  x - low <= high - low, taken as unsigned.
    pub(super) fn in_range(&mut self, integer: clif::Value, range: Range) -> clif::Value {
        let offset = match range.low {
            0 => integer,
            low => self.builder.ins().iadd_imm_s(integer, low.wrapping_neg()),
        };
        match range.high.wrapping_sub(range.low) {
            i64::MAX => self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, offset, 0),
            width => self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThanOrEqual, offset, width),
        }
    }

    pub(super) fn is_kind(&mut self, value: clif::Value, kinds: Kinds) -> (clif::Value, bool) {
        let only_value = [Value::NULL, Value::ABSENT].into_iter().find(|only| only.kind() == kinds);
        if let Some(only) = only_value {
            (self.builder.ins().icmp_imm_u(IntCC::Equal, value, only.bits() as i64), true)
        } else if kinds == Kinds::SMALL {
            (self.builder.ins().band_imm_u(value, 1), false)
        } else if kinds.bits().is_power_of_two() {
            let untagged = self.builder.ins().iadd_imm_s(value, -(kinds.tag() as i64));
            (self.builder.ins().band_imm_u(untagged, TAG_MASK as i64), false)
        } else if kinds.complement() == Kinds::SMALL || kinds.complement().bits().is_power_of_two()
        {
            let (test, is_other_if_set) = self.is_kind(value, kinds.complement());
            (test, !is_other_if_set)
        } else {
            let set = self.word(kinds.bits().into());
            let tag = self.builder.ins().band_imm_u(value, TAG_MASK as i64);
            let shifted = self.builder.ins().ushr(set, tag);
            (self.builder.ins().band_imm_u(shifted, 1), true)
        }
    }
}
