//! The desktop's own file dialog. It runs on a thread, so the window goes on drawing.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::jobs::{Job, Jobs, Outcome};
use crate::platform;
use crate::state::Purpose;

/// Where there is no file dialog, `rfd` answers as if the user had cancelled, but at once.
const QUICKER_THAN_A_PERSON: Duration = Duration::from_millis(500);

pub(crate) struct NativeDialog(Job<Option<Vec<PathBuf>>>);

impl NativeDialog {
    pub(crate) fn open(jobs: &Jobs, purpose: Purpose) -> Self {
        Self::run(jobs, move |dialog| match (purpose, dialog.set_title(purpose.title())) {
            (Purpose::Files, dialog) => {
                let dialog = dialog
                    .add_filter("Graph dumps and bundles", &["bgv", "gz", "zip", "xml", "igv"]);
                dialog.add_filter("All files", &["*"]).pick_files().unwrap_or_default()
            }
            (_, dialog) => Vec::from_iter(dialog.pick_folder()),
        })
    }

    pub(super) fn save(jobs: &Jobs, suggestion: PathBuf) -> Self {
        Self::run(jobs, move |mut dialog| {
            if let Some(folder) = suggestion.parent().filter(|folder| folder.is_dir()) {
                dialog = dialog.set_directory(folder);
            }
            let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
            Vec::from_iter(dialog.set_file_name(name).save_file())
        })
    }

    fn run(
        jobs: &Jobs,
        ask: impl FnOnce(rfd::FileDialog) -> Vec<PathBuf> + Send + 'static,
    ) -> Self {
        Self(jobs.spawn(|_| {
            let started = Instant::now();
            let dialog = std::env::current_dir()
                .into_iter()
                .fold(rfd::FileDialog::new(), rfd::FileDialog::set_directory);
            let paths = ask(dialog);
            let is_missing = paths.is_empty()
                && platform::MAY_LACK_FILE_DIALOG
                && started.elapsed() < QUICKER_THAN_A_PERSON;
            (!is_missing).then_some(paths)
        }))
    }

    /// The paths that were picked, none if the user cancelled. It dies if there is no dialog.
    pub(crate) fn poll(&self) -> Outcome<Vec<PathBuf>> {
        match self.0.poll() {
            Outcome::Running => Outcome::Running,
            Outcome::Done(Some(paths)) => Outcome::Done(paths),
            Outcome::Done(None) | Outcome::Died => Outcome::Died,
        }
    }
}
