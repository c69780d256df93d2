//! Text that a run printed: traces and profiles, among the program's own output.

mod excerpt;
mod scan;
mod text;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::scan::Scan;
use self::text::{Cursor, LineIndex};
use crate::kind::Kind;
use crate::source::{Source, Stored};
use crate::trace::raw_text::{unescaped, without_colours};
use crate::{Error, Profile, Progress, Trace, WarningKind};

/// How many lines of an event's stack are given.
const STACK_LINES: usize = 60;

/// What was found in a file's text.
#[derive(Clone, Default)]
struct Contents {
    trace: Trace,
    profiles: Vec<Arc<Profile>>,
    flaws: Vec<(WarningKind, String)>,
    lines: LineIndex,
    mark: Mark,
}

/// The last line before which all was settled, and how much had been found by then. If the file
/// grows, reading goes on from there.
#[derive(Clone, Copy, Default)]
struct Mark {
    line: u64,
    events: usize,
    topics: usize,
    profiles: usize,
    flaws: usize,
}

/// One file of text, plain or gzip, as it was when it was opened. It holds no open file.
pub struct Log {
    pub(crate) source: Arc<Source>,
    kind: Kind,
    contents: Contents,
}

impl Log {
    /// Reads a file. One with neither a trace nor a profile gives a log that [is
    /// empty](Self::is_empty).
    pub fn open(path: impl AsRef<Path>, progress: &Progress) -> Result<Self, Error> {
        let stored = Stored::open_any(path.as_ref())?;
        progress.expect(stored.len());
        Self::scan(Source::new(stored)?, None, u64::MAX, progress)
    }

    /// Reads bytes in memory. `name` stands for the path in messages.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: Vec<u8>) -> Result<Self, Error> {
        let name = name.into();
        let stored = Stored::in_memory(name.clone(), bytes).map_err(Error::io(&name))?;
        Self::scan(Source::new(stored)?, None, u64::MAX, &Progress::default())
    }

    /// Reads what `earlier` lacks of a source. It gives up if `patience` bytes bring nothing.
    pub(crate) fn scan(
        source: Arc<Source>,
        earlier: Option<&Self>,
        patience: u64,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let earlier = earlier.filter(|it| it.source.is_plain() && it.source.stored.is_intact());
        let known = earlier.map(|earlier| earlier.contents.clone()).unwrap_or_default();
        let kind = source.kind()?;
        let cursor = Cursor::at_line(&source, &known.lines, known.mark.line, progress)?;
        let contents = Scan::new(cursor, known, kind == Kind::HotSpotLog).run(patience)?;
        Ok(Self { source, kind, contents })
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// The events in it.
    pub fn trace(&self) -> &Trace {
        &self.contents.trace
    }

    /// The whole profiles in it.
    pub fn profiles(&self) -> &[Arc<Profile>] {
        &self.contents.profiles
    }

    /// Whether nothing of a trace or a profile was found in it, not even a damaged piece.
    pub fn is_empty(&self) -> bool {
        self.trace().is_empty() && self.profiles().is_empty() && self.contents.flaws.is_empty()
    }

    /// What is amiss in the file, each in a sentence that names it.
    pub fn warnings(&self) -> Vec<(WarningKind, String)> {
        let of_packing = self.source.flaws().into_iter().map(|flaw| (flaw.kind, flaw.message));
        (of_packing.chain(self.contents.flaws.iter().cloned()))
            .map(|(kind, message)| (kind, format!("{}: {message}", self.path().display())))
            .collect()
    }

    /// Reads a line again, with the lines that belong to it: a trap's second, or a stack.
    pub fn text_at(&self, line: u64) -> Result<String, Error> {
        let progress = Progress::default();
        let mut cursor = Cursor::at_line(&self.source, &self.contents.lines, line, &progress)?;
        let mut lines: Vec<String> = Vec::new();
        while lines.len() <= STACK_LINES && cursor.has_more()? {
            let length = cursor.fetch_line()?;
            let text = without_colours(cursor.rest()[..length].trim_end());
            if lines.last().is_some_and(|last| !follows(last, &text)) {
                break;
            }
            lines.push(if self.kind == Kind::HotSpotLog { unescaped(&text) } else { text.into() });
            cursor.advance(length);
        }
        Ok(lines.join("\n"))
    }
}

fn follows(last: &str, next: &str) -> bool {
    let is_first_of_trap = last.contains("Uncommon trap ") && !last.contains("trap occurred in");
    next.starts_with([' ', '\t'])
        || next.contains("[engine]  ")
        || (is_first_of_trap && next.contains("Uncommon trap occurred in"))
}

impl fmt::Debug for Log {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Log").field(&self.path()).finish()
    }
}
