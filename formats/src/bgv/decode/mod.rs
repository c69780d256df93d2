//! Builds graphs, groups and properties from bytes that the scan has already passed over.
//!
//! The file may have changed since, so nothing that it says is trusted here either.

mod cache;
mod object;
mod payload;

use std::sync::Arc;

pub(crate) use cache::Cache;
use cache::Slot;

use crate::bgv::definitions::Definitions;
use crate::bgv::fault::{Parsed, malformed, nested_too_deeply, unknown_tag};
use crate::bgv::input::Input;
use crate::bgv::wire::{pool, value};
use crate::model::Links;
use crate::{Block, Graph, Group, Node, NodeId, Properties, Title, Value, Version, limits};

/// The most elements for which room is made on the word of a count.
const TRUSTED_COUNT: usize = 1 << 16;

pub(crate) struct Decoder<'a> {
    input: &'a mut Input,
    definitions: &'a Definitions,
    cache: &'a mut Cache,
    version: Version,
    /// How many subgraphs are open.
    graph_depth: usize,
    /// How many definitions are open.
    object_depth: usize,
    /// Whether the input has jumped back to an earlier definition.
    is_visiting: bool,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(
        input: &'a mut Input,
        definitions: &'a Definitions,
        cache: &'a mut Cache,
        version: Version,
    ) -> Self {
        cache.begin_record();
        let (graph_depth, object_depth, is_visiting) = (0, 0, false);
        Self { input, definitions, cache, version, graph_depth, object_depth, is_visiting }
    }

    pub(crate) fn group(&mut self) -> Parsed<Group> {
        Ok(Group {
            long_name: self.pooled_string()?,
            short_name: self.pooled_string()?,
            method: if let Value::Method(method) = self.object()? { Some(method) } else { None },
            bci: self.input.i32()?,
            properties: self.properties(None)?,
        })
    }

    /// A graph's title and properties.
    pub(crate) fn heading(&mut self) -> Parsed<(Title, Properties)> {
        Ok((self.title()?, self.properties(None)?))
    }

    pub(crate) fn graph(&mut self) -> Parsed<Graph> {
        let title = self.title()?;
        self.body(title)
    }

    fn title(&mut self) -> Parsed<Title> {
        if !self.version.has_formatted_titles() {
            let text = self.pooled_string()?;
            let numbered = text
                .split_once(':')
                .and_then(|(id, rest)| Some(Title::new(id.parse().ok()?, rest.trim())));
            return Ok(numbered.unwrap_or_else(|| Title::from(&*text)));
        }
        let id = self.input.i32()?;
        let format = self.inline_string()?.to_string();
        let count = self.input.count("title arguments")?;
        let arguments = if self.version.has_tagged_arguments() {
            self.repeat(count, |decoder| decoder.value(|_| Title::from("")))?
        } else {
            self.repeat(count, Self::object)?
        };
        Ok(Title { id, format, arguments })
    }

    fn body(&mut self, title: Title) -> Parsed<Graph> {
        let properties = self.properties(None)?;
        let count = self.input.count("nodes")?;
        let nodes = self.repeat(count, Self::node)?;
        let count = self.input.count("blocks")?;
        let blocks = self.repeat(count, Self::block)?;
        Ok(Graph::new(title, nodes).with_properties(properties).with_blocks(blocks))
    }

    fn node(&mut self) -> Parsed<Node> {
        let id = self.input.i32()?;
        let Value::NodeClass(class) = self.object()? else {
            return malformed(format!("the class of node {id} is not a node class"));
        };
        let has_predecessor = self.input.u8()? != 0;
        let properties = self.properties(Some(id))?;
        let mut links = Links::new();
        for port in &class.ports {
            let count = if port.is_list { self.input.u16()? } else { 1 };
            if port.is_list {
                links.push(count.into());
            }
            for _ in 0..count {
                links.push(self.input.i32()?);
            }
        }
        Ok(Node { id, class, has_predecessor, properties, links })
    }

    fn block(&mut self) -> Parsed<Block> {
        let id = self.input.i32()?;
        let mut ids = |of| {
            let count = self.input.count(of)?;
            self.repeat(count, |decoder| decoder.input.i32())
        };
        Ok(Block { id, nodes: ids("nodes in a block")?, successors: ids("successors of a block")? })
    }

    /// `owner` is the node that has them, after which its subgraphs are named.
    pub(crate) fn properties(&mut self, owner: Option<NodeId>) -> Parsed<Properties> {
        let count = self.input.property_count(self.version)?;
        let first_key = self.cache.open_keys.len();
        let mut values = Vec::with_capacity(count.min(TRUSTED_COUNT));
        loop {
            self.cached_properties(count, &mut values);
            if values.len() == count {
                return Ok(self.cache.close_properties(first_key, values));
            }
            let key = self.key()?;
            self.cache.open_keys.push(key);
            values.push(self.value(|cache| Title::new(owner.unwrap_or(-1), &**cache.name(key)))?);
        }
    }

    /// The short cut for most of a dump's bytes: a cached key with a cached object or a number.
    #[inline(always)]
    fn cached_properties(&mut self, count: usize, values: &mut Vec<Value>) {
        // No slot changes in a run of references, so one offset serves for all of them.
        let offset = self.input.offset();
        let at_hand = self.input.at_hand();
        let mut rest = at_hand;
        while values.len() < count
            && let Some((Slot { name: Some(key), .. }, after_key)) =
                self.cache.referenced(rest, offset)
        {
            let key = *key;
            rest = match after_key {
                [value::OBJECT, pool::NULL, after @ ..] => push(values, Value::Null, after),
                [value::OBJECT, object @ ..] => match self.cache.referenced(object, offset) {
                    Some((Slot { value: Value::String(text), .. }, after)) => {
                        push(values, Value::String(Arc::clone(text)), after)
                    }
                    Some((Slot { value: Value::Enum(constant), .. }, after)) => {
                        push(values, Value::Enum(constant.clone()), after)
                    }
                    Some((cached, after)) => push(values, cached.value.clone(), after),
                    None => break,
                },
                [value::INT, number @ ..]
                    if let Some((&bytes, after)) = number.split_first_chunk() =>
                {
                    push(values, Value::Int(i32::from_be_bytes(bytes)), after)
                }
                [value::DOUBLE, number @ ..]
                    if let Some((&bytes, after)) = number.split_first_chunk() =>
                {
                    push(values, Value::Double(f64::from_be_bytes(bytes)), after)
                }
                [tag @ (value::TRUE | value::FALSE), after @ ..] => {
                    push(values, Value::Bool(*tag == value::TRUE), after)
                }
                _ => break,
            };
            self.cache.open_keys.push(key);
        }
        self.input.consume(at_hand.len() - rest.len());
    }

    fn value(&mut self, subgraph_title: impl FnOnce(&Cache) -> Title) -> Parsed<Value> {
        Ok(match self.input.u8()? {
            value::OBJECT => self.object()?,
            value::INT => Value::Int(self.input.i32()?),
            value::LONG => Value::Long(self.input.i64()?),
            value::DOUBLE => Value::Double(self.input.f64()?),
            value::FLOAT => Value::Float(self.input.f32()?),
            value::TRUE => Value::Bool(true),
            value::FALSE => Value::Bool(false),
            value::ARRAY => self.array()?,
            value::SUBGRAPH => self.subgraph(subgraph_title(self.cache))?,
            tag => return unknown_tag("a value", tag),
        })
    }

    fn array(&mut self) -> Parsed<Value> {
        let element = self.input.u8()?;
        let Ok(length) = usize::try_from(self.input.i32()?) else { return Ok(Value::Null) };
        match element {
            value::OBJECT => self.repeat(length, Self::object).map(Value::from),
            value::INT => self.repeat(length, |decoder| decoder.input.i32()).map(Value::from),
            value::DOUBLE => self.repeat(length, |decoder| decoder.input.f64()).map(Value::from),
            tag => unknown_tag("an array's elements", tag),
        }
    }

    fn subgraph(&mut self, title: Title) -> Parsed<Value> {
        if self.graph_depth == limits::NESTING {
            return nested_too_deeply();
        }
        self.graph_depth += 1;
        let graph = self.body(title)?;
        self.graph_depth -= 1;
        Ok(Value::Graph(Arc::new(graph)))
    }

    #[inline(always)]
    fn repeat<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::with_capacity(count.min(TRUSTED_COUNT));
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }
}

/// Adds a value, and hands on the bytes after it.
#[inline(always)]
fn push<'a>(values: &mut Vec<Value>, value: Value, after: &'a [u8]) -> &'a [u8] {
    values.push(value);
    after
}
