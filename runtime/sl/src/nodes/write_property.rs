//! `receiver.name = value`, through an inline cache. It yields the value.

use std::sync::Arc;

use seaglass_engine::{
    Child, Description, Engine, Field, Flow, InlineCache, Kinds, Machine, Node, Shape, ShapeId,
    SlowPath,
};

use super::field_finder::FieldFinder;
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
    others: FieldFinder,
}

impl WriteProperty {
    pub(crate) fn new(receiver: Child, key: Child, value: Child, name: &str) -> Self {
        Self {
            receiver,
            key,
            value,
            name: name.into(),
            writes: InlineCache::default(),
            others: FieldFinder::default(),
        }
    }

    fn look_up(&self, engine: &Engine, shape: ShapeId) -> Option<Write> {
        match engine.heap().shape(shape).field(&self.name) {
            Some(field) => Some(Write::Replace(field.clone())),
            None => engine.heap().shape_with(shape, &self.name).map(Write::Add),
        }
    }

    #[track_caller]
    #[inline(never)]
    fn write_uncached<M: Machine>(
        &self,
        m: &mut M,
        operands @ [receiver, key, value]: [M::Value; 3],
    ) -> Flow<M> {
        let why = SlowPath::miss_of(&self.writes);
        let replace = |m: &mut M, slot| {
            m.store_field_at(receiver, &self.name, slot, value);
            Ok(value)
        };
        self.others.find(m, why, [receiver, key], replace, |m| {
            m.call_slow_path(why, &properties::WRITE_NAMED, operands)
        })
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
        let general = |m: &mut M| self.write_uncached(m, [receiver, key, value]);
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
