//! The cache behind [`Machine::switch`](crate::Machine::switch).
//!
//! It only grows, so an entry keeps its index, by which replay finds it. The compiler may add
//! entries past the limit, for a class that it is sure of. Those have no hits, and the interpreter
//! passes them over, so that it goes the way that compiled code goes where the class is not known.

use std::cell::{Cell, OnceCell};

use super::profile::count;
use crate::Class;

const DEFAULT_LIMIT: usize = 8;

/// What a node has worked out for each [`Class`] of value that it has met.
pub struct Switch<T> {
    first: OnceCell<Box<Entry<T>>>,
    /// How many more entries may get their first hit.
    room: Cell<usize>,
    misses: Cell<u32>,
}

pub(crate) struct Entry<T> {
    pub(crate) class: Class,
    pub(crate) hits: Cell<u32>,
    pub(crate) content: T,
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
        Self { first: OnceCell::new(), room: Cell::new(classes), misses: Cell::new(0) }
    }

    #[inline]
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry<T>> {
        std::iter::successors(self.first.get(), |entry| entry.next.get()).map(|entry| &**entry)
    }

    pub(crate) fn misses(&self) -> u32 {
        self.misses.get()
    }

    /// What is cached for a class, for the interpreter. If there is room, `look_up` is asked about a
    /// new class, and `turned_polymorphic` is told unless it is the first.
    #[inline]
    pub(crate) fn get(
        &self,
        class: Class,
        look_up: impl FnOnce() -> Option<T>,
        turned_polymorphic: impl FnOnce(),
    ) -> Option<&T> {
        let entry = self.entries().find(|entry| entry.class == class && entry.hits.get() > 0);
        let entry = entry.or_else(|| self.admit(class, look_up, turned_polymorphic));
        count(entry.map_or(&self.misses, |entry| &entry.hits));
        entry.map(|entry| &entry.content)
    }

    #[cold]
    fn admit(
        &self,
        class: Class,
        look_up: impl FnOnce() -> Option<T>,
        turned_polymorphic: impl FnOnce(),
    ) -> Option<&Entry<T>> {
        let room = self.room.get().checked_sub(1)?;
        let (_, entry) = self.find_or_add(class, look_up)?;
        self.room.set(room);
        if self.entries().any(|other| other.hits.get() > 0) {
            turned_polymorphic();
        }
        Some(entry)
    }

    /// The entry for a class and its index, whatever the limit.
    pub(crate) fn find_or_add(
        &self,
        class: Class,
        look_up: impl FnOnce() -> Option<T>,
    ) -> Option<(usize, &Entry<T>)> {
        let find = || self.entries().enumerate().find(|(_, entry)| entry.class == class);
        find().or_else(|| {
            let entry =
                Entry { class, hits: Cell::new(0), content: look_up()?, next: OnceCell::new() };
            let end = self.entries().last().map_or(&self.first, |last| &last.next);
            end.get_or_init(|| Box::new(entry));
            find()
        })
    }
}
