//! `receiver.name = value`, through an inline cache. It yields the value.

use std::sync::Arc;

use seaglass_engine::{
    Child, Description, Engine, Field, Flow, InlineCache, Kinds, Machine, Node, Shape, ShapeId,
    SlowPath,
};

use crate::{errors, properties};

/// What the write does to an object of one shape.
enum Write {
    Replace(Field),
    /// The property is new, and the object moves on to this shape.
    Add(Shape),
}

pub(crate) struct WriteProperty {
    receiver: Child,
    /// The name as an expression, for tools and for the general case.
    key: Child,
    value: Child,
    name: Arc<str>,
    writes: InlineCache<ShapeId, Write>,
}

impl WriteProperty {
    pub(crate) fn new(receiver: Child, key: Child, value: Child, name: &str) -> Self {
        Self { receiver, key, value, name: name.into(), writes: InlineCache::default() }
    }

    fn look_up(&self, engine: &Engine, shape: ShapeId) -> Option<Write> {
        match engine.heap().shape(shape).field(&self.name) {
            Some(field) => Some(Write::Replace(field.clone())),
            None => engine.heap().shape_with(shape, &self.name).map(Write::Add),
        }
    }
}

impl Node for WriteProperty {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let receiver = m.execute(&self.receiver)?;
        let key = m.execute(&self.key)?;
        let value = m.execute(&self.value)?;
        let is_object = m.is_kind(receiver, Kinds::OBJECT);
        m.require(is_object, [key], errors::undefined_property)?;
        let cached = |m: &mut M, write: &Write| {
            match write {
                Write::Replace(field) => m.store_field(receiver, field, value),
                Write::Add(grown) => m.add_field(receiver, grown, value),
            }
            Ok(value)
        };
        let general = |m: &mut M| {
            m.call_slow_path(
                SlowPath::miss_of(&self.writes),
                &properties::WRITE_NAMED,
                [receiver, key, value],
            )
        };
        m.by_shape(
            receiver,
            &self.writes,
            |engine, shape| self.look_up(engine, shape),
            cached,
            general,
        )?;
        Ok(value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description
            .child("receiver", &self.receiver)
            .child("key", &self.key)
            .child("value", &self.value);
        description.property("property", &self.name).cache("shapes", &self.writes);
    }
}
