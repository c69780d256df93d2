//! A progress bar on stderr, shown only on a terminal and only once the work has taken a while.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use seaglass_formats::Progress;

const PATIENCE: Duration = Duration::from_millis(400);
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "{msg} {wide_bar} {percent:>3}%";

/// Shows a [`Progress`] until it is dropped.
pub(crate) struct Meter {
    bar: ProgressBar,
    /// Dropping the sender ends the thread.
    watcher: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Meter {
    pub(crate) fn start(activity: &'static str, progress: &Progress) -> Self {
        let style = ProgressStyle::with_template(TEMPLATE);
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::hidden().with_style(style).with_message(activity);
        let watcher = io::stderr().is_terminal().then(|| {
            let (stop, stopped) = mpsc::channel();
            let (bar, progress) = (bar.clone(), progress.clone());
            (stop, thread::spawn(move || watch(&bar, &progress, &stopped)))
        });
        Self { bar, watcher }
    }

    /// Keeps the bar off the screen while `print` runs.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

fn watch(bar: &ProgressBar, progress: &Progress, stopped: &mpsc::Receiver<()>) {
    let mut wait = PATIENCE;
    while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        if std::mem::replace(&mut wait, REFRESH_INTERVAL) == PATIENCE {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_length(progress.total());
        bar.set_position(progress.done());
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.watcher.take() {
            drop(stop);
            // A panic there has been printed already.
            _ = thread.join();
        }
        self.bar.finish_and_clear();
    }
}
