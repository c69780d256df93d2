//! A value that is computed in the background from a key.

use seaglass_formats::Progress;

use super::{Job, Jobs, Outcome};

/// How many outdated computations of one value may still run before a new one has to wait.
/// Without a bound, holding a key down would start a layout for every phase passed.
const MOST_OUTDATED: usize = 1;

/// A value that is computed in the background from a key, and again when the key changes.
pub(crate) struct Derived<K, V> {
    ready: Option<(K, V)>,
    running: Option<(K, Job<V>)>,
    outdated: Vec<Job<V>>,
    /// A key whose job died; trying it again would only die again.
    fatal: Option<K>,
    /// A key whose job the user cancelled. What that gave is only part of the value.
    cancelled: Option<K>,
}

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self { ready: None, running: None, outdated: Vec::new(), fatal: None, cancelled: None }
    }
}

/// A copy has the value that is ready, and none of the running work.
impl<K: Clone, V: Clone> Clone for Derived<K, V> {
    fn clone(&self) -> Self {
        Self { ready: self.ready.clone(), ..Self::default() }
    }
}

impl<K: Clone + PartialEq + Send + 'static, V: Send + 'static> Derived<K, V> {
    /// The value for `key`, or nothing while `work` is still computing it.
    pub(crate) fn get(
        &mut self,
        jobs: &Jobs,
        key: K,
        work: impl FnOnce(&K, &Progress) -> V + Send + 'static,
    ) -> Option<&V> {
        self.collect();
        if let Some((_, job)) = self.running.take_if(|(running, _)| *running != key) {
            job.progress.cancel();
            self.outdated.push(job);
        }
        if self.ready.as_ref().is_some_and(|(ready, _)| *ready == key) {
            return self.latest();
        }
        self.cancelled.take_if(|cancelled| *cancelled != key);
        let is_given_up = self.was_cancelled() || self.fatal.as_ref() == Some(&key);
        let may_start = self.outdated.len() <= MOST_OUTDATED && !is_given_up;
        if self.running.is_none() && may_start {
            let input = key.clone();
            self.running = Some((key, jobs.spawn(move |progress| work(&input, progress))));
        }
        None
    }

    /// The last value computed, whatever its key: what to show while the next one is on its way.
    pub(crate) fn latest(&self) -> Option<&V> {
        self.ready.as_ref().map(|(_, value)| value)
    }

    /// How far the running work has come, and a way to stop it.
    pub(crate) fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|(_, job)| &job.progress)
    }

    /// Whether the user has stopped the work for the last key. It stays stopped until [`Self::retry`].
    pub(crate) fn was_cancelled(&self) -> bool {
        self.cancelled.is_some()
    }

    pub(crate) fn retry(&mut self) {
        self.cancelled = None;
    }

    fn collect(&mut self) {
        self.outdated.retain(|job| matches!(job.poll(), Outcome::Running));
        let Some((key, job)) = self.running.take() else { return };
        match job.poll() {
            Outcome::Running => self.running = Some((key, job)),
            Outcome::Done(_) if job.progress.is_cancelled() => self.cancelled = Some(key),
            Outcome::Done(value) => self.ready = Some((key, value)),
            Outcome::Died => self.fatal = Some(key),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(jobs: &Jobs) {
        while jobs.is_busy() {
            std::thread::yield_now();
        }
    }

    fn until_cancelled(_: &u32, progress: &Progress) -> &'static str {
        while !progress.is_cancelled() {
            std::thread::yield_now();
        }
        "half done"
    }

    #[test]
    fn the_last_value_stays_until_the_next_is_ready() {
        let (jobs, _) = Jobs::new(egui::Context::default());
        let mut doubled = Derived::<u32, u32>::default();
        assert_eq!(doubled.get(&jobs, 1, |key, _| key * 2), None);
        wait(&jobs);
        assert_eq!(doubled.get(&jobs, 1, |_, _| unreachable!()), Some(&2));
        assert_eq!(doubled.get(&jobs, 5, |key, _| key * 2), None);
        assert_eq!(doubled.latest(), Some(&2));
        wait(&jobs);
        assert_eq!(doubled.get(&jobs, 5, |_, _| unreachable!()), Some(&10));
    }

    #[test]
    fn outdated_work_is_cancelled_and_its_value_dropped() {
        let (jobs, _) = Jobs::new(egui::Context::default());
        let mut value = Derived::<u32, &str>::default();
        value.get(&jobs, 1, until_cancelled);
        value.get(&jobs, 2, |_, _| "whole");
        wait(&jobs);
        assert_eq!(value.get(&jobs, 1, |_, _| "again"), None);
        assert_eq!(value.latest(), Some(&"whole"));
    }

    #[test]
    fn what_cancelled_work_gives_is_not_taken_for_the_value() {
        let (jobs, _) = Jobs::new(egui::Context::default());
        let mut value = Derived::<u32, &str>::default();
        value.get(&jobs, 1, until_cancelled);
        value.progress().unwrap().cancel();
        wait(&jobs);
        assert_eq!(value.get(&jobs, 1, |_, _| unreachable!()), None);
        assert!(value.was_cancelled() && !jobs.is_busy());
        value.retry();
        value.get(&jobs, 1, |_, _| "whole");
        wait(&jobs);
        assert_eq!(value.get(&jobs, 1, |_, _| unreachable!()), Some(&"whole"));
    }

    #[test]
    fn a_job_that_dies_is_reported_once() {
        let (jobs, failures) = Jobs::new(egui::Context::default());
        let mut value = Derived::<u32, u32>::default();
        for _ in 0..3 {
            assert_eq!(value.get(&jobs, 1, |_, _| panic!("no luck")), None);
            wait(&jobs);
        }
        assert_eq!(failures.try_iter().collect::<Vec<_>>(), ["Internal error: no luck"]);
    }
}
