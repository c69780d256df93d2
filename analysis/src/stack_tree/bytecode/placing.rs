//! Gives each node its instruction.
//!
//! A node with a state of its own is at that state's index. So is a node between two states of one
//! index, unless its stack is in the code for another kind of instruction. Of any other control
//! node it is only known which state came last before it: an instruction with no effect leaves none.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{Graph, NodeId};

use super::slot::index_slot;
use super::states::States;
use super::{Bytecodes, Placing, Site};
use crate::dialect::Purpose;
use crate::flow::{Block, Flow};
use crate::source::frame::Frame;
use crate::stack_tree::Stacks;

pub(super) fn place(graph: &Graph, flow: &Flow, stacks: &Stacks, states: &States<'_>) -> Bytecodes {
    let before = states.before_each_node(flow);
    let mut placer = Placer { stacks, states, sites: Vec::new(), site_of: Vec::new() };
    placer.find_sites(flow, &before);
    let ahead = placer.ahead_of_each_node(flow, &before);
    let exact = |site| Placing { site, is_exact: true };
    let placing = |node: usize| match states.own(node) {
        Some(own) => placer.innermost_site(own?).map(exact),
        None if flow.position(node).is_none() => {
            placer.innermost_site(states.at_state(node)?).map(exact)
        }
        None => {
            let round = before[node].zip(ahead[node]);
            let between = round.and_then(|(last, next)| placer.site_between(node, last, next));
            let last = states.earlier(node).or(before[node]);
            let outermost = || placer.site_of[states.chain(last?)[0]];
            between.map(exact).or_else(|| Some(Placing { site: outermost()?, is_exact: false }))
        }
    };
    let placings = (0..graph.nodes().len()).map(placing).collect();
    Bytecodes { functions: placer.function_names(flow), sites: placer.sites, placings }
}

struct Placer<'a> {
    stacks: &'a Stacks,
    states: &'a States<'a>,
    sites: Vec<Site>,
    /// For each dispatch, its site, if its index and those of all outside it are known.
    site_of: Vec<Option<usize>>,
}

