//! A source file that was found, and how a frame falls in it.

use std::ops::Range;

use super::text::Saving;
use super::{Place, SourceError, SourceText};
use crate::stack::Frame;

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
    /// The offset by which the text is known to have moved, and the sign of that.
    first_change: Option<(u32, String)>,
}

impl SourceFile {
    /// `frames` are those that cite the file. They show how it was saved when it was compiled.
    pub(super) fn read(place: Place, frames: &[&Frame]) -> Result<Self, SourceError> {
        let (text, as_it_is) = SourceText::decode(&place.read()?);
        if text.as_str().chars().take(2).any(|character| character == '\0') {
            let cause = "it looks like UTF-16 with no byte order mark; save it as UTF-8";
            return Err(place.unreadable(cause));
        }
        let mut file = Self { place, text, first_change: None };
        for saving in std::iter::once(as_it_is).chain(Saving::all()) {
            file.text.count_as(saving);
            if frames.iter().all(|frame| file.sign_of_change(frame).is_none()) {
                return Ok(file);
            }
        }
        file.text.count_as(as_it_is);
        let change = |frame: &&Frame| Some((frame.span()?.end, file.sign_of_change(frame)?));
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

    /// The text of a frame's line.
    pub fn line_of(&self, frame: &Frame) -> Option<&str> {
        self.text.line(frame.line()?)
    }

    /// The bytes of a frame's expression, if the dump gives offsets and they still fit.
    pub fn expression_of(&self, frame: &Frame) -> Option<Range<usize>> {
        self.text.bytes_of(frame.span()?).filter(|_| self.misfit(frame).is_none())
    }

    /// Why the frame cannot be from this file as it is now, if there is a reason.
    pub fn misfit(&self, frame: &Frame) -> Option<Misfit> {
        // After an edit, an expression that still fits does so by chance.
        let earlier = || {
            let (offset, sign) = self.first_change.as_ref()?;
            (frame.span()?.end >= *offset).then(|| sign.clone())
        };
        let sign = self.sign_of_change(frame).or_else(earlier)?;
        Some(Misfit { file: self.place.to_string(), sign })
    }

    fn sign_of_change(&self, frame: &Frame) -> Option<String> {
        let line = frame.line()?;
        let line_count = self.text.line_count();
        if line > line_count {
            return Some(format!("the dump cites line {line}, but the file ends at {line_count}"));
        }
        let span = frame.span().filter(|span| !span.is_empty())?;
        let Some(bytes) = self.text.bytes_of(span) else {
            return Some(format!(
                "an expression on line {line} would end past the end of the file"
            ));
        };
        let actual = self.text.line_of_byte(bytes.start);
        if actual != line {
            return Some(format!("an expression on line {line} would now start on line {actual}"));
        }
        let cuts_a_word = self.is_inside_word(bytes.start) || self.is_inside_word(bytes.end);
        cuts_a_word
            .then(|| format!("an expression on line {line} would start or end inside a word"))
    }

    fn is_inside_word(&self, byte: usize) -> bool {
        let (before, after) = self.text.as_str().split_at(byte);
        before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic)
    }

    /// Whether a JVM source file is in the package. Scala may spread the name over several clauses.
    pub(super) fn declares_package(&self, package: &str) -> bool {
        let clauses: Vec<&str> = (self.text.as_str().lines())
            .filter_map(|line| line.trim_start().strip_prefix("package "))
            .filter_map(|rest| rest.trim_start().split([';', ' ', '{']).next())
            .filter(|&name| name != "object")
            .collect();
        clauses.join(".") == package
    }
}
