//! All the stacks of a graph, merged into one tree.
//!
//! Stacks are deep and mostly alike, so a question about them is asked once for each distinct
//! frame, and its answer handed down the tree. A parent always comes before its children.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Graph, Location, Method, Node, SourcePosition, Value};

use super::{Frame, plain_text};
use crate::source::SourceName;

/// Truffle gives a call node the location of the function that it calls. Leaving that out puts a
/// call on the line that makes it.
const CALL_NODE_CLASS: &str = "OptimizedDirectCallNode";

/// A frame at one place in the tree.
#[derive(Debug, Clone, Copy)]
struct Branch {
    /// An index into [`Stacks::distinct_frames`].
    frame: u32,
    parent: Option<u32>,
    /// The frame that stands for the guest line from here outwards.
    guest: Option<u32>,
}

/// The inlining stacks of all nodes of a graph. Nodes are given by their index in the graph.
#[derive(Debug, Default)]
pub struct Stacks {
    frames: Vec<Frame>,
    branches: Vec<Branch>,
    /// Each node's innermost branch.
    tips: Vec<Option<u32>>,
}

/// An order of the nodes that have a stack, in which those under any one branch are neighbours.
pub(super) struct TreeOrder<'a> {
    /// Each branch's frame, and the places of the nodes under it.
    pub(super) extents: Vec<(&'a Frame, Range<usize>)>,
    /// Each node's place.
    pub(super) places: Vec<Option<usize>>,
}

impl Stacks {
    pub(crate) fn new(graph: &Graph) -> Self {
        Self::of_nodes(graph.nodes())
    }

