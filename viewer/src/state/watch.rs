//! The thread that opens files and folders, and then follows them as they change.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use seaglass_formats::{Change, Follower, Progress};

use crate::jobs::Jobs;

const LEAST_PAUSE: Duration = Duration::from_millis(300);
const MOST_PAUSE: Duration = Duration::from_secs(5);
/// A look that finds nothing is followed by a pause this many times as long, so that following
/// thousands of files costs an idle window next to nothing.
const PAUSE_PER_WORK: u32 = 300;
/// A file that has not changed for this long is taken to be finished.
const SETTLING_TIME: Duration = Duration::from_secs(3);

pub(super) enum Event {
    Changed(Change),
    /// All that was there at first has been reported.
    Scanned,
    /// Nothing has changed for a while.
    Settled,
}

/// Stops its thread when it is dropped.
pub(super) struct Watch {
    events: Receiver<Event>,
    /// That of the look now being taken.
    progress: Arc<Mutex<Progress>>,
    /// Never sent on: dropping it ends the thread's pause.
    _alive: Sender<()>,
}

impl Watch {
    pub(super) fn start(paths: Vec<PathBuf>, jobs: &Jobs) -> std::io::Result<Self> {
        let ((sender, events), (alive, closed)) = (channel(), channel());
        let progress = Arc::<Mutex<Progress>>::default();
        let thread =
            Thread { events: sender, closed, progress: progress.clone(), jobs: jobs.clone() };
        std::thread::Builder::new().name("dump follower".into()).spawn(|| thread.follow(paths))?;
        Ok(Self { events, progress, _alive: alive })
    }

    pub(super) fn events(&self) -> impl Iterator<Item = Event> {
        self.events.try_iter()
    }

    /// Cancelling it ends the watch.
    pub(super) fn progress(&self) -> Progress {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.progress().cancel();
    }
}

struct Thread {
    events: Sender<Event>,
    closed: Receiver<()>,
    progress: Arc<Mutex<Progress>>,
    jobs: Jobs,
}

impl Thread {
    fn follow(self, paths: Vec<PathBuf>) {
        let mut follower = Follower::new(paths);
        let first = self.look(&mut follower);
        self.send(Event::Scanned);
        let (mut pause, mut last_change) = (LEAST_PAUSE, None);
        while first.is_some() && self.closed.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let started = Instant::now();
            let Some(changes) = self.look(&mut follower) else { break };
            if changes > 0 {
                (pause, last_change) = (LEAST_PAUSE, Some(Instant::now()));
            } else if last_change.take_if(|changed| changed.elapsed() > SETTLING_TIME).is_some() {
                self.send(Event::Settled);
            } else if last_change.is_none() {
                pause = (started.elapsed() * PAUSE_PER_WORK).clamp(LEAST_PAUSE, MOST_PAUSE);
            }
        }
        self.send(Event::Settled);
    }

    /// Reports what has changed. Returns how many files did, or nothing if the user cancelled.
    fn look(&self, follower: &mut Follower) -> Option<usize> {
        let shared = || self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let (progress, mut changes) = (shared().clone(), 0);
        follower.poll(&progress, |change| {
            changes += 1;
            self.send(Event::Changed(change));
        });
        (!progress.is_cancelled()).then(|| {
            *shared() = Progress::default();
            changes
        })
    }

    fn send(&self, event: Event) {
        if self.events.send(event).is_ok() {
            self.jobs.wake_soon();
        }
    }
}
