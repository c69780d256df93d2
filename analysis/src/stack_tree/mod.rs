//! All the stacks of a graph, merged into one tree.
//!
//! Stacks are deep and mostly alike, so a question about them is asked once for each distinct
//! frame, and its answer handed down the tree. A parent always comes before its children.

mod builder;
mod bytecode;

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;
use seaglass_formats::{Graph, Node};

use self::builder::Builder;
pub use self::bytecode::BytecodeIndex;
pub(crate) use self::bytecode::Bytecodes;
use crate::dialect::Purpose;
use crate::source::Sources;
use crate::source::frame::Frame;

/// A frame at one place in the tree.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Branch {
    /// An index into [`Stacks::distinct_frames`].
    pub(crate) frame: u32,
    pub(crate) parent: Option<u32>,
    /// The frame that stands for the guest line from here outwards.
    pub(crate) guest: Option<u32>,
}

/// The inlining stacks of all nodes of a graph. Nodes are given by their index in the graph.
#[derive(Debug, Default)]
pub struct Stacks {
    pub(crate) frames: Vec<Frame>,
    /// What the method of each frame is for.
    pub(crate) purposes: Vec<Purpose>,
    pub(crate) branches: Vec<Branch>,
    /// Each node's innermost branch.
    tips: Vec<Option<u32>>,
}

/// An order of the nodes that have a stack, in which those under any one branch are neighbours.
pub(crate) struct TreeOrder<'a> {
    /// Each branch's frame, and the places of the nodes under it.
    pub(crate) extents: Vec<(&'a Frame, Range<usize>)>,
    /// Each node's place.
    pub(crate) places: Vec<Option<usize>>,
}

impl Stacks {
    pub(crate) fn new(graph: &Graph) -> Self {
        Self::of_nodes(graph.nodes())
    }

    pub(crate) fn of_nodes<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut builder = Builder::default();
        let tips = nodes.into_iter().map(|node| builder.add_node(node)).collect();
        Self { tips, ..builder.finish() }
    }

    /// Gives frames that have only offsets their lines, if their files need no root to be found.
    pub(crate) fn find_lines(&mut self, dump: &Path) {
        let sources = Sources::default();
        let mut files = FxHashMap::default();
        for index in 0..self.frames.len() {
            let frame = &self.frames[index];
            if frame.needs_line() {
                let find = || sources.find_for(dump, frame, &self.frames).ok();
                let file = files.entry(frame.source().clone()).or_insert_with(find);
                let line = file.as_ref().and_then(|file| file.line_number_of(frame));
                self.frames[index].set_line(line);
            }
        }
    }

    /// Whether no node has a stack.
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// Whether any node has a guest frame.
    pub fn has_guest_frames(&self) -> bool {
        self.frames.iter().any(Frame::is_guest)
    }

    /// Whether any guest frame is a [whole function](Frame::is_whole_function).
    pub fn has_whole_functions(&self) -> bool {
        self.frames.iter().any(Frame::is_whole_function)
    }

    /// A node's frames, innermost first. A guest frame follows the interpreter frames that ran it.
    pub(crate) fn frames_of(&self, node: usize) -> impl Iterator<Item = (&Frame, Purpose)> {
        let innermost = self.tip(node).map(|tip| &self.branches[tip]);
        std::iter::successors(innermost, |branch| Some(&self.branches[branch.parent? as usize]))
            .map(|branch| branch.frame as usize)
            .map(|frame| (&self.frames[frame], self.purposes[frame]))
    }

    /// Whether a node's frames reach into the guest function, and do not stop at the engine's own.
    pub(crate) fn reaches_function(&self, node: usize) -> bool {
        self.frames_of(node).any(|(it, purpose)| it.is_guest() || purpose == Purpose::FunctionEntry)
    }

    /// The innermost guest frame of a node. A builtin gives way to the line that called it.
    pub fn guest_frame(&self, node: usize) -> Option<&Frame> {
        Some(&self.frames[self.branches[self.tip(node)?].guest? as usize])
    }

    /// The innermost interpreter frame of a node.
    pub fn interpreter_frame(&self, node: usize) -> Option<&Frame> {
        self.interpreter_frames(node).next()
    }

    pub(crate) fn interpreter_frames(&self, node: usize) -> impl Iterator<Item = &Frame> {
        self.frames_of(node).map(|(frame, _)| frame).filter(|frame| !frame.is_guest())
    }

    /// Every frame that occurs, once.
    pub fn distinct_frames(&self) -> &[Frame] {
        &self.frames
    }

    /// For each node, whether any frame of its stack passes the test.
    pub(crate) fn nodes_under(&self, test: impl Fn(&Frame) -> bool) -> Vec<bool> {
        let passes: Vec<bool> = self.frames.iter().map(test).collect();
        let is_under = self.hand_down(false, |outer, frame| outer || passes[frame as usize]);
        self.tips.iter().map(|tip| tip.is_some_and(|tip| is_under[tip as usize])).collect()
    }

    /// A value for each branch, made from its parent's value and its frame's index.
    pub(crate) fn hand_down<T: Copy>(&self, root: T, mut step: impl FnMut(T, u32) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.branches.len());
        for branch in &self.branches {
            let outer = branch.parent.map_or(root, |parent| values[parent as usize]);
            values.push(step(outer, branch.frame));
        }
        values
    }

    /// A node's innermost branch, as an index into what [`hand_down`](Self::hand_down) gives.
    pub(crate) fn tip(&self, node: usize) -> Option<usize> {
        self.tips.get(node)?.map(|tip| tip as usize)
    }

    pub(crate) fn in_tree_order(&self) -> TreeOrder<'_> {
        // One more entry, the last, stands for the root.
        let root = self.branches.len();
        let parent_of = |branch: &Branch| branch.parent.map_or(root, |parent| parent as usize);
        let mut sizes = vec![0; root + 1];
        for &tip in self.tips.iter().flatten() {
            sizes[tip as usize] += 1;
        }
        for (index, branch) in self.branches.iter().enumerate().rev() {
            sizes[parent_of(branch)] += sizes[index];
        }
        let mut next_free = vec![0; root + 1];
        let mut extents = Vec::with_capacity(root);
        for (index, branch) in self.branches.iter().enumerate() {
            let start = next_free[parent_of(branch)];
            next_free[parent_of(branch)] += sizes[index];
            next_free[index] = start;
            extents.push((&self.frames[branch.frame as usize], start..start + sizes[index]));
        }
        let mut take_place = |tip: u32| {
            next_free[tip as usize] += 1;
            next_free[tip as usize] - 1
        };
        let places = self.tips.iter().map(|tip| tip.map(&mut take_place)).collect();
        TreeOrder { extents, places }
    }
}
