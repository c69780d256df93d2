//! Dumps to test with: written by the writer, or byte by byte.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use seaglass_formats::{
    Class, Dump, EdgeKind, Graph, Group, Location, Method, Node, NodeClass, SourcePosition, Title,
    Writer,
};

/// A chain of nodes with positions. Every phase brings new strings and reuses earlier ones.
pub(crate) fn phase(number: i32, nodes: i32) -> Graph {
    let class = NodeClass::new("test.AddNode", "").with_input("x", EdgeKind::Value).shared();
    let method = Method::new(Class::new("test.Adder"), "add");
    let nodes = (0..nodes).map(|id| {
        let location = Location::new("sl", "file:///add.sl", id / 2 + number);
        Node::new(id, &class)
            .with_edges("x", [id - 1])
            .with_property("stamp", format!("stamp {}", id + number))
            .with_property("weight", id)
            .with_property(
                Node::POSITION_KEY,
                SourcePosition::new(method.clone(), 0, [location], None),
            )
    });
    Graph::new(Title::new(number, format!("After step {number}")), nodes.collect())
}

pub(crate) fn phases(count: i32, nodes: i32) -> Vec<Graph> {
    (0..count).map(|number| phase(number, nodes)).collect()
}

pub(crate) fn written(graphs: &[Graph]) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new()).unwrap();
    writer.begin_group(&Group::new("group")).unwrap();
    graphs.iter().for_each(|graph| writer.write_graph(graph).unwrap());
    writer.finish().unwrap()
}

pub(crate) fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn open(bytes: impl Into<Vec<u8>>) -> Dump {
    Dump::from_bytes("test.bgv", bytes.into()).unwrap()
}

pub(crate) fn all_graphs(dump: &Dump) -> Vec<Graph> {
    let mut reader = dump.reader();
    dump.graphs().iter().map(|entry| reader.graph(entry.index).unwrap()).collect()
}

pub(crate) fn warnings(dump: &Dump) -> String {
    dump.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

pub(crate) fn offset_of(bytes: &[u8], text: &str) -> usize {
    bytes.windows(text.len()).position(|window| window == text.as_bytes()).unwrap()
}

/// BGV by hand, for what the writer would never write.
pub(crate) struct Bytes(pub(crate) Vec<u8>);

impl Bytes {
    pub(crate) const NULL: u8 = 5;

    /// A header and an open group.
    pub(crate) fn stream(major: u8) -> Self {
        let header = Self(b"BIGV".to_vec()).raw([major, 0]);
        header.raw([0]).string(900, "group").raw([Self::NULL; 2]).int(0).short(0)
    }

    /// A graph up to its number of nodes, as from version 2 on.
    pub(crate) fn graph(self, nodes: i32) -> Self {
        self.raw([1]).int(0).text("title").int(0).short(0).int(nodes)
    }

    /// A node up to its number of properties. Its class has no ports.
    pub(crate) fn node(self, id: i32, properties: u16) -> Self {
        let class = self.int(id).define(901, 6).class(902, "test.ThingNode");
        class.text("").short(0).short(0).raw([0]).short(properties)
    }

    /// A key, and the tag of an object as its value.
    pub(crate) fn key(self, key: &str) -> Self {
        self.string(903, key).raw([0])
    }

    pub(crate) fn no_blocks(self) -> Vec<u8> {
        self.int(0).0
    }

    pub(crate) fn define(self, slot: u16, kind: u8) -> Self {
        self.raw([0]).short(slot).raw([kind])
    }

    pub(crate) fn refer(self, slot: u16) -> Self {
        self.raw([1]).short(slot)
    }

    pub(crate) fn string(self, slot: u16, text: &str) -> Self {
        self.define(slot, 1).text(text)
    }

    pub(crate) fn class(self, slot: u16, name: &str) -> Self {
        self.define(slot, 3).text(name).raw([0])
    }

    pub(crate) fn text(self, text: &str) -> Self {
        self.int(text.len() as i32).raw(text)
    }

    pub(crate) fn int(self, number: i32) -> Self {
        self.raw(number.to_be_bytes())
    }

    pub(crate) fn short(self, number: u16) -> Self {
        self.raw(number.to_be_bytes())
    }

    pub(crate) fn raw(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.extend(bytes.as_ref());
        self
    }
}
