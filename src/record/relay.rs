//! Passes on what a program prints, less what its VM prints there because it is being recorded.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// No less than a pipe holds, so what was written at once is read at once.
const CHUNK_BYTES: usize = 1 << 20;
/// A daemon that the command started may keep the pipe open for ever. Once the command has ended,
/// this much silence ends the relay.
const SILENCE: Duration = Duration::from_millis(200);

pub(super) trait Filter: Send + 'static {
    /// What to pass on now. A prompt has no line end, and must not wait for one.
    fn filter(&mut self, chunk: &[u8]) -> Vec<u8>;

    /// What was being held back when the stream ended.
    fn rest(&mut self) -> Vec<u8> {
        Vec::new()
    }
}

pub(super) struct Relay {
    writer: JoinHandle<()>,
    has_ended: Arc<AtomicBool>,
}

impl Relay {
    /// If `to` takes no more, `from` is closed, so the program learns that as it would have.
    pub(super) fn start(
        mut from: impl Read + Send + 'static,
        mut to: impl Write + Send + 'static,
        mut filter: impl Filter,
    ) -> Self {
        let (sender, chunks) = sync_channel(1);
        thread::spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            loop {
                match from.read(&mut buffer) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Ok(length @ 1..) if sender.send(buffer[..length].to_vec()).is_ok() => {}
                    _ => return,
                }
            }
        });
        let has_ended = Arc::<AtomicBool>::default();
        let ended = Arc::clone(&has_ended);
        let writer = thread::spawn(move || {
            let mut pass = |bytes: Vec<u8>| to.write_all(&bytes).and_then(|()| to.flush());
            loop {
                let was_running = !ended.load(Ordering::SeqCst);
                match chunks.recv_timeout(SILENCE) {
                    Ok(chunk) if pass(filter.filter(&chunk)).is_ok() => {}
                    Err(RecvTimeoutError::Timeout) if was_running => {}
                    _ => return drop(pass(filter.rest())),
                }
            }
        });
        Self { writer, has_ended }
    }

    pub(super) fn finish(self) {
        self.has_ended.store(true, Ordering::SeqCst);
        _ = self.writer.join();
    }
}

fn position(line: &[u8], wanted: &[u8]) -> Option<usize> {
    line.windows(wanted.len()).position(|part| part == wanted)
}

/// Drops the sampler's line that says where in the run's folder it writes.
pub(super) struct Notices {
    start: Vec<u8>,
    is_within: bool,
}

impl Notices {
    pub(super) fn new(notice: &str, folder: &str) -> Self {
        let folder = folder.replace('/', std::path::MAIN_SEPARATOR_STR);
        Self { start: [notice, &folder].concat().into_bytes(), is_within: false }
    }
}

impl Filter for Notices {
    fn filter(&mut self, chunk: &[u8]) -> Vec<u8> {
        let mut kept = Vec::with_capacity(chunk.len());
        for line in chunk.split_inclusive(|&byte| byte == b'\n') {
            // It follows at once if the program's last line has no end.
            let start = if self.is_within { Some(0) } else { position(line, &self.start) };
            kept.extend(&line[..start.unwrap_or(line.len())]);
            self.is_within = start.is_some() && !line.ends_with(b"\n");
        }
        kept
    }
}

/// Moves a native image's deoptimisations to a file. Each is a block of indented lines, from the
/// mark to a line that is `]`, and blocks nest.
pub(super) struct Deoptimisations {
    mark: &'static [u8],
    path: PathBuf,
    log: Option<File>,
    depth: usize,
    /// The start of a line that may yet turn out to be the VM's.
    held: Vec<u8>,
    /// Whether the start of the present line has been passed on.
    is_passing: bool,
}

impl Deoptimisations {
    pub(super) fn new(mark: &'static str, path: PathBuf) -> Self {
        Self {
            mark: mark.as_bytes(),
            path,
            log: None,
            depth: 0,
            held: Vec::new(),
            is_passing: false,
        }
    }

