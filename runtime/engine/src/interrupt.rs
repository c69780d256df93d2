//! Safepoints: one comparison of the stack pointer with a limit serves for every reason to stop.
//! To get the program's attention, from any thread, the limit is raised above every stack.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use seaglass_heap::{Exhausted, stack_pointer};

/// Makes an engine run its interrupt handlers soon. It can be used from any thread.
#[derive(Clone)]
pub struct Interrupter {
    limit: Arc<AtomicUsize>,
}

impl Interrupter {
    /// The handlers run at the next call or the next round of a loop. A compiled loop that neither
    /// calls nor allocates only notices after [`Engine::on_interrupt`](crate::Engine::on_interrupt).
    pub fn interrupt(&self) {
        self.limit.store(usize::MAX, Ordering::SeqCst);
    }
}

pub(crate) struct Safepoints {
    stack_limit: usize,
    interrupter: Interrupter,
}

impl Safepoints {
    /// For a program that may take this much of the stack, from here on.
    pub(crate) fn new(stack_bytes: usize) -> Self {
        let stack_limit = stack_pointer() - stack_bytes;
        Self { stack_limit, interrupter: Interrupter { limit: Arc::new(stack_limit.into()) } }
    }

    pub(crate) fn interrupter(&self) -> Interrupter {
        self.interrupter.clone()
    }

    /// The address of the word that compiled code compares the stack pointer with.
    pub(crate) fn limit_address(&self) -> usize {
        self.interrupter.limit.as_ptr().expose_provenance()
    }

    #[inline]
    pub(crate) fn must_stop(&self) -> bool {
        stack_pointer() < self.interrupter.limit.load(Ordering::Relaxed)
    }

    /// Lowers the limit again, unless the reason to stop is that the stack is full.
    pub(crate) fn acknowledge(&self) -> Result<(), Exhausted> {
        if stack_pointer() < self.stack_limit {
            return Err(Exhausted::Stack);
        }
        self.interrupter.limit.store(self.stack_limit, Ordering::SeqCst);
        Ok(())
    }
}
