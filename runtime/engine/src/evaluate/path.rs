//! What the evaluator knows on one path through a function, and the frame states made from that.

use std::rc::Rc;

use seaglass_compiler::{BlockId, NodeId, Op, PointId};

use super::variables::Variables;
use super::{Evaluator, Reached, Unreachable};
use crate::engine::{ResumePoint, Step};

/// No phase looks at the log, so its steps cost less than values. A long `else if` chain has many.
const STEPS_PER_COPY: usize = 3;

/// A step for replay, and the node with its value if it has one.
#[derive(Clone)]
pub(super) struct Logged {
    step: Step,
    value: Option<NodeId>,
}

impl Logged {
    pub(super) fn with_value(step: Step, value: NodeId) -> Self {
        Self { step, value: Some(value) }
    }
}

#[derive(Clone)]
pub(super) struct Path {
    /// The unfinished block that fixed nodes are added to.
    pub(super) block: BlockId,
    variables: Variables,
    /// How replay would get here from the function's root.
    log: Vec<Logged>,
    /// The frame state, if one has been made since anything changed.
    state: Option<NodeId>,
}

/// A point in a path's log to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl Path {
    pub(super) fn new(block: BlockId, variables: Variables) -> Self {
        Self { block, variables, log: Vec::new(), state: None }
    }

    /// The same frame, further on in the graph.
    pub(super) fn moved_to(&self, block: BlockId) -> Self {
        Self { block, ..self.clone() }
    }

    pub(super) fn variables(&self) -> &Variables {
        &self.variables
    }

    pub(super) fn variables_mut(&mut self) -> &mut Variables {
        self.state = None;
        &mut self.variables
    }

    pub(super) fn log(&mut self, entry: Logged) {
        self.log.push(entry);
        self.state = None;
    }

    /// Logs one more child whose value is not wanted, one more store, or one more instrument.
    pub(super) fn log_skipped(&mut self) {
        match self.log.last_mut() {
            Some(Logged { step: Step::Skipped(count), .. }) => *count += 1,
            _ => self.log.push(Logged { step: Step::Skipped(1), value: None }),
        }
        self.state = None;
    }

    /// The last step, but for the ways that have been gone since. It is never one before a `catch`,
    /// which a path that leaves would bring back to where others join it.
    fn last_logged(&mut self) -> Option<&mut Logged> {
        self.log.iter_mut().rfind(|logged| !matches!(logged.step, Step::Way(_)))
    }

    /// Makes the last logged value `known` if it is `value`, which then need not be computed.
    pub(super) fn refine_last(&mut self, value: NodeId, known: NodeId) {
        if let Some(last) = self.last_logged().filter(|last| last.value == Some(value)) {
            last.value = Some(known);
            self.state = None;
        }
    }

    pub(super) fn last_value(&mut self) -> Option<NodeId> {
        self.last_logged()?.value
    }

    /// Undoes `refine_last`.
    pub(super) fn restore_last(&mut self, value: Option<NodeId>) {
        self.last_logged().into_iter().for_each(|last| last.value = value);
        self.state = None;
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.log.len())
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        self.log.truncate(mark.0);
        self.state = None;
    }
}

impl Evaluator {
    /// Runs `work` with `step` in the log, and then takes out that and all that came after it.
    pub(super) fn under_way<T>(
        &mut self,
        step: Step,
        work: impl FnOnce(&mut Self) -> Reached<T>,
    ) -> Reached<T> {
        let mark = self.path.mark();
        self.path.log(Logged { step, value: None });
        let result = work(self)?;
        self.path.rewind(mark);
        Ok(result)
    }

    /// Logs the value of a child or an operation that has finished.
    pub(super) fn finished(&mut self, value: NodeId) -> NodeId {
        self.path.log(Logged::with_value(Step::Finished, value));
        value
    }

    /// Runs an operation that has parts, and leaves only its value in the log.
    pub(super) fn as_one(&mut self, work: impl FnOnce(&mut Self) -> Reached) -> Reached {
        let mark = self.path.mark();
        let value = work(self)?;
        self.path.rewind(mark);
        Ok(self.finished(value))
    }

    /// Runs one of an operation's ways.
    pub(super) fn way(&mut self, index: usize, work: impl FnOnce(&mut Self) -> Reached) -> Reached {
        self.under_way(Step::Way(index as u32), work)
    }

    pub(super) fn fork(&mut self) -> Path {
        self.values_copied +=
            self.path.variables.values.len() + self.path.log.len() / STEPS_PER_COPY;
        self.path.clone()
    }

    /// Goes on from where these paths meet, with a phi for each variable and result that differs.
    /// Their logs may differ too, so the caller rewinds to where they parted.
    pub(super) fn join(&mut self, mut paths: Vec<(Path, NodeId)>) -> Reached {
        if paths.len() > 1 {
            self.hold_the_same(&mut paths);
        }
        let (mut joined, result) = paths.pop().ok_or(Unreachable)?;
        if paths.is_empty() {
            self.path = joined;
            return Ok(result);
        }
        paths.push((joined.clone(), result));
        joined.block = self.graph.new_block();
        paths.iter().for_each(|(path, _)| self.graph.jump(path.block, joined.block));
        for (index, merged) in joined.variables.values.iter_mut().enumerate() {
            let values = paths.iter().map(|(path, _)| path.variables.values[index]);
            *merged = self.graph.merge_values(joined.block, &values.collect::<Vec<_>>());
        }
        joined.state = None;
        let results: Vec<NodeId> = paths.iter().map(|&(_, result)| result).collect();
        self.path = joined;
        Ok(self.graph.merge_values(self.path.block, &results))
    }

    /// Makes each path let go of the variables that another does not hold.
    fn hold_the_same(&mut self, paths: &mut [(Path, NodeId)]) {
        let mut held = paths.iter().filter_map(|(path, _)| path.variables.held());
        let Some(mut common) = held.next().map(<[usize]>::to_vec) else { return };
        held.for_each(|held| common.retain(|slot| held.contains(slot)));
        for (path, _) in paths {
            std::mem::swap(&mut self.path, path);
            self.hold_only(&common);
            std::mem::swap(&mut self.path, path);
        }
    }

    /// Gives a node the state in which the interpreter would be here.
    pub(super) fn attach_state(&mut self, node: NodeId) {
        let state = self.state();
        self.graph.set_state(node, Some(state));
    }

    pub(super) fn state(&mut self) -> NodeId {
        let state = self.path.state.unwrap_or_else(|| self.frame_state());
        *self.path.state.insert(state)
    }

    fn frame_state(&mut self) -> NodeId {
        let path = &self.path;
        let points = &mut self.dependencies.points;
        let point = PointId(points.len() as u32);
        let mut values = path.variables.values.clone();
        // Each branch around this place has logged a constant, which the graph need not carry.
        let steps = path.log.iter().map(|entry| {
            match (&entry.step, entry.value.and_then(|value| self.graph.as_constant(value))) {
                (Step::Finished, Some(constant)) => Step::FinishedWith(constant),
                (step, _) => {
                    values.extend(entry.value);
                    step.clone()
                }
            }
        });
        let steps: Vec<Step> = steps.collect();
        self.values_copied += steps.len() / STEPS_PER_COPY + values.len();
        points.push(Rc::new(ResumePoint {
            target: Rc::clone(&self.target),
            steps,
            in_memory: path.variables.in_memory.clone(),
            place: self.scope.span(),
        }));

        let state = self.graph.add(Op::FrameState { point, values: values.len() as u32 }, &values);
        self.graph.set_state(state, self.outer_state);
        state
    }
}