    pub(crate) fn of_nodes<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut builder = Builder::default();
        let tips = nodes.into_iter().map(|node| builder.add_node(node)).collect();
        Self { tips, ..builder.stacks }
    }

    /// Whether no node has a stack.
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// Whether any node has a guest frame.
    pub fn has_guest_frames(&self) -> bool {
        self.frames.iter().any(Frame::is_guest)
    }

    /// A node's frames, innermost first. A guest frame follows the interpreter frames that ran it.
    pub(super) fn frames_of(&self, node: usize) -> impl Iterator<Item = &Frame> {
        let innermost = self.tip(node).map(|tip| &self.branches[tip]);
        std::iter::successors(innermost, |branch| Some(&self.branches[branch.parent? as usize]))
            .map(|branch| &self.frames[branch.frame as usize])
    }

    /// The innermost guest frame of a node. A builtin gives way to the line that called it.
    pub fn guest_frame(&self, node: usize) -> Option<&Frame> {
        Some(&self.frames[self.branches[self.tip(node)?].guest? as usize])
    }

    /// The innermost interpreter frame of a node.
    pub fn interpreter_frame(&self, node: usize) -> Option<&Frame> {
        self.frames_of(node).find(|frame| !frame.is_guest())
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

    pub(super) fn in_tree_order(&self) -> TreeOrder<'_> {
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

/// The addresses of what a dumped frame points to, and its numbers. The dump shares these, so this
/// finds most frames again without hashing their text.
type FrameIdentity = (usize, usize, [i32; 3]);

#[derive(Default)]
struct Builder {
    stacks: Stacks,
    tips_by_position: FxHashMap<*const SourcePosition, u32>,
    frames_by_identity: FxHashMap<FrameIdentity, u32>,
    frames_by_value: FxHashMap<Frame, u32>,
    children: FxHashMap<(Option<u32>, u32), u32>,
    guest_sources: FxHashMap<Arc<str>, SourceName>,
}

impl Builder {
    fn add_node(&mut self, node: &Node) -> Option<u32> {
        match node.property(Node::POSITION_KEY)? {
            Value::Position(position) => self.add_position(position),
            Value::String(text) => {
                plain_text::frames(text, node).into_iter().rev().fold(None, |parent, frame| {
                    let frame = self.intern(frame);
                    Some(self.child(parent, frame))
                })
            }
            _ => None,
        }
    }

    fn add_position(&mut self, position: &SourcePosition) -> Option<u32> {
        let mut tip = None;
        let mut unseen = Vec::new();
        for dumped in position.frames() {
            tip = self.tips_by_position.get(&std::ptr::from_ref(dumped)).copied();
            if tip.is_some() {
                break;
            }
            unseen.push(dumped);
        }
        for dumped in unseen.into_iter().rev() {
            let branch = self.add_dumped_frame(tip, dumped);
            self.tips_by_position.insert(dumped, branch);
            tip = Some(branch);
        }
        tip
    }

    fn add_dumped_frame(&mut self, mut parent: Option<u32>, dumped: &SourcePosition) -> u32 {
        let (own, guests) = Frame::split_locations(dumped.locations());
        let outer = dumped.caller().map(|caller| Frame::split_locations(caller.locations()).1);
        let entered = entered_locations(guests, outer.unwrap_or_default());
        if !entered.is_empty() && !dumped.method().class.name.ends_with(CALL_NODE_CLASS) {
            for location in entered.iter().rev() {
                let frame = self.guest_frame(location);
                let is_repeat = parent
                    .is_some_and(|parent| self.stacks.branches[parent as usize].frame == frame);
                if !is_repeat {
                    parent = Some(self.child(parent, frame));
                }
            }
        }
        let frame = self.interpreter_frame(dumped.method(), own);
        self.child(parent, frame)
    }

    fn guest_frame(&mut self, location: &Location) -> u32 {
        self.frame_with(identity(None, Some(location)), |builder| {
            let source = (builder.guest_sources.entry(Arc::clone(&location.uri)))
                .or_insert_with(|| SourceName::from_uri(&location.uri));
            Frame::guest(location, source.clone())
        })
    }

    fn interpreter_frame(&mut self, method: &Arc<Method>, location: Option<&Location>) -> u32 {
        self.frame_with(identity(Some(method), location), |_| Frame::interpreter(method, location))
    }

    fn frame_with(&mut self, key: FrameIdentity, make: impl FnOnce(&mut Self) -> Frame) -> u32 {
        if let Some(&index) = self.frames_by_identity.get(&key) {
            return index;
        }
        let frame = make(self);
        let index = self.intern(frame);
        self.frames_by_identity.insert(key, index);
        index
    }

    fn intern(&mut self, frame: Frame) -> u32 {
        *self.frames_by_value.entry(frame).or_insert_with_key(|frame| {
            self.stacks.frames.push(frame.clone());
            self.stacks.frames.len() as u32 - 1
        })
    }

    fn child(&mut self, parent: Option<u32>, frame: u32) -> u32 {
        *self.children.entry((parent, frame)).or_insert_with(|| {
            let Stacks { frames, branches, .. } = &mut self.stacks;
            let outer = parent.and_then(|parent| branches[parent as usize].guest);
            let own = &frames[frame as usize];
            let is_readable = own.line().is_some() && !own.source().is_in_memory();
            let guest = if own.is_guest() && (is_readable || outer.is_none()) {
                Some(frame)
            } else {
                outer
            };
            branches.push(Branch { frame, parent, guest });
            branches.len() as u32 - 1
        })
    }
}

fn identity(method: Option<&Arc<Method>>, location: Option<&Location>) -> FrameIdentity {
    (
        method.map_or(0, |method| Arc::as_ptr(method).addr()),
        location.map_or(0, |location| Arc::as_ptr(&location.uri).addr()),
        location.map_or([-1; 3], |location| [location.line, location.start, location.end]),
    )
}

/// The guest locations of a frame that its caller does not already have.
fn entered_locations<'a>(own: &'a [Location], outer: &[Location]) -> &'a [Location] {
    let is_same = |(ours, theirs): &(&Location, &Location)| {
        (ours.line, ours.start, ours.end) == (theirs.line, theirs.start, theirs.end)
    };
    // Truffle repeats the caller's whole list, so its innermost entry is enough to recognise it.
    let extra = own.len().checked_sub(outer.len());
    let repeats_all = |extra: &usize| own[*extra..].iter().zip(outer).take(1).all(|x| is_same(&x));
    let entered = extra.filter(repeats_all).unwrap_or_else(|| {
        own.len() - own.iter().rev().zip(outer.iter().rev()).take_while(is_same).count()
    });
    &own[..entered]
}
