//! Work that runs off the UI thread.
//!
//! A pane names the value that it needs by a key, every frame. [`Derived`] starts the work when
//! the key changes, and wakes the window when the value is there. Nothing polls, so an idle
//! window sleeps.

mod derived;
mod shared;
mod streamed;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use seaglass_formats::Progress;

pub(crate) use self::derived::Derived;
pub(crate) use self::shared::Shared;
pub(crate) use self::streamed::{Emit, Streamed};

/// Starts threads, and knows whether any is still at work.
#[derive(Clone)]
pub(crate) struct Jobs {
    context: egui::Context,
    running: Arc<AtomicUsize>,
    failures: Sender<String>,
}

impl Jobs {
    /// The receiver gets a message for each job that died or could not start.
    pub(crate) fn new(context: egui::Context) -> (Self, Receiver<String>) {
        let (failures, failed) = channel();
        (Self { context, running: Arc::default(), failures }, failed)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.running.load(Ordering::Acquire) > 0
    }

    /// Asks for another frame, from any thread.
    pub(crate) fn wake(&self) {
        self.context.request_repaint();
    }

    /// Asks for a frame in a moment, so that a burst of results makes only one.
    pub(crate) fn wake_soon(&self) {
        self.context.request_repaint_after(std::time::Duration::from_millis(80));
    }

    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Job<T> {
        let (sender, result) = channel();
        let progress = Progress::default();
        let (jobs, shared) = (self.clone(), progress.clone());
        self.running.fetch_add(1, Ordering::AcqRel);
        let started = std::thread::Builder::new().name("window job".into()).spawn(move || {
            match catch_unwind(AssertUnwindSafe(|| work(&shared))) {
                Ok(value) => drop(sender.send(value)),
                Err(panic) => jobs.fail(format!("Internal error: {}", message_of(&*panic))),
            }
            drop(sender);
            jobs.finish();
        });
        if let Err(error) = started {
            self.fail(format!("Cannot start a thread: {error}"));
            self.finish();
        }
        Job { result, progress }
    }

    fn fail(&self, message: String) {
        // Nobody listens once the window has closed.
        let _ = self.failures.send(message);
    }

    fn finish(&self) {
        self.wake();
        self.running.fetch_sub(1, Ordering::AcqRel);
    }
}

fn message_of(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a job stopped")
}

/// One piece of running work. Dropping it cancels the work.
pub(crate) struct Job<T> {
    result: Receiver<T>,
    progress: Progress,
}

pub(crate) enum Outcome<T> {
    Running,
    Done(T),
    Died,
}

impl<T> Job<T> {
    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn poll(&self) -> Outcome<T> {
        match self.result.try_recv() {
            Ok(value) => Outcome::Done(value),
            Err(TryRecvError::Empty) => Outcome::Running,
            Err(TryRecvError::Disconnected) => Outcome::Died,
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
