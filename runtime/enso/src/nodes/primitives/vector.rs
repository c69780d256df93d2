//! A vector's length and items. A program cannot change one, but the library fills those it makes.

use seaglass_engine::{BranchProfile, Flow, GuestError, Kinds, Machine, Shape, SlowPath};

use crate::builtins::Rust;
use crate::world::World;

/// More than any heap holds.
const MOST_ITEMS: i64 = 1 << 40;

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Allocate,
    Length,
    At,
    Store,
}

pub(crate) struct OnVector {
    shape: Shape,
    operation: Operation,
    general_at: Rust,
    is_small: BranchProfile,
    is_within: BranchProfile,
}

impl OnVector {
    pub(super) fn new(world: &World, operation: Operation) -> Self {
        let (shape, (is_small, is_within)) = (world.vector_shape.clone(), Default::default());
        Self { shape, operation, general_at: Rust::named("Vector.at"), is_small, is_within }
    }

    #[track_caller]
    pub(super) fn run<M: Machine>(
        &self,
        m: &mut M,
        operand: impl Fn(usize) -> M::Value + Copy,
    ) -> Flow<M> {
        m.inline(|m| {
            let vector = operand(0);
            match self.operation {
                Operation::At => {
                    let general = |m: &mut M| {
                        self.general_at.call_slowly(m, SlowPath::MissingElement, operand)
                    };
                    self.at_index(
                        m,
                        [vector, operand(1)],
                        |m, index| Ok(m.load_item(vector, index)),
                        general,
                    )
                }
                Operation::Length => {
                    let length = self.length(m, vector)?;
                    Ok(m.tag(length))
                }
                Operation::Store => {
                    let store = |m: &mut M, index| {
                        m.store_item(vector, index, operand(2));
                        Ok(vector)
                    };
                    let outside = |m: &mut M| {
                        m.fail([], |_, []| GuestError::new("A vector has no such item."))
                    };
                    self.at_index(m, [vector, operand(1)], store, outside)
                }
                Operation::Allocate => self.allocate(m, operand(0)),
            }
        })
    }

    fn length<M: Machine>(&self, m: &mut M, vector: M::Value) -> Flow<M, M::Integer> {
        let is_vector = m.has_shape(vector, &self.shape);
        m.require(is_vector, [vector], |engine, [other]| {
            World::of(engine).wrong_self(engine, &self.shape, other)
        })?;
        Ok(m.vector_length(vector))
    }

    fn at_index<M: Machine>(
        &self,
        m: &mut M,
        [vector, index]: [M::Value; 2],
        within: impl FnOnce(&mut M, M::Integer) -> Flow<M>,
        otherwise: impl Fn(&mut M) -> Flow<M> + Copy,
    ) -> Flow<M> {
        let length = self.length(m, vector)?;
        let is_small = m.is_kind(index, Kinds::SMALL);
        let small = |m: &mut M| {
            let index = m.untag(index);
            let is_within = m.below(index, length);
            m.branch(is_within, &self.is_within, |m| within(m, index), otherwise)
        };
        m.branch(is_small, &self.is_small, small, otherwise)
    }

    /// The library has seen to it that the length is an integer, and not negative.
    fn allocate<M: Machine>(&self, m: &mut M, length: M::Value) -> Flow<M> {
        let too_long =
            |_: &_, []: [_; 0]| GuestError::new("Resource exhausted: The vector is too long");
        let is_small = m.is_kind(length, Kinds::SMALL);
        m.require(is_small, [], too_long)?;
        let (length, limit) = (m.untag(length), m.integer(MOST_ITEMS));
        let is_possible = m.below(length, limit);
        m.require(is_possible, [], too_long)?;
        m.new_vector(&self.shape, length)
    }
}
