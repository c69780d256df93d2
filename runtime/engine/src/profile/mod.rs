//! What nodes learn while they are interpreted, and the compiler then speculates on.
//! A profile only ever grows, so each wrong guess is made once.

mod shape_cache;
mod switch;

use std::cell::{Cell, OnceCell};

use seaglass_compiler::Range;
use seaglass_heap::{Kinds, Value};

pub use self::shape_cache::ShapeCache;
pub(crate) use self::shape_cache::ShapeRows;
pub use self::switch::Switch;

/// How many keys an inline cache holds.
const CACHE_ENTRIES: usize = 4;

/// Once a cache has overflowed, a key is only worth a test if it has this share of all uses.
const DOMINANT_DIVISOR: u64 = 4;

type Indexed<'cache, K, T> = (usize, &'cache CacheEntry<K, T>);

/// How many cases a node has had to tell apart.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Variety {
    #[default]
    Monomorphic,
    Polymorphic,
    /// More than its cache holds.
    Megamorphic,
}

/// Adds one, and returns what the counter held before.
#[inline]
fn count(counter: &Cell<u32>) -> u32 {
    counter.replace(counter.get().saturating_add(1))
}

/// How often a branch has gone each way.
#[derive(Debug, Default)]
pub struct BranchProfile {
    taken: Cell<u32>,
    not_taken: Cell<u32>,
}

impl BranchProfile {
    /// Says whether the branch has now gone both ways for the first time.
    #[inline]
    pub(crate) fn record(&self, taken: bool) -> bool {
        let (this, other) =
            if taken { (&self.taken, &self.not_taken) } else { (&self.not_taken, &self.taken) };
        count(this) == 0 && other.get() > 0
    }

    /// How often it was taken, and how often not.
    pub(crate) fn counts(&self) -> [u32; 2] {
        [self.taken.get(), self.not_taken.get()]
    }
}

/// Whether integers have stayed non-negative and narrow.
#[derive(Debug)]
pub struct RangeProfile {
    widths: &'static [u32],
    /// Every bit that any of them has had.
    seen: Cell<i64>,
}

impl RangeProfile {
    /// `widths` are the numbers of bits that would be worth knowing about, narrowest first.
    pub const fn new(widths: &'static [u32]) -> Self {
        Self { widths, seen: Cell::new(0) }
    }

    #[inline]
    pub(crate) fn record(&self, integer: i64) {
        self.seen.update(|seen| seen | integer);
    }

    pub(crate) fn range(&self) -> Option<Range> {
        self.widths
            .iter()
            .find(|&&bits| self.seen.get() >> bits == 0)
            .map(|&bits| Range::unsigned(bits))
    }
}

/// Whether values have all been of one kind.
#[derive(Debug)]
pub struct KindProfile {
    seen: Cell<Kinds>,
}

impl Default for KindProfile {
    fn default() -> Self {
        Self { seen: Cell::new(Kinds::empty()) }
    }
}

impl KindProfile {
    #[inline]
    pub(crate) fn record(&self, value: Value) {
        self.seen.update(|seen| seen | value.kind());
    }

    pub(crate) fn only_kind(&self) -> Option<Kinds> {
        Some(self.seen.get()).filter(|seen| seen.iter().count() == 1)
    }
}

/// What a node has worked out for the first few shapes or functions that it has met.
#[derive(Debug)]
pub struct InlineCache<K, T> {
    entries: [OnceCell<CacheEntry<K, T>>; CACHE_ENTRIES],
    misses: Cell<u32>,
    has_overflowed: Cell<bool>,
}

#[derive(Debug)]
pub(crate) struct CacheEntry<K, T> {
    pub(crate) key: K,
    pub(crate) hits: Cell<u32>,
    pub(crate) content: T,
}

impl<K, T> Default for InlineCache<K, T> {
    fn default() -> Self {
        Self { entries: Default::default(), misses: Cell::new(0), has_overflowed: Cell::new(false) }
    }
}

impl<K: Copy + Eq, T> InlineCache<K, T> {
    #[inline]
    pub(crate) fn entries(&self) -> impl Iterator<Item = &CacheEntry<K, T>> {
        self.entries.iter().map_while(OnceCell::get)
    }

    pub(crate) fn misses(&self) -> u32 {
        self.misses.get()
    }

    /// Whether it has had no room for a key.
    pub(crate) fn has_overflowed(&self) -> bool {
        self.has_overflowed.get()
    }

    /// The entries that compiled code should test for, each with its index, and how often it would
    /// then miss. That is all of them, unless it `is_selective` because a miss is quick too.
    pub(crate) fn worth_testing(&self, is_selective: bool) -> (Vec<Indexed<'_, K, T>>, u32) {
        let hits = |entry: &CacheEntry<K, T>| u64::from(entry.hits.get());
        let uses = self.entries().map(hits).sum::<u64>() + u64::from(self.misses());
        let least = if is_selective && self.has_overflowed() { uses / DOMINANT_DIVISOR } else { 0 };
        let (tested, others): (Vec<_>, Vec<_>) =
            self.entries().enumerate().partition(|(_, entry)| hits(entry) >= least);
        (
            tested,
            others
                .iter()
                .fold(self.misses(), |misses, (_, entry)| misses.saturating_add(entry.hits.get())),
        )
    }

    /// What is cached for `key`. If there is room, `look_up` is asked about a new key, and
    /// `report` is told if it is the second, or the first that finds no room.
    #[inline]
    pub(crate) fn get(
        &self,
        key: K,
        look_up: impl FnOnce() -> Option<T>,
        report: impl FnOnce(Variety),
    ) -> Option<&T> {
        let entry = self.entries().find(|entry| entry.key == key);
        let entry = entry.or_else(|| self.add(key, look_up, report));
        count(entry.map_or(&self.misses, |entry| &entry.hits));
        entry.map(|entry| &entry.content)
    }

    #[cold]
    fn add(
        &self,
        key: K,
        look_up: impl FnOnce() -> Option<T>,
        report: impl FnOnce(Variety),
    ) -> Option<&CacheEntry<K, T>> {
        let index = self.entries().count();
        let Some(free) = self.entries.get(index) else {
            if !self.has_overflowed.replace(true) {
                report(Variety::Megamorphic);
            }
            return None;
        };
        let content = look_up()?;
        if index == 1 {
            report(Variety::Polymorphic);
        }
        Some(free.get_or_init(|| CacheEntry { key, hits: Cell::new(0), content }))
    }
}
