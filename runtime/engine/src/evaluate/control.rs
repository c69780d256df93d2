//! Branches, guards, exits and loops.

use std::panic::Location;

use seaglass_compiler::{BlockId, NodeId, Op, Probability, Reason, Stamp};
use seaglass_heap::Kinds;

use super::path::Path;
use super::{Evaluator, Reached, Speculation, Unreachable};
use crate::unwinding::Unwinding;
use crate::{BranchProfile, Loop};

/// A condition node, or its opposite.
#[derive(Clone, Copy)]
pub(crate) struct Test {
    pub(super) condition: NodeId,
    pub(super) holds_if: bool,
}

impl Test {
    pub(super) fn opposite(self) -> Self {
        Self { holds_if: !self.holds_if, ..self }
    }
}

/// One way that a node can go. At most one of a node's cases holds.
pub(super) struct Case {
    pub(super) test: Test,
    /// How often the interpreter went this way.
    pub(super) count: u32,
}

impl Evaluator {
    pub(super) fn test(&mut self, op: Op, inputs: &[NodeId]) -> Test {
        Test { condition: self.graph.pure(op, inputs), holds_if: true }
    }

    fn outcome(&self, test: Test) -> Option<bool> {
        self.graph[test.condition].stamp.truth().map(|truth| truth == test.holds_if)
    }

    pub(super) fn deoptimize(&mut self, reason: Reason) -> Unreachable {
        let end = self.graph.finish(self.path.block, Op::Deoptimize { reason, guard: None }, &[]);
        self.attach_state(end);
        Unreachable
    }

    pub(super) fn guard(&mut self, test: Test, reason: Reason) -> Reached<()> {
        match self.outcome(test) {
            Some(true) => {}
            Some(false) => return Err(self.deoptimize(reason)),
            None => {
                let guard = Op::Guard { expected: test.holds_if, reason };
                let guard = self.graph.append(self.path.block, guard, &[test.condition]);
                self.attach_state(guard);
            }
        }
        Ok(())
    }

    pub(super) fn safepoint(&mut self) {
        let safepoint = self.graph.append(self.path.block, Op::Safepoint, &[]);
        self.attach_state(safepoint);
    }

    /// Whether a way that has never been taken is compiled all the same, at a node that has run
    /// `total` times.
    pub(super) fn compiles_unseen(&self, total: u64) -> bool {
        match self.speculation {
            Speculation::Full => false,
            Speculation::WhereProfiled => total == 0,
            Speculation::None => true,
        }
    }

    /// Compiles a choice between `cases` and, if none holds, a last way that was taken
    /// `otherwise` times. `arm` runs a way by its index; the last has `cases.len()`.
    pub(super) fn dispatch(
        &mut self,
        cases: &[Case],
        otherwise: u32,
        reason: Reason,
        mut arm: impl FnMut(&mut Self, usize) -> Reached,
    ) -> Reached {
        let weights = self.weights(cases, otherwise, reason);
        let position = self.graph.position;
        let mut ends: Vec<(Path, NodeId)> = Vec::new();
        for (index, &weight) in weights.iter().enumerate() {
            let later: u64 = weights[index + 1..].iter().sum();
            self.graph.position = position;
            let mut rest = None;
            let entered = match cases.get(index).map(|case| case.test) {
                _ if weight + later == 0 => Err(self.deoptimize(reason)),
                None => Ok(()),
                Some(test) if weight == 0 => match self.guard(test.opposite(), reason) {
                    Ok(()) => continue,
                    unreachable => unreachable,
                },
                Some(test) if later == 0 => self.guard(test, reason),
                Some(test) => {
                    rest = Some(self.split(test, weight as f64 / (weight + later) as f64));
                    Ok(())
                }
            };
            if let Ok(result) = entered.and_then(|()| arm(self, index)) {
                ends.push((self.fork(), result));
            }
            let Some(rest) = rest else { break };
            self.path = rest;
        }
        self.graph.position = position;
        self.join(ends)
    }

