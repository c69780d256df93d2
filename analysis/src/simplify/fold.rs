//! What can be folded round a node, and what each fold is called.

use std::fmt;
use std::sync::Arc;

use seaglass_formats::{Graph, Location, NodeId, SourcePosition};

use crate::Analysis;
use crate::dialect::{self, Dialect, Purpose};
use crate::flow::Flow;
use crate::stack::BytecodeIndex;

/// A loop, an inlined call or an instruction of a guest's bytecode. `Display` describes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fold(pub(super) Target);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Loop {
        header: NodeId,
    },
    /// Everything inlined at the frame `site`.
    Call {
        site: Arc<SourcePosition>,
        description: String,
    },
    /// An instruction of the outermost bytecode function, with all that is inlined there.
    Instruction(BytecodeIndex),
}

impl Fold {
    /// The loop that starts at this node.
    pub fn of_loop(header: NodeId) -> Fold {
        Fold(Target::Loop { header })
    }

    /// The loops round a node, from the inside out.
    pub fn loops_around(graph: &Graph, flow: &Flow, id: NodeId) -> impl Iterator<Item = Fold> {
        let block = graph.index_of(id).and_then(|node| flow.block(node));
        let loops = block.into_iter().flat_map(|block| flow.loops_round(block));
        let headers = loops.map(|index| flow.blocks()[flow.loops()[index].header].first());
        headers.map(|header| Fold::of_loop(graph.nodes()[header].id()))
    }

    /// The calls that a node was inlined through, from the inside out. In guest code only guest
    /// calls count.
    pub fn calls_around(graph: &Graph, id: NodeId) -> impl Iterator<Item = Fold> {
        let position = graph.node(id).and_then(|node| node.position());
        position.into_iter().flat_map(|innermost| calls(dialect::of(graph), innermost))
    }

    /// The instruction of the outermost bytecode function that a node is inferred to belong to.
    pub fn instruction_around(analysis: &Analysis, id: NodeId) -> Option<Fold> {
        let index = analysis.bytecodes().outermost_index(analysis.graph().index_of(id)?)?;
        Some(Fold(Target::Instruction(index)))
    }

    /// Whether it is an instruction.
    pub fn is_instruction(&self) -> bool {
        matches!(self.0, Target::Instruction(_))
    }

    /// Whether it is a loop.
    pub fn is_loop(&self) -> bool {
        matches!(self.0, Target::Loop { .. })
    }
}

impl fmt::Display for Fold {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Target::Loop { header } => write!(formatter, "loop {header}"),
            Target::Call { description, .. } => formatter.write_str(description),
            Target::Instruction(index) => index.fmt(formatter),
        }
    }
}

fn calls<'a>(dialect: &'a dyn Dialect, position: &'a SourcePosition) -> impl Iterator<Item = Fold> {
    let entries = dialect.guest_entries(position);
    let is_guest_code = entries.is_some();
    let callees = entries.unwrap_or_else(|| position.frames().collect());
    let fold = move |callee: &SourcePosition| {
        let site = callee.caller()?;
        let method = callee.method();
        let description = match dialect.calling_location(site) {
            Some(guest) if is_in_bytecode(dialect, site) => {
                format!("call in the function at {}", file_and_line(guest))
            }
            Some(guest) => format!("call at {}", file_and_line(guest)),
            None if is_guest_code => "inlined guest call".to_owned(),
            None => format!("call of {}.{}", method.class.simple_name(), method.name),
        };
        Some(Fold(Target::Call { site: Arc::clone(site), description }))
    };
    callees.into_iter().filter_map(fold)
}

/// Whether the guest function that a frame belongs to is run by a bytecode interpreter.
fn is_in_bytecode(dialect: &dyn Dialect, frame: &SourcePosition) -> bool {
    let purposes = frame.frames().map(|frame| dialect.purpose(frame.method()));
    purposes.take_while(|&it| it != Purpose::FunctionEntry).any(|it| it == Purpose::Dispatch)
}

fn file_and_line(location: &Location) -> String {
    format!("{}:{}", location.uri.rsplit('/').next().unwrap_or_default(), location.line)
}
