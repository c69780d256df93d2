//! Memory that a program makes the runtime keep outside the heap: sources, trees, names and code.
//!
//! Whatever holds such memory holds a [`Charge`] for it. Making one cannot fail, so whoever lets a
//! program ask for more calls [`Budget::check_room`] first. The sizes are estimates.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use seaglass_heap::Exhausted;

/// How much memory outside the heap is in use, and how much may be.
#[derive(Debug)]
pub struct Budget {
    used: Arc<AtomicUsize>,
    limit: usize,
    exempt: Cell<usize>,
}

/// Counts against a [`Budget`] until it is dropped, on any thread.
#[derive(Debug)]
#[must_use = "a charge ends when it is dropped"]
pub struct Charge {
    used: Arc<AtomicUsize>,
    bytes: usize,
}

impl Budget {
    pub(crate) fn new(limit: usize) -> Self {
        Self { used: Arc::default(), limit, exempt: Cell::new(0) }
    }

    /// Counts this many bytes as in use.
    pub fn charge(&self, bytes: usize) -> Charge {
        let mut charge = Charge { used: Arc::clone(&self.used), bytes: 0 };
        charge.add(bytes);
        charge
    }

    /// Fails unless this many more bytes stay within the limit.
    pub fn check_room(&self, bytes: usize) -> Result<(), Exhausted> {
        let wanted = self.used.load(Ordering::Relaxed).saturating_add(bytes);
        let fits = wanted.saturating_sub(self.exempt.get()) <= self.limit;
        if fits { Ok(()) } else { Err(Exhausted::Outside { limit: self.limit }) }
    }

    /// Lets the limit apply only to what is added from now on, such as after loading a program.
    pub fn exempt_present_use(&self) {
        self.exempt.set(self.used.load(Ordering::Relaxed));
    }
}

impl Charge {
    /// Counts this many more bytes.
    pub fn add(&mut self, bytes: usize) {
        self.bytes += bytes;
        self.used.fetch_add(bytes, Ordering::Relaxed);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
