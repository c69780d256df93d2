//! How a message or a long name is written for people.

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}

/// An error's message as a sentence. One that opens with a file's name keeps its case.
pub fn sentence(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default();
    let is_word = first_word.chars().all(|character| character.is_ascii_lowercase());
    let text = if is_word { capitalised(message) } else { message.to_owned() };
    if text.ends_with(['.', '?', '…']) { text } else { text + "." }
}

/// The text, or so many characters of it and then `…`.
pub fn shortened(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
