//! The library's methods that compiled code does itself, one to a file.
//!
//! Each has a fast path, and for all else a builtin of the same name. That one deals with big
//! integers, dataflow errors and wrong types.

mod arithmetic;
mod bits;
mod compare;
mod division;
mod float_function;
mod identity;
mod operands;
mod reference;
mod vector;

use std::cell::Cell;

use seaglass_engine::{Bitwise, Family, FloatArithmetic, FloatFunction, Flow, Machine, Shape};

use self::arithmetic::Arithmetic;
use self::bits::Bits;
use self::compare::{Compare, Relation};
use self::division::Division;
use self::float_function::OnFloat;
use self::identity::Identity;
use self::reference::Reference;
use self::vector::OnVector;
use crate::builtins::{self, Rust};
use crate::world::{World, family};

pub(super) enum Primitive {
    Arithmetic(Arithmetic),
    Compare(Compare),
    Division(Division),
    Bits(Bits),
    OnFloat(OnFloat),
    OnVector(OnVector),
    Reference(Reference),
    Identity(Identity),
    /// Whether the operand is of a family.
    IsFamily(Family),
    /// Its operand, which may be a thunk.
    Unchanged,
    /// A Ref or a dataflow error, with the operand in it.
    NewRecord(Shape),
    Rust(Rust),
}

impl Primitive {
    pub(super) fn named(world: &World, name: &str) -> Option<Self> {
        let general = || Rust::named(name);
        let arithmetic = |operation| Self::Arithmetic(Arithmetic::new(operation, general()));
        let compare = |relation| Self::Compare(Compare::new(relation, general()));
        let bits = |operation| Self::Bits(Bits::new(operation, general()));
        let on_float = |function| Self::OnFloat(OnFloat::new(function, general()));
        let on_vector = |operation| Self::OnVector(OnVector::new(world, operation));
        let member = |shape, operation| Self::Reference(Reference::new(shape, operation));
        Some(match name {
            "Number.+" => arithmetic(FloatArithmetic::Add),
            "Number.-" => arithmetic(FloatArithmetic::Subtract),
            "Number.*" => arithmetic(FloatArithmetic::Multiply),
            "Number./" => arithmetic(FloatArithmetic::Divide),
            "Number.<" => compare(Relation::Less),
            "Number.<=" => compare(Relation::LessOrEqual),
            "Number.>" => compare(Relation::Greater),
            "Number.>=" => compare(Relation::GreaterOrEqual),
            "Number.==" => compare(Relation::Equal),
            "Number.!=" => compare(Relation::NotEqual),
            "Number.%" => Self::Division(Division::new(true, general())),
            "Integer.div" => Self::Division(Division::new(false, general())),
            "Integer.bit_and" => bits(Some(Bitwise::And)),
            "Integer.bit_or" => bits(Some(Bitwise::Or)),
            "Integer.bit_xor" => bits(Some(Bitwise::Xor)),
            "Integer.bit_shift" => bits(None),
            "Number.to_float" => on_float(None),
            "Number.sqrt" => on_float(Some(FloatFunction::Sqrt)),
            "Float.negate" => on_float(Some(FloatFunction::Negate)),
            "Float.abs" => on_float(Some(FloatFunction::Abs)),
            "Float.floor" => on_float(Some(FloatFunction::Floor)),
            "Float.ceil" => on_float(Some(FloatFunction::Ceil)),
            "Float.truncate" => on_float(Some(FloatFunction::Truncate)),
            "Vector.allocate" => on_vector(vector::Operation::Allocate),
            "Vector.length" => on_vector(vector::Operation::Length),
            "Vector.at" => on_vector(vector::Operation::At),
            "Vector.store" => on_vector(vector::Operation::Store),
            "Ref.new" => Self::NewRecord(world.ref_shape.clone()),
            "Ref.get" => member(&world.ref_shape, reference::Operation::Get),
            "Ref.put" => member(&world.ref_shape, reference::Operation::Put),
            "Error.throw" => Self::NewRecord(world.error_shape.clone()),
            "Error.payload" => member(&world.error_shape, reference::Operation::Get),
            "Meta.is_same_object" => Self::Identity(Identity::new(general())),
            "Meta.is_error" => Self::IsFamily(family::ERROR),
            "Meta.is_singleton" => Self::IsFamily(family::SINGLETON),
            "Meta.unchanged" => Self::Unchanged,
            _ => Self::Rust(builtins::without_effect(name)?),
        })
    }

    #[track_caller]
    #[inline(always)]
    pub(super) fn run<M: Machine>(&self, m: &mut M, operands: &[Cell<M::Value>]) -> Flow<M> {
        let operand = |index: usize| operands[index].get();
        let both = || [operand(0), operand(1)];
        match self {
            Self::Arithmetic(arithmetic) => arithmetic.run(m, both()),
            Self::Compare(compare) => compare.run(m, both()),
            Self::Division(division) => division.run(m, both()),
            Self::Bits(bits) => bits.run(m, both()),
            Self::OnFloat(function) => function.run(m, operand(0)),
            Self::OnVector(operation) => operation.run(m, operand),
            Self::Reference(reference) => reference.run(m, operand),
            Self::Identity(identity) => identity.run(m, both()),
            Self::IsFamily(family) => {
                let is_family = m.is_family(operand(0), *family);
                Ok(m.boolean(is_family))
            }
            Self::Unchanged => Ok(operand(0)),
            Self::NewRecord(shape) => Ok(m.new_record(shape, [operand(0)])),
            Self::Rust(rust) => rust.call(m, operand),
        }
    }
}
