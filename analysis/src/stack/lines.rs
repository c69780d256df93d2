//! From the lines and expressions of one source file back to the nodes that they became.
//!
//! In a deep stack every line has nearly every node inlined into it. So the nodes are put in an
//! order in which those under one frame are neighbours, and a line keeps ranges of that order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use seaglass_formats::NodeId;

use super::Frame;
use crate::Analysis;
use crate::source::{Misfit, SourceFile, SourceName};
use crate::stack_tree::TreeOrder;

/// The nodes that came from a line or an expression.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LineNodes {
    /// Those whose innermost frame, among the guest's or among the interpreter's, is here.
    pub own: Vec<NodeId>,
    /// Those that came from something which is called, or nested, here.
    pub inlined: InlinedNodes,
}

impl LineNodes {
    /// The own nodes, then the inlined ones.
    pub fn all(&self) -> impl Iterator<Item = NodeId> {
        self.own.iter().copied().chain(self.inlined.ids())
    }
}

/// Nodes that are counted at once, and listed on demand.
#[derive(Debug, Clone)]
pub struct InlinedNodes {
    order: Arc<[NodeId]>,
    ranges: Vec<Range<usize>>,
    len: usize,
}

impl InlinedNodes {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Their ids, from the lowest.
    pub fn ids(&self) -> Vec<NodeId> {
        let slices = self.ranges.iter().map(|range| &self.order[range.clone()]);
        let mut ids: Vec<NodeId> = slices.flatten().copied().collect();
        ids.sort_unstable();
        ids
    }
}

/// What has been found of one line or expression, as places in the order.
#[derive(Default)]
struct Draft {
    own: Vec<usize>,
    /// All its nodes. Where a line calls itself, one range lies within another.
    extents: Vec<Range<usize>>,
}

impl Draft {
    fn finish(mut self, order: &Arc<[NodeId]>) -> LineNodes {
        self.own.dedup();
        let own = self.own.iter().map(|&place| order[place]).collect();
        self.own.sort_unstable();
        self.extents.sort_unstable_by_key(|extent| extent.start);
        let mut own_places = self.own.into_iter().peekable();
        let mut ranges = Vec::new();
        let mut next = 0;
        for extent in self.extents {
            next = next.max(extent.start);
            while let Some(place) = own_places.next_if(|place| extent.contains(place)) {
                ranges.push(next..place);
                next = place + 1;
            }
            ranges.push(next..extent.end);
            next = next.max(extent.end);
        }
        ranges.retain(|range| !range.is_empty());
        let len = ranges.iter().map(Range::len).sum();
        LineNodes { own, inlined: InlinedNodes { order: Arc::clone(order), ranges, len } }
    }
}

#[derive(Default)]
struct Drafts {
    lines: BTreeMap<u32, Draft>,
    expressions: BTreeMap<(u32, u32), Draft>,
}

impl Drafts {
    /// Those of a frame's line and of its expression.
    fn of(&mut self, frame: &Frame, file: Option<&SourceFile>) -> impl Iterator<Item = &mut Draft> {
        let line = file.map_or(frame.line(), |file| file.line_number_of(frame));
        let line = line.map(|line| self.lines.entry(line).or_default());
        let span = frame.span().filter(|_| !frame.is_whole_function());
        let span = span.map(|span| (span.start, span.end));
        line.into_iter().chain(span.map(|span| self.expressions.entry(span).or_default()))
    }
}

fn finished<K: Ord>(drafts: BTreeMap<K, Draft>, order: &Arc<[NodeId]>) -> BTreeMap<K, LineNodes> {
    drafts.into_iter().map(|(key, draft)| (key, draft.finish(order))).collect()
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
        Self::with_file(analysis, source, None)
    }

    /// The same once the file is found, which also places the frames that have only offsets.
    pub fn in_file(analysis: &Analysis, source: &SourceName, file: &SourceFile) -> Self {
        Self::with_file(analysis, source, Some(file))
    }

    fn with_file(analysis: &Analysis, source: &SourceName, file: Option<&SourceFile>) -> Self {
        let stacks = analysis.stacks();
        let is_here = |frame: &&Frame| frame.source() == source;
        let TreeOrder { extents, places } = stacks.in_tree_order();
        let mut drafts = Drafts::default();
        for (frame, extent) in
            extents.into_iter().filter(|(frame, nodes)| is_here(frame) && !nodes.is_empty())
        {
            for draft in drafts.of(frame, file) {
                draft.extents.push(extent.clone());
            }
        }
        let mut order = vec![0; places.len()];
        for (index, (node, place)) in analysis.graph().nodes().iter().zip(places).enumerate() {
            let Some(place) = place else { continue };
            order[place] = node.id();
            let own_frames = [stacks.guest_frame(index), stacks.interpreter_frame(index)];
            for frame in own_frames.into_iter().flatten().filter(is_here) {
                for draft in drafts.of(frame, file) {
                    draft.own.push(place);
                }
            }
        }
        let order = order.into();
        Self {
            lines: finished(drafts.lines, &order),
            expressions: finished(drafts.expressions, &order),
            frames: stacks.distinct_frames().iter().filter(is_here).cloned().collect(),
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

    /// Whether any line stands for a [whole function](Frame::is_whole_function).
    pub fn has_whole_functions(&self) -> bool {
        self.frames.iter().any(Frame::is_whole_function)
    }

    /// The first sign, among all the graph's frames in the file, that it has changed since the dump.
    pub fn misfit(&self, file: &SourceFile) -> Option<Misfit> {
        self.frames.iter().find_map(|frame| file.misfit(frame))
    }
}
