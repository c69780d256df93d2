//! Measures text without a display, and makes a dump's text fit to be drawn.
//!
//! Everything is set in Hack, the monospace font that the window and the exports all use, so a
//! width is a count of columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The width of each of Hack's glyphs, in ems.
pub(crate) const ADVANCE: f32 = 1233.0 / 2048.0;
/// From the middle of a line down to its baseline, in ems.
pub(crate) const BASELINE: f32 = 0.346;

/// For the names of nodes.
pub(crate) const BODY: Font = Font { size: 12.0 };
/// For ids, chips, labels and stubs.
pub(crate) const SMALL: Font = Font { size: 10.0 };

/// The size of a chip or of a stub's tag, beyond that of its text.
pub(crate) const TAG_PADDING: i32 = 4;
pub(crate) const TAG_HEIGHT: i32 = 14;

#[derive(Clone, Copy)]
pub(crate) struct Font {
    pub size: f32,
}

impl Font {
    pub(crate) fn width(self, text: &str) -> i32 {
        (columns(text) as f32 * self.size * ADVANCE).ceil() as i32
    }
}

pub(crate) fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

pub(crate) fn columns_of(letter: char) -> usize {
    letter.width().unwrap_or(0)
}

/// The text on one line of at most `most` columns. What cannot be seen, or would upset a file
/// format or a terminal, is written as an escape.
pub(crate) fn fitted(text: String, most: usize) -> String {
    if text.len() <= most && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text;
    }
    let (mut line, mut used) = (String::new(), 0);
    for letter in text.chars() {
        let is_unfit = columns_of(letter) == 0
            || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
        if is_unfit {
            line.extend(letter.escape_default());
            used += letter.escape_default().len();
        } else {
            line.push(letter);
            used += columns_of(letter);
        }
        if used > most {
            while used >= most.max(1) {
                used -= line.pop().map_or(used, columns_of);
            }
            line.push('…');
            break;
        }
    }
    line
}

/// Breaks fitted text into lines of at most `most` columns, after punctuation where it can.
pub(crate) fn lines(mut text: &str, most: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = text.len();
        if end > most {
            let (mut used, mut pause) = (0, None);
            for (at, letter) in text.char_indices() {
                used += columns_of(letter);
                if used > most {
                    end = pause.unwrap_or(at);
                    break;
                }
                if 2 * used > most && " .,#$(".contains(letter) {
                    pause = Some(at + 1);
                }
            }
        }
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_metrics_are_those_of_the_bundled_font() {
        let face = ttf_parser::Face::parse(epaint_default_fonts::HACK_REGULAR, 0).unwrap();
        for letter in "Wi…×↑↓+".chars() {
            let advance = face.glyph_hor_advance(face.glyph_index(letter).unwrap()).unwrap();
            assert_eq!(f32::from(advance) / f32::from(face.units_per_em()), ADVANCE);
        }
    }

    #[test]
    fn text_is_escaped_cut_and_wrapped() {
        assert_eq!(fitted("a\n\u{1b}[2J".into(), 40), "a\\n\\u{1b}[2J");
        assert_eq!(fitted("日本語のテキスト".into(), 7), "日本語…");
        assert_eq!(lines("Invoke#Long.name", 12).collect::<Vec<_>>(), ["Invoke#Long.", "name"]);
    }
}
