//! Texts. A character is a grapheme cluster: what a reader would call one letter.

use seaglass_engine::{Exhausted, Kinds, Value};
use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

use super::{Answer, Context};
use crate::program::TypeId;

/// The heap's limit for one text, which a replacement is held to before it is made.
const MOST_BYTES: usize = 1 << 30;

/// Whether each byte is a character. In ASCII only CR LF is not.
fn is_simple(text: &[u8]) -> bool {
    text.is_ascii() && !text.contains(&b'\r')
}

pub(super) fn join(cx: Context<'_>, [left, right]: [Value; 2]) -> Answer {
    let text = |value| cx.checked(value, Kinds::TEXT, TypeId::TEXT);
    Ok(cx.heap.join_texts(text(left)?, text(right)?)?)
}

fn count(text: &str) -> usize {
    if is_simple(text.as_bytes()) { text.len() } else { text.graphemes(true).count() }
}

pub(super) fn length(cx: Context<'_>, [text]: [Value; 1]) -> Answer {
    Ok(Value::wrapping_small(count(cx.text(text)?) as i64))
}

/// Where the character with this index starts, or the end.
fn offset(text: &str, index: i64) -> usize {
    let index = usize::try_from(index).unwrap_or(0).min(text.len());
    if is_simple(&text.as_bytes()[..text.len().min(index + 1)]) {
        return index;
    }
    text.grapheme_indices(true).nth(index).map_or(text.len(), |(offset, _)| offset)
}

/// At most `length` characters, from `start` on.
pub(super) fn slice(cx: Context<'_>, [text, start, length]: [Value; 3]) -> Answer {
    let text = cx.text(text)?;
    let rest = &text[offset(text, cx.count(start)?)..];
    cx.new_text(&rest[..offset(rest, cx.count(length)?)])
}

pub(super) fn characters(cx: Context<'_>, [text]: [Value; 1]) -> Answer {
    let text = cx.text(text)?;
    cx.new_vector(count(text), text.graphemes(true).map(|character| cx.new_text(character)))
}

/// A mark of punctuation is a word too.
pub(super) fn words(cx: Context<'_>, [text]: [Value; 1]) -> Answer {
    let words = cx.text(text)?.split_word_bounds().filter(|word| !word.trim().is_empty());
    cx.new_vector(words.clone().count(), words.map(|word| cx.new_text(word)))
}

fn is_between_characters(text: &str, offset: usize) -> bool {
    let around = &text.as_bytes()[offset.saturating_sub(1)..text.len().min(offset + 1)];
    is_simple(around)
        || GraphemeCursor::new(offset, text.len(), true).is_boundary(text, 0) == Ok(true)
}

/// Where a term that is not empty stands as whole characters, with no overlaps.
fn matches<'text>(text: &'text str, term: &'text str) -> impl Iterator<Item = usize> + Clone {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + text[from..].find(term)?;
            if [start, start + term.len()].into_iter().all(|end| is_between_characters(text, end)) {
                from = start + term.len();
                return Some(start);
            }
            from = text.ceil_char_boundary(start + 1);
        }
    })
}

fn parts<'text>(
    text: &'text str,
    delimiter: &'text str,
) -> impl Iterator<Item = &'text str> + Clone {
    let starts = [0].into_iter().chain(matches(text, delimiter).map(|at| at + delimiter.len()));
    starts.zip(matches(text, delimiter).chain([text.len()])).map(|(start, end)| &text[start..end])
}

pub(super) fn contains(text: &str, term: &str) -> bool {
    term.is_empty() || matches(text, term).next().is_some()
}

pub(super) fn starts_with(text: &str, term: &str) -> bool {
    text.starts_with(term) && is_between_characters(text, term.len())
}

pub(super) fn ends_with(text: &str, term: &str) -> bool {
    text.ends_with(term) && is_between_characters(text, text.len() - term.len())
}

/// The library has seen to it that the delimiter is not empty.
pub(super) fn split(cx: Context<'_>, [text, delimiter]: [Value; 2]) -> Answer {
    let parts = parts(cx.text(text)?, cx.text(delimiter)?);
    cx.new_vector(parts.clone().count(), parts.map(|part| cx.new_text(part)))
}

pub(super) fn replace(cx: Context<'_>, [text, term, replacement]: [Value; 3]) -> Answer {
    let (content, term, replacement) = (cx.text(text)?, cx.text(term)?, cx.text(replacement)?);
    if term.is_empty() {
        return Ok(text);
    }
    if matches(content, term).count().saturating_mul(replacement.len()) > MOST_BYTES {
        return Err(Exhausted::Text.into());
    }
    let pieces = parts(content, term).flat_map(|part| [replacement, part]);
    cx.new_text(&pieces.skip(1).collect::<String>())
}

pub(super) fn test(
    cx: Context<'_>,
    [text, term]: [Value; 2],
    holds: fn(&str, &str) -> bool,
) -> Answer {
    Ok(Value::boolean(holds(cx.text(text)?, cx.text(term)?)))
}

pub(super) fn change(cx: Context<'_>, [text]: [Value; 1], changed: fn(&str) -> String) -> Answer {
    cx.new_text(&changed(cx.text(text)?))
}

pub(super) fn reversed(text: &str) -> String {
    text.graphemes(true).rev().collect()
}
