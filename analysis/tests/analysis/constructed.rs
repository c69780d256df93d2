//! Small Graal-like graphs, for what no sample dump has.

#![allow(dead_code, reason = "the binary's tests use it too, and each a different part")]

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use seaglass_formats::{
    Class, EdgeKind, Graph, Group, Location, Method, Node, NodeClass, NodeId, SourcePosition,
    Writer,
};

pub(super) const PROGRAM: &str = "file:///elsewhere/app/main.toy";

/// Builds a straight run of fixed nodes, and the values that they use.
pub(super) struct Ir {
    first_id: NodeId,
    nodes: Vec<Node>,
    last_fixed: usize,
    position: Option<Arc<SourcePosition>>,
}

impl Ir {
    pub(super) fn starting_at(first_id: NodeId) -> Self {
        let start = graal_class("StartNode", "").with_successor("next").shared();
        Self { first_id, nodes: vec![Node::new(first_id, &start)], last_fixed: 0, position: None }
    }

    /// Later nodes come from this guest line, by way of a method of this interpreter class.
    pub(super) fn at(&mut self, line: i32, class: &str) -> &mut Self {
        let root = java_frame("toy.RootNode", 9, &[], None);
        let guest = [Location::new("toy", PROGRAM, line)];
        self.position = Some(java_frame(&format!("toy.{class}"), 5, &guest, Some(root)));
        self
    }

    /// Adds a floating node. `class` may go on with a space and a template.
    pub(super) fn value(&mut self, class: &str, inputs: &[(&str, &[NodeId])]) -> NodeId {
        let (name, template) = class.split_once(' ').unwrap_or((class, ""));
        let kind = |port: &str| match port {
            "callTarget" | "commit" => EdgeKind::Extension,
            "condition" => EdgeKind::Condition,
            "stateAfter" => EdgeKind::State,
            _ => EdgeKind::Value,
        };
        let class = (inputs.iter()).fold(graal_class(name, template), |class, (port, _)| {
            class.with_input_list(*port, kind(port))
        });
        let is_fixed = ["Invoke", "Commit", "Fixed", "Store", "Load", "Box", "Return", "Deopt"]
            .iter()
            .any(|start| name.starts_with(start));
        let class = if is_fixed { class.with_successor("next") } else { class }.shared();
        let id = self.first_id + self.nodes.len() as NodeId;
        let node = Node::new(id, &class).with_property(Node::POSITION_KEY, self.position.clone());
        self.nodes.push(
            inputs.iter().fold(node, |node, (port, ids)| node.with_edges(port, ids.to_vec())),
        );
        if is_fixed {
            let last = std::mem::replace(&mut self.last_fixed, self.nodes.len() - 1);
            self.nodes[last] = self.nodes[last].clone().with_edges("next", [id]);
        }
        id
    }

    pub(super) fn set(&mut self, id: NodeId, key: &str, value: impl Into<seaglass_formats::Value>) {
        let node = &mut self.nodes[(id - self.first_id) as usize];
        *node = node.clone().with_property(key, value);
    }

    pub(super) fn virtual_object(&mut self, class: &str) -> NodeId {
        let object = self.value("VirtualInstanceNode", &[]);
        self.set(object, "type", Class::new(class));
        object
    }

    /// Allocates a virtual object, and gives its `AllocatedObject`.
    pub(super) fn allocate(&mut self, object: NodeId, fields: &[NodeId]) -> NodeId {
        let commit = self
            .value("CommitAllocationNode", &[("virtualObjects", &[object]), ("values", fields)]);
        self.value("AllocatedObjectNode", &[("virtualObject", &[object]), ("commit", &[commit])])
    }

    pub(super) fn call(&mut self, target: &str, arguments: &[NodeId]) -> NodeId {
        let call_target = self.value("MethodCallTargetNode", &[("arguments", arguments)]);
        let call =
            self.value("InvokeNode Invoke#{p#targetMethod}", &[("callTarget", &[call_target])]);
        self.set(call, "targetMethod", target);
        call
    }

    pub(super) fn graph(&self, phase: &str) -> Graph {
        Graph::new(phase, self.nodes.clone())
    }
}

fn graal_class(name: &str, template: &str) -> NodeClass {
    NodeClass::new(format!("jdk.graal.compiler.nodes.{name}"), template)
}

/// A frame of `class.execute`, with the guest stack from there outwards.
pub(super) fn java_frame(
    class: &str,
    line: i32,
    guests: &[Location],
    caller: Option<Arc<SourcePosition>>,
) -> Arc<SourcePosition> {
    let outermost = class.rsplit('.').next().unwrap().split('$').next().unwrap();
    let own = Location::new("Java", format!("{outermost}.java"), line);
    SourcePosition::new(
        Method::new(Class::new(class), "execute"),
        0,
        [&[own], guests].concat(),
        caller,
    )
}

/// Writes a compilation of the guest function `function`, as GraalVM 24 arranges one.
pub(super) fn write_compilation(
    folder: &Path,
    function: &str,
    call_tree: Option<&Graph>,
    phases: &[Graph],
) -> PathBuf {
    let path = write_file(folder, &format!("{function}.bgv"), "");
    let mut writer = Writer::new(File::create(&path).unwrap()).unwrap();
    writer.begin_group(&Group::new(format!("TruffleIR.Tier2.{function}()"))).unwrap();
    if let Some(tree) = call_tree {
        writer.begin_group(&Group::new("Call Tree")).unwrap();
        writer.write_graph(tree).unwrap();
        writer.end_group().unwrap();
    }
    phases.iter().for_each(|graph| writer.write_graph(graph).unwrap());
    writer.finish().unwrap();
    path
}

/// Writes a file, and the folders that lead to it.
pub(super) fn write_file(root: &Path, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path =
        root.join(if cfg!(windows) { name.replace(['<', '>', '*'], "_") } else { name.into() });
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path
}
