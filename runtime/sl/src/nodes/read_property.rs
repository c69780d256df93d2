//! `receiver.name`, through an inline cache.
//!
//! The cache remembers where each of the first few shapes keeps the property. Compiled, a read is
//! then a check of the shape and one load.

use std::sync::Arc;

use seaglass_engine::{
    Child, Description, Engine, Field, Flow, InlineCache, Kinds, Machine, Node, ShapeId, SlowPath,
};

use super::field_finder::FieldFinder;
use crate::{errors, properties};

pub(crate) struct ReadProperty {
    receiver: Child,
    /// The name as an expression, for tools and for the general case.
    key: Child,
    name: Arc<str>,
    fields: InlineCache<ShapeId, Field>,
    others: FieldFinder,
}

impl ReadProperty {
    pub(crate) fn new(receiver: Child, key: Child, name: &str) -> Self {
        Self {
            receiver,
            key,
            name: name.into(),
            fields: InlineCache::default(),
            others: FieldFinder::default(),
        }
    }

    fn look_up(&self, engine: &Engine, shape: ShapeId) -> Option<Field> {
        engine.heap().shape(shape).field(&self.name).cloned()
    }

    #[track_caller]
    #[inline(never)]
    fn read_uncached<M: Machine>(&self, m: &mut M, receiver: M::Value, key: M::Value) -> Flow<M> {
        self.others.find(
            m,
            SlowPath::miss_of(&self.fields),
            [receiver, key],
            |m, slot| Ok(m.load_field_at(receiver, &self.name, slot)),
            |m| m.call_slow_path(SlowPath::OutsideShape, &properties::READ, [receiver, key]),
        )
    }
}

impl Node for ReadProperty {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let receiver = m.execute(&self.receiver)?;
        let key = m.execute(&self.key)?;
        let is_object = m.is_kind(receiver, Kinds::OBJECT);
        m.require(is_object, [key], errors::undefined_property)?;
        m.by_shape(
            receiver,
            &self.fields,
            |engine, shape| self.look_up(engine, shape),
            |m, field| Ok(m.load_field(receiver, field)),
            |m| self.read_uncached(m, receiver, key),
        )
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("receiver", &self.receiver).child("key", &self.key);
        description.property("property", &self.name).cache("shapes", &self.fields);
    }
}
