//! From the lines and expressions of one source file back to the nodes that they became.

use std::collections::BTreeMap;
use std::ops::Range;

use seaglass_formats::NodeId;

use super::{Frame, Stacks};
use crate::Analysis;
use crate::source::{Misfit, SourceFile, SourceName};

/// The nodes that came from a line or an expression, each list in the order of the graph.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineNodes {
    /// Those whose innermost frame, among the guest's or among the interpreter's, is here.
    pub own: Vec<NodeId>,
    /// Those that came from something which is called, or nested, here.
    pub inlined: Vec<NodeId>,
}

impl LineNodes {
    /// The own nodes, then the inlined ones.
    pub fn all(&self) -> impl Iterator<Item = NodeId> {
        self.own.iter().chain(&self.inlined).copied()
    }

    /// A node is added once for each of its frames, the innermost first.
    fn add(&mut self, id: NodeId, is_own: bool) {
        if self.own.last() != Some(&id) && self.inlined.last() != Some(&id) {
            if is_own { &mut self.own } else { &mut self.inlined }.push(id);
        }
    }
}

/// The nodes of one graph, by the lines and expressions of one file.
#[derive(Debug, Default)]
pub struct LineIndex {
    lines: BTreeMap<u32, LineNodes>,
    expressions: BTreeMap<(u32, u32), LineNodes>,
    frames: Vec<Frame>,
}

impl LineIndex {
    /// Indexes the nodes that have a frame in the named file.
    pub fn new(analysis: &Analysis, source: &SourceName) -> Self {
        let stacks = analysis.stacks();
        let frames = stacks.distinct_frames();
        let is_here: Vec<bool> = frames.iter().map(|frame| frame.source() == source).collect();
        let mut index = Self::default();
        index.frames.extend(frames.iter().filter(|frame| frame.source() == source).cloned());
        for (position, node) in analysis.graph().nodes().iter().enumerate() {
            let own = own_frames(stacks, position);
            for branch in stacks.path_of(position).filter(|branch| is_here[branch.frame as usize]) {
                let is_own = own.contains(&Some(branch.frame));
                index.add(&frames[branch.frame as usize], node.id(), is_own);
            }
        }
        index
    }

    fn add(&mut self, frame: &Frame, id: NodeId, is_own: bool) {
        if let Some(line) = frame.line() {
            self.lines.entry(line).or_default().add(id, is_own);
        }
        if let Some(span) = frame.span() {
            self.expressions.entry((span.start, span.end)).or_default().add(id, is_own);
        }
    }

    /// The nodes of a line, counted from 1.
    pub fn line(&self, line: u32) -> Option<&LineNodes> {
        self.lines.get(&line)
    }

    /// Every line that has nodes, in order.
    pub fn lines(&self) -> impl Iterator<Item = (u32, &LineNodes)> {
        self.lines.iter().map(|(&line, nodes)| (line, nodes))
    }

    /// The smallest expression that holds a byte of the file and has nodes: its bytes, and those.
    pub fn expression_at(
        &self,
        file: &SourceFile,
        byte: usize,
    ) -> Option<(Range<usize>, &LineNodes)> {
        let unit = file.text().unit_of_byte(byte);
        let (&(start, end), nodes) = (self.expressions.range(..=(unit, u32::MAX)))
            .filter(|((_, end), _)| unit < *end)
            .min_by_key(|((start, end), _)| end - start)?;
        Some((file.text().bytes_of(start..end)?, nodes))
    }

    /// The first sign, among all the graph's frames in the file, that it has changed since the dump.
    pub fn misfit(&self, file: &SourceFile) -> Option<Misfit> {
        self.frames.iter().find_map(|frame| file.misfit(frame))
    }
}

/// A node's innermost guest frame and its innermost interpreter frame.
fn own_frames(stacks: &Stacks, node: usize) -> [Option<u32>; 2] {
    let is_interpreter = |frame: &u32| !stacks.distinct_frames()[*frame as usize].is_guest();
    let interpreter = stacks.path_of(node).map(|branch| branch.frame).find(is_interpreter);
    [stacks.guest_frame_index(node), interpreter]
}
