//! `receiver.name`, through an inline cache.
//!
//! The cache remembers where each of the first few shapes keeps the property. Compiled, a read is
//! then a check of the shape and one load.

use std::sync::Arc;

use seaglass_engine::{
    Child, Description, Engine, Field, Flow, InlineCache, Kinds, Machine, Node, ShapeId, SlowPath,
};

use crate::{errors, properties};

pub(crate) struct ReadProperty {
    receiver: Child,
    /// The name as an expression, for tools and for the general case.
    key: Child,
    name: Arc<str>,
    fields: InlineCache<ShapeId, Field>,
}

impl ReadProperty {
    pub(crate) fn new(receiver: Child, key: Child, name: &str) -> Self {
        Self { receiver, key, name: name.into(), fields: InlineCache::default() }
    }

    fn look_up(&self, engine: &Engine, shape: ShapeId) -> Option<Field> {
        engine.heap().shape(shape).field(&self.name).cloned()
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
            |m| {
                m.call_slow_path(
                    SlowPath::miss_of(&self.fields),
                    &properties::READ,
                    [receiver, key],
                )
            },
        )
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("receiver", &self.receiver).child("key", &self.key);
        description.property("property", &self.name).cache("shapes", &self.fields);
    }
}
