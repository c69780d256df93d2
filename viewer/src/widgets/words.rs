//! Numbers and messages, as the window words them.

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

/// A count in at most four characters, for a narrow column.
pub(crate) fn brief(number: usize) -> String {
    match number {
        0..1_000 => number.to_string(),
        1_000..9_950 => format!("{:.1}k", number as f64 / 1e3),
        9_950..999_500 => format!("{:.0}k", number as f64 / 1e3),
        _ => format!("{:.1}M", number as f64 / 1e6),
    }
}

/// A relative frequency, to about two digits.
pub(crate) fn frequency(times: f64) -> String {
    match times {
        0.0 => "0".to_owned(),
        0.001..0.01 => format!("{times:.3}"),
        0.01..1.0 => format!("{times:.2}"),
        1.0..10.0 => format!("{times:.1}"),
        10.0..1e8 => brief(times.round() as usize),
        _ => format!("{times:.0e}"),
    }
}

/// `1234567` as "1,234,567".
pub(crate) fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 node", "2 nodes", "2 boxes".
pub(crate) fn counted(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_english() {
        let counts = [0, 1, 999, 61_204, 1_000_000].map(|number| counted(number, "node"));
        assert_eq!(counts, ["0 nodes", "1 node", "999 nodes", "61,204 nodes", "1,000,000 nodes"]);
    }
}
