//! Inlining stacks: which guest expressions and interpreter methods a node came from.
//!
//! A dump gives a chain of interpreter frames, and repeats at each of them the whole guest stack
//! from there outwards. Here each guest location appears once, at the frame that enters it.

mod flame;
mod frame;
mod lines;
mod plain_text;
mod tree;

use seaglass_formats::Node;

pub use flame::{Flame, FlameBar, FlameLevels};
pub use frame::Frame;
pub use lines::{InlinedNodes, LineIndex, LineNodes};
pub use tree::Stacks;

/// What to say when nodes have no stack.
pub const NO_POSITIONS_ADVICE: &str = "this graph has no source positions: dump with \
    --engine.NodeSourcePositions for a guest language, or with \
    -Djdk.graal.TrackNodeSourcePosition=true (-Dgraal.… before GraalVM 24) for Java";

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
}

impl Stack {
    /// The stack of a node. It is empty if the dump has none.
    pub fn of(node: &Node) -> Self {
        let stacks = Stacks::of_nodes([node]);
        let mut stack = Self::default();
        let mut last_guest: Option<&Frame> = None;
        // Where the interpreter frames begin that no guest frame has claimed yet.
        let mut unclaimed = 0;
        for frame in stacks.frames_of(0) {
            if !frame.is_guest() {
                stack.push(frame, 1);
                continue;
            }
            if !last_guest.is_some_and(|inner| frame.encloses_on_one_line(inner)) {
                stack.rows.insert(unclaimed, StackRow { frame: frame.clone(), repeats: 1 });
            }
            unclaimed = stack.rows.len();
            last_guest = Some(frame);
        }
        stack
    }

    fn push(&mut self, frame: &Frame, repeats: usize) {
        match self.rows.last_mut() {
            Some(last) if last.frame == *frame => last.repeats += repeats,
            _ => self.rows.push(StackRow { frame: frame.clone(), repeats }),
        }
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
                narrowed.push(&row.frame, row.repeats);
            }
        }
        narrowed
    }
}
