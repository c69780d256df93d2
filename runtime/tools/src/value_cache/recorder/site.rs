//! One assignment in one run: reusing its value, or recording how it is computed.

use std::sync::Arc;

use seaglass_engine::instrument::{Attached, Event, Exited};
use seaglass_engine::{Engine, Root, Tags, Value};

use super::calls::Calls;
use crate::value_cache::code::{Assignment, Fingerprint};
use crate::value_cache::snapshot::{Camera, Snapshot};
use crate::value_cache::{Cause, Entry, Refusal, ValueCache, Variable};

/// After so many rounds an assignment loses its instruments, and its loop runs at full speed.
const MOST_ROUNDS: usize = 100;
/// How many values may be copied for one assignment in one run.
const MOST_VALUES: usize = 4_000_000;

pub(super) struct Site {
    pub(super) instruments: Vec<Attached>,
    fingerprint: Fingerprint,
    /// The variables that its right side names, with their slots.
    readable: Vec<(Arc<str>, usize)>,
    /// Those that a closure may take with no read that a probe hears of. They always count as read.
    capturable: Vec<(Arc<str>, usize)>,
    /// A variable that its right side writes.
    also_assigned: Option<Arc<str>>,
    earlier: Vec<Arc<Entry>>,
    /// The cause to give if there are no earlier entries.
    novelty: Cause,
    kept: Vec<Arc<Entry>>,
    recording: Option<Recording>,
    budget: usize,
    report: Variable,
}

#[derive(Default)]
struct Recording {
    camera: Camera,
    /// Each variable that has been read, its value, and how that looked.
    inputs: Vec<(Arc<str>, Root, Snapshot)>,
}

/// What the sites of one run have in common.
pub(super) struct Program {
    pub(super) outline: String,
    pub(super) has_closures: bool,
}

impl Site {
    pub(super) fn new(assignment: &Assignment<'_>, cache: &ValueCache, program: &Program) -> Self {
        let Assignment { write, right_side, fingerprint } = assignment;
        let name = write.variable_name().cloned().unwrap_or_default();
        let variables = |tag| {
            let tagged = right_side.iter().filter(move |probe| probe.tags().contains(tag));
            tagged.filter_map(|probe| probe.variable_name().cloned().zip(probe.variable_slot()))
        };
        let earlier =
            cache.entries_for(&(Arc::clone(&name), Arc::clone(fingerprint)), &program.outline);
        let capturable = if program.has_closures { assignment.mentioned() } else { Vec::new() };
        let line = write.section().map_or(0, |section| section.line());
        Self {
            instruments: Vec::new(),
            fingerprint: Arc::clone(fingerprint),
            readable: capturable.iter().cloned().chain(variables(Tags::READ)).collect(),
            capturable,
            also_assigned: variables(Tags::WRITE).next().map(|(name, _)| name),
            earlier,
            novelty: match cache.knows_variable(&name) {
                false => Cause::New,
                true if cache.outline == program.outline => Cause::Code,
                true => Cause::Outline,
            },
            kept: Vec::new(),
            recording: None,
            budget: MOST_VALUES,
            report: Variable { name, line, reused: 0, computed: 0, cause: None, refusal: None },
        }
    }

    pub(super) fn assigns_others(&self) -> bool {
        self.also_assigned.is_some()
    }

    /// The right side is about to run. Returns its value if it need not.
    pub(super) fn begin(&mut self, event: Event<'_>, calls: &Calls) -> Option<Value> {
        let is_past_limit = self.report.reused + self.report.computed == MOST_ROUNDS;
        let hopeless = self.also_assigned.clone().map(Refusal::Assignment);
        if let Some(refusal) = hopeless.or(is_past_limit.then_some(Refusal::TooOften)) {
            self.report.computed += 1;
            self.refuse(event.engine, refusal);
            return None;
        }
        match self.reuse(event, calls) {
            Ok(value) => {
                self.report.reused += 1;
                return Some(value);
            }
            Err(cause) => self.report.cause.get_or_insert(cause),
        };
        self.report.computed += 1;
        self.recording = Some(Recording::default());
        calls.reset();
        for (name, value) in self.captured(event) {
            self.add_input(event.engine, &name, value);
        }
        None
    }

    fn captured(&self, event: Event<'_>) -> Vec<(Arc<str>, Value)> {
        let read = |(name, slot): &(Arc<str>, usize)| {
            Some((Arc::clone(name), event.with_frame(|frame| frame.get(*slot))?))
        };
        self.capturable.iter().filter_map(read).collect()
    }

