//! The bytecode of a method that was compiled or inlined, with the nodes that each instruction became.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Group, NodeId, SourcePosition};

use crate::Analysis;
use crate::compilations::GraphRef;
use crate::dialect;

/// An instruction, or a remark on the one before it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Instruction {
    /// Its bytecode index. A remark has none.
    pub index: Option<u32>,
    /// What it says.
    pub text: String,
    /// The nodes that came from it, and then those from what was inlined at it.
    pub nodes: Vec<NodeId>,
    /// How many of those are its own.
    pub own_nodes: usize,
}

/// One copy of a method in a graph: the compiled one, or one that was inlined at some call.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MethodCode {
    /// `Class.method`.
    pub name: String,
    /// Its code in order. It is empty if the dump does not have it.
    pub instructions: Vec<Instruction>,
}

impl MethodCode {
    /// The frames of a node's stack, innermost first. With no node, or one that has no stack, a frame
    /// of the compiled method.
    pub fn frames(
        analysis: &Analysis,
        graph: &GraphRef,
        node: Option<NodeId>,
    ) -> Vec<Arc<SourcePosition>> {
        let nodes = analysis.graph();
        if let Some(position) = node.and_then(|id| nodes.node(id)?.position()) {
            return std::iter::successors(Some(position), |it| it.caller()).cloned().collect();
        }
        let named = |group: &&Group| dialect::of(&**nodes).compiled_method(group);
        let outermost = || {
            Some(Arc::clone(
                nodes.nodes().iter().find_map(|it| it.position())?.frames().last()?.method(),
            ))
        };
        let method = outermost()
            .or_else(|| graph.dump().groups_of(graph.index()).iter().rev().find_map(named));
        Vec::from_iter(method.map(|method| SourcePosition::new(method, -1, [], None)))
    }

    /// `Class.method` of a frame.
    pub fn name_of(frame: &SourcePosition) -> String {
        format!("{}.{}", frame.method().class.simple_name(), frame.method().name)
    }

    /// The code of a frame's method. `analysis` is that of `graph`.
    pub fn new(analysis: &Analysis, graph: &GraphRef, frame: &SourcePosition) -> Self {
        let groups = graph.dump().groups_of(graph.index());
        let lines = dialect::of(&**analysis.graph()).bytecode(frame, &groups).unwrap_or_default();
        let mut at_index = nodes_by_index(analysis, frame);
        let instruction = |line: dialect::BytecodeLine| {
            let [own, inlined] = line.index.and_then(|it| at_index.remove(&it)).unwrap_or_default();
            Instruction {
                index: line.index,
                text: line.text,
                own_nodes: own.len(),
                nodes: [own, inlined].concat(),
            }
        };
        Self {
            name: Self::name_of(frame),
            instructions: lines.into_iter().map(instruction).collect(),
        }
    }

    /// The position of the instruction at a frame's bytecode index.
    pub fn position_of(&self, frame: &SourcePosition) -> Option<usize> {
        let index = u32::try_from(frame.bci()).ok()?;
        self.instructions.iter().position(|it| it.index == Some(index))
    }
}

/// For each index, its own nodes and the inlined ones.
fn nodes_by_index(
    analysis: &Analysis,
    wanted: &SourcePosition,
) -> FxHashMap<u32, [Vec<NodeId>; 2]> {
    let is_wanted = |frame: &SourcePosition| {
        frame.method() == wanted.method() && frame.caller() == wanted.caller()
    };
    // Stacks share their outer frames, so each frame is looked at once.
    let mut indices = FxHashMap::<*const SourcePosition, Option<i32>>::default();
    let mut found = FxHashMap::<u32, [Vec<NodeId>; 2]>::default();
    for node in analysis.graph().nodes() {
        let Some(position) = node.position() else { continue };
        let mut index = None;
        let is_unseen = |it: &&SourcePosition| {
            indices.get(&std::ptr::from_ref(*it)).inspect(|&&known| index = known).is_none()
        };
        let unseen: Vec<_> = position.frames().take_while(is_unseen).collect();
        for frame in unseen.into_iter().rev() {
            index = index.or_else(|| is_wanted(frame).then(|| frame.bci()));
            indices.insert(frame, index);
        }
        if let Some(index) = index.and_then(|it| u32::try_from(it).ok()) {
            found.entry(index).or_default()[usize::from(!is_wanted(position))].push(node.id());
        }
    }
    found
}
