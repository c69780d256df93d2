//! One function of the program, with its tiers, splits and loops together.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::Happening;

use super::Time;
use crate::compilations::Compilation;
use crate::run::journal::{Entry, Event, Journal};
use crate::stack::Frame;

/// All that a run tells of a function. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Function(Arc<(Facts, Totals)>);

#[derive(Debug)]
pub(super) struct Facts {
    pub(super) name: String,
    pub(super) label: String,
    pub(super) place: Option<Frame>,
    pub(super) last_line: Option<u32>,
    pub(super) anchor: PathBuf,
    pub(super) time: Option<Time>,
    pub(super) compilations: Vec<Compilation>,
    pub(super) current: Vec<Compilation>,
    pub(super) journal: Arc<Journal>,
    pub(super) entries: Vec<Entry>,
}

/// Sums over the trace.
#[derive(Debug, Default)]
struct Totals {
    compilations: usize,
    seconds: Option<f64>,
    code_size: Option<u64>,
}

impl Function {
    pub(super) fn new(facts: Facts) -> Self {
        let (mut totals, mut sizes) = (Totals::default(), FxHashMap::default());
        for (topic, event) in facts.entries.iter().map(|entry| facts.journal.read(*entry)) {
            if matches!(topic.happening, Happening::Done | Happening::Failed) {
                totals.compilations += 1;
                let seconds = event.compile_seconds().into_iter().chain(totals.seconds);
                totals.seconds = seconds.reduce(|one, sum| one + sum);
                sizes.extend(event.code_size().map(|size| ((topic.engine, topic.target), size)));
            }
        }
        totals.code_size = sizes.into_values().reduce(u64::saturating_add);
        Self(Arc::new((facts, totals)))
    }

    fn facts(&self) -> &Facts {
        &self.0.0
    }

    /// Its name as a person would say it: `tax`.
    pub fn name(&self) -> &str {
        &self.facts().name
    }

    /// Its name, and what tells it from any namesakes in the run: `tax (line 9)`.
    pub fn label(&self) -> &str {
        &self.facts().label
    }

    /// Whether a user who types this means it: its label, or its name with or without its class,
    /// in any case and perhaps with `:LINE`.
    pub fn is_named(&self, wanted: &str) -> bool {
        let line = self.place().and_then(Frame::line).map(|line| format!(":{line}"));
        let bare =
            line.and_then(|line| wanted.strip_suffix(&line)).unwrap_or(wanted).to_lowercase();
        let name = self.name().to_lowercase();
        let is_own = |class: &str| class.is_empty() || class.ends_with(['.', '#']);
        self.label().eq_ignore_ascii_case(wanted)
            || name.strip_suffix(&bare).is_some_and(is_own)
            || self.compilations().iter().any(|compilation| compilation.is_of(wanted))
    }

    /// The line on which it starts.
    pub fn place(&self) -> Option<&Frame> {
        self.facts().place.as_ref()
    }

    /// The line on which it ends, if the run tells.
    pub fn last_line(&self) -> Option<u32> {
        self.facts().last_line
    }

    /// Whether a guest frame lies within it, as far as its lines are known.
    pub(crate) fn holds(&self, frame: &Frame) -> bool {
        let Some((place, line)) = self.place().zip(frame.line()) else { return false };
        let first = place.line().unwrap_or(line);
        let last = self.facts().last_line.filter(|_| !frame.is_whole_function()).unwrap_or(first);
        (first..=last).contains(&line) && place.source().may_be(frame.source())
    }

    /// A file of the run, from which its source can be looked for.
    pub fn anchor(&self) -> &Path {
        &self.facts().anchor
    }

    /// Its time, if the run has a profile.
    pub fn time(&self) -> Option<Time> {
        self.facts().time
    }

    /// Those of its compilations that were dumped, in order.
    pub fn compilations(&self) -> &[Compilation] {
        &self.facts().compilations
    }

    /// The last code that it had, for itself and for each split and loop. The highest tier is first.
    pub fn current(&self) -> &[Compilation] {
        &self.facts().current
    }

    /// How often it was compiled, by the trace or by the dumps, whichever has more.
    pub fn compilation_count(&self) -> usize {
        self.0.1.compilations.max(self.compilations().len())
    }

    /// How long all its compilations took, if a trace tells.
    pub fn compile_seconds(&self) -> Option<f64> {
        self.0.1.seconds
    }

    /// The bytes of its last code, with that of its splits and loops, if a trace tells.
    pub fn code_size(&self) -> Option<u64> {
        self.0.1.code_size
    }

    /// What the traces tell of it, in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> {
        (0..self.facts().entries.len()).map(|position| self.event_at(position))
    }

    /// The event at a position among its [`events`](Self::events).
    pub fn event(&self, position: usize) -> Option<Event> {
        (position < self.facts().entries.len()).then(|| self.event_at(position))
    }

    fn event_at(&self, position: usize) -> Event {
        Event::new(&self.facts().journal, self.facts().entries[position])
    }
}