    /// Tries the entry of the same round first, since that is the one whose mismatch explains most.
    fn reuse(&mut self, event: Event<'_>, calls: &Calls) -> Result<Value, Cause> {
        let round = self.report.reused + self.report.computed;
        let (count, mut first_cause) = (self.earlier.len(), None);
        for index in (0..count).map(|step| (round + step) % count) {
            let entry = Arc::clone(&self.earlier[index]);
            match self
                .check(event, calls, &entry)
                .map(|camera| camera.develop(event.engine, &entry.result))
            {
                Ok(Ok(value)) => {
                    self.kept.push(entry);
                    return Ok(value);
                }
                // The heap is full, which computing the value will say in the right place, or
                // the value is of a kind that the program has no more.
                Ok(Err(_)) => break,
                Err(cause) => first_cause.get_or_insert(cause),
            };
        }
        Err(first_cause.unwrap_or_else(|| self.novelty.clone()))
    }

    /// If all that the entry depends on is as it was, a camera that has seen its inputs.
    fn check(&mut self, event: Event<'_>, calls: &Calls, entry: &Entry) -> Result<Camera, Cause> {
        for (name, code) in &entry.functions {
            if calls.fingerprint(event.engine, name).as_ref() != Some(code) {
                return Err(Cause::Function(Arc::clone(name)));
            }
        }
        let was_input = |name: &Arc<str>| entry.inputs.iter().any(|(known, _)| known == name);
        if let Some((new, _)) = self.captured(event).into_iter().find(|(name, _)| !was_input(name))
        {
            return Err(Cause::Input(new));
        }
        let mut camera = Camera::default();
        for (name, then) in &entry.inputs {
            let slot = self.readable.iter().find(|(known, _)| known == name);
            let value = slot.and_then(|&(_, slot)| event.with_frame(|frame| frame.get(slot)));
            let now =
                value.and_then(|value| camera.take(event.engine, value, &mut self.budget).ok());
            if now.as_ref() != Some(then) {
                return Err(Cause::Input(Arc::clone(name)));
            }
        }
        Ok(camera)
    }

    /// The right side has read a variable.
    pub(super) fn read(&mut self, event: Event<'_>, value: Value) {
        if let Some(name) = event.probe.variable_name() {
            self.add_input(event.engine, name, value);
        }
    }

    /// An object that is new to the camera cannot have been changed yet, since no earlier input
    /// leads to it.
    fn add_input(&mut self, engine: &Engine, name: &Arc<str>, value: Value) {
        let Some(recording) = &mut self.recording else { return };
        if recording.inputs.iter().any(|(known, ..)| known == name) {
            return;
        }
        match recording.camera.take(engine, value, &mut self.budget) {
            Ok(seen) => recording.inputs.push((Arc::clone(name), engine.heap().root(value), seen)),
            Err(refusal) => self.refuse(engine, refusal),
        }
    }

    /// The right side has ended.
    pub(super) fn end(&mut self, engine: &Engine, calls: &Calls, how: Exited<'_>) {
        let Some(recording) = self.recording.take() else { return };
        let Exited::Value(value) = how else { return self.refuse(engine, Refusal::Unfinished) };
        match self.entry(engine, calls, recording, value) {
            Ok(entry) => self.kept.push(Arc::new(entry)),
            Err(refusal) => self.refuse(engine, refusal),
        }
    }

    fn entry(
        &mut self,
        engine: &Engine,
        calls: &Calls,
        recording: Recording,
        result: Value,
    ) -> Result<Entry, Refusal> {
        let functions = calls.called(engine)?;
        let (mut camera, mut inputs) = (Camera::default(), Vec::new());
        for (name, value, before) in recording.inputs {
            let after = camera.take(engine, value.get(), &mut self.budget)?;
            if after != before || !camera.agrees_with(&recording.camera) {
                return Err(Refusal::Mutation(name));
            }
            inputs.push((name, before));
        }
        Ok(Entry { inputs, functions, result: camera.take(engine, result, &mut self.budget)? })
    }

    /// An effect or a mutation may be that of one round. The other reasons are for good.
    fn refuse(&mut self, engine: &Engine, refusal: Refusal) {
        if !matches!(refusal, Refusal::Effect(_) | Refusal::Mutation(_)) {
            self.detach(engine);
        }
        self.report.refusal = Some(refusal);
    }

    pub(super) fn detach(&mut self, engine: &Engine) {
        self.recording = None;
        self.instruments.drain(..).for_each(|instrument| instrument.dispose(engine));
    }

    pub(super) fn key(&self) -> (Arc<str>, Fingerprint) {
        (Arc::clone(&self.report.name), Arc::clone(&self.fingerprint))
    }

    /// What to keep for the next run.
    pub(super) fn entries(&self) -> &[Arc<Entry>] {
        if self.kept.is_empty() {
            &self.earlier[..self.earlier.len().min(MOST_ROUNDS)]
        } else {
            &self.kept
        }
    }

    /// `None` if the run did not reach it.
    pub(super) fn report(&self) -> Option<Variable> {
        (self.report.reused + self.report.computed > 0).then(|| self.report.clone())
    }
}
