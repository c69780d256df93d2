//! The contents of each kind of pool object.
//!
//! A part of the wrong kind, such as a damaged file may have, becomes a placeholder: the rest of
//! the graph is still worth having.

use std::borrow::Cow;
use std::sync::Arc;

use super::Decoder;
use crate::bgv::fault::{Parsed, unknown_tag};
use crate::bgv::wire::{flavour, pool};
use crate::{Class, EnumValue, Field, Location, Method, NodeClass, Port, Signature, Value};

const UNKNOWN: &str = "?";

/// A source position without its caller.
pub(super) struct Frame {
    pub(super) method: Arc<Method>,
    pub(super) bci: i32,
    pub(super) locations: Box<[Location]>,
}

impl Decoder<'_> {
    pub(super) fn payload(&mut self, kind: u8) -> Parsed<Value> {
        Ok(match kind {
            pool::STRING => Value::String(self.inline_string()?.into()),
            pool::ENUM => {
                EnumValue { class: self.pooled_class()?, ordinal: self.input.i32()? }.into()
            }
            pool::CLASS => self.class()?.into(),
            pool::METHOD => self.method()?.into(),
            pool::NODE_CLASS => self.node_class()?.into(),
            pool::FIELD => self.field()?.into(),
            pool::SIGNATURE => self.signature()?.into(),
            pool::NODE => match (self.input.i32()?, self.object()?) {
                (id, Value::NodeClass(class)) => Value::Node(id, class),
                (id, _) => Value::Node(id, NodeClass::new(UNKNOWN, "").shared()),
            },
            _ => return unknown_tag("a kind of pool object", kind),
        })
    }

    pub(super) fn frame(&mut self) -> Parsed<Frame> {
        let method = match self.object()? {
            Value::Method(method) => method,
            _ => Method::new(Class::new(UNKNOWN), UNKNOWN),
        };
        let bci = self.input.i32()?;
        let mut locations = std::mem::take(&mut self.cache.spare_locations);
        while !self.at_list_end()? {
            let uri = self.pooled_string()?;
            if !self.version.has_location_lists() {
                locations.push(Location::new("Java", uri, self.input.i32()?));
                break;
            }
            let language = self.language(locations.last())?;
            let line = self.input.i32()?;
            let start = self.input.i32()?;
            let end = self.input.i32()?;
            locations.push(Location { uri, language, line, start, end });
        }
        let frame = Frame { method, bci, locations: locations.drain(..).collect() };
        self.cache.spare_locations = locations;
        Ok(frame)
    }

    /// Every location spells its language out, and all should share one copy.
    fn language(&mut self, previous: Option<&Location>) -> Parsed<Arc<str>> {
        let mut bytes = std::mem::take(&mut self.cache.scratch);
        self.input.blob(&mut bytes)?;
        let language = match previous {
            Some(previous) if previous.language.as_bytes() == bytes => &previous.language,
            _ => {
                let name = self.cache.intern(&String::from_utf8_lossy(&bytes));
                self.cache.name(name)
            }
        };
        let language = Arc::clone(language);
        self.cache.scratch = bytes;
        Ok(language)
    }

    pub(super) fn inline_string(&mut self) -> Parsed<Cow<'_, str>> {
        self.input.blob(&mut self.cache.scratch)?;
        let bytes = &self.cache.scratch;
        // The strict check is several times as fast as the lossy one.
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed))
    }

    pub(super) fn pooled_string(&mut self) -> Parsed<Arc<str>> {
        Ok(match self.object()? {
            Value::String(text) => text,
            Value::Class(class) => Arc::clone(&class.name),
            Value::Null => Arc::default(),
            _ => UNKNOWN.into(),
        })
    }

    fn pooled_class(&mut self) -> Parsed<Arc<Class>> {
        Ok(match self.object()? {
            Value::Class(class) => class,
            Value::String(name) => Class::new(name),
            _ => Class::new(UNKNOWN),
        })
    }

    fn class(&mut self) -> Parsed<Arc<Class>> {
        let name: Arc<str> = self.inline_string()?.into();
        match self.input.u8()? {
            flavour::PLAIN => Ok(Class::new(name)),
            flavour::ENUM => {
                let count = self.input.count("enum constants")?;
                Ok(Class::enumeration(name, self.repeat(count, Self::pooled_string)?))
            }
            tag => unknown_tag("a kind of class", tag),
        }
    }

    fn method(&mut self) -> Parsed<Arc<Method>> {
        let class = self.pooled_class()?;
        let name = self.pooled_string()?;
        let signature = match self.object()? {
            Value::Signature(signature) => signature,
            _ => Arc::default(),
        };
        let modifiers = self.input.i32()?;
        let mut bytes = Vec::new();
        let bytecode = self.input.blob(&mut bytes)?.then(|| bytes.into());
        Ok(Arc::new(Method { class, name, signature, modifiers, bytecode }))
    }

    fn field(&mut self) -> Parsed<Arc<Field>> {
        Ok(Arc::new(Field {
            class: self.pooled_class()?,
            name: self.pooled_string()?,
            type_name: self.pooled_string()?,
            modifiers: self.input.i32()?,
        }))
    }

    fn signature(&mut self) -> Parsed<Arc<Signature>> {
        let count = self.input.u16()?.into();
        let parameters = self.repeat(count, Self::pooled_string)?.into();
        Ok(Arc::new(Signature { parameters, result: self.pooled_string()? }))
    }

    fn node_class(&mut self) -> Parsed<Arc<NodeClass>> {
        let class = if self.version.has_formatted_titles() {
            self.pooled_class()?
        } else {
            Class::new(self.inline_string()?)
        };
        let template = self.inline_string()?.into();
        let input_count = self.input.u16()?.into();
        let mut ports = self.repeat(input_count, |decoder| {
            let is_list = decoder.input.u8()? != 0;
            let name = decoder.pooled_string()?;
            let input_type = match decoder.object()? {
                Value::Enum(constant) => Some(constant),
                _ => None,
            };
            Ok(Port::input(name, is_list, input_type))
        })?;
        for _ in 0..self.input.u16()? {
            let is_list = self.input.u8()? != 0;
            ports.push(Port::successor(self.pooled_string()?, is_list));
        }
        Ok(Arc::new(NodeClass { class, template, ports, input_count }))
    }
}
