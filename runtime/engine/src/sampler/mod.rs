//! Samples the guest stack at even intervals of the clock, from a thread of the sampler's own.
//! `native/walk.rs` says how a stack is read.

mod code_map;
mod sample;

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::rc::{Rc, Weak};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub(crate) use self::code_map::{CodeMap, MappedCode, Place};
pub use self::sample::{Activity, Sample, SampledFrame};
use crate::Heap;

/// More often than this, a program would do little but be sampled.
const LEAST_PERIOD: Duration = Duration::from_micros(50);
const MOST_PERIOD: Duration = Duration::from_secs(3600);

/// A sampler at work. It stops when it is dropped, or when its engine ends.
#[must_use = "it stops when it is dropped"]
pub struct Sampler(Rc<Ticker>);

impl Drop for Sampler {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// A sampler's thread, which runs until the sender is dropped.
struct Ticker(Cell<Option<(Sender<()>, JoinHandle<()>)>>);

impl Ticker {
    fn stop(&self) {
        if let Some((running, thread)) = self.0.take() {
            drop(running);
            // A panic in a tool's callback has been reported already.
            let _ = thread.join();
        }
    }
}

/// The engine's part in sampling.
#[derive(Default)]
pub(crate) struct Sampling {
    /// Made for the first sampler, and shared by all. Its lock also makes them take turns, which
    /// stopping a thread relies on.
    codes: OnceCell<Arc<Mutex<CodeMap>>>,
    tickers: RefCell<Vec<Weak<Ticker>>>,
    is_compiling: Cell<bool>,
    pub(crate) compiling_time: Cell<Duration>,
}

impl Sampling {
    /// No two calls of any sampler's `take` overlap, and none comes after this has been dropped.
    /// `installed` is the code that there is so far.
    pub(crate) fn start(
        &self,
        installed: impl Iterator<Item = MappedCode>,
        period: Duration,
        take: impl Fn(&CodeMap) -> Option<Sample> + Send + 'static,
        on_sample: impl FnMut(&Sample) + Send + 'static,
    ) -> io::Result<Sampler> {
        let codes = Arc::clone(self.codes.get_or_init(|| {
            let mut codes = CodeMap::default();
            installed.for_each(|code| codes.insert(code));
            Arc::new(Mutex::new(codes))
        }));
        let period = period.clamp(LEAST_PERIOD, MOST_PERIOD);
        let (running, stopped) = mpsc::channel();
        let take = move || take(&lock(&codes));
        let thread = std::thread::Builder::new().name("sampler".to_owned());
        let thread = thread.spawn(move || tick(period, &stopped, take, on_sample))?;
        let ticker = Rc::new(Ticker(Cell::new(Some((running, thread)))));
        let mut tickers = self.tickers.borrow_mut();
        tickers.retain(|earlier| earlier.strong_count() > 0);
        tickers.push(Rc::downgrade(&ticker));
        Ok(Sampler(ticker))
    }

    pub(crate) fn activity(&self, heap: &Heap) -> Activity {
        match (self.is_compiling.get(), heap.is_collecting()) {
            (_, true) => Activity::Collecting,
            (true, false) => Activity::Compiling,
            (false, false) => Activity::Running,
        }
    }

    /// Samplers have to know of all code before that runs.
    pub(crate) fn note_code(&self, code: impl FnOnce() -> MappedCode) {
        if let Some(codes) = self.codes.get() {
            lock(codes).insert(code());
        }
    }

    /// Runs work that the program has to wait for, and that is for the compiler.
    pub(crate) fn while_compiling<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_compiling.set(true);
        let start = Instant::now();
        let result = work();
        self.compiling_time.update(|time| time + start.elapsed());
        self.is_compiling.set(false);
        result
    }
}

impl Drop for Sampling {
    fn drop(&mut self) {
        self.tickers.get_mut().iter().filter_map(Weak::upgrade).for_each(|ticker| ticker.stop());
    }
}

fn lock(codes: &Mutex<CodeMap>) -> MutexGuard<'_, CodeMap> {
    codes.lock().unwrap_or_else(PoisonError::into_inner)
}

fn tick(
    period: Duration,
    stopped: &Receiver<()>,
    take: impl Fn() -> Option<Sample>,
    mut on_sample: impl FnMut(&Sample),
) {
    let (mut due, mut missed) = (Instant::now() + period, 0);
    let wait = |due: Instant| stopped.recv_timeout(due.saturating_duration_since(Instant::now()));
    while wait(due) == Err(RecvTimeoutError::Timeout) {
        match take() {
            Some(sample) => on_sample(&Sample { missed: std::mem::take(&mut missed), ..sample }),
            None => missed += 1,
        }
        // Catching up would sample one moment several times.
        let late = due.elapsed().div_duration_f64(period) as u32;
        missed = missed.saturating_add(late);
        due += period * late.saturating_add(1);
    }
}