impl Placer<'_> {
    fn find_sites(&mut self, flow: &Flow, before: &[Option<usize>]) {
        let states = self.states;
        // Where two states first differ in their constants, one call of a function has moved on.
        let step = |node: usize| {
            let chains =
                states.chain(before[node]?).into_iter().zip(states.chain(states.own(node)??));
            let integers = |dispatch: usize| &states.dispatches[dispatch].state.integers;
            chains.into_iter().find(|&(from, to)| integers(from) != integers(to))
        };
        let steps: Vec<_> = control_nodes(flow).filter_map(step).collect();
        let mut interpreters = FxHashMap::<_, Vec<usize>>::default();
        for (index, dispatch) in states.dispatches.iter().enumerate() {
            interpreters.entry(dispatch.state.method).or_default().push(index);
        }
        let slots: FxHashMap<_, _> = (interpreters.into_iter())
            .map(|(method, dispatches)| (method, index_slot(states, &dispatches, &steps)))
            .collect();
        let mut known = FxHashMap::default();
        for dispatch in &states.dispatches {
            let state = &dispatch.state;
            let index = slots[state.method].and_then(|slot| *state.integers.get(slot)?);
            let outer = dispatch.outer.map_or(Some(None), |outer| self.site_of[outer].map(Some));
            let site = index.zip(outer).map(|(index, outer)| {
                *known.entry(Site { outer, function: state.function, index }).or_insert_with_key(
                    |site| {
                        self.sites.push(*site);
                        self.sites.len() - 1
                    },
                )
            });
            self.site_of.push(site);
        }
    }

    fn innermost_site(&self, dispatch: usize) -> Option<usize> {
        self.states.chain(dispatch).into_iter().rev().find_map(|it| self.site_of[it])
    }

    /// The dispatches of two states, from the outermost inwards as long as their sites are the same.
    fn shared(&self, one: usize, other: usize) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.states.chain(one).into_iter().zip(self.states.chain(other));
        pairs.take_while(|&(one, other)| {
            self.site_of[one].is_some() && self.site_of[one] == self.site_of[other]
        })
    }

    /// For each control node, the dispatch of a next state: that most like the last state's.
    fn ahead_of_each_node(&self, flow: &Flow, before: &[Option<usize>]) -> Vec<Option<usize>> {
        let mut ahead = vec![None; before.len()];
        let mut at_start = vec![None; flow.blocks().len()];
        for (index, block) in flow.blocks().iter().enumerate().rev() {
            let last = self.states.own(block.last()).unwrap_or(before[block.last()]);
            let likeness = |next: &usize| last.map(|last| self.shared(last, *next).count());
            let ways_on = block.successors.iter().filter_map(|&block| at_start[block]);
            let mut next = ways_on.max_by_key(likeness);
            for &node in block.nodes.iter().rev() {
                ahead[node] = next;
                next = self.states.own(node).unwrap_or(next);
            }
            at_start[index] = next;
        }
        // A dead end, such as a deoptimisation, belongs with the branch or the state that leads to it.
        let is_dead_end = |block: &&Block| block.aside && block.successors.is_empty();
        for block in flow.blocks().iter().filter(is_dead_end) {
            let &[only] = &block.predecessors[..] else { continue };
            let mut next = ahead[flow.blocks()[only].last()];
            for &node in &block.nodes {
                next = self.states.own(node).unwrap_or(next);
                ahead[node] = ahead[node].or(next);
            }
        }
        ahead
    }

    fn site_between(&self, node: usize, last: usize, next: usize) -> Option<usize> {
        let shared: Vec<_> = self.shared(last, next).collect();
        shared.first()?;
        let mut own_lines = self.dispatch_frames(node).into_iter().map(|(frame, _)| frame.line());
        let line = |dispatch: usize| self.states.dispatches[dispatch].state.line;
        let agreeing = shared.into_iter().take_while(|&(last, next)| {
            own_lines.next().is_none_or(|own| [line(last), line(next)].contains(&own))
        });
        self.site_of[agreeing.last()?.0]
    }

    /// The dispatch loops in a node's stack, from the outermost inwards, each with its function.
    fn dispatch_frames(&self, node: usize) -> Vec<(&Frame, Option<&Frame>)> {
        let frames: Vec<_> = self.stacks.frames_of(node).collect();
        let (mut loops, mut function) = (Vec::new(), None);
        for (frame, purpose) in frames.into_iter().rev() {
            match purpose {
                Purpose::FunctionEntry => function = None,
                Purpose::Dispatch => loops.push((frame, function)),
                _ if frame.is_whole_function() => function = Some(frame),
                _ => {}
            }
        }
        loops
    }

    fn function_names(&self, flow: &Flow) -> FxHashMap<NodeId, Arc<str>> {
        let state = |dispatch: usize| &self.states.dispatches[dispatch].state;
        let named = (self.states.dispatches.iter().map(|dispatch| &dispatch.state))
            .filter_map(|state| Some((state.function?, state.function_name.as_deref()?.into())));
        let mut names: FxHashMap<_, _> = named.collect();
        let mut outermost = FxHashSet::default();
        for node in control_nodes(flow) {
            let frames = self.dispatch_frames(node);
            outermost.extend(frames.first().map(|&(_, guest)| guest));
            let chain =
                self.states.own(node).flatten().map_or(Vec::new(), |it| self.states.chain(it));
            let is_in_step = frames.len() == chain.len();
            for (dispatch, (_, guest)) in chain.into_iter().zip(frames).filter(|_| is_in_step) {
                if let Some((function, guest)) = state(dispatch).function.zip(guest) {
                    names.entry(function).or_insert_with(|| guest.file_and_line().into());
                }
            }
        }
        // A loop's header has a state and no stack. But if there is one outermost function, it is that.
        if let [Some(guest)] = Vec::from_iter(outermost)[..] {
            let roots = self.states.dispatches.iter().filter(|dispatch| dispatch.outer.is_none());
            for function in roots.filter_map(|dispatch| dispatch.state.function) {
                names.entry(function).or_insert_with(|| guest.file_and_line().into());
            }
        }
        names
    }
}

fn control_nodes(flow: &Flow) -> impl Iterator<Item = usize> {
    flow.blocks().iter().flat_map(|block| block.nodes.iter().copied())
}