    /// How likely each way is. One with no weight is not compiled.
    fn weights(&self, cases: &[Case], otherwise: u32, reason: Reason) -> Vec<u64> {
        let counts = cases.iter().map(|case| case.count).chain([otherwise]).map(u64::from);
        let at_least = u64::from(self.compiles_unseen(counts.clone().sum()));
        let mut weights: Vec<u64> = counts.map(|count| count.max(at_least)).collect();
        let outcomes: Vec<Option<bool>> =
            cases.iter().map(|case| self.outcome(case.test)).collect();
        // What is certain is compiled, whatever the profile says about other callers. But a key
        // that a cache lacks is left to the interpreter, which will add it.
        let none_holds = outcomes.iter().all(|&outcome| outcome == Some(false));
        let certain = outcomes.iter().position(|&outcome| outcome == Some(true));
        let certain =
            certain.or((none_holds && reason != Reason::InlineCacheMiss).then_some(cases.len()));
        for (way, weight) in weights.iter_mut().enumerate() {
            match certain {
                Some(certain) => *weight = u64::from(way == certain),
                None if outcomes.get(way) == Some(&Some(false)) => *weight = 0,
                None => {}
            }
        }
        weights
    }

    /// Goes on where the test holds, and returns the path where it does not.
    fn split(&mut self, test: Test, fraction: f64) -> Path {
        let holds = Probability::new(fraction);
        let taken = if test.holds_if { holds } else { holds.complement() };
        let sides = self.graph.branch(self.path.block, test.condition, taken);
        let mut rest = self.fork();
        self.path.block = sides[usize::from(!test.holds_if)];
        rest.block = sides[usize::from(test.holds_if)];
        rest
    }

    /// A choice between two ways.
    pub(super) fn two_ways(
        &mut self,
        test: Test,
        [count, otherwise]: [u32; 2],
        reason: Reason,
        first: impl FnOnce(&mut Self) -> Reached,
        second: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        let (mut first, mut second) = (Some(first), Some(second));
        self.dispatch(&[Case { test, count }], otherwise, reason, |this, way| match way {
            0 => first.take().ok_or(Unreachable)?(this),
            _ => second.take().ok_or(Unreachable)?(this),
        })
    }

    /// The same as an operation, whose choice replay follows.
    pub(super) fn either(
        &mut self,
        test: Test,
        profile: &BranchProfile,
        reason: Reason,
        first: impl FnOnce(&mut Self) -> Reached,
        second: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        let (first, second) =
            (|this: &mut Self| this.way(0, first), |this: &mut Self| this.way(1, second));
        self.as_one(|this| this.two_ways(test, profile.counts(), reason, first, second))
    }

    pub(super) fn leave_by(&mut self, exit: Unwinding, value: NodeId) -> Unreachable {
        let path = self.fork();
        self.leaving.push((exit, path, value));
        Unreachable
    }

    /// The paths that have left by `exit` since there were `earlier` in all.
    pub(super) fn take_leaving(&mut self, earlier: usize, exit: Unwinding) -> Vec<(Path, NodeId)> {
        let caught = self.leaving.extract_if(earlier.., |(by, ..)| *by == exit);
        caught.map(|(_, path, value)| (path, value)).collect()
    }

    /// Goes on in the header of a new loop.
    pub(super) fn begin_loop(&mut self) -> BlockId {
        let header = self.graph.new_block();
        let begin = self.graph[header].begin;
        self.graph[begin].op = Op::LoopBegin;
        self.graph.jump(self.path.block, header);
        self.path.block = header;
        header
    }

    /// Every held variable gets a phi. Canonicalisation removes those that the loop leaves alone.
    pub(super) fn run_loop(
        &mut self,
        rounds: &Loop,
        from: Option<&'static Location<'static>>,
    ) -> Unreachable {
        let position = self.graph.position;
        let held = self.worth_holding(&rounds.round);
        held.iter().for_each(|held| self.hold_only(held));
        let header = self.begin_loop();
        // A variable that has been written usually stays written.
        let clears = self.target.definition.clears_variables.get();
        let later = if clears { Kinds::all() } else { Kinds::PRESENT };
        for value in &mut self.path.variables_mut().values {
            let kinds = self.graph[*value].stamp.kinds() | later;
            *value = self.graph.add_phi(header, &[*value], Stamp::Value(kinds));
        }
        self.safepoint();
        if self.run_child(&rounds.round, from).is_ok() {
            self.graph.position = position;
            held.iter().for_each(|held| self.hold_only(held));
            self.graph.jump(self.path.block, header);
            let phis = self.graph[header].phis.clone();
            for (phi, &next) in phis.into_iter().zip(&self.path.variables().values) {
                self.graph.inputs_mut(phi).push(next);
            }
        }
        Unreachable
    }
}
