//! A graph as structured pseudo-code.
//!
//! It is made by `roles`, `schedule`, `nesting`, `write`, `skeleton`, `structure`, `lines` and `folds`,
//! in that order.
//!
//! Every node with an effect is on one line, in an order that the graph allows. Frame states, and
//! values that only they use, are on none. Nothing recurses to a depth that a dump controls.

mod calls;
mod compare;
mod folds;
mod items;
mod lines;
mod memory;
mod names;
mod nesting;
mod phrase;
mod places;
mod roles;
mod rows;
mod schedule;
mod skeleton;
mod structure;
mod words;
mod write;

use std::ops::Range;

use rustc_hash::FxHashMap;
use seaglass_formats::{Node, NodeId};

pub use self::compare::{Difference, Side};
use self::folds::Folder;
use self::lines::{Draft, Layout};
pub use self::places::Context;
use self::places::Places;
use self::roles::{Roles, Sort};
pub use self::rows::{Folding, Row};
use self::structure::Structurer;
use self::write::Writer;
use crate::flow::Kind;
use crate::machine::NodeTime;
use crate::stack::Frame;
use crate::{Analysis, numbers};

/// What a piece of a line is, for its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are the usual ones")]
pub enum Token {
    Plain,
    Keyword,
    Name,
    Literal,
    Type,
    Function,
}

/// Some bytes of a line that are not [plain](Token::Plain).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The bytes.
    pub range: Range<usize>,
    /// What they are.
    pub token: Token,
}

/// A line of a listing.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Line {
    /// Its code, with no indentation.
    pub text: String,
    /// The pieces of that, in order.
    pub spans: Vec<Span>,
    /// How many lines it is under.
    pub depth: usize,
    /// The nodes that are written on it, each after its operands. A constant, a parameter or a phi
    /// may be on several lines.
    pub nodes: Vec<NodeId>,
    /// The one of them that it is mainly of.
    pub node: Option<NodeId>,
    /// How often it runs for each entry to the compilation.
    pub frequency: Option<f64>,
    /// Whether that is not the dump's figure: it has none, or one that rests on defaults.
    pub is_estimated: bool,
    /// The share of the run's time of its nodes' machine code, from 0 to 1, if that has samples.
    /// A node that is on several lines counts on the first.
    pub share: Option<f64>,
    /// A branch's odds, a loop's rounds or a guard's reason.
    pub note: String,
    /// The position of the line that it jumps to.
    pub target: Option<usize>,
    /// The guest's line, or for Java the innermost outside the JDK.
    pub place: Option<Frame>,
    /// The index in the guest's bytecode, which is inferred.
    pub bytecode: Option<u32>,
    /// The text of its [`place`](Self::place), if the source was found.
    pub source: Option<String>,
    /// The report's words, if it is part of a problem.
    pub problem: Option<String>,
}

impl Line {
    /// Its frequency, after a `~` if that is estimated.
    pub fn frequency_text(&self) -> String {
        let about = if self.is_estimated { "~" } else { "" };
        self.frequency
            .map(|times| format!("{about}{}", numbers::frequency(times)))
            .unwrap_or_default()
    }
}

/// What a fold holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FoldKind {
    /// A loop.
    Loop,
    /// One way of a branch, or a block.
    Branch,
    /// A way that is hardly ever taken.
    Cold,
    /// The lines of an inlined call.
    Call,
    /// A run of guards, and of values that only guards and deoptimisation need.
    Guards,
}

/// Some lines that can be shown as one row. Folds do not overlap, but may lie in one another.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fold {
    /// What it holds.
    pub kind: FoldKind,
    /// The positions of its lines.
    pub lines: Range<usize>,
    /// What stands for them, unless its first line is a heading that does.
    pub title: String,
    /// What it hides: `5 lines, 2 guards`.
    pub counts: String,
    /// Whether the listing reads better with it folded.
    pub starts_folded: bool,
}

