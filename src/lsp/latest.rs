//! Finds a project's latest run, and reads it whenever there is another or it has changed.

use std::collections::HashMap;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crossbeam_channel::Receiver;
use seaglass_analysis::recording::names;
use seaglass_analysis::report::Report;
use seaglass_analysis::run::Run;
use seaglass_analysis::source::Sources;
use seaglass_formats::{Progress, open_logs};
use walkdir::{DirEntry, WalkDir};

use super::remarks::{Remarks, SLACK};

const DUMPS_FOLDER: &str = "graal_dumps";
/// How far below a project's top a run is looked for, and among how many entries.
const DEEPEST: usize = 5;
const MOST_ENTRIES: usize = 50_000;
const SKIPPED: [&str; 3] = ["node_modules", "sources", "target"];
const LOG_ENDINGS: [&str; 3] = ["log", "json", "gz"];
const LEAST_PAUSE: Duration = Duration::from_millis(500);
/// A look is followed by a pause this many times as long.
const PAUSE_PER_WORK: u32 = 30;
/// A run that never comes to rest is read after so many looks all the same.
const MOST_RESTLESS_LOOKS: usize = 10;

pub(super) struct Project {
    pub(super) roots: Vec<PathBuf>,
    /// The run that the user named, if any.
    pub(super) chosen: Vec<PathBuf>,
}

/// A run's paths, and enough about its files to see a change.
#[derive(Clone, PartialEq)]
struct Sighting {
    paths: Vec<PathBuf>,
    sizes_and_times: Vec<(u64, SystemTime)>,
}

/// The first remarks come even if there is no run. The thread ends with the process.
pub(super) fn follow(project: Project) -> io::Result<Receiver<Remarks>> {
    let (sender, receiver) = crossbeam_channel::unbounded();
    std::thread::Builder::new().name("run follower".into()).spawn(move || {
        let (mut read, mut last, mut restless) = (None, None, 0);
        let mut logs = Logs::default();
        loop {
            let started = Instant::now();
            let now = project.look(&mut logs);
            let pause = LEAST_PAUSE.max(started.elapsed() * PAUSE_PER_WORK);
            let is_at_rest = last.replace(now.clone()).is_none_or(|last| last == now);
            restless = if is_at_rest { 0 } else { (restless + 1) % MOST_RESTLESS_LOOKS };
            let is_due = read.as_ref() != Some(&now) && restless == 0;
            if is_due && sender.send(project.read(read.insert(now))).is_err() {
                return;
            }
            std::thread::sleep(pause);
        }
    })?;
    Ok(receiver)
}

impl Project {
    fn look(&self, logs: &mut Logs) -> Sighting {
        let latest = || self.roots.iter().flat_map(|root| runs_in(root)).max();
        let paths = match self.chosen.is_empty() {
            true => latest().map(|(time, folder)| logs.with(folder, time)).unwrap_or_default(),
            false => self.chosen.iter().filter_map(|path| std::path::absolute(path).ok()).collect(),
        };
        let files =
            paths.iter().flat_map(WalkDir::new).flatten().filter(|it| it.file_type().is_file());
        let facts = files.filter_map(|file| {
            file.metadata().ok().and_then(|it| Some((it.len(), it.modified().ok()?)))
        });
        Sighting { sizes_and_times: facts.collect(), paths }
    }

    fn read(&self, Sighting { paths, sizes_and_times }: &Sighting) -> Remarks {
        let progress = Progress::default();
        let run = Run::open(paths, &progress);
        let report = Report::examine(&run, &progress, |_| ControlFlow::Continue(()));
        let began =
            sizes_and_times.iter().map(|(_, time)| *time).min().unwrap_or(SystemTime::UNIX_EPOCH);
        Remarks::new(paths, &run, &report, &Sources::new(self.roots.iter().cloned()), began)
    }
}

fn time_of(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Each run's folder, after its time. A recording's is that of its summary, so that a file which is
/// put into an old one does not make it new.
fn runs_in(root: &Path) -> Vec<(SystemTime, PathBuf)> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || SKIPPED.contains(&&*name))
    };
    let mut entries = WalkDir::new(root).max_depth(DEEPEST).into_iter().filter_entry(is_wanted);
    let mut runs = Vec::new();
    for _ in 0..MOST_ENTRIES {
        let Some(entry) = entries.next() else { break };
        let Some(folder) = entry.ok().filter(|it| it.file_type().is_dir()).map(DirEntry::into_path)
        else {
            continue;
        };
        let summary = folder.join(names::SUMMARY);
        let is_recording = summary.is_file() && has_recorded(&summary);
        if is_recording || folder.parent().is_some_and(|it| it.ends_with(DUMPS_FOLDER)) {
            runs.extend(time_of(if is_recording { &summary } else { &folder }).zip(Some(folder)));
            entries.skip_current_dir();
        }
    }
    runs
}

/// Other tools write files of that name too.
fn has_recorded(summary: &Path) -> bool {
    const MOST_BYTES: u64 = 1 << 20;
    let is_small = summary.metadata().is_ok_and(|it| it.len() < MOST_BYTES);
    let json = is_small
        .then(|| serde_json::from_slice::<serde_json::Value>(&std::fs::read(summary).ok()?).ok());
    json.flatten().is_some_and(|json| json["added_arguments"].is_array())
}

/// Which files have a trace or a profile, each as of some time, so that they are not read at every look.
#[derive(Default)]
struct Logs(HashMap<PathBuf, (SystemTime, bool)>);

impl Logs {
    /// A run that was not recorded has its trace and its profile beside `graal_dumps`, and no older.
    fn with(&mut self, folder: PathBuf, time: SystemTime) -> Vec<PathBuf> {
        let beside = folder.ancestors().nth(2).filter(|_| !folder.join(names::SUMMARY).exists());
        let files = beside.into_iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut logs: Vec<_> = files.map(|entry| entry.path()).collect();
        logs.retain(|file| {
            LOG_ENDINGS.iter().any(|ending| file.extension() == Some(ending.as_ref()))
                && time_of(file).is_some_and(|own| own + SLACK >= time && self.is_one(file, own))
        });
        logs.sort();
        std::iter::once(folder).chain(logs).collect()
    }

    fn is_one(&mut self, file: &Path, time: SystemTime) -> bool {
        let known = self.0.get(file).filter(|(then, is_one)| *is_one || *then == time);
        let is_one =
            known.map_or_else(|| !open_logs(file, &Progress::default()).is_empty(), |it| it.1);
        self.0.insert(file.to_owned(), (time, is_one));
        is_one
    }
}
