//! How far long work has come, and a way to stop it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Shared between work and whoever watches it. Clones refer to the same work.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    total: AtomicU64,
    done: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// Announces more work. Opening a file counts its bytes.
    pub fn expect(&self, amount: u64) {
        self.0.total.fetch_add(amount, Relaxed);
    }

    /// Records work as done.
    pub fn advance(&self, amount: u64) {
        self.0.done.fetch_add(amount, Relaxed);
    }

    /// How much work was announced.
    pub fn total(&self) -> u64 {
        self.0.total.load(Relaxed)
    }

    /// How much is done.
    pub fn done(&self) -> u64 {
        self.0.done.load(Relaxed)
    }

    /// The share that is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.done() as f32 / self.total().max(1) as f32).min(1.0)
    }

    /// Asks the work to stop. It soon ends with [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }
}