impl Fold {
    /// Whether its first line stays in view when it is folded.
    pub fn has_heading(&self) -> bool {
        self.title.is_empty()
    }
}

/// A graph as code.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    lines: Vec<Line>,
    folds: Vec<Fold>,
    first_lines: FxHashMap<NodeId, usize>,
}

impl Listing {
    /// The listing of a graph. One with no control flow has no lines.
    pub fn new(analysis: &Analysis, context: &Context) -> Self {
        let (graph, flow) = (&**analysis.graph(), analysis.flow());
        if flow.is_tree() {
            return Self::default();
        }
        let roles = Roles::new(graph, flow);
        let order = schedule::blocks(&roles);
        let mut writer = Writer::new(&roles, nesting::inlined(&roles, &order));
        let parts = skeleton::parts(&mut writer, &order);
        let mut drafts = Layout::lines(analysis, Structurer::items(flow, parts));
        keep_each_node_once(&roles, &mut drafts);

        let mut places = Places::new(analysis, context);
        let lines: Vec<Line> = drafts.iter().map(|draft| places.line(draft)).collect();
        let folds = Folder::folds(analysis, &drafts, &lines, &|call| context.name_of(call));
        let mut first_lines = FxHashMap::default();
        for (position, line) in lines.iter().enumerate().rev() {
            first_lines.extend(line.nodes.iter().map(|&node| (node, position)));
        }
        let mut listing = Self { lines, folds, first_lines };
        if let Some(time) = context.time_in(analysis) {
            listing.add_time(analysis, &time);
        }
        listing
    }

    fn add_time(&mut self, analysis: &Analysis, time: &NodeTime) {
        self.lines.iter_mut().for_each(|line| line.share = Some(0.0));
        for node in analysis.graph().nodes().iter().map(Node::id).filter(|&it| time.of(it) > 0.0) {
            if let Some(line) = self.line_of(analysis, node) {
                *self.lines[line].share.get_or_insert_default() += time.of(node);
            }
        }
    }

    /// Whether its lines have [shares](Line::share) of the time.
    pub fn has_time(&self) -> bool {
        self.lines.first().is_some_and(|line| line.share.is_some())
    }

    /// All its lines.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Its folds, by their first lines, the outer before the inner.
    pub fn folds(&self) -> &[Fold] {
        &self.folds
    }

    /// The first line that a node is on. For one that is on none, such as a frame state or a merge,
    /// the nearest that follows from it.
    pub fn line_of(&self, analysis: &Analysis, node: NodeId) -> Option<usize> {
        const MOST_STEPS: usize = 200;
        let (graph, mut near) = (analysis.graph(), vec![node]);
        for step in 0..MOST_STEPS {
            let &id = near.get(step)?;
            if let Some(&line) = self.first_lines.get(&id) {
                return Some(line);
            }
            let successors = graph.node(id).into_iter().flat_map(|node| node.successors());
            near.extend(successors.chain(graph.users(id)).map(|edge| edge.to).take(MOST_STEPS));
        }
        None
    }
}

/// A shared way out is written at each way to it, and counts as the last of them.
fn keep_each_node_once(roles: &Roles<'_>, drafts: &mut [Draft]) {
    let flow = roles.flow;
    let mut owners = vec![usize::MAX; roles.sorts.len()];
    for (line, draft) in drafts.iter().enumerate() {
        for &node in &draft.words.nodes {
            let leaves = matches!(flow.kind(node), Kind::Deopt | Kind::Control);
            owners[node] = if leaves { line } else { owners[node].min(line) };
        }
    }
    let mut last_seen = vec![usize::MAX; owners.len()];
    for (line, draft) in drafts.iter_mut().enumerate() {
        draft.words.nodes.retain(|&node| {
            let may_recur = matches!(roles.sorts[node], Sort::Constant | Sort::Repeated)
                || matches!(flow.kind(node), Kind::Phi | Kind::Input);
            (may_recur || owners[node] == line)
                && std::mem::replace(&mut last_seen[node], line) != line
        });
    }
}
