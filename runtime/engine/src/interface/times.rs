//! Where a run's time went, for `--engine.CompilationStatistics`.
//!
//! Collections and waits for the compiler are timed. Control passes between the interpreter and
//! compiled code too often for a clock to be read each time, so samples divide the rest.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::{Activity, Engine, Sample, Sampler};

const PERIOD: Duration = Duration::from_millis(2);

/// The samples in the interpreter, in compiled code, and outside any function.
type Counts = [AtomicU64; 3];

pub(super) struct Times {
    start: Instant,
    counts: Arc<Counts>,
    sampler: Option<Sampler>,
}

impl Times {
    pub(super) fn start(engine: &Engine) -> Self {
        let counts = Arc::<Counts>::default();
        let shared = Arc::clone(&counts);
        let count = move |sample: &Sample| {
            if sample.activity == Activity::Running {
                let place = sample.frames.first().map_or(2, |frame| frame.is_compiled.into());
                shared[place].fetch_add(1, Ordering::Relaxed);
            }
        };
        Self { start: Instant::now(), counts, sampler: engine.start_sampler(PERIOD, 1, count).ok() }
    }

    /// Each row's name and its time, which is not known if there were no samples.
    pub(super) fn finish(self, engine: &Engine) -> [(&'static str, Option<Duration>); 5] {
        let total = self.start.elapsed();
        drop(self.sampler);
        let collecting = engine.heap().collection_time();
        let waiting = engine.sampling.compiling_time.get();
        let counts = self.counts.each_ref().map(|count| count.load(Ordering::Relaxed) as f64);
        let samples: f64 = counts.iter().sum();
        let running = total.saturating_sub(collecting + waiting);
        let share = |count: f64| (samples > 0.0).then(|| running.mul_f64(count / samples));
        [
            ("Time (ms)", Some(total)),
            ("  Interpreting (sampled)", share(counts[0])),
            ("  Compiled code (sampled)", share(counts[1])),
            ("  Collecting", Some(collecting)),
            ("  Waiting for the compiler", Some(waiting)),
        ]
    }
}
