//! Making an atom. If a field is a dataflow error, that is the result instead.

use std::cell::Cell;

use seaglass_engine::{BranchProfile, Description, Flow, Machine, Node, Shape};

use super::type_test::TypeTest;
use crate::program::{Code, ConstructorId};
use crate::world::{World, family};

pub(super) struct Construction {
    shape: Shape,
    checks: Vec<(usize, TypeTest)>,
    /// Each field, with whether it has been an error. A lazy one is, if a variable gave it one.
    errors: Vec<(usize, BranchProfile)>,
}

impl Construction {
    fn new(world: &World, constructor: ConstructorId) -> Self {
        let fields = 0..world.program.fields(constructor).len();
        Self {
            shape: world.atom_shape(constructor).clone(),
            checks: Vec::new(),
            errors: fields.map(|index| (index, BranchProfile::default())).collect(),
        }
    }

    /// For a call that gives every field, and so need not enter the constructor's function.
    pub(super) fn checking(world: &World, constructor: ConstructorId, code: &Code) -> Self {
        let checks = code.parameters.iter().enumerate().filter_map(|(index, field)| {
            Some((index, TypeTest::new(world, field.variable.check.as_ref()?)))
        });
        Self { checks: checks.collect(), ..Self::new(world, constructor) }
    }

    #[track_caller]
    pub(super) fn run<M: Machine>(&self, m: &mut M, fields: &[Cell<M::Value>]) -> Flow<M> {
        m.inline(|m| {
            for (index, test) in &self.checks {
                fields[*index].set(test.check(m, fields[*index].get())?);
            }
            self.unless_error(m, &self.errors, fields)
        })
    }

    fn unless_error<M: Machine>(
        &self,
        m: &mut M,
        errors: &[(usize, BranchProfile)],
        fields: &[Cell<M::Value>],
    ) -> Flow<M> {
        let Some(((index, profile), rest)) = errors.split_first() else {
            return Ok(m.new_record(&self.shape, fields.iter().map(Cell::get)));
        };
        let field = fields[*index].get();
        let is_error = m.is_family(field, family::ERROR);
        m.branch(is_error, profile, |_| Ok(field), |m| self.unless_error(m, rest, fields))
    }
}

/// The body of a constructor's function, whose parameters have their defaults and are checked.
pub(crate) struct Instantiate(Construction);

impl Instantiate {
    pub(crate) fn new(world: &World, constructor: ConstructorId) -> Self {
        Self(Construction::new(world, constructor))
    }
}

impl Node for Instantiate {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        m.with_row(self.0.shape.members().len(), |m, fields| {
            fields.iter().enumerate().for_each(|(slot, field)| field.set(m.read_local(slot)));
            self.0.run(m, fields)
        })
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("constructor", self.0.shape.name());
    }
}
