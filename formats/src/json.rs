//! Graphs, nodes and properties as JSON, through `serde`.
//!
//! JSON has no NaN or infinities, so they become the strings `"NaN"`, `"Infinity"` and
//! `"-Infinity"`. Nodes share long inlining stacks, so each frame is written once, in the array
//! `frames` that ends the object: a position is `{"frame": 3}`, and so is a frame's `caller`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;

use crate::inert::InertJson;
use crate::model::text::special_name;
use crate::{Dump, Edge, Graph, Length, Location, Node, Properties, SourcePosition, Value};

/// Writes a value on one line. Any character that a terminal would act on is an escape in it.
pub fn write(output: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(output, InertJson))?)
}

/// A graph: `name`, `properties`, `nodes`, `edges`, `blocks` and `frames`.
pub struct GraphJson<'a>(pub &'a Graph);

/// A node as it is in a graph's `nodes`, with the `edges` at it and its `frames`.
pub struct NodeJson<'a>(pub &'a Graph, pub &'a Node);

/// An object with a member for each property. A position in it is its text.
pub struct PropertiesJson<'a>(pub &'a Properties);

/// Where a graph is: `file`, `index` and `groups`. Flatten it into an object that says more.
#[derive(serde::Serialize)]
pub struct Place<'a> {
    file: Cow<'a, str>,
    index: usize,
    groups: Vec<Cow<'a, str>>,
}

impl<'a> Place<'a> {
    /// The place of the graph at `index`.
    pub fn new(dump: &'a Dump, index: usize) -> Self {
        let groups = dump.groups_of(index).into_iter().map(|group| group.name()).collect();
        Self { file: dump.path().to_string_lossy(), index, groups }
    }

    /// One object with the members of the place and of `content`.
    pub fn with(self, content: impl Serialize) -> impl Serialize {
        #[derive(serde::Serialize)]
        struct Both<A, B> {
            #[serde(flatten)]
            place: A,
            #[serde(flatten)]
            content: B,
        }
        Both { place: self, content }
    }
}

impl Serialize for GraphJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (graph, frames) = (self.0, &Frames::default());
        let nodes = graph.nodes().iter().map(|node| Framed(node, Some(frames)));
        let blocks = graph.blocks().iter().map(
            |block| json!({"id": block.id, "nodes": block.nodes, "successors": block.successors}),
        );
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &graph.name())?;
        map.serialize_entry("properties", &Framed(graph.properties(), Some(frames)))?;
        map.serialize_entry("nodes", &Array(nodes))?;
        map.serialize_entry("edges", &Array(graph.edges().map(EdgeJson::from)))?;
        map.serialize_entry("blocks", &Array(blocks))?;
        map.serialize_entry("frames", frames)?;
        map.end()
    }
}

impl Serialize for NodeJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(graph, node), frames) = (self, &Frames::default());
        let mentions = graph.predecessors(node.id()).chain(graph.users(node.id()));
        let edges = node.edges().chain(mentions.filter(|edge| edge.from != edge.to));
        let mut map = serializer.serialize_map(None)?;
        node_members(&mut map, node, Some(frames))?;
        map.serialize_entry("block", &graph.block_of(node.id()).map(|block| block.id))?;
        map.serialize_entry("edges", &Array(edges.map(EdgeJson::from)))?;
        map.serialize_entry("frames", frames)?;
        map.end()
    }
}

impl Serialize for PropertiesJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Framed(self.0, None).serialize(serializer)
    }
}

/// An array that is never held in memory.
struct Array<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

#[derive(serde::Serialize)]
struct EdgeJson<'a> {
    from: i32,
    to: i32,
    port: &'a str,
    index: Option<usize>,
    kind: &'a str,
}

impl<'a> From<Edge<'a>> for EdgeJson<'a> {
    fn from(Edge { from, to, port, index }: Edge<'a>) -> Self {
        let index = port.is_list().then_some(index);
        Self { from, to, port: port.name(), index, kind: port.type_name() }
    }
}

