//! Folds a loop, or a call that was inlined, into one node.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Graph, Location, NodeId, SourcePosition};

use super::Chip;
use super::draft::{Draft, Fate, Guise};
use crate::flow::{Flow, Kind, Lists, Op};

/// The method through which Truffle enters a guest function.
const GUEST_ENTRY: &str = "executeRootNode";

/// A loop or an inlined call. `Display` describes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fold(Target);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Target {
    Loop {
        header: NodeId,
    },
    /// Everything inlined at the frame `site`.
    Call {
        site: Arc<SourcePosition>,
        description: String,
    },
}

impl Fold {
    /// The loop that starts at this node.
    pub fn of_loop(header: NodeId) -> Fold {
        Fold(Target::Loop { header })
    }

    /// The loops round a node, from the inside out.
    pub fn loops_around(graph: &Graph, flow: &Flow, id: NodeId) -> impl Iterator<Item = Fold> {
        let block = graph.index_of(id).and_then(|node| flow.block(node));
        let loops = block.into_iter().flat_map(|block| flow.loops_round(block));
        let headers = loops.map(|index| flow.blocks()[flow.loops()[index].header].first());
        headers.map(|header| Fold::of_loop(graph.nodes()[header].id()))
    }

    /// The calls that a node was inlined through, from the inside out. In guest code only guest
    /// calls count.
    pub fn calls_around(graph: &Graph, id: NodeId) -> impl Iterator<Item = Fold> {
        let position = graph.node(id).and_then(|node| node.position());
        position.into_iter().flat_map(|innermost| calls(innermost))
    }

    /// Whether it is a loop, and not a call.
    pub fn is_loop(&self) -> bool {
        matches!(self.0, Target::Loop { .. })
    }
}

impl fmt::Display for Fold {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Target::Loop { header } => write!(formatter, "loop {header}"),
            Target::Call { description, .. } => formatter.write_str(description),
        }
    }
}

/// The first frame of each inlined guest function. `None` if this is not guest code.
fn guest_entries(position: &SourcePosition) -> Option<Vec<&SourcePosition>> {
    if position.locations().first().is_some_and(|host| &*host.language == "Rust") {
        // A frame of our own runtime has one location more for each guest call round it.
        let count = |frame: &SourcePosition| frame.locations().len();
        let is_entry = |frame: &&SourcePosition| {
            frame.caller().is_some_and(|caller| (2..count(frame)).contains(&count(caller)))
        };
        return Some(position.frames().filter(is_entry).collect());
    }
    let mut entries: Vec<_> =
        position.frames().filter(|it| &*it.method().name == GUEST_ENTRY).collect();
    // The outermost is that of the function being compiled.
    entries.pop().map(|_| entries)
}

fn calls(position: &SourcePosition) -> impl Iterator<Item = Fold> {
    let entries = guest_entries(position);
    let is_guest_code = entries.is_some();
    let callees = entries.unwrap_or_else(|| position.frames().collect());
    let fold = move |callee: &SourcePosition| {
        let site = callee.caller()?;
        let method = callee.method();
        // Truffle's own frames just outside the entry still bear the callee's location.
        let mut outside =
            site.frames().skip_while(|it| it.method().class.simple_name().starts_with("Optimized"));
        let description = match outside.find_map(|frame| frame.locations().get(1)) {
            Some(guest) => format!("call at {}", file_and_line(guest)),
            None if is_guest_code => "inlined guest call".to_owned(),
            None => format!("call of {}.{}", method.class.simple_name(), method.name),
        };
        Some(Fold(Target::Call { site: Arc::clone(site), description }))
    };
    callees.into_iter().filter_map(fold)
}

fn file_and_line(location: &Location) -> String {
    format!("{}:{}", location.uri.rsplit('/').next().unwrap_or_default(), location.line)
}

