//! One thing that happened to a function's code.

use std::path::Path;
use std::slice;
use std::sync::Arc;

use seaglass_formats::{Error, Happening, Topic};

use super::{Entry, Journal, seconds_between};
use crate::compilations::Compilation;
use crate::dialect::{self, Failure};
use crate::findings::{DeoptTrace, Located};
use crate::numbers;

/// What happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It began to wait for the compiler.
    Queued,
    /// It left the queue, or its compilation was given up for now.
    Dequeued,
    /// The compiler took it up.
    Started,
    /// It got code.
    Compiled,
    /// Its compilation failed.
    Failed,
    /// Its code went back to the interpreter. The engine and the virtual machine may both tell of it.
    Deoptimised,
    /// Its code was thrown away, since something that it relied on changed.
    Invalidated,
    /// It was copied for one of its callers.
    Split,
    /// A stack or an assumption's name, which explains another event.
    Remark,
}

/// A line of a trace, with what the run knows of it.
#[derive(Clone)]
pub struct Event {
    journal: Arc<Journal>,
    entry: Entry,
}

impl Event {
    pub(in crate::run) fn new(journal: &Arc<Journal>, entry: Entry) -> Self {
        Self { journal: Arc::clone(journal), entry }
    }

    pub(crate) fn topic(&self) -> &Topic {
        self.journal.read(self.entry).0
    }

    /// The same for all events that name one call target of one process by its number.
    pub(crate) fn target(&self) -> Option<(usize, Option<u32>, u64)> {
        let topic = self.topic();
        Some((self.journal.locate(self.entry).0, topic.engine, topic.target?))
    }

    /// What happened.
    pub fn kind(&self) -> EventKind {
        let topic = self.topic();
        let is_passing = |reason: &str| dialect::of(topic).failure_of(reason) == Failure::Passing;
        match topic.happening {
            Happening::Queued => EventKind::Queued,
            Happening::Failed if topic.reason.as_deref().is_some_and(is_passing) => {
                EventKind::Dequeued
            }
            Happening::Dequeued => EventKind::Dequeued,
            Happening::Started => EventKind::Started,
            Happening::Done => EventKind::Compiled,
            Happening::Failed => EventKind::Failed,
            Happening::Deoptimised | Happening::Trap => EventKind::Deoptimised,
            Happening::Invalidated => EventKind::Invalidated,
            Happening::Split => EventKind::Split,
            _ => EventKind::Remark,
        }
    }

    /// The tier of the code, if the line says.
    pub fn tier(&self) -> Option<u32> {
        self.topic().tier
    }

    /// Why it happened, if the line says.
    pub fn reason(&self) -> Option<String> {
        let topic = self.topic();
        topic.reason.as_deref().map(|reason| dialect::of(topic).plain_reason(reason))
    }

    /// How long a compilation took.
    pub fn compile_seconds(&self) -> Option<f64> {
        self.journal.read(self.entry).1.compile_seconds()
    }

    /// The bytes of machine code that a compilation made.
    pub fn code_size(&self) -> Option<u64> {
        self.journal.read(self.entry).1.code_size()
    }

    /// The file that it is in.
    pub fn path(&self) -> &Path {
        self.journal.log_of(self.entry).path()
    }

    /// Its line in that file, from 1.
    pub fn line(&self) -> u64 {
        self.journal.read(self.entry).1.line()
    }

    /// Reads its own words from the file, with any stack that follows them.
    pub fn text(&self) -> Result<String, Error> {
        self.journal.log_of(self.entry).text_at(self.line())
    }

    /// The time since the run's first event.
    pub fn seconds(&self) -> Option<f64> {
        let clock = self.journal.clock.as_ref().filter(|_| self.entry.moment != Entry::TIMELESS)?;
        Some(seconds_between(*clock.start(), self.entry.moment).max(0.0))
    }

    /// Whether its line has no time, so that its [`seconds`](Self::seconds) are another event's.
    pub fn is_time_inferred(&self) -> bool {
        self.journal.read(self.entry).1.microseconds().is_none()
    }

    /// Where it lies along the run, from 0 to 1: by its time, or with no clock by its order.
    pub fn position(&self) -> Option<f32> {
        let (at, whole) = match self.journal.seconds() {
            Some(whole) => (self.seconds()?, whole),
            None => (self.entry.moment.max(0) as f64, (self.journal.len - 1) as f64),
        };
        Some(if whole > 0.0 { (at / whole) as f32 } else { 0.0 })
    }

    /// The compilation that it is of, if that was dumped and no other could be meant.
    pub fn compilation(&self) -> Option<&Compilation> {
        self.journal.compilations.get(self.entry.link.compilation()?)
    }

    /// Whether the line does not have the number of its [`compilation`](Self::compilation).
    pub fn is_join_inferred(&self) -> bool {
        self.entry.link.is_inferred()
    }

    /// The guard that failed. This decodes graphs.
    pub fn guard(&self) -> Option<Located> {
        let (topic, event) = self.journal.read(self.entry);
        let found =
            DeoptTrace::of(topic, event)?.locate(slice::from_ref(self.compilation()?), None);
        found.ok()?.pop()
    }

    /// What happened, in a few words.
    pub fn summary(&self) -> String {
        let topic = self.topic();
        let tier = self.tier().map(|tier| format!(" in tier {tier}")).unwrap_or_default();
        let part = topic.name.as_deref().map(|name| dialect::of(topic).target_name(name).part);
        let part = part.filter(|part| !part.is_empty()).map(|part| format!("{} ", part.trim()));
        let what = match (self.kind(), topic.happening) {
            (EventKind::Queued, _) => format!("queued{tier}"),
            (EventKind::Dequeued, _) => format!("given up{tier}"),
            (EventKind::Started, _) => format!("compiling{tier}"),
            (EventKind::Compiled, _) => {
                let size = self.code_size().map(|size| format!(", {}", numbers::bytes(size)));
                let time = self.compile_seconds().map(|it| format!(", {}", numbers::duration(it)));
                format!("compiled{tier}{}{}", size.unwrap_or_default(), time.unwrap_or_default())
            }
            (EventKind::Failed, _) => format!("failed{tier}"),
            (EventKind::Deoptimised, _) => match topic.node.filter(|&guard| guard != 0) {
                Some(guard) => format!("deoptimised{tier} at guard {guard}"),
                None => format!("deoptimised{tier}"),
            },
            (EventKind::Invalidated, _) => "invalidated".to_owned(),
            (EventKind::Split, _) => "split".to_owned(),
            (_, Happening::Assumption) => format!("lost an assumption{tier}"),
            _ => "went to the interpreter, with this stack".to_owned(),
        };
        let reason = self.reason().map(|reason| format!(": {reason}")).unwrap_or_default();
        format!("{}{what}{reason}", part.unwrap_or_default())
    }
}

impl std::fmt::Debug for Event {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.path().display(), self.line())
    }
}
