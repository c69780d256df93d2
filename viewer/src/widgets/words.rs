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

pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}

/// An error's message as a sentence. One that opens with a file's name keeps its case.
pub(crate) fn sentence(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default();
    let is_word = first_word.chars().all(|character| character.is_ascii_lowercase());
    let text = if is_word { capitalised(message) } else { message.to_owned() };
    if text.ends_with(['.', '?', '…']) { text } else { text + "." }
}
