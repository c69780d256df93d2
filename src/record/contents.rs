//! What one VM left in its folder, and the copies of the sources that go with it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use seaglass_analysis::recording::{self, Copies, names};
use seaglass_formats::Progress;

use super::files::{files_in, logs_in};
use crate::terminal::Meter;

#[derive(Default)]
pub(super) struct Contents {
    pub(super) folder: PathBuf,
    pub(super) dumps: usize,
    pub(super) has_trace: bool,
    pub(super) has_log: bool,
    pub(super) profiles: Vec<PathBuf>,
    pub(super) sources: usize,
    /// The source files that could not be copied, each with the reason.
    pub(super) lost_sources: Vec<String>,
}

impl Contents {
    pub(super) fn of(folder: &Path) -> Self {
        let mut contents = Self { folder: folder.to_owned(), ..Self::default() };
        for file in files_in(folder).filter(|file| file.metadata().is_ok_and(|it| it.len() > 0)) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            contents.dumps += usize::from(name.ends_with(".bgv"));
            contents.has_trace |= name == names::TRACE;
            contents.has_log |= name.starts_with(names::VM_LOG);
            if name.starts_with(names::PROFILE) {
                contents.profiles.push(file);
            }
        }
        contents
    }

    /// Every JVM leaves a log, so that alone is no record of a program.
    pub(super) fn is_empty(&self) -> bool {
        self.dumps == 0 && !self.has_trace && self.profiles.is_empty()
    }

    /// Adds the sources that the dumps and the profile name.
    pub(super) fn complete(folder: PathBuf, command: &[OsString], started: SystemTime) -> Self {
        let contents = Self::of(&folder);
        let vm_started =
            logs_in(&folder).filter_map(|log| log.metadata().ok()?.created().ok()).min();
        // `java Main.java` names a source, and otherwise classes are most likely of the project here.
        let named =
            command.iter().map(PathBuf::from).filter(|it| it.extension() == Some("java".as_ref()));
        let roots = named.chain(["src".into()]).filter(|root| root.exists()).collect();
        let mut copies = Copies::new(&folder, vm_started.unwrap_or(started), roots);
        let progress = Progress::default();
        let _meter = Meter::start("Copying sources", &progress);
        recording::copy_cited_sources(&folder, &mut copies, &progress);
        for path in contents.profiles.iter().flat_map(|profile| paths_in(profile)) {
            copies.add_path(&path);
        }
        Self { sources: copies.count, lost_sources: copies.failures, ..contents }
    }
}

/// The source files that a profile names. Its tree nests as deeply as the program's calls did, so
/// it is searched as text.
fn paths_in(profile: &Path) -> BTreeSet<String> {
    let text = fs::read_to_string(profile).unwrap_or_default();
    let values = text.split("\"path\":").skip(1);
    values
        .filter_map(|rest| serde_json::Deserializer::from_str(rest).into_iter().next()?.ok())
        .collect()
}
