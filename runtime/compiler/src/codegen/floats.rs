//! Translates the operations on floats into Cranelift's IR.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};

use super::emit::Emitter;
use crate::ir::{FloatArithmetic, FloatComparison, FloatFunction, NodeId};

impl Emitter<'_> {
    pub(super) fn float_arithmetic(
        &mut self,
        operation: FloatArithmetic,
        x: NodeId,
        y: NodeId,
    ) -> clif::Value {
        let (x, y) = (self.value(x), self.value(y));
        match operation {
            FloatArithmetic::Add => self.builder.ins().fadd(x, y),
            FloatArithmetic::Subtract => self.builder.ins().fsub(x, y),
            FloatArithmetic::Multiply => self.builder.ins().fmul(x, y),
            FloatArithmetic::Divide => self.builder.ins().fdiv(x, y),
        }
    }

    pub(super) fn float_function(&mut self, function: FloatFunction, x: NodeId) -> clif::Value {
        let x = self.value(x);
        match function {
            FloatFunction::Negate => self.builder.ins().fneg(x),
            FloatFunction::Abs => self.builder.ins().fabs(x),
            FloatFunction::Sqrt => self.builder.ins().sqrt(x),
            FloatFunction::Floor => self.builder.ins().floor(x),
            FloatFunction::Ceil => self.builder.ins().ceil(x),
            FloatFunction::Truncate => self.builder.ins().trunc(x),
        }
    }

    pub(super) fn float_compare(
        &mut self,
        comparison: FloatComparison,
        x: clif::Value,
        y: clif::Value,
    ) -> clif::Value {
        let condition = match comparison {
            FloatComparison::Equal => FloatCC::Equal,
            FloatComparison::Less => FloatCC::LessThan,
            FloatComparison::LessOrEqual => FloatCC::LessThanOrEqual,
            FloatComparison::SameBits => {
                let [x, y] =
                    [x, y].map(|float| self.builder.ins().bitcast(I64, MemFlagsData::new(), float));
                return self.builder.ins().icmp(IntCC::Equal, x, y);
            }
        };
        self.builder.ins().fcmp(condition, x, y)
    }
}
