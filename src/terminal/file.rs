//! Writes a command's `--out` file whole or not at all.

use std::ffi::c_int;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Fails if `out` is the file `input`, by whatever path.
pub(crate) fn ensure_not_input(out: &Path, input: &Path) -> anyhow::Result<()> {
    let is_same =
        out.canonicalize().is_ok_and(|out| input.canonicalize().is_ok_and(|it| it == out));
    ensure!(!is_same, "{} is one of the inputs, so it is not overwritten", out.display());
    Ok(())
}

/// Lets `write` fill a hidden file beside `path`, which takes that name only if all went well, and
/// is removed on an error or on Ctrl-C. A link is followed. A pipe or a device is written to
/// directly, since renaming would replace it.
pub(crate) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let fill = |file: &mut dyn Write| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.flush().with_context(cannot_write)
    };
    let existing = fs::metadata(path);
    if existing.as_ref().map_or(path.is_symlink(), |found| !found.is_file()) {
        return fill(&mut File::create(path).with_context(cannot_write)?);
    }
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let partial = path.with_file_name(format!(".seaglass-{}.part", std::process::id()));
    let signals = HeldSignals::hold()?;
    let file = File::create_new(&partial).with_context(cannot_write)?;
    let written = fill(&mut Interruptible { file, signals: &signals });
    let outcome = written.and_then(|()| fs::rename(&partial, path).with_context(cannot_write));
    if outcome.is_err() {
        // The first failure is the one to report.
        _ = fs::remove_file(&partial);
    }
    outcome
}

/// Puts off the signals that ask the process to end, until it is dropped.
struct HeldSignals {
    /// The number of the one that came, or 0.
    pending: Arc<AtomicUsize>,
    is_released: Arc<AtomicBool>,
}

impl HeldSignals {
    fn hold() -> io::Result<Self> {
        let held = Self { pending: Arc::default(), is_released: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, Arc::clone(&held.is_released))?;
            flag::register_usize(signal, Arc::clone(&held.pending), signal as usize)?;
        }
        Ok(held)
    }

    fn pending(&self) -> Option<c_int> {
        Some(self.pending.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        self.is_released.store(true, Ordering::SeqCst);
        if let Some(signal) = self.pending() {
            // A shell stops its script only if the command died of the signal itself.
            _ = low_level::emulate_default_handler(signal);
        }
    }
}

/// A file that takes no more once a signal has come.
struct Interruptible<'a> {
    file: File,
    signals: &'a HeldSignals,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.signals.pending() {
            // Not `ErrorKind::Interrupted`, which callers take as a reason to try again.
            Some(_) => Err(io::Error::other("interrupted")),
            None => self.file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
