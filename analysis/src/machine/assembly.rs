//! Machine code, or LIR, as lines to read.

use std::ops::Range;
use std::sync::Arc;

use seaglass_formats::NodeId;

use super::arrow_cell::{ArrowCell, CELLS};
use crate::source::frame::Frame;

/// The lines of a compilation's machine code, or of its LIR after one stage.
#[derive(Debug, Default)]
pub struct Assembly {
    pub(super) lines: Vec<Line>,
    pub(super) bytes: Vec<u8>,
    pub(super) warnings: Vec<String>,
    /// The samples of the whole run, or 0.
    pub(super) samples: u64,
}

/// What a [`Line`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// The name of a block, or of another place that is jumped to.
    #[default]
    Label,
    /// An instruction.
    Instruction,
    /// An entry of a table, a constant, or bytes that are no known instruction.
    Data,
    /// An instruction of LIR.
    Operation,
}

/// One line of an [`Assembly`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    /// What it is.
    pub kind: LineKind,
    /// Its part of the code. Labels and LIR have none.
    pub bytes: Range<usize>,
    /// With labels and names in place of addresses.
    pub text: String,
    /// What else is known of it, or nothing.
    pub remark: String,
    /// The name of its block. The prologue and the stubs after the last block have none.
    pub block: Option<Arc<str>>,
    /// The instruction of LIR that it is part of.
    pub operation: Option<Arc<str>>,
    /// The nodes that it came from, the likeliest first.
    pub nodes: Vec<NodeId>,
    /// Whether the compiler does not state them.
    pub is_inferred: bool,
    /// The name of the first of them, or nothing.
    pub node_name: String,
    /// The guest line that it came from. For Java it is the innermost line outside the library.
    pub place: Option<Frame>,
    /// How many samples found the program at it, or in the runtime function that it calls.
    pub samples: u64,
    /// The position of the line that it jumps to.
    pub target: Option<usize>,
    /// The arrows beside it, from left to right.
    pub arrows: [ArrowCell; CELLS],
}

impl Line {
    pub(super) fn label(name: &str, remark: &str, block: Option<Arc<str>>) -> Self {
        let text = if name.is_empty() { String::new() } else { format!("{name}:") };
        Self { text, remark: remark.to_owned(), block, ..Self::default() }
    }

    pub(super) fn add_remark(&mut self, remark: &str) {
        if !self.remark.is_empty() {
            self.remark.push_str("; ");
        }
        self.remark.push_str(remark);
    }

    /// Its first node and that one's name, after `~` if it is inferred: `~115 If`.
    pub fn origin(&self) -> String {
        let mark = if self.is_inferred { "~" } else { "" };
        let text = self.nodes.first().map(|node| format!("{mark}{node} {}", self.node_name));
        text.unwrap_or_default().trim_end().to_owned()
    }
}

impl Assembly {
    /// In the order of the code.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The size of the code in bytes, or 0 for LIR.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// A line's bytes in hexadecimal.
    pub fn hex_of(&self, line: &Line) -> String {
        hex::encode(self.bytes.get(line.bytes.clone()).unwrap_or_default())
    }

    /// A line's share of the run's time, from 0 to 1, if the run was sampled.
    pub fn share_of(&self, line: &Line) -> Option<f64> {
        (self.samples > 0).then(|| line.samples as f64 / self.samples as f64)
    }

    /// What could not be read, each in a sentence that names the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Its size, its time, and what is inferred: `40 instructions, 180 B, 35% of the run's time`.
    pub fn summary(&self) -> String {
        use crate::numbers::{bytes, counted, percent};
        let is_instruction =
            |it: &&Line| matches!(it.kind, LineKind::Instruction | LineKind::Operation);
        let mut parts =
            vec![counted(self.lines.iter().filter(is_instruction).count(), "instruction")];
        parts.extend((self.size() > 0).then(|| bytes(self.size() as u64)));
        let share = self.lines.iter().filter_map(|line| self.share_of(line)).reduce(|x, y| x + y);
        parts.extend(share.map(|share| format!("{} of the run's time", percent(share))));
        let is_inferred = self.lines.iter().any(|line| line.is_inferred && !line.nodes.is_empty());
        let caveat = if is_inferred { "; nodes marked ~ are inferred" } else { "" };
        parts.join(", ") + caveat
    }
}
