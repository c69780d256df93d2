//! Text from a program, made safe to show.

/// Whether a terminal would act on it: a control character other than a tab, a line separator, or
/// a mark that reorders the text around it.
pub fn steers_terminal(character: char) -> bool {
    let reorders = matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    reorders || character.is_control() && character != '\t'
}

/// Spells out the characters that a terminal would act on.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_terminal(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
