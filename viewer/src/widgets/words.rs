//! Text from a dump, and messages, made fit for the window.

/// More than any row can show; laying out a megabyte to cut it again would stall the frame.
const MOST_CHARACTERS: usize = 400;

/// The start of `text`, with spaces for its line breaks and other control characters.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).take(MOST_CHARACTERS).collect()
}

/// The same, for text that has room to wrap.
pub(crate) fn paragraph(text: &str) -> String {
    printable(text).take(4 * MOST_CHARACTERS).collect()
}

fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|character| if character.is_control() { ' ' } else { character })
}
