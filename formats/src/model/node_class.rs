//! What all nodes of one kind share: a class, a template for their names, and their ports.

use std::sync::{Arc, LazyLock};

use super::{Class, EnumValue};

/// What an edge means: control flow, or one of Graal's input types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EdgeKind {
    /// Control goes on to the node, or it is a child in a tree.
    Successor,
    /// An operand.
    Value,
    /// The last write to the memory that is used.
    Memory,
    /// The test of a branch or guard.
    Condition,
    /// The state to deoptimise to.
    State,
    /// A check that must have passed.
    Guard,
    /// A point above which the node may not float.
    Anchor,
    /// Structure, such as a phi's merge or a merge's ends.
    Association,
    /// A part of the node that is kept in another node, such as a call's target.
    Extension,
    /// An input of any type.
    Unchecked,
    /// An input with no type, or one that Graal does not have.
    Other,
}

impl EdgeKind {
    /// Graal's `InputType`, by ordinal.
    const INPUT_TYPES: [Self; 9] = [
        Self::Value,
        Self::Memory,
        Self::Condition,
        Self::State,
        Self::Guard,
        Self::Anchor,
        Self::Association,
        Self::Extension,
        Self::Unchecked,
    ];

    /// The name that Graal and IGV use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Successor => "Successor",
            Self::Value => "Value",
            Self::Memory => "Memory",
            Self::Condition => "Condition",
            Self::State => "State",
            Self::Guard => "Guard",
            Self::Anchor => "Anchor",
            Self::Association => "Association",
            Self::Extension => "Extension",
            Self::Unchecked => "Unchecked",
            Self::Other => "Other",
        }
    }
}

static INPUT_TYPE: LazyLock<Arc<Class>> = LazyLock::new(|| {
    let constants = EdgeKind::INPUT_TYPES.map(EdgeKind::name);
    Class::enumeration("jdk.graal.compiler.nodeinfo.InputType", constants)
});

/// A named place on a node for one edge, or for a list of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub(crate) name: Arc<str>,
    pub(crate) is_list: bool,
    kind: EdgeKind,
    pub(crate) input_type: Option<EnumValue>,
}

impl Port {
    pub(crate) fn input(name: Arc<str>, is_list: bool, input_type: Option<EnumValue>) -> Self {
        let type_name = input_type.as_ref().map(EnumValue::name);
        let known = EdgeKind::INPUT_TYPES.into_iter().find(|kind| Some(kind.name()) == type_name);
        Self { name, is_list, kind: known.unwrap_or(EdgeKind::Other), input_type }
    }

    pub(crate) fn successor(name: Arc<str>, is_list: bool) -> Self {
        Self { name, is_list, kind: EdgeKind::Successor, input_type: None }
    }

    /// Its name, such as `condition`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it holds any number of edges.
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// What its edges mean.
    pub fn kind(&self) -> EdgeKind {
        self.kind
    }

    /// The name of its edges' type, also when [`kind`](Self::kind) does not know it.
    pub fn type_name(&self) -> &str {
        self.input_type.as_ref().map_or(self.kind.name(), EnumValue::name)
    }
}

/// A kind of node.
///
/// ```
/// # use seaglass_formats::{EdgeKind, NodeClass};
/// let load = NodeClass::new("my.LoadFieldNode", "LoadField#{p#field/s}")
///     .with_input("object", EdgeKind::Value)
///     .with_successor("next")
///     .shared();
/// assert_eq!(load.simple_name(), "LoadFieldNode");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeClass {
    pub(crate) class: Arc<Class>,
    pub(crate) template: Box<str>,
    /// The inputs, then the successors: the order in which a node stores its edges.
    pub(crate) ports: Vec<Port>,
    pub(crate) input_count: usize,
}

impl NodeClass {
    /// A class with no ports. In the template, `{p#key}` stands for a property and `{i#port}` for
    /// the ids at a port. With an empty template, nodes are named after the class.
    pub fn new(name: impl Into<Arc<str>>, template: impl Into<Box<str>>) -> Self {
        let class = Class::new(name);
        Self { class, template: template.into(), ports: Vec::new(), input_count: 0 }
    }

    /// Adds a port for one input.
    #[must_use]
    pub fn with_input(self, name: impl Into<Arc<str>>, kind: EdgeKind) -> Self {
        self.with_port(Port::input(name.into(), false, INPUT_TYPE.constant(kind.name())))
    }

    /// Adds a port for a list of inputs.
    #[must_use]
    pub fn with_input_list(self, name: impl Into<Arc<str>>, kind: EdgeKind) -> Self {
        self.with_port(Port::input(name.into(), true, INPUT_TYPE.constant(kind.name())))
    }

    /// Adds a port for one successor.
    #[must_use]
    pub fn with_successor(self, name: impl Into<Arc<str>>) -> Self {
        self.with_port(Port::successor(name.into(), false))
    }

    /// Adds a port for a list of successors.
    #[must_use]
    pub fn with_successor_list(self, name: impl Into<Arc<str>>) -> Self {
        self.with_port(Port::successor(name.into(), true))
    }

    pub(crate) fn with_port(mut self, port: Port) -> Self {
        if port.kind == EdgeKind::Successor {
            self.ports.push(port);
        } else {
            self.ports.insert(self.input_count, port);
            self.input_count += 1;
        }
        self
    }

    /// The finished class, ready to give to nodes.
    pub fn shared(self) -> Arc<Self> {
        Arc::new(self)
    }

    /// The full class name, such as `jdk.graal.compiler.nodes.IfNode`.
    pub fn name(&self) -> &str {
        &self.class.name
    }

    /// The class name without its package, such as `IfNode`.
    pub fn simple_name(&self) -> &str {
        self.class.simple_name()
    }

    /// The name of a node that has no template, such as `If`.
    pub fn short_name(&self) -> &str {
        match self.simple_name() {
            whole @ ("StartNode" | "EndNode") => whole,
            simple => simple.strip_suffix("Node").unwrap_or(simple),
        }
    }

    /// The template for its nodes' names. It is often empty.
    pub fn template(&self) -> &str {
        &self.template
    }

    /// The input ports.
    pub fn inputs(&self) -> &[Port] {
        &self.ports[..self.input_count]
    }

    /// The successor ports.
    pub fn successors(&self) -> &[Port] {
        &self.ports[self.input_count..]
    }
}
