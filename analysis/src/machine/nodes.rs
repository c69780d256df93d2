//! Gives lines what the graphs know of their nodes: a name, a guest line, a loop and a frequency.
//!
//! Code is made from the last phase, most of whose nodes an earlier one lacks. There a line gets the
//! nodes that the compiler says its own were lowered from, or else those with the same stack.

use rustc_hash::FxHashMap;
use seaglass_formats::{NodeId, SourcePosition};

use super::{Line, LineKind};
use crate::Analysis;
use crate::dialect::{self, Kind};
use crate::numbers::times;
use crate::origin::origin;
use crate::source::frame::Frame;

/// The most nodes that a line is given for having the same stack.
const MOST_NAMESAKES: usize = 4;
const MOST_CANDIDATES: usize = 16;
const MOST_FURTHER_FRAMES: usize = 12;

pub(super) fn tie(lines: &mut [Line], last: &Analysis, shown: &Analysis) {
    describe_blocks(lines, last);
    let namesakes = Namesakes::new(last, shown);
    let mut places = FxHashMap::default();
    for line in lines {
        let made_from: Vec<_> =
            line.nodes.iter().filter_map(|&id| last.graph().index_of(id)).collect();
        let place =
            |&node: &usize| places.entry(node).or_insert_with(|| place_of(last, node)).clone();
        line.place = made_from.iter().find_map(place);
        // A condition may be all that is left of a guard's code, and does not stand for it.
        let is_lost = made_from.first().filter(|&&node| {
            let is_kept = |id: &NodeId| shown.graph().node(*id).is_some();
            // A call outlives its lowering, which adds a test of its result.
            let is_lowered =
                |id| last.graph().index_of(id).is_none_or(|it| last.kind(it) == Kind::Call);
            let mut lowered_from = line.nodes.iter().filter(|&&id| is_lowered(id));
            !is_kept(&last.graph().nodes()[node].id()) && !lowered_from.any(is_kept)
        });
        line.nodes.retain(|&id| shown.graph().node(id).is_some());
        if let Some(found) = is_lost.map(|&node| namesakes.of(node)).filter(|it| !it.is_empty()) {
            line.nodes.retain(|id| !found.contains(id));
            line.nodes.splice(0..0, found);
            line.is_inferred = true;
        }
        if let Some(node) = line.nodes.first().and_then(|&id| shown.graph().node(id)) {
            line.node_name = node.name().into_owned();
        }
    }
}

fn place_of(analysis: &Analysis, node: usize) -> Option<Frame> {
    let (stacks, node) = (analysis.stacks(), origin(analysis.graph(), node));
    let dialect = dialect::of(&**analysis.graph());
    let is_own = |it: &&Frame| {
        it.line().is_some() && it.qualified_method().is_some_and(|it| !dialect.is_in_library(&it))
    };
    let of_host =
        || stacks.interpreter_frames(node).find(is_own).or(stacks.interpreter_frame(node));
    let is_host = !analysis.producer().compiled_guest();
    stacks.guest_frame(node).or_else(|| of_host().filter(|_| is_host)).cloned()
}

/// Says at each block's label how often it runs, and whether a loop repeats it.
fn describe_blocks(lines: &mut [Line], last: &Analysis) {
    let flow = last.flow();
    for block in lines.chunk_by_mut(|one, next| one.block == next.block) {
        let mut nodes = block.iter().filter_map(|line| last.graph().index_of(*line.nodes.first()?));
        let Some(node) = nodes.find(|&node| flow.kind(node) != Kind::Input) else { continue };
        if block[0].kind == LineKind::Label && block[0].block.is_some() {
            let mark = if flow.frequency_is_dumped(node) { "" } else { "~" };
            let repeats = if flow.heat(node).per_round.is_some() { ", in a loop" } else { "" };
            block[0].add_remark(&format!("{mark}{}{repeats}", times(flow.frequency(node))));
        }
    }
}

/// The nodes of the shown graph by their stacks.
struct Namesakes<'a> {
    last: &'a Analysis,
    by_stack: FxHashMap<&'a SourcePosition, Vec<(NodeId, Kind)>>,
}

impl<'a> Namesakes<'a> {
    fn new(last: &'a Analysis, shown: &'a Analysis) -> Self {
        let nodes = shown.graph().nodes().iter().enumerate();
        let has_code =
            |node| !matches!(shown.kind(node), Kind::State | Kind::Input | Kind::Virtual);
        let mut nodes: Vec<_> = nodes.filter(|&(node, _)| has_code(node)).collect();
        // Likeliest is a node that lowering has replaced, and then one that does something.
        nodes.sort_by_key(|&(index, node)| {
            let is_idle = matches!(shown.kind(index), Kind::Control | Kind::Other | Kind::Phi);
            (is_idle, last.graph().node(node.id()).is_some())
        });
        #[expect(clippy::mutable_key_type, reason = "a position only caches its hash")]
        let mut by_stack = FxHashMap::<_, Vec<_>>::default();
        for (index, node) in nodes {
            if let Some(position) = node.position() {
                by_stack.entry(&**position).or_default().push((node.id(), shown.kind(index)));
            }
        }
        Self { last, by_stack }
    }

    /// Those that stand for a node of the last graph. One that came with a snippet, or with a method
    /// that was inlined later, has further frames on top of the stack of what it has replaced.
    fn of(&self, node: usize) -> Vec<NodeId> {
        let graph = self.last.graph();
        let stacks = std::iter::successors(graph.nodes()[node].position(), |it| it.caller());
        let mut found = stacks.take(MOST_FURTHER_FRAMES).enumerate().map(|(further, stack)| {
            let alike = self.by_stack.get(&**stack).into_iter().flatten().take(MOST_CANDIDATES);
            let mut alike: Vec<_> =
                alike.filter(|it| further == 0 || graph.node(it.0).is_none()).collect();
            alike.sort_by_key(|&&(_, kind)| kind != self.last.kind(node));
            Vec::from_iter(alike.into_iter().take(MOST_NAMESAKES).map(|&(id, _)| id))
        });
        found.find(|nodes| !nodes.is_empty()).unwrap_or_default()
    }
}
