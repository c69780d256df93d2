//! The cache behind [`Machine::switch`](crate::Machine::switch).
//!
//! It only grows, so an entry keeps its index, by which replay finds it. The compiler may add
//! entries past the limit, for a class that it is sure of. Those have no hits, and the interpreter
//! passes them over, so that it goes the way that compiled code goes where the class is not known.

use std::cell::{Cell, OnceCell};
use std::cmp::Reverse;

use super::{Variety, count};
use crate::Class;

const DEFAULT_LIMIT: usize = 8;
/// However many of them share their contents.
const MOST_CLASSES: usize = 64;

/// What a node has worked out for each [`Class`] of value that it has met.
pub struct Switch<T> {
    first: OnceCell<Box<Entry<T>>>,
    /// How many more contents may get their first hit.
    room: Cell<usize>,
    are_alike: fn(&T, &T) -> bool,
    misses: Cell<u32>,
}

pub(crate) struct Entry<T> {
    class: Class,
    hits: Cell<u32>,
    /// The index of the entry that has its content: its own, or that of an earlier one.
    pub(crate) owner: usize,
    content: Option<T>,
    next: OnceCell<Box<Entry<T>>>,
}

impl<T> Default for Switch<T> {
    /// With room for 8 classes.
    fn default() -> Self {
        Self::with_limit(DEFAULT_LIMIT)
    }
}

impl<T> Switch<T> {
    /// With room for this many classes. Compiled code tests for them one after the other.
    pub fn with_limit(classes: usize) -> Self {
        Self {
            first: OnceCell::new(),
            room: Cell::new(classes),
            are_alike: |_, _| false,
            misses: Cell::new(0),
        }
    }

    /// Lets shapes count as one class if their contents are alike, as when they have the same method.
    /// The first content then serves for all, and compiled code has one copy of what is done with it.
    #[must_use]
    pub fn sharing(self, are_alike: fn(&T, &T) -> bool) -> Self {
        Self { are_alike, ..self }
    }

    /// The content of the entry with this index, which is an owner.
    #[inline]
    pub(crate) fn content(&self, owner: usize) -> &T {
        let entry = self.entries().nth(owner).and_then(|entry| entry.content.as_ref());
        entry.expect("an owner has a content")
    }

    #[inline]
    fn entries(&self) -> impl Iterator<Item = &Entry<T>> {
        std::iter::successors(self.first.get(), |entry| entry.next.get()).map(|entry| &**entry)
    }

    pub(crate) fn misses(&self) -> u32 {
        self.misses.get()
    }

    /// What is cached for a class, for the interpreter. If there is room, `look_up` is asked about a
    /// new class, and `report` is told unless it is the first.
    #[inline]
    pub(crate) fn get(
        &self,
        class: Class,
        look_up: impl FnOnce() -> Option<T>,
        report: impl FnOnce(Variety),
    ) -> Option<&T> {
        let entry = self.entries().find(|entry| entry.class == class && entry.hits.get() > 0);
        let entry = entry.or_else(|| self.admit(class, look_up, report));
        count(entry.map_or(&self.misses, |entry| &entry.hits));
        entry.map(|entry| entry.content.as_ref().unwrap_or_else(|| self.content(entry.owner)))
    }

    #[cold]
    fn admit(
        &self,
        class: Class,
        look_up: impl FnOnce() -> Option<T>,
        report: impl FnOnce(Variety),
    ) -> Option<&Entry<T>> {
        let Some(room) = self.room.get().checked_sub(1) else {
            if self.misses() == 0 {
                report(Variety::Megamorphic);
            }
            return None;
        };
        let entry = self.find_or_add(class, look_up)?;
        let seen = || self.entries().filter(|other| other.hits.get() > 0);
        if seen().all(|other| other.owner != entry.owner) {
            self.room.set(room);
            if seen().next().is_some() {
                report(Variety::Polymorphic);
            }
        } else if seen().count() >= MOST_CLASSES {
            self.room.set(0);
        }
        Some(entry)
    }

    /// The entry for a class, whatever the limit.
    pub(crate) fn find_or_add(
        &self,
        class: Class,
        look_up: impl FnOnce() -> Option<T>,
    ) -> Option<&Entry<T>> {
        self.entries().find(|entry| entry.class == class).or_else(|| {
            let content = look_up()?;
            let can_share = |other: &Entry<T>| {
                matches!((class, other.class), (Class::Shape(_), Class::Shape(_)))
                    && other.content.as_ref().is_some_and(|other| (self.are_alike)(other, &content))
            };
            let (owner, content) = match self.entries().position(can_share) {
                Some(owner) => (owner, None),
                None => (self.entries().count(), Some(content)),
            };
            let entry = Entry { class, hits: Cell::new(0), owner, content, next: OnceCell::new() };
            let end = self.entries().last().map_or(&self.first, |last| &last.next);
            Some(&**end.get_or_init(|| Box::new(entry)))
        })
    }

    /// Each owner whose content has been used, with the classes that led to it and their hits in
    /// all. The most used comes first.
    pub(crate) fn seen(&self) -> Vec<(usize, Vec<Class>, u32)> {
        let mut seen: Vec<&Entry<T>> =
            self.entries().filter(|entry| entry.hits.get() > 0).collect();
        seen.sort_by_key(|entry| entry.owner);
        let groups = seen.chunk_by(|a, b| a.owner == b.owner).map(|group| {
            let hits =
                group.iter().fold(0, |hits: u32, entry| hits.saturating_add(entry.hits.get()));
            (group[0].owner, group.iter().map(|entry| entry.class).collect(), hits)
        });
        let mut groups: Vec<_> = groups.collect();
        groups.sort_by_key(|&(.., hits)| Reverse(hits));
        groups
    }
}