impl Draft<'_> {
    pub(super) fn fold(&mut self) {
        let mut folds: Vec<_> =
            self.view.folds.iter().map(|fold| (fold, self.members(fold))).collect();
        // An outer fold swallows those inside it.
        folds.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
        let mut is_group = vec![false; self.fates.len()];
        for (fold, mut members) in folds {
            members.retain(|&node| self.fates[node] == Fate::Shown && !is_group[node]);
            let program_order = |&&node: &&usize| (!self.is_control(node), self.turn(node));
            let Some(&first) = members.iter().min_by_key(program_order) else { continue };
            let guise = self.guise_of_fold(fold, first, &members);
            for node in members.into_iter().filter(|&node| node != first) {
                self.fates[node] = Fate::Within(first);
            }
            self.guises.insert(first, guise);
            is_group[first] = true;
        }
        if is_group.contains(&true) {
            self.gather(|node| is_group[node]);
            self.links.retain(|link| !is_group[link.to] || self.fates[link.from] != Fate::Chip);
        }
    }

    fn guise_of_fold(&self, fold: &Fold, first: usize, members: &[usize]) -> Guise {
        let kinds: Vec<Kind> = members.iter().map(|&node| self.kind(node)).collect();
        let counted = |count: usize, thing: &str| match count {
            0 => None,
            1 => Some(Chip::remark(format!("1 {thing}"))),
            _ => Some(Chip::remark(format!("{count} {thing}s"))),
        };
        let notable = [Kind::Call, Kind::Allocation, Kind::Guard].into_iter().map(|notable| {
            counted(kinds.iter().filter(|&&kind| kind == notable).count(), notable.name())
        });
        Guise {
            title: Some(if fold.is_loop() { "Loop".to_owned() } else { fold.to_string() }),
            kind: Some(if fold.is_loop() { Kind::Loop } else { Kind::Control }),
            chips: [counted(members.len(), "node")].into_iter().chain(notable).flatten().collect(),
            rows: Vec::new(),
            fold: Some(fold.clone()),
            place: self.place(first),
        }
    }

    /// The nodes that a fold takes in. Those that the user has revealed stay outside.
    fn members(&self, fold: &Fold) -> Vec<usize> {
        let inside = match &fold.0 {
            Target::Loop { header } => self.nodes_in_loop(*header),
            Target::Call { site, .. } => self.nodes_inlined_at(site),
        };
        self.removable(|node| inside[node])
    }

    fn nodes_in_loop(&self, header: NodeId) -> Vec<bool> {
        let flow = self.flow;
        let folded = self.graph.index_of(header).and_then(|header| {
            let index = flow.innermost_loop(header)?;
            (flow.blocks()[flow.loops()[index].header].first() == header).then_some(index)
        });

        (0..self.fates.len())
            .map(|node| {
                folded.zip(self.block(node)).is_some_and(|(it, block)| flow.loop_holds(it, block))
            })
            .collect()
    }

    fn nodes_inlined_at(&self, site: &SourcePosition) -> Vec<bool> {
        let mut known = FxHashMap::default();
        let verdict = |node: usize| {
            let at = self.runs_at(node);
            Some(passes_through(
                self.node(at).position()?.caller().map(Arc::as_ref),
                site,
                &mut known,
            ))
        };
        let mut inside: Vec<Option<bool>> = (0..self.fates.len()).map(verdict).collect();

        self.close_gaps(&mut inside);

        // A node with no position goes with what leads to it, or else with what uses it.
        let company = self.links.iter().filter_map(|link| match self.flow.op(link.to) {
            _ if link.is_control() => Some((link.to, link.from)),
            Op::Phi | Op::Proxy if self.is_control(link.from) => Some((link.to, link.from)),
            _ if self.is_control(link.from) || self.flow.kind(link.from) == Kind::Phi => None,
            _ => Some((link.from, link.to)),
        });
        let company = company.filter(|&(node, _)| inside[node].is_none());
        let company = Lists::new(inside.len(), company);
        company.post_order(0..inside.len(), |node| {
            let mut verdicts = company[node].iter().filter_map(|&other| inside[other]).peekable();
            let follows = verdicts.peek().is_some() && verdicts.all(|verdict| verdict);
            inside[node].get_or_insert(follows);
        });
        inside.into_iter().map(|verdict| verdict == Some(true)).collect()
    }

    /// The compiler moves allocations, and makes merges and deoptimisations, with positions from
    /// elsewhere. Such a node is inside if all the control flow round it is.
    fn close_gaps(&self, inside: &mut [Option<bool>]) {
        let control = self.links.iter().filter(|link| link.is_control());
        let both_ways = control.flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
        let neighbours = Lists::new(inside.len(), both_ways);
        let is_movable = |node: usize| {
            matches!(self.kind(node), Kind::Control | Kind::Allocation | Kind::Box | Kind::Deopt)
                && !matches!(self.flow.op(node), Op::Start | Op::Return | Op::Unwind)
        };
        let mut is_gap: Vec<bool> = (0..inside.len())
            .map(|it| inside[it] != Some(true) && !neighbours[it].is_empty() && is_movable(it))
            .collect();
        let mut outside: Vec<usize> =
            (0..inside.len()).filter(|&it| inside[it] != Some(true) && !is_gap[it]).collect();
        while let Some(node) = outside.pop() {
            outside.extend(neighbours[node].iter().filter(|&&it| std::mem::take(&mut is_gap[it])));
        }
        for (node, verdict) in inside.iter_mut().enumerate() {
            if is_gap[node] {
                *verdict = Some(true);
            } else if self.flow.kind(node) == Kind::Phi {
                *verdict = None;
            }
        }
    }
}

/// Whether `site` is this frame or one of its callers. Frames are shared, so answers are kept.
fn passes_through(
    frame: Option<&SourcePosition>,
    site: &SourcePosition,
    known: &mut FxHashMap<*const SourcePosition, bool>,
) -> bool {
    let mut visited = Vec::new();
    let verdict = frame.into_iter().flat_map(SourcePosition::frames).find_map(|frame| {
        visited.push(std::ptr::from_ref(frame));
        known.get(&std::ptr::from_ref(frame)).copied().or_else(|| (frame == site).then_some(true))
    });
    known.extend(visited.into_iter().map(|frame| (frame, verdict == Some(true))));
    verdict == Some(true)
}
