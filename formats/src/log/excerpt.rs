//! A copy of a log with only some of its events.

use std::io::Write;

use super::text::{Cursor, LineIndex};
use super::{Log, follows};
use crate::trace::raw_text::without_colours;
use crate::{Error, Progress, TraceEvent};

impl Log {
    /// Writes its text as UTF-8, less the events that begin on a line that `keeps` refuses. Their
    /// lines stay as empty ones, so that the others keep their numbers.
    pub fn write_keeping(
        &self,
        keeps: impl Fn(u64) -> bool,
        output: &mut impl Write,
    ) -> Result<(), Error> {
        let progress = Progress::default();
        let mut cursor = Cursor::at_line(&self.source, &LineIndex::default(), 1, &progress)?;
        let mut starts = self.trace().events().map(TraceEvent::line).peekable();
        // The last line, while it is of an event that is left out.
        let mut dropped: Option<String> = None;
        let mut last_number = 0;
        while cursor.has_more()? {
            let (length, number) = (cursor.fetch_line()?, cursor.line());
            let text = &cursor.rest()[..length];
            if std::mem::replace(&mut last_number, number) != number {
                let begins = std::iter::from_fn(|| starts.next_if(|&it| it <= number)).count() > 0;
                let goes_on = |last: String| follows(&last, &without_colours(text));
                let is_dropped =
                    if begins { !keeps(number) } else { dropped.take().is_some_and(goes_on) };
                dropped = is_dropped.then(|| text.to_owned());
            }
            let end_of_line = if text.ends_with('\n') { "\n" } else { "" };
            let kept = if dropped.is_some() { end_of_line } else { text };
            output.write_all(kept.as_bytes()).map_err(Error::Write)?;
            cursor.advance(length);
        }
        Ok(())
    }
}
