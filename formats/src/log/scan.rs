//! One pass over a log, which hands lines to the trace's reader and JSON to the profile's.
//!
//! Most of a log may be the program's own output. That is skipped by one search for all markers.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::text::Cursor;
use super::{Contents, Mark};
use crate::profile::{self, Step};
use crate::trace::raw_text::{any_of, unescaped, without_colours};
use crate::trace::{MARKERS, Reader};
use crate::{Error, WarningKind, limits};

/// How much white space may come between a profile's `{` and its first key.
const LOOKAHEAD_BYTES: usize = 256;

static NOTEWORTHY: LazyLock<Regex> = LazyLock::new(|| any_of(&[&MARKERS[..], &["{"]].concat()));

pub(super) struct Scan<'a> {
    cursor: Cursor<'a>,
    reader: Reader,
    contents: Contents,
    /// Whether the text is inside HotSpot's XML.
    is_escaped: bool,
    /// Whether the cursor is in the middle of a line.
    is_midway: bool,
}

impl<'a> Scan<'a> {
    /// `cursor` is at the mark of `contents`.
    pub(super) fn new(cursor: Cursor<'a>, mut contents: Contents, is_escaped: bool) -> Self {
        let Mark { events, topics, profiles, flaws, .. } = contents.mark;
        contents.trace.truncate(events, topics);
        contents.profiles.truncate(profiles);
        contents.flaws.truncate(flaws);
        let reader = Reader::new(std::mem::take(&mut contents.trace));
        Self { cursor, reader, contents, is_escaped, is_midway: false }
    }

    /// Reads to the end, or for `patience` bytes if nothing has been found by then.
    pub(super) fn run(mut self, patience: u64) -> Result<Contents, Error> {
        while self.cursor.has_more()? {
            if self.reader.trace.is_full() {
                let (events, bytes) = (limits::EVENTS, limits::TOPIC_BYTES >> 20);
                let message = format!(
                    "the rest is left out: a trace may have {events} events, \
                     with {bytes} MiB of different names and reasons"
                );
                self.complain(WarningKind::Damaged, message);
                break;
            }
            let has_nothing = self.reader.trace.is_empty() && self.contents.profiles.is_empty();
            if has_nothing && self.cursor.offset() > patience {
                break;
            }
            if self.reader.is_idle() && !self.is_midway {
                self.skip_other_lines();
                self.set_mark();
            }
            self.take_line()?;
        }
        self.reader.close();
        Ok(Contents { trace: self.reader.trace, lines: self.cursor.finish(), ..self.contents })
    }

    fn skip_other_lines(&mut self) {
        let rest = self.cursor.rest();
        if !rest.starts_with("[engine] opt ") {
            let end = NOTEWORTHY.find(rest).map_or(rest.len(), |marker| marker.start());
            self.cursor.advance(rest[..end].rfind('\n').map_or(0, |before| before + 1));
        }
    }

    fn set_mark(&mut self) {
        self.contents.mark = Mark {
            line: self.cursor.line(),
            events: self.reader.trace.len(),
            topics: self.reader.trace.topics().len(),
            profiles: self.contents.profiles.len(),
            flaws: self.contents.flaws.len(),
        };
    }

    fn take_line(&mut self) -> Result<(), Error> {
        let length = self.cursor.fetch_line()?;
        if let Some(start) = self.start_of_profile(length)? {
            self.cursor.advance(start);
            self.is_midway = true;
            return self.take_profile();
        }
        let text = &self.cursor.rest()[..length];
        self.is_midway = !text.ends_with('\n');
        if self.is_midway && length == self.cursor.rest().len() && Reader::is_cut(text) {
            self.complain(WarningKind::CutShort, "this line is cut short, and is left out".into());
        } else {
            let text = without_colours(text.trim_ascii_end());
            let text = if self.is_escaped { Cow::Owned(unescaped(&text)) } else { text };
            self.reader.take(self.cursor.line(), &text);
        }
        self.cursor.advance(length);
        Ok(())
    }

    /// Where a profile may start, within so many bytes.
    fn start_of_profile(&mut self, length: usize) -> Result<Option<usize>, Error> {
        if memchr::memchr(b'{', &self.cursor.rest().as_bytes()[..length]).is_none() {
            return Ok(None);
        }
        if self.cursor.rest().len() < length + LOOKAHEAD_BYTES {
            self.cursor.fetch()?;
        }
        let rest = self.cursor.rest();
        let mut braces = memchr::memchr_iter(b'{', &rest.as_bytes()[..length]);
        Ok(braces.find(|&brace| profile::may_start(&rest[brace + 1..])))
    }

    /// Part of a profile would give wrong shares, so one that is not whole is left out.
    fn take_profile(&mut self) -> Result<(), Error> {
        let mut parser = profile::Parser::new();
        let flaw = loop {
            let (taken, step) = parser.feed(self.cursor.rest().as_bytes());
            self.cursor.advance(taken);
            match step {
                Step::Done => break None,
                Step::Failed(why) => break Some((WarningKind::Damaged, why)),
                Step::Hungry if self.cursor.rest().len() > limits::LINE_BYTES => {
                    let why =
                        format!("a value in it is longer than {} KiB", limits::LINE_BYTES >> 10);
                    break Some((WarningKind::Damaged, why));
                }
                Step::Hungry if self.cursor.fetch()? => {}
                Step::Hungry => break Some((WarningKind::CutShort, "it is cut short".to_owned())),
            }
        };
        match flaw {
            _ if !parser.is_profile() => {}
            Some((kind, why)) => self.complain(kind, format!("a profile is left out: {why}")),
            None => self.contents.profiles.push(Arc::new(parser.finish())),
        }
        Ok(())
    }

    fn complain(&mut self, kind: WarningKind, message: String) {
        if self.contents.flaws.len() < limits::WARNINGS {
            self.contents.flaws.push((kind, format!("line {}: {message}", self.cursor.line())));
        }
    }
}
