//! A sampling profiler with the reports of GraalVM's `--cpusampler`.
//!
//! ```
//! use seaglass_engine::{Engine, Options, Setup, Source};
//! use seaglass_sl::SimpleLanguage;
//! use seaglass_tools::profiler::{CpuSampler, Settings, Style};
//!
//! let program = Source::new("one.sl", None, "function main() { new(); }");
//! let setup = Setup::new(Options::default());
//! let profile = Engine::run(setup, SimpleLanguage::on_standard_streams, |engine| {
//!     let sampler = CpuSampler::start(engine, Settings::default())?;
//!     seaglass_sl::run(engine, &program).map_err(std::io::Error::other)?;
//!     Ok::<_, std::io::Error>(sampler.stop())
//! })??;
//! profile.write(Style::default(), &mut std::io::stdout())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod flame;
mod json;
mod report;
mod text;
pub(crate) mod tree;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use seaglass_engine::{Activity, Engine, Sample, SampledFrame, Sampler};

pub use self::report::{Format, Style, UnknownFormat};
pub use self::tree::Profile;
use self::tree::{Label, Tier};
use crate::coverage::Patterns;

/// What is sampled, and how often.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The time between two samples. 10 ms by default.
    pub period: Duration,
    /// How long to wait before the first.
    pub delay: Duration,
    /// How many of the innermost calls are kept. 1000 by default.
    pub stack_limit: usize,
    /// Whether builtins have frames. By default their time is their callers'.
    pub internal: bool,
    /// If set, only functions with such a name have frames.
    pub root_names: Option<Patterns>,
    /// If set, only functions in a file with such a path have frames.
    pub files: Option<Patterns>,
    /// Whether the time of each sample is kept.
    pub hit_times: bool,
    /// Whether the collector and the rest of the engine have entries, as in a browser's profile.
    pub(crate) engine_entries: bool,
    pub(crate) starts_idle: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            period: Duration::from_millis(10),
            delay: Duration::ZERO,
            stack_limit: 1000,
            internal: false,
            root_names: None,
            files: None,
            hit_times: false,
            engine_entries: false,
            starts_idle: false,
        }
    }
}

impl Settings {
    fn admits(&self, frame: &SampledFrame) -> bool {
        let function = &frame.function;
        (self.internal || function.section.is_some())
            && self.root_names.as_ref().is_none_or(|names| names.matches(&function.name))
            && self.files.as_ref().is_none_or(|files| files.matches_file_of(function))
    }

    /// What a sample adds to a profile, outermost first.
    fn path(&self, sample: &Sample) -> Vec<(Label, Tier)> {
        let entry = |name| (Label::Engine(name), Tier::Interpreted);
        let admitted = sample.frames.iter().rev().filter(|frame| self.admits(frame));
        let mut path: Vec<_> = admitted.map(|frame| (Label::of(frame), Tier::of(frame))).collect();
        if let Some(&(_, tier)) = path.first().filter(|_| sample.is_cut) {
            path.insert(0, (Label::OUTER_CALLS, tier));
        }
        match sample.activity {
            Activity::Collecting if self.engine_entries => vec![entry("(garbage collector)")],
            // It would pass for time in the interpreter.
            Activity::Compiling => Vec::from_iter(self.engine_entries.then(|| entry("(compiler)"))),
            _ if self.engine_entries && path.is_empty() => vec![entry("(program)")],
            _ => path,
        }
    }
}

/// Fills a [`Profile`] until it is stopped or dropped.
pub struct CpuSampler {
    sampler: Sampler,
    so_far: ProfileSoFar,
    is_idle: Arc<AtomicBool>,
}

/// Lets any thread read a profile that is still growing.
#[derive(Clone)]
pub struct ProfileSoFar(Arc<Mutex<Profile>>);

impl ProfileSoFar {
    /// A copy of it as it is now.
    pub fn get(&self) -> Profile {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Profile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CpuSampler {
    /// It can start and stop at any time. It fails where [`Engine::start_sampler`] does.
    pub fn start(engine: &Engine, settings: Settings) -> io::Result<Self> {
        let profile = Profile::new(engine.language().id(), settings.period, settings.hit_times);
        let so_far = ProfileSoFar(Arc::new(Mutex::new(profile)));
        let is_idle = Arc::new(AtomicBool::new(settings.starts_idle));
        let (filled, idling, start) = (so_far.clone(), Arc::clone(&is_idle), Instant::now());
        let sampler =
            engine.start_sampler(settings.period, settings.stack_limit, move |sample| {
                if idling.load(Ordering::Relaxed) {
                    filled.lock().add(&[(Label::Engine("(idle)"), Tier::Interpreted)], 0);
                } else if start.elapsed() >= settings.delay {
                    let (path, mut profile) = (settings.path(sample), filled.lock());
                    profile.add(&path, sample.missed);
                    let is_counted = !path.is_empty() && sample.activity != Activity::Compiling;
                    if let Some(instruction) = sample.instruction.filter(|_| is_counted) {
                        *profile.instructions.entry(instruction).or_default() += 1;
                    }
                }
            })?;
        Ok(Self { sampler, so_far, is_idle })
    }

    /// While a debugger holds the program, the time is no function's.
    pub(crate) fn set_idle(&self, is_idle: bool) {
        self.is_idle.store(is_idle, Ordering::Relaxed);
    }

    /// For reading the profile before the end, as when the process is told to quit.
    pub fn so_far(&self) -> ProfileSoFar {
        self.so_far.clone()
    }

    /// Ends the sampling.
    pub fn stop(self) -> Profile {
        drop(self.sampler);
        self.so_far.get()
    }
}
