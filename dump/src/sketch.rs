//! Builds a BGV node and its class in one go.
//!
//! BGV declares a class's ports once and gives each node only the ids. Saying both together keeps
//! each port next to what it holds.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{EdgeKind, Node, NodeClass, NodeId, Properties, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
struct PortSketch {
    name: Cow<'static, str>,
    kind: EdgeKind,
    is_list: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ClassSketch {
    package: &'static str,
    name: &'static str,
    template: &'static str,
    ports: Vec<PortSketch>,
}

/// The classes and property keys made so far, so that each is written to a file once.
#[derive(Default)]
pub(crate) struct Classes {
    classes: FxHashMap<ClassSketch, Arc<NodeClass>>,
    keys: FxHashMap<&'static str, Arc<str>>,
}

pub(crate) struct Sketch {
    class: ClassSketch,
    ids: Vec<Vec<NodeId>>,
    properties: Vec<(&'static str, Value)>,
}

impl Sketch {
    /// Of the class `package` + `name`.
    pub(crate) fn new(package: &'static str, name: &'static str, template: &'static str) -> Self {
        let class = ClassSketch { package, name, template, ports: Vec::new() };
        Self { class, ids: Vec::new(), properties: Vec::new() }
    }

    fn port(
        mut self,
        name: Cow<'static, str>,
        kind: EdgeKind,
        is_list: bool,
        ids: Vec<NodeId>,
    ) -> Self {
        self.class.ports.push(PortSketch { name, kind, is_list });
        self.ids.push(ids);
        self
    }

    /// A port with one edge, or none.
    pub(crate) fn edge(
        self,
        name: impl Into<Cow<'static, str>>,
        kind: EdgeKind,
        id: impl Into<Option<NodeId>>,
    ) -> Self {
        self.port(name.into(), kind, false, vec![id.into().unwrap_or(Node::NONE)])
    }

    pub(crate) fn edges(
        self,
        name: &'static str,
        kind: EdgeKind,
        ids: impl IntoIterator<Item = NodeId>,
    ) -> Self {
        self.port(name.into(), kind, true, ids.into_iter().collect())
    }

    pub(crate) fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.properties.push((key, value.into()));
        self
    }

    /// Leaves the property out if there is no value.
    pub(crate) fn with_any(self, key: &'static str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    pub(crate) fn finish(self, id: NodeId, classes: &mut Classes) -> Node {
        if !classes.classes.contains_key(&self.class) {
            classes.classes.insert(self.class.clone(), self.class.declare());
        }
        let ports = self.class.ports.iter().zip(self.ids);
        let node = ports.fold(Node::new(id, &classes.classes[&self.class]), |node, (port, ids)| {
            node.with_edges(&port.name, ids)
        });
        let shared = |(key, value): (&'static str, Value)| {
            (Arc::clone(classes.keys.entry(key).or_insert_with(|| key.into())), value)
        };
        node.with_properties(self.properties.into_iter().map(shared).collect::<Properties>())
    }
}

impl ClassSketch {
    fn declare(&self) -> Arc<NodeClass> {
        let class = NodeClass::new(format!("{}{}", self.package, self.name), self.template);
        let with_port = |class: NodeClass, port: &PortSketch| match (port.kind, port.is_list) {
            (EdgeKind::Successor, false) => class.with_successor(&*port.name),
            (EdgeKind::Successor, true) => class.with_successor_list(&*port.name),
            (kind, false) => class.with_input(&*port.name, kind),
            (kind, true) => class.with_input_list(&*port.name, kind),
        };
        self.ports.iter().fold(class, with_port).shared()
    }
}
