//! Keeps text from a dump from steering the terminal that it is shown on.

use std::borrow::Cow;
use std::io::{self, Write};

/// The text on one line, with what a terminal would act on spelled out: `\n`, `\u{1b}`.
pub fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_terminal(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

/// Control characters, line separators, and the marks that reorder the text around them.
fn steers_terminal(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// JSON must escape only ASCII's first 32 characters. This escapes all that a terminal acts on.
pub(crate) struct InertJson;

impl serde_json::ser::Formatter for InertJson {
    fn write_string_fragment<W>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        if !fragment.contains(steers_terminal) {
            return writer.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| {
            if steers_terminal(character) {
                write!(writer, "\\u{:04x}", u32::from(character))
            } else {
                write!(writer, "{character}")
            }
        })
    }
}
