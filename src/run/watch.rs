//! `--watch`: runs the program again at each save, with the values that the edit left valid.

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Context;
use seaglass_engine::{Engine, GuestError, Options, Setup, Source};
use seaglass_tools::value_cache::{Summary, ValueCache};

use super::dumps::Dumps;
use super::front_end::FrontEnd;
use super::{failure, program};
use crate::terminal::{escaped, warn};

/// Asking for the file by its name also follows editors that save by renaming, on any file system.
const POLL: Duration = Duration::from_millis(25);

/// What tells one save from the next. `None` while the file is not there.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(super) struct Watch<'a> {
    pub(super) path: &'a Path,
    pub(super) front_end: &'a dyn FrontEnd,
    pub(super) options: Options,
    pub(super) dumps: Option<&'a Dumps>,
}

impl Watch<'_> {
    /// Starts with the source as it was at `seen`. Only returns if the output is closed.
    pub(super) fn run(&self, first: Arc<Source>, mut seen: Stamp) -> anyhow::Result<ExitCode> {
        let path = self.path;
        let mut cache = ValueCache::default();
        let mut source = anyhow::Ok(first);
        loop {
            match &source {
                Ok(source) => {
                    let status = self.run_once(source, &mut cache, || is_saved(path, seen))?;
                    if status == ExitCode::from(GuestError::BROKEN_PIPE_STATUS as u8) {
                        return Ok(status);
                    }
                }
                Err(error) => warn(format_args!("{error:#}")),
            }
            log(&format!("waiting for {} to be saved", path.display()));
            seen = next_save(path, seen);
            source = program::read(Some(path));
        }
    }

    /// Each run has an engine of its own, so nothing but the cache carries over.
    fn run_once(
        &self,
        source: &Arc<Source>,
        cache: &mut ValueCache,
        is_outdated: impl Fn() -> bool + Sync,
    ) -> anyhow::Result<ExitCode> {
        let front_end = self.front_end;
        let mut run = |engine: &Engine| {
            let start = Instant::now();
            if let Err(error) = front_end.load(engine, source) {
                let status = failure::report(&error);
                log("nothing ran, and the cache is kept");
                return status;
            }
            let cached = front_end.entry(engine).map(|main| cache.attach(engine, &main));
            let outcome = until_outdated(engine, &is_outdated, || front_end.run_main(engine));
            let status =
                outcome.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS);
            if let Some(cached) = cached {
                report(&cached.finish(engine, cache), start.elapsed());
            }
            status
        };
        let mut setup = Setup::new(self.options.clone());
        if let Some(dumps) = self.dumps.and_then(Dumps::for_next_run) {
            dumps.listen_to(&mut setup);
        }
        front_end
            .host(setup, &|| Box::new(io::stdout()), &mut run)
            .context("cannot start the program's thread")
    }
}

fn is_saved(path: &Path, seen: Stamp) -> bool {
    stamp(path).is_some_and(|now| Some(now) != seen)
}

/// Waits until the file has changed and then stayed the same for a moment, since a save may take
/// several writes.
fn next_save(path: &Path, seen: Stamp) -> Stamp {
    loop {
        let before = stamp(path);
        thread::sleep(POLL);
        if before.is_some() && before != seen && before == stamp(path) {
            return before;
        }
    }
}

/// Stops `program` at the next save, which may be the one that mends its endless loop.
fn until_outdated(
    engine: &Engine,
    is_outdated: &(impl Fn() -> bool + Sync),
    program: impl FnOnce() -> Result<(), GuestError>,
) -> Result<(), GuestError> {
    let must_stop = Arc::new(AtomicBool::new(false));
    let has_ended = AtomicBool::new(false);
    let stop = Arc::clone(&must_stop);
    let interrupter = engine.interrupter();
    engine.on_interrupt(move |_| match stop.load(Ordering::SeqCst) {
        true => Err(GuestError::exit(0)),
        false => Ok(()),
    });
    thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            while !has_ended.load(Ordering::SeqCst) {
                if is_outdated() {
                    must_stop.store(true, Ordering::SeqCst);
                    interrupter.interrupt();
                }
                thread::park_timeout(POLL);
            }
        });
        let outcome = program();
        has_ended.store(true, Ordering::SeqCst);
        watcher.thread().unpark();
        if outcome.is_err() && must_stop.load(Ordering::SeqCst) {
            log("stopped, because the file was saved");
        }
        outcome
    })
}

fn report(summary: &Summary, time: Duration) {
    summary.variables.iter().for_each(|variable| log(&variable.to_string()));
    let reused = summary.variables.iter().filter(|variable| variable.computed == 0).count();
    let computed = summary.variables.len() - reused;
    log(&format!("{reused} reused, {computed} computed, in {} ms", time.as_millis()));
}

fn log(line: &str) {
    eprintln!("[watch] {}", escaped(line));
}
