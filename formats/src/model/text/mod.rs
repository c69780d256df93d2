//! The text that IGV shows for values, node names and titles, to the letter.

mod node_name;
mod number;
mod title;
mod value;

use std::fmt;

pub(crate) use number::special_name;
pub(crate) use title::arguments_fit;
pub use value::Length;

/// The longest text made from a template or format, in bytes. A few bytes of a dump can ask for
/// one long string many times over, so the result is cut here.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// Text that refuses to grow past [`MAX_TEXT_BYTES`], which ends whatever is writing to it.
#[derive(Default)]
struct BoundedText(String);

impl BoundedText {
    /// What `write` writes, with an ellipsis if that was too much.
    fn collect(write: impl FnOnce(&mut Self) -> fmt::Result) -> String {
        let mut text = Self::default();
        if write(&mut text).is_err() {
            text.0.push('…');
        }
        text.0
    }
}

impl fmt::Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(MAX_TEXT_BYTES - self.0.len());
        self.0.push_str(&text[..fits]);
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

/// Writes each item, with `separator` between them.
fn write_joined<W: fmt::Write, T>(
    out: &mut W,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut W, T) -> fmt::Result,
) -> fmt::Result {
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.write_str(separator)?;
        }
        write_item(out, item)?;
    }
    Ok(())
}
