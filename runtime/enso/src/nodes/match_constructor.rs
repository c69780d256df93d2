//! The pattern `Shape.Rect w h`: a test of the atom's shape, and a load for each field.

use seaglass_engine::{
    BranchProfile, Child, Description, Engine, Flow, Machine, Node, Shape, Span, Value,
};

use super::atom_field::AtomField;
use crate::program::ConstructorId;
use crate::world::World;

pub(crate) struct MatchConstructor {
    subject: usize,
    shape: Shape,
    /// Each with the slot that gets it. A lazy field is read even if none does.
    fields: Vec<(AtomField, Option<usize>)>,
    then: Child,
    matches: BranchProfile,
}

impl MatchConstructor {
    pub(crate) fn new(
        engine: &Engine,
        subject: usize,
        constructor: ConstructorId,
        slots: impl Iterator<Item = Option<usize>>,
        span: Span,
        then: Child,
    ) -> Self {
        let fields = slots
            .enumerate()
            .map(|(index, slot)| (AtomField::new(engine, constructor, index, span), slot));
        let fields = fields.filter(|(field, slot)| slot.is_some() || field.is_lazy()).collect();
        let shape = World::of(engine).atom_shape(constructor).clone();
        Self { subject, shape, fields, then, matches: BranchProfile::default() }
    }

    fn take_apart<M: Machine>(&self, m: &mut M, atom: M::Value) -> Flow<M> {
        for (field, slot) in &self.fields {
            m.step(|m| {
                let value = field.read(m, atom)?;
                slot.iter().for_each(|&slot| m.write_local(slot, value));
                Ok(m.constant(Value::NULL))
            })?;
        }
        m.execute(&self.then)
    }
}

impl Node for MatchConstructor {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let subject = m.read_local(self.subject);
        let matches = m.has_shape(subject, &self.shape);
        m.branch(
            matches,
            &self.matches,
            |m| self.take_apart(m, subject),
            |m| Ok(m.constant(Value::NULL)),
        )
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("constructor", self.shape.name()).branch("matches", &self.matches);
        description.child("then", &self.then);
    }
}
