//! A list that fills up in the background, and is shown while it does.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, channel};

use seaglass_formats::Progress;

use super::{Job, Jobs, Outcome};

/// Takes the next item, and says whether more are still wanted.
pub(crate) type Emit<'a, T> = &'a mut (dyn FnMut(T) -> ControlFlow<()> + Send);

/// The items that belong to a key. Another key cancels the work and starts the list afresh.
pub(crate) struct Streamed<K, T> {
    key: Option<K>,
    items: Vec<T>,
    /// The items of an earlier key.
    earlier: Vec<T>,
    running: Option<(Job<()>, Receiver<T>)>,
    was_cancelled: bool,
}

impl<K, T> Default for Streamed<K, T> {
    fn default() -> Self {
        Self {
            key: None,
            items: Vec::new(),
            earlier: Vec::new(),
            running: None,
            was_cancelled: false,
        }
    }
}

impl<K: PartialEq, T: Send + 'static> Streamed<K, T> {
    /// The items that `work` has given so far.
    pub(crate) fn get(
        &mut self,
        jobs: &Jobs,
        key: K,
        work: impl FnOnce(&Progress, Emit<T>) + Send + 'static,
    ) -> &[T] {
        if !self.is_for(&key) {
            let (sender, receiver) = channel();
            let waker = jobs.clone();
            let job = jobs.spawn(move |progress| {
                work(progress, &mut |item| {
                    let is_wanted = sender.send(item).is_ok() && !progress.is_cancelled();
                    waker.wake_soon();
                    if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
            });
            if !self.is_awaited() {
                self.earlier = std::mem::take(&mut self.items);
            }
            (self.key, self.running) = (Some(key), Some((job, receiver)));
        }
        self.collect();
        &self.items
    }

    pub(crate) fn is_for(&self, key: &K) -> bool {
        self.key.as_ref() == Some(key)
    }

    /// Hands over the items that have come since the last call.
    pub(crate) fn take(&mut self) -> Vec<T> {
        self.collect();
        std::mem::take(&mut self.items)
    }

    fn collect(&mut self) {
        self.running.take_if(|(job, receiver)| {
            // Ask first: an item sent just before the end must not be missed.
            let has_ended = !matches!(job.poll(), Outcome::Running);
            self.items.extend(receiver.try_iter());
            self.was_cancelled = job.progress().is_cancelled();
            has_ended
        });
    }

    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    /// Whether the work is running and has given nothing yet.
    pub(crate) fn is_awaited(&self) -> bool {
        self.running.is_some() && self.items.is_empty()
    }

    /// The items, or until the first comes those of the key before, so that a list does not flicker.
    pub(crate) fn latest(&self) -> &[T] {
        if self.is_awaited() { &self.earlier } else { &self.items }
    }

    /// Whether the user stopped the work, so that the list may lack items.
    pub(crate) fn was_cancelled(&self) -> bool {
        self.was_cancelled
    }

    /// Nothing once the list is complete.
    pub(crate) fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|(job, _)| job.progress())
    }
}
