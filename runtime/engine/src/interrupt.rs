//! Safepoints: one comparison of the stack pointer with a limit serves for every reason to stop.
//! To get the program's attention, from any thread, the limit is raised above every stack.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use seaglass_heap::{Exhausted, stack_pointer};

use crate::{Engine, GuestError};

pub(crate) type InterruptHandler = dyn Fn(&Engine) -> Result<(), GuestError>;

/// Makes an engine run its interrupt handlers soon. It can be used from any thread.
#[derive(Clone)]
pub struct Interrupter {
    pub(crate) limit: Arc<AtomicUsize>,
}

impl Interrupter {
    /// The handlers run at the next call or the next round of a loop. A compiled loop that neither
    /// calls nor allocates only notices after [`Engine::on_interrupt`].
    pub fn interrupt(&self) {
        self.limit.store(usize::MAX, Ordering::SeqCst);
    }
}

impl Engine {
    /// For interrupting the program from another thread.
    pub fn interrupter(&self) -> Interrupter {
        self.interrupter.clone()
    }

    /// Runs `handler` on the program's thread after each interrupt, and perhaps at other
    /// safepoints. Its error becomes the program's. From now on every compiled loop has a safepoint.
    pub fn on_interrupt(&self, handler: impl Fn(&Engine) -> Result<(), GuestError> + 'static) {
        self.interrupt_handlers.borrow_mut().push(Rc::new(handler));
        self.invalidate(&self.same_interrupt_handlers);
    }

    #[inline]
    pub(crate) fn safepoint(&self) -> Result<(), GuestError> {
        let past_limit = stack_pointer() < self.interrupter.limit.load(Ordering::Relaxed);
        if past_limit { self.stop_at_safepoint() } else { Ok(()) }
    }

    #[cold]
    fn stop_at_safepoint(&self) -> Result<(), GuestError> {
        if stack_pointer() < self.stack_limit {
            return Err(Exhausted::Stack.into());
        }
        self.interrupter.limit.store(self.stack_limit, Ordering::SeqCst);
        self.heap().check_limit()?;
        let handlers = self.interrupt_handlers.borrow().clone();
        handlers.iter().try_for_each(|handler| handler(self))
    }
}
