//! Writes a command's `--out` file whole or not at all, even on Ctrl-C.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use seaglass_formats::WholeFile;

use crate::platform::HeldSignals;

/// Fails if `out` is the file `input`, by whatever path.
pub(crate) fn ensure_not_input(out: &Path, input: &Path) -> anyhow::Result<()> {
    let is_same =
        out.canonicalize().is_ok_and(|out| input.canonicalize().is_ok_and(|it| it == out));
    ensure!(!is_same, "{} is one of the inputs, so it is not overwritten", out.display());
    Ok(())
}

/// Lets `write` fill a [`WholeFile`]. A signal to end the process waits until that is cleared away.
pub(crate) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    // A pipe leaves nothing behind, and may block for ever.
    let signals = (!WholeFile::is_direct(path)).then(HeldSignals::hold).transpose()?;
    let file = WholeFile::create(path).with_context(cannot_write)?;
    let mut output = Interruptible { file, signals: signals.as_ref(), failure: None };
    let mut buffered = BufWriter::new(&mut output as &mut dyn Write);
    let written = write(&mut buffered).and_then(|()| Ok(buffered.flush()?));
    drop(buffered);
    match output.failure {
        Some(failure) => Err(failure).with_context(cannot_write),
        None => written.and_then(|()| output.file.finish().with_context(cannot_write)),
    }
}

/// A file that takes no more once a signal has come.
struct Interruptible<'a> {
    file: WholeFile,
    signals: Option<&'a HeldSignals>,
    /// Kept here, since the writer's own error may not name the file.
    failure: Option<io::Error>,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match self.signals.and_then(HeldSignals::pending) {
            // Not `ErrorKind::Interrupted`, which callers take as a reason to try again.
            Some(_) => Err(io::Error::other("interrupted")),
            None => self.file.write_all(bytes),
        };
        written.map(|()| bytes.len()).map_err(|error| self.failure.insert(error).kind().into())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