    fn may_be_the_vms(&self, line: &[u8]) -> bool {
        let is_inner = self.depth > 0 && matches!(line, [b' ' | b'\t' | b']' | b'\r' | b'\n', ..]);
        !self.is_passing && (is_inner || line.starts_with(self.mark) || self.mark.starts_with(line))
    }

    /// Says whether the file took it.
    fn log(&mut self, line: &[u8]) -> bool {
        self.depth += usize::from(line.starts_with(self.mark));
        self.depth -= usize::from(line.starts_with(b"]"));
        self.log = self.log.take().or_else(|| File::create(&self.path).ok());
        self.log.as_mut().is_some_and(|log| log.write_all(line).is_ok())
    }
}

impl Filter for Deoptimisations {
    fn filter(&mut self, chunk: &[u8]) -> Vec<u8> {
        let mut kept = Vec::new();
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            let mut line = std::mem::take(&mut self.held);
            line.extend(piece);
            // A block follows at once if the program's last line has no end. Its mark is written whole.
            if !self.may_be_the_vms(&line)
                && let Some(start) = position(&line, self.mark)
            {
                kept.extend(line.drain(..start));
                self.is_passing = false;
            }
            let is_whole = line.ends_with(b"\n");
            if !self.may_be_the_vms(&line) {
                self.is_passing = !is_whole;
                kept.extend(line);
            } else if !is_whole {
                self.held = line;
            } else if !self.log(&line) {
                kept.extend(line);
            }
        }
        kept
    }

    fn rest(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deoptimisations_are_taken_out_however_the_stream_is_cut() {
        let block =
            "[Deoptimization initiated\n    name: f\n[Deoptimization of frame\n  at x\n]\n]\n";
        let stream = format!("[Debug] one\n{block}  two\n]\n[Deopt");
        for size in 1..stream.len() {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("log");
            let mut filter = Deoptimisations::new("[Deoptimization ", path.clone());
            let mut kept: Vec<u8> =
                stream.as_bytes().chunks(size).flat_map(|it| filter.filter(it)).collect();
            kept.extend(filter.rest());
            assert_eq!(String::from_utf8(kept).unwrap(), "[Debug] one\n  two\n]\n[Deopt");
            assert_eq!(std::fs::read_to_string(path).unwrap(), block);
        }
    }

    #[test]
    fn a_block_is_taken_out_after_a_line_that_has_no_end() {
        let rest = "\n    debugId: 1\n[Deoptimization of frame (timestamp 1)\n    name: f\n]\n]\n";
        for start in [[".", "[Deoptimization initiated"], ["", ".[Deoptimization initiated"]] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("log");
            let mut filter = Deoptimisations::new("[Deoptimization ", path.clone());
            let chunks = start.into_iter().chain([rest, ".\n"]);
            let kept: Vec<u8> = chunks.flat_map(|it| filter.filter(it.as_bytes())).collect();
            assert_eq!(String::from_utf8(kept).unwrap(), "..\n");
            let logged = std::fs::read_to_string(path).unwrap();
            assert_eq!(logged, format!("[Deoptimization initiated{rest}"));
        }
    }

    #[test]
    fn a_prompt_is_passed_on_at_once() {
        assert_eq!(
            Deoptimisations::new("[Deoptimization ", PathBuf::new()).filter(b">>> "),
            b">>> "
        );
        assert_eq!(Notices::new("Printing to ", "run").filter(b"P"), b"P");
    }

    #[test]
    fn only_the_notice_of_this_run_is_dropped() {
        let mut notices = Notices::new("Printing to ", "run");
        assert_eq!(
            notices.filter(b"Printing to lp0\nlastPrinting to run.json"),
            b"Printing to lp0\nlast"
        );
        assert_eq!(notices.filter(b"\r\nmore\n"), b"more\n");
    }
}
