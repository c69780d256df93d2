//! A source file that was found, and how a frame falls in it.

use std::ops::Range;

use super::text::Saving;
use super::{Frame, Place, SourceError, SourceText, jvm};

/// A sign that a file is no longer the one that was compiled.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file} has changed since the dump was made: {sign}")]
pub struct Misfit {
    file: String,
    sign: String,
}

/// The text of a source file, and where it was found.
#[derive(Debug)]
pub struct SourceFile {
    place: Place,
    text: SourceText,
    /// The offset by which the text is known to have moved, and the sign of that. Frames with no
    /// offsets cannot say where the change is, so for them it is 0.
    first_change: Option<(u32, String)>,
}

impl SourceFile {
    /// `frames` are those that cite the file. They show how it was saved when it was compiled.
    pub(super) fn read(place: Place, frames: &[&Frame]) -> Result<Self, SourceError> {
        let bytes = place.read()?;
        let (text, as_it_is) = (SourceText::decode(&bytes), Saving::of(&bytes));
        if text.as_str().chars().take(2).any(|character| character == '\0') {
            let cause = "it looks like UTF-16 with no byte order mark; save it as UTF-8";
            return Err(place.unreadable(cause));
        }
        let mut file = Self { place, text, first_change: None };
        for saving in std::iter::once(as_it_is).chain(Saving::all()) {
            file.text.count_as(saving);
            let fits =
                |frame: &&Frame| file.sign_of_change(frame).is_none() && !file.is_doubtful(frame);
            if frames.iter().all(fits) {
                return Ok(file);
            }
        }
        file.text.count_as(as_it_is);
        let change = |frame: &&Frame| Some((reach(frame)?, file.sign_of_change(frame)?));
        file.first_change = frames.iter().filter_map(change).min();
        Ok(file)
    }

    /// Where it was found.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Its text.
    pub fn text(&self) -> &SourceText {
        &self.text
    }

    /// A frame's line, from 1. If the dump gives only offsets, it is where those fall.
    pub fn line_number_of(&self, frame: &Frame) -> Option<u32> {
        frame.line().or_else(|| Some(self.text.line_of_byte(self.bytes_of(frame)?.start)))
    }

    /// The frame with its [line](Self::line_number_of).
    pub fn place_frame(&self, frame: &Frame) -> Frame {
        let mut placed = frame.clone();
        placed.set_line(self.line_number_of(frame));
        placed
    }

    /// The text of a frame's line.
    pub fn line_of(&self, frame: &Frame) -> Option<&str> {
        self.text.line(self.line_number_of(frame)?)
    }

    /// The bytes of a frame's expression, if the dump gives offsets and they still fit. A
    /// [whole function](Frame::is_whole_function) is no expression.
    pub fn expression_of(&self, frame: &Frame) -> Option<Range<usize>> {
        self.bytes_of(frame).filter(|_| !frame.is_whole_function())
    }

    fn bytes_of(&self, frame: &Frame) -> Option<Range<usize>> {
        self.text.bytes_of(frame.span()?).filter(|_| self.misfit(frame).is_none())
    }

    /// Why the frame cannot be from this file as it is now, if there is a reason.
    pub fn misfit(&self, frame: &Frame) -> Option<Misfit> {
        // After an edit, an expression that still fits does so by chance.
        let earlier = || {
            let (offset, sign) = self.first_change.as_ref()?;
            (reach(frame)? >= *offset).then(|| sign.clone())
        };
        let sign = self.sign_of_change(frame).or_else(earlier)?;
        Some(Misfit { file: self.place.to_string(), sign })
    }

    fn sign_of_change(&self, frame: &Frame) -> Option<String> {
        let line_count = self.text.line_count();
        match frame.line() {
            Some(line) if line > line_count => {
                Some(format!("the dump cites line {line}, but the file ends at {line_count}"))
            }
            // Some compilers put the methods that they make up on line 1.
            Some(line @ 2..) if frame.source().is_java() && jvm::has_no_code(&self.text, line) => {
                Some(format!("the dump cites line {line}, which has no code"))
            }
            _ => self.sign_in_offsets(frame),
        }
    }

    fn sign_in_offsets(&self, frame: &Frame) -> Option<String> {
        let span = frame.span().filter(|span| !span.is_empty())?;
        let would = |what: &str| match frame.line() {
            Some(line) => format!("an expression on line {line} would {what}"),
            None => format!("the expression at offset {} would {what}", span.start),
        };
        let Some(bytes) = self.text.bytes_of(span.clone()) else {
            return Some(would("end past the end of the file"));
        };
        let actual = self.text.line_of_byte(bytes.start);
        if frame.line().is_some_and(|line| line != actual) {
            return Some(would(&format!("now start on line {actual}")));
        }
        // With no line to check against, offsets fit by chance more easily.
        if frame.needs_line() && span.start > 0 && self.text.line(actual)?.trim().is_empty() {
            return Some(would("start on a blank line"));
        }
        let cuts_a_word = self.is_inside_word(bytes.start) || self.is_inside_word(bytes.end);
        cuts_a_word.then(|| would("start or end inside a word"))
    }

    /// Whether a frame that has no line would start in white space, as few expressions do.
    fn is_doubtful(&self, frame: &Frame) -> bool {
        let bytes =
            frame.span().filter(|_| frame.needs_line()).and_then(|it| self.text.bytes_of(it));
        bytes.is_some_and(|bytes| self.text.as_str()[bytes].starts_with(char::is_whitespace))
    }

    fn is_inside_word(&self, byte: usize) -> bool {
        let (before, after) = self.text.as_str().split_at(byte);
        before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic)
    }
}

/// How far into its file a frame shows, or suffers from, a change. Scala and Kotlin may give code
/// that they inline a line past the end, so one such frame says nothing of the others.
fn reach(frame: &Frame) -> Option<u32> {
    frame.span().map(|span| span.end).or(frame.source().is_java().then_some(0))
}