/// Something that may hold positions, and the table that numbers their frames.
struct Framed<'t, 'a, T>(&'a T, Option<&'t Frames<'a>>);

fn node_members<'a, M: SerializeMap>(
    map: &mut M,
    node: &'a Node,
    frames: Option<&Frames<'a>>,
) -> Result<(), M::Error> {
    map.serialize_entry("id", &node.id())?;
    map.serialize_entry("name", &node.name())?;
    map.serialize_entry("class", node.class().name())?;
    map.serialize_entry("properties", &Framed(node.properties(), frames))
}

impl Serialize for Framed<'_, '_, Node> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        node_members(&mut map, self.0, self.1)?;
        map.end()
    }
}

impl Serialize for Framed<'_, '_, Properties> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, Framed(value, self.1))))
    }
}

impl Serialize for Framed<'_, '_, Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0, self.1) {
            (Value::Null, _) => serializer.serialize_none(),
            (Value::Bool(truth), _) => truth.serialize(serializer),
            (Value::Int(number), _) => number.serialize(serializer),
            (Value::Long(number), _) => number.serialize(serializer),
            (Value::Float(number), _) if number.is_finite() => number.serialize(serializer),
            (Value::Double(number), _) => Double(*number).serialize(serializer),
            (Value::Enum(constant), _) => constant.name().serialize(serializer),
            (Value::Ints(numbers), _) => numbers.serialize(serializer),
            (Value::Doubles(numbers), _) => {
                serializer.collect_seq(numbers.iter().copied().map(Double))
            }
            (Value::List(values), frames) => {
                serializer.collect_seq(values.iter().map(|value| Framed(value, frames)))
            }
            (Value::Node(id, _), _) => serializer.collect_map([("node", id)]),
            (Value::Graph(graph), _) => serializer.collect_map([("graph", GraphJson(graph))]),
            (Value::Position(position), Some(frames)) => {
                FrameNumber { frame: frames.number(position) }.serialize(serializer)
            }
            (other, _) => other.text().serialize(serializer),
        }
    }
}

struct Double(f64);

impl Serialize for Double {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match special_name(self.0) {
            Some(name) => serializer.serialize_str(name),
            None => serializer.serialize_f64(self.0),
        }
    }
}

#[derive(serde::Serialize)]
struct LocationJson<'a> {
    language: &'a str,
    uri: &'a str,
    line: i32,
    start: i32,
    end: i32,
}

impl<'a> From<&'a Location> for LocationJson<'a> {
    fn from(&Location { ref language, ref uri, line, start, end }: &'a Location) -> Self {
        Self { language, uri, line, start, end }
    }
}

#[derive(serde::Serialize)]
struct FrameNumber {
    frame: usize,
}

/// The frames that have been mentioned so far, each after its caller.
#[derive(Default)]
struct Frames<'a> {
    in_order: RefCell<Vec<&'a SourcePosition>>,
    numbers: RefCell<FxHashMap<&'a SourcePosition, usize>>,
}

impl<'a> Frames<'a> {
    fn number(&self, position: &'a SourcePosition) -> usize {
        let mut in_order = self.in_order.borrow_mut();
        let mut numbers = self.numbers.borrow_mut();
        let new: Vec<_> =
            position.frames().take_while(|frame| !numbers.contains_key(frame)).collect();
        for frame in new.into_iter().rev() {
            numbers.insert(frame, in_order.len());
            in_order.push(frame);
        }
        numbers[position]
    }
}

impl Serialize for Frames<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct FrameJson<L> {
            method: String,
            bci: i32,
            locations: L,
            caller: Option<FrameNumber>,
        }
        let numbers = self.numbers.borrow();
        serializer.collect_seq(self.in_order.borrow().iter().map(|frame| FrameJson {
            method: Value::from(frame.method().clone()).text_at(Length::Medium).into_owned(),
            bci: frame.bci(),
            locations: Array(frame.locations().iter().map(LocationJson::from)),
            caller: frame.caller().map(|caller| FrameNumber { frame: numbers[&**caller] }),
        }))
    }
}
