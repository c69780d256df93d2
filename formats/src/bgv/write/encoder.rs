//! Turns groups, graphs and values into the bytes of one record.

use std::io;

use byteorder::{BigEndian, WriteBytesExt};

use super::pool::Pool;
use crate::bgv::wire::value;
use crate::{Graph, Group, Node, Properties, Value, limits};

pub(super) struct Encoder {
    pub(super) bytes: Vec<u8>,
    pub(super) pool: Pool,
}

impl Encoder {
    pub(super) fn new(pool_slots: u16) -> Self {
        Self { bytes: Vec::new(), pool: Pool::new(pool_slots) }
    }

    pub(super) fn group(&mut self, group: &Group) -> io::Result<()> {
        self.pooled(&group.long_name)?;
        self.pooled(&group.short_name)?;
        self.pooled(&group.method)?;
        self.int(group.bci)?;
        self.properties(&group.properties)
    }

    pub(super) fn graph(&mut self, graph: &Graph) -> io::Result<()> {
        let title = graph.title();
        self.int(title.id)?;
        self.blob(title.format.as_bytes())?;
        self.count(title.arguments.len())?;
        title.arguments.iter().try_for_each(|argument| self.value(argument, 0))?;
        self.body(graph, 0)
    }

    /// `depth` counts the graphs around this one.
    fn body(&mut self, graph: &Graph, depth: usize) -> io::Result<()> {
        if depth > limits::NESTING {
            return Err(too_many("nested subgraphs", depth, limits::NESTING));
        }
        self.properties_at(graph.properties(), depth)?;
        self.count(graph.nodes().len())?;
        graph.nodes().iter().try_for_each(|node| self.node(node, depth))?;
        self.count(graph.blocks().len())?;
        for block in graph.blocks() {
            self.int(block.id)?;
            self.ints(&block.nodes)?;
            self.ints(&block.successors)?;
        }
        Ok(())
    }

    fn node(&mut self, node: &Node, depth: usize) -> io::Result<()> {
        self.int(node.id())?;
        self.pooled(node.class())?;
        self.bytes.push(node.has_predecessor().into());
        self.properties_at(node.properties(), depth)?;
        for (port, ids) in node.ports() {
            if port.is_list() {
                self.short_count("edges at one port", ids.len())?;
            }
            ids.iter().try_for_each(|&id| self.int(id))?;
        }
        Ok(())
    }

    pub(super) fn properties(&mut self, properties: &Properties) -> io::Result<()> {
        self.properties_at(properties, 0)
    }

    fn properties_at(&mut self, properties: &Properties, depth: usize) -> io::Result<()> {
        self.short_count("properties", properties.len())?;
        for (key, value) in properties.shared_entries() {
            self.pooled(key)?;
            self.value(value, depth)?;
        }
        Ok(())
    }

    fn value(&mut self, property: &Value, depth: usize) -> io::Result<()> {
        match property {
            Value::Bool(truth) => self.tag(if *truth { value::TRUE } else { value::FALSE }),
            Value::Int(number) => self.tagged(value::INT, &number.to_be_bytes()),
            Value::Long(number) => self.tagged(value::LONG, &number.to_be_bytes()),
            Value::Float(number) => self.tagged(value::FLOAT, &number.to_be_bytes()),
            Value::Double(number) => self.tagged(value::DOUBLE, &number.to_be_bytes()),
            Value::Ints(numbers) => {
                self.tagged(value::ARRAY, &[value::INT])?;
                self.ints(numbers)
            }
            Value::Doubles(numbers) => {
                self.tagged(value::ARRAY, &[value::DOUBLE])?;
                self.count(numbers.len())?;
                numbers.iter().try_for_each(|&number| self.bytes.write_f64::<BigEndian>(number))
            }
            Value::List(elements) => {
                self.tagged(value::ARRAY, &[value::OBJECT])?;
                self.count(elements.len())?;
                elements.iter().try_for_each(|element| self.object(element))
            }
            Value::Graph(graph) => {
                self.tag(value::SUBGRAPH)?;
                self.body(graph, depth + 1)
            }
            object => {
                self.tag(value::OBJECT)?;
                self.object(object)
            }
        }
    }

    pub(super) fn tag(&mut self, tag: u8) -> io::Result<()> {
        self.bytes.write_u8(tag)
    }

    pub(super) fn tagged(&mut self, tag: u8, bytes: &[u8]) -> io::Result<()> {
        self.tag(tag)?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    pub(super) fn int(&mut self, number: i32) -> io::Result<()> {
        self.bytes.write_i32::<BigEndian>(number)
    }

    fn ints(&mut self, numbers: &[i32]) -> io::Result<()> {
        self.count(numbers.len())?;
        numbers.iter().try_for_each(|&number| self.int(number))
    }

    pub(super) fn count(&mut self, count: usize) -> io::Result<()> {
        self.int(count.try_into().map_err(|_| too_many("elements", count, i32::MAX as usize))?)
    }

    pub(super) fn short_count(&mut self, of: &str, count: usize) -> io::Result<()> {
        let count = count.try_into().map_err(|_| too_many(of, count, u16::MAX.into()))?;
        self.bytes.write_u16::<BigEndian>(count)
    }

    pub(super) fn blob(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() as u64 > limits::STRING_BYTES {
            return Err(too_many("bytes in a string", bytes.len(), limits::STRING_BYTES as usize));
        }
        self.count(bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}

fn too_many(of: &str, count: usize, limit: usize) -> io::Error {
    let message = format!("{count} {of} are over BGV's limit of {limit}");
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
