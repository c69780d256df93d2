//! The numbers that tell compilations apart, in traces, in dumps and in the records of their code.

use std::cell::Cell;

use crate::report::{CompilationListener, NumberClaim};

/// A number has to fit in a record's header, with room for this run's.
const MOST_EARLIER: u32 = 1 << 30;

pub(super) struct Numbers {
    last: Cell<u32>,
    count: Cell<u32>,
    claim: Option<NumberClaim>,
}

impl Numbers {
    pub(super) fn new(listener: Option<&dyn CompilationListener>) -> Self {
        Self {
            last: Cell::new(listener.map_or(0, |it| it.last_number()).min(MOST_EARLIER)),
            count: Cell::new(0),
            claim: listener.and_then(|it| it.number_claim()),
        }
    }

    pub(super) fn next(&self) -> u32 {
        let least = self.last.get() + 1;
        let claimed = self.claim.as_ref().map_or(least, |claim| claim(least));
        self.last.set(claimed.min(MOST_EARLIER).max(least));
        self.count.update(|count| count + 1);
        self.last.get()
    }

    /// How many have been given out.
    pub(super) fn count(&self) -> u32 {
        self.count.get()
    }
}
