//! Inlining stacks: which guest expressions and interpreter methods a node came from.
//!
//! A dump gives a chain of interpreter frames, and repeats at each of them the whole guest stack
//! from there outwards. Here each guest location appears once, at the frame that enters it.

mod flame;
mod lines;

use seaglass_formats::{Node, NodeId};

pub use flame::{Flame, FlameBar, FlameLevels};
pub use lines::{InlinedNodes, LineIndex, LineNodes};

use crate::Analysis;
use crate::dialect::Purpose;
pub use crate::source::frame::Frame;
pub use crate::stack_tree::{BytecodeIndex, Stacks};

/// What to say when nodes have no stack.
pub const NO_POSITIONS_ADVICE: &str = "this graph has no source positions: dump with \
    --engine.NodeSourcePositions for a guest language, or with \
    -Djdk.graal.TrackNodeSourcePosition=true (-Dgraal.… before GraalVM 24) for Java";

/// What to say when lines are those of [whole functions](Frame::is_whole_function).
pub const WHOLE_FUNCTION_CAVEAT: &str =
    "a bytecode interpreter puts every node on its function's first line";

/// One node's stack as people read it: innermost first, each guest line followed by the
/// interpreter frames that ran it, and repeats collapsed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Stack {
    rows: Vec<StackRow>,
}

/// A frame of a [`Stack`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackRow {
    /// The frame. Of several nested expressions on one line, the innermost.
    pub frame: Frame,
    /// How many times over an interpreter frame calls itself here, from 1.
    pub repeats: usize,
    /// Where the guest function is in its bytecode: on its own row, and on its dispatch loop's.
    pub bytecode: Option<BytecodeIndex>,
}

impl Stack {
    /// The stack of a node, as far as the node alone tells. It is empty if the dump has none.
    pub fn of(node: &Node) -> Self {
        Self::new(&Stacks::of_nodes([node]), 0, &[])
    }

    /// The same with what the rest of the graph adds, such as bytecode indices.
    pub fn in_graph(analysis: &Analysis, id: NodeId) -> Self {
        let Some(node) = analysis.graph().index_of(id) else { return Self::default() };
        Self::new(analysis.stacks(), node, &analysis.bytecodes().indices_of(node))
    }

    /// `indices` has one for each bytecode function, from the outermost inwards.
    fn new(stacks: &Stacks, node: usize, indices: &[BytecodeIndex]) -> Self {
        let mut stack = Self::default();
        let mut last_guest: Option<&Frame> = None;
        // Where the interpreter frames begin that no guest frame has claimed yet.
        let mut unclaimed = 0;
        let frames: Vec<_> = stacks.frames_of(node).collect();
        let mut level = frames.iter().filter(|(_, purpose)| *purpose == Purpose::Dispatch).count();
        for function in frames.split_inclusive(|(_, purpose)| *purpose == Purpose::FunctionEntry) {
            let loops =
                function.iter().filter(|(_, purpose)| *purpose == Purpose::Dispatch).count();
            level -= loops;
            let index = indices.get(level).filter(|_| loops == 1);
            // A bytecode function that calls itself is two places, though it has one line.
            last_guest = last_guest.filter(|frame| !frame.is_whole_function());
            for &(frame, purpose) in function {
                let has_index = purpose == Purpose::Dispatch || frame.is_whole_function();
                let bytecode = index.filter(|_| has_index).cloned();
                let row = StackRow { frame: frame.clone(), repeats: 1, bytecode };
                if !frame.is_guest() {
                    stack.push(row);
                    continue;
                }
                if !last_guest.is_some_and(|inner| frame.encloses_on_one_line(inner)) {
                    stack.rows.insert(unclaimed, row);
                }
                unclaimed = stack.rows.len();
                last_guest = Some(frame);
            }
        }
        stack
    }

    fn push(&mut self, row: StackRow) {
        match self.rows.last_mut() {
            Some(last) if (&last.frame, &last.bytecode) == (&row.frame, &row.bytecode) => {
                last.repeats += row.repeats;
            }
            _ => self.rows.push(row),
        }
    }

    /// Whether any row is a [whole function](Frame::is_whole_function).
    pub fn has_whole_functions(&self) -> bool {
        self.rows.iter().any(|row| row.frame.is_whole_function())
    }

    /// The rows, innermost first.
    pub fn rows(&self) -> &[StackRow] {
        &self.rows
    }

    /// The languages that occur, in order of appearance.
    pub fn languages(&self) -> Vec<&str> {
        let mut languages = Vec::new();
        for row in &self.rows {
            if !languages.contains(&row.frame.language()) {
                languages.push(row.frame.language());
            }
        }
        languages
    }

    /// Only the frames of one language, whatever the case of its id.
    #[must_use]
    pub fn narrowed_to(&self, language: &str) -> Self {
        let mut narrowed = Self::default();
        for row in &self.rows {
            if row.frame.language().eq_ignore_ascii_case(language) {
                narrowed.push(row.clone());
            }
        }
        narrowed
    }
}
