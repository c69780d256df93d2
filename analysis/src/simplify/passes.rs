//! The simplifications that take nodes away, one for each [`Switch`].

use seaglass_formats::EdgeKind;

use super::draft::{Draft, Fate, last_of_chains};
use super::{Style, Switch};
use crate::dialect::Role;
use crate::flow::{Kind, Lists, Op};

type Pass<'a> = fn(&mut Draft<'a>);

impl<'a> Draft<'a> {
    pub(super) fn simplify(&mut self) {
        let passes: [(Switch, Pass<'a>); 12] = [
            (Switch::Bookkeeping, Self::hide_bookkeeping),
            (Switch::State, Self::hide_state),
            (Switch::Pi, Self::hide_pi),
            (Switch::Tags, Self::hide_tags),
            (Switch::CallTargets, Self::join_call_targets),
            (Switch::Arguments, Self::fold_arguments),
            (Switch::Allocations, Self::join_allocations),
            (Switch::LoopLinks, Self::hide_loop_links),
            (Switch::Floating, Self::hide_floating),
            (Switch::Unused, Self::hide_unused),
            (Switch::Constants, Self::fold_constants),
            (Switch::BeginEnd, Self::hide_begins_and_ends),
        ];
        for (switch, pass) in passes {
            if self.view.is_on(switch) {
                pass(self);
            }
        }
    }

    fn hide_state(&mut self) {
        self.hide(&self.removable(|node| self.flow.kind(node) == Kind::State));
    }

    fn hide_bookkeeping(&mut self) {
        self.hide(&self.removable_of(&[Op::Bookkeeping]));
        let (dialect, revealed) = (self.dialect, &self.revealed);
        self.links.retain(|link| {
            link.kind != EdgeKind::Other && link.kind != EdgeKind::State
                || revealed[link.from]
                || dialect.role(&link.edge) != Role::Bookkeeping
        });
    }

    fn hide_pi(&mut self) {
        self.see_through(Op::Pi);
    }

    fn hide_tags(&mut self) {
        self.see_through(Op::Tag);
    }

    /// Hides nodes that only pass on a value, and gives their users that.
    fn see_through(&mut self, op: Op) {
        let nodes = self.removable_of(&[op]);
        let steps = nodes.iter().filter_map(|&node| Some((node, self.passed_on(node)?)));
        let values = last_of_chains(self.fates.len(), steps);
        for link in self.links.iter_mut().filter(|link| !link.is_control()) {
            link.from = values[link.from];
        }
        self.hide(&nodes);
    }

    fn join_call_targets(&mut self) {
        for call in (0..self.fates.len()).filter(|&node| self.flow.kind(node) == Kind::Call) {
            if let Some(target) = self.linked(call, Role::CallTarget)
                && self.flow.op(target) == Op::CallTarget
                && self.fates[target] == Fate::Shown
                && !self.revealed[target]
            {
                self.fates[target] = Fate::Within(call);
            }
        }
        self.links.retain_mut(|link| {
            if let Fate::Within(call) = self.fates[link.to] {
                link.to = call;
            }
            !matches!(self.fates[link.from], Fate::Within(_))
        });
    }

    /// Truffle passes a function's arguments in an array, which compiled code reads at once.
    fn fold_arguments(&mut self) {
        if !self.dialect.is_guest(&[], self.graph.properties()) {
            return;
        }
        let mut loads = self.removable_of(&[Op::LoadIndexed]);
        loads.retain(|&load| {
            let title = self.argument_index(load).map(|index| format!("T({index})"));
            title.map(|title| self.guise(load).title = Some(title)).is_some()
        });
        self.bypass(&loads);
        for &load in &loads {
            self.fates[load] = Fate::Chip;
        }
        self.links.retain(|link| self.fates[link.to] != Fate::Chip);
    }

    fn argument_index(&self, load: usize) -> Option<u32> {
        const MOST_CASTS: usize = 16;
        let cast = |&node: &usize| self.passed_on(node).filter(|_| self.flow.op(node) == Op::Pi);
        let casts = std::iter::successors(self.linked(load, Role::Array), cast);
        let array = casts.take(MOST_CASTS).last()?;
        let index = self.linked(load, Role::Index)?;
        let fits = self.flow.op(array) == Op::Parameter && self.flow.op(index) == Op::Constant;
        self.dialect.constant(self.node(index)).filter(|_| fits)?.parse().ok()
    }

    fn hide_loop_links(&mut self) {
        let flow = self.flow;
        self.links.retain(|link| {
            link.is_control()
                || (flow.op(link.from), flow.op(link.to)) != (Op::LoopBegin, Op::LoopExit)
        });
    }

    fn hide_floating(&mut self) {
        if !self.flow.blocks().is_empty() {
            self.hide(&self.removable(|node| !self.is_control(node)));
        }
    }

    fn hide_unused(&mut self) {
        if self.flow.blocks().is_empty() {
            return;
        }
        let count = self.fates.len();
        let mut had_user = vec![false; count];
        for edge in self.graph.nodes().iter().flat_map(|node| node.inputs()) {
            if let Some(input) = self.graph.index_of(edge.from) {
                had_user[input] = true;
            }
        }
        // A node that nothing ever used is there for its own sake.
        let stands_alone = |node: usize| match self.flow.kind(node) {
            Kind::Guard => true,
            Kind::Input | Kind::Virtual => false,
            _ => !had_user[node],
        };
        let roots = (0..count)
            .filter(|&node| self.is_control(node) || self.revealed[node] || stands_alone(node));
        let mut used = vec![false; count];
        let inputs = Lists::new(count, self.links.iter().map(|link| (link.to, link.from)));
        inputs.post_order(roots, |node| used[node] = true);
        self.hide(&self.removable(|node| !used[node]));
    }

    fn fold_constants(&mut self) {
        if self.view.style() == Style::Igv && !self.dialect.viewer_folds_constants() {
            return;
        }
        let mut has_input = vec![false; self.fates.len()];
        for link in &self.links {
            has_input[link.to] = true;
        }
        for node in self.removable(|node| self.flow.kind(node) == Kind::Input) {
            let is_plain = matches!(self.flow.op(node), Op::Constant | Op::Parameter | Op::Truth);
            if is_plain && !has_input[node] && !self.is_control(node) {
                self.fates[node] = Fate::Chip;
            }
        }
    }

    /// A Begin stays if something that shows is anchored to it. A `LoopExit` goes only if it just
    /// begins a failed guard's deoptimisation.
    fn hide_begins_and_ends(&mut self) {
        let mut anchors = vec![false; self.fates.len()];
        for link in self.links.iter().filter(|link| link.kind != EdgeKind::Successor) {
            anchors[link.from] = true;
        }
        let stays_in_loop = |exit: usize| {
            let header = self.linked(exit, Role::LoopHeader);
            header.is_some_and(|header| {
                self.flow.loop_depth(exit) >= self.flow.loop_depth(header).max(1)
            })
        };
        let mut nodes = self.removable(|node| match self.flow.op(node) {
            Op::LoopExit => {
                stays_in_loop(node)
                    && self.block(node).is_some_and(|it| self.flow.blocks()[it].aside)
            }
            op => matches!(op, Op::Begin | Op::End | Op::Fence),
        });
        nodes.retain(|&node| !anchors[node]);
        self.hide(&nodes);
    }
}
