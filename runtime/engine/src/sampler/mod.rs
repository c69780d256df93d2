//! Samples the guest stack at even intervals of the clock, from a thread of the sampler's own.
//! `native/walk.rs` says how a stack is read.

mod sample;
mod times;

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::rc::{Rc, Weak};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub use self::sample::{Activity, Sample, SampledFrame};
pub(crate) use self::times::Times;
use crate::Heap;
use crate::code::{CodeCache, Compiled};
use crate::native::Walker;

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
    /// Made for the first sampler, and shared by all.
    walker: OnceCell<Arc<Mutex<Walker>>>,
    tickers: RefCell<Vec<Weak<Ticker>>>,
    is_compiling: Cell<bool>,
    compiling_time: Cell<Duration>,
}

impl Sampling {
    pub(crate) fn start(
        &self,
        code: &CodeCache,
        period: Duration,
        most_frames: usize,
        on_sample: impl FnMut(&Sample) + Send + 'static,
    ) -> io::Result<Sampler> {
        let walker = Arc::clone(self.walker(code)?);
        let period = period.clamp(LEAST_PERIOD, MOST_PERIOD);
        let most_frames = most_frames.min(crate::interpret::MOST_CALLS);
        let (running, stopped) = mpsc::channel();
        let take = move || lock(&walker).sample(most_frames);
        let thread = std::thread::Builder::new().name("sampler".to_owned());
        let thread = thread.spawn(move || tick(period, &stopped, take, on_sample))?;
        let ticker = Rc::new(Ticker(Cell::new(Some((running, thread)))));
        let mut tickers = self.tickers.borrow_mut();
        tickers.retain(|earlier| earlier.strong_count() > 0);
        tickers.push(Rc::downgrade(&ticker));
        Ok(Sampler(ticker))
    }

    #[expect(unsafe_code, reason = "a walker sends signals to this thread")]
    fn walker(&self, code: &CodeCache) -> io::Result<&Arc<Mutex<Walker>>> {
        if let Some(walker) = self.walker.get() {
            return Ok(walker);
        }
        // SAFETY: only tickers take samples, and the engine stops them before its thread ends.
        let mut walker = unsafe { Walker::of_this_thread()? };
        code.all().iter().for_each(|code| walker.note_code(code));
        Ok(self.walker.get_or_init(|| Arc::new(Mutex::new(walker))))
    }

    pub(crate) fn activity(&self, heap: &Heap) -> Activity {
        match (self.is_compiling.get(), heap.is_collecting()) {
            (_, true) => Activity::Collecting,
            (true, false) => Activity::Compiling,
            (false, false) => Activity::Running,
        }
    }

    pub(crate) fn note_code(&self, code: &Compiled) {
        if let Some(walker) = self.walker.get() {
            lock(walker).note_code(code);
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

fn lock(walker: &Mutex<Walker>) -> MutexGuard<'_, Walker> {
    walker.lock().unwrap_or_else(PoisonError::into_inner)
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
