//! A flame graph of nodes by inlining stack: what made a compilation big.
//!
//! The nodes are put in an order in which those under any one bar are neighbours. A bar is then a
//! range of that order, which is both where to draw it and what a click selects.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use seaglass_formats::NodeId;

use super::Frame;
use crate::Analysis;

const ROOT: usize = 0;

/// Which frames get a bar.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlameLevels {
    /// Guest lines, with the interpreter methods that ran them.
    #[default]
    All,
    /// Guest lines only.
    Guest,
    /// Interpreter methods only.
    Interpreter,
}

impl FlameLevels {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::All, Self::Guest, Self::Interpreter];

    /// Guest lines where the graph has any, and else all frames.
    pub fn usual_for(analysis: &Analysis) -> Self {
        if analysis.stacks().has_guest_frames() { Self::Guest } else { Self::All }
    }

    /// Its name in lower case, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Guest => "guest",
            Self::Interpreter => "interpreter",
        }
    }

    fn includes(self, frame: &Frame) -> bool {
        self == Self::All || frame.is_guest() == (self == Self::Guest)
    }
}

/// A guest line or an interpreter method, under one chain of callers.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct FlameBar {
    /// What to write on it.
    pub label: String,
    /// One of the frames that it stands for. The root has none.
    pub frame: Option<Frame>,
    /// The root's is 0.
    pub depth: usize,
    /// Its left and right end, in nodes. The root spans them all.
    pub extent: Range<usize>,
    /// How many of its nodes are under no bar within it. They come last in its extent.
    pub own: usize,
}

/// The bars of a flame graph.
#[derive(Debug, Clone)]
pub struct Flame {
    bars: Vec<FlameBar>,
    nodes: Vec<NodeId>,
}

#[derive(Default)]
struct Draft {
    bar: FlameBar,
    parent: usize,
    children: Vec<usize>,
    own: Vec<NodeId>,
    total: usize,
}

impl Flame {
    /// The flame graph of a graph. Nodes with no stack are the root's own.
    pub fn new(analysis: &Analysis, levels: FlameLevels) -> Self {
        let mut drafts = draft_bars(analysis, levels);
        for index in (0..drafts.len()).rev() {
            drafts[index].total += drafts[index].own.len();
            if index != ROOT {
                let Draft { parent, total, .. } = drafts[index];
                drafts[parent].total += total;
            }
        }
        let mut flame = Self { bars: Vec::new(), nodes: vec![0; drafts[ROOT].total] };
        let mut pending = vec![(ROOT, 0)];
        while let Some((index, start)) = pending.pop() {
            let Draft { bar, mut children, own, total, .. } = std::mem::take(&mut drafts[index]);
            let mut end = start + total - own.len();
            flame.nodes[end..start + total].copy_from_slice(&own);
            flame.bars.push(FlameBar { extent: start..start + total, own: own.len(), ..bar });
            children.retain(|&child| drafts[child].total > 0);
            children.sort_by_key(|&child| Reverse(drafts[child].total));
            for child in children.into_iter().rev() {
                end -= drafts[child].total;
                pending.push((child, end));
            }
        }
        flame
    }

    /// The bars, each before those within it, and the widest of those first.
    pub fn bars(&self) -> &[FlameBar] {
        &self.bars
    }

    /// The nodes under one of the bars.
    pub fn nodes_of(&self, bar: &FlameBar) -> &[NodeId] {
        self.nodes.get(bar.extent.clone()).unwrap_or_default()
    }
}

/// Frames with one label share a bar: all expressions of a line, and all lines of a method.
fn draft_bars(analysis: &Analysis, levels: FlameLevels) -> Vec<Draft> {
    let stacks = analysis.stacks();
    let frames = stacks.distinct_frames();
    let labels: Vec<String> =
        frames.iter().map(|frame| frame.method().unwrap_or_else(|| frame.to_string())).collect();
    let root = FlameBar { label: "all nodes".into(), ..FlameBar::default() };
    let mut drafts = vec![Draft { bar: root, ..Draft::default() }];
    let mut children = FxHashMap::default();
    let bars = stacks.hand_down((ROOT, None), |(parent, guest_line), frame| {
        let label = &labels[frame as usize];
        let frame = &frames[frame as usize];
        if !levels.includes(frame) || guest_line == Some(label) {
            return (parent, guest_line);
        }
        let bar = *children.entry((parent, label)).or_insert_with(|| {
            let index = drafts.len();
            let depth = drafts[parent].bar.depth + 1;
            let (label, frame) = (label.clone(), Some(frame.clone()));
            let bar = FlameBar { label, frame, depth, ..FlameBar::default() };
            drafts[parent].children.push(index);
            drafts.push(Draft { bar, parent, ..Draft::default() });
            index
        });
        (bar, if frame.is_guest() { Some(label) } else { guest_line })
    });
    for (position, node) in analysis.graph().nodes().iter().enumerate() {
        drafts[stacks.tip(position).map_or(ROOT, |tip| bars[tip].0)].own.push(node.id());
    }
    drafts
}
