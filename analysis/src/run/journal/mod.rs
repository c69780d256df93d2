//! The events of all of a run's traces, in one numbering and on one clock.

mod event;
mod join;

use std::ops::RangeInclusive;
use std::sync::Arc;

use seaglass_formats::{Happening, Log, StoredFile, Topic, TraceEvent};

pub use self::event::{Event, EventKind};
pub(super) use self::join::{Joins, Outcome};
use crate::compilations::Compilation;

/// An event's place in a [`Journal`]. There may be millions, so it is small.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    /// In microseconds. In a run with no clock, the event's number.
    pub(super) moment: i64,
    pub(super) number: u32,
    pub(super) link: Link,
}

impl Entry {
    /// The moment of an event whose file has no clock, in a run that has one.
    pub(super) const TIMELESS: i64 = i64::MAX;
}

/// Which of the run's compilations an event is of, and whether that is inferred.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Link(i32);

impl Link {
    pub(super) const NONE: Self = Self(0);

    fn new(compilation: usize, is_inferred: bool) -> Self {
        let number = i32::try_from(compilation + 1).unwrap_or(0);
        Self(if is_inferred { -number } else { number })
    }

    pub(super) fn compilation(self) -> Option<usize> {
        (self.0.unsigned_abs() as usize).checked_sub(1)
    }

    pub(super) fn is_inferred(self) -> bool {
        self.0 < 0
    }

    fn as_inferred(self) -> Self {
        Self(-self.0.abs())
    }
}

#[derive(Debug, Default)]
pub(super) struct Journal {
    /// Each log, with the numbers of its first event and of its first topic.
    logs: Vec<(Arc<Log>, usize, usize)>,
    topics: Vec<Arc<Topic>>,
    compilations: Vec<Compilation>,
    len: usize,
    clock: Option<RangeInclusive<i64>>,
}

impl Journal {
    /// A trace that was kept twice, such as plain and gzipped, counts once.
    pub(super) fn new<'a>(
        logs: impl Iterator<Item = &'a Arc<Log>>,
        compilations: &[Compilation],
    ) -> Self {
        let mut journal = Self { compilations: compilations.to_vec(), ..Self::default() };
        for log in logs.filter(|log| !log.trace().is_empty()) {
            let len = journal.len + log.trace().len();
            if u32::try_from(len).is_ok() && !journal.logs.iter().any(|it| is_copy(&it.0, log)) {
                journal.logs.push((Arc::clone(log), journal.len, journal.topics.len()));
                journal.topics.extend_from_slice(log.trace().topics());
                journal.len = len;
            }
        }
        let times = journal.logs.iter().flat_map(|(log, ..)| log.trace().events());
        // A bundle with part of a trace keeps the clock of the whole.
        let ends =
            journal.logs.iter().filter_map(|it| StoredFile::from(&*it.0).bundle()?.part()?.clock);
        journal.clock = times.filter_map(TraceEvent::microseconds).chain(ends.flatten()).fold(
            None,
            |clock, time| {
                Some(clock.map_or(time..=time, |it: RangeInclusive<i64>| {
                    time.min(*it.start())..=time.max(*it.end())
                }))
            },
        );
        journal
    }

    pub(super) fn topics(&self) -> &[Arc<Topic>] {
        &self.topics
    }

    /// Each event, with the position of its topic. One with no time has that of the line before it.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Entry, usize, &TraceEvent)> {
        self.logs.iter().flat_map(move |(log, first_event, first_topic)| {
            let mut latest = log.trace().events().find_map(TraceEvent::microseconds);
            (*first_event as u32..).zip(log.trace().events()).map(move |(number, event)| {
                latest = event.microseconds().or(latest);
                let moment = match self.clock {
                    Some(_) => latest.unwrap_or(Entry::TIMELESS),
                    None => number.into(),
                };
                (Entry { moment, number, link: Link::NONE }, first_topic + event.topic(), event)
            })
        })
    }

    /// The position of an event's log, and the event.
    fn locate(&self, entry: Entry) -> (usize, &TraceEvent) {
        let number = entry.number as usize;
        let position = self.logs.partition_point(|(_, first, _)| *first <= number) - 1;
        let (log, first, _) = &self.logs[position];
        (position, log.trace().get(number - first).expect("an entry is of this journal"))
    }

    pub(super) fn read(&self, entry: Entry) -> (&Topic, &TraceEvent) {
        let (log, event) = self.locate(entry);
        (&self.topics[self.logs[log].2 + event.topic()], event)
    }

    pub(super) fn log_of(&self, entry: Entry) -> &Log {
        &self.logs[self.locate(entry).0].0
    }

    pub(super) fn seconds(&self) -> Option<f64> {
        self.clock.as_ref().map(|clock| seconds_between(*clock.start(), *clock.end()))
    }

    /// Puts one function's events in order, with all that their neighbours tell of them.
    pub(super) fn settle(&self, entries: &mut [Entry]) {
        entries.sort_unstable_by_key(|entry| (entry.moment, entry.number));
        join::link_losses(self, entries);
        let is_apart = |entry: &Entry| match self.clock {
            Some(_) => entry.moment == Entry::TIMELESS,
            None => self.read(*entry).0.happening == Happening::Trap,
        };
        if entries.iter().any(is_apart) {
            join::place_traps(self, entries, is_apart);
            entries.sort_unstable_by_key(|entry| (entry.moment, entry.number));
        }
    }
}

fn seconds_between(from: i64, to: i64) -> f64 {
    to.saturating_sub(from) as f64 / 1e6
}

/// The program's own output may stand between the events of one, so their lines do not count.
fn is_copy(one: &Log, other: &Log) -> bool {
    let facts =
        |it: &TraceEvent| (it.topic(), it.microseconds(), it.compilation(), it.compile_seconds());
    let (one, other) = (one.trace(), other.trace());
    one.len() == other.len()
        && one.topics() == other.topics()
        && one.events().map(facts).eq(other.events().map(facts))
}
