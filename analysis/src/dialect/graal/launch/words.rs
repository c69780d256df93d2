//! Splits variables and `@` files into options as a JVM does. A shell's rules would lose the
//! backslashes of a Windows path.

use std::path::Path;

/// The words in some environment variables.
pub(super) fn words_in(variables: &[&str]) -> Vec<String> {
    let values = variables.iter().filter_map(|name| std::env::var(name).ok());
    values.flat_map(|value| split(&value, Text::Variable)).collect()
}

/// The words, with each `@file` replaced by the words in it.
pub(super) fn with_argument_files(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let in_file = |word: &str| {
        let path = Some(Path::new(word.strip_prefix('@')?)).filter(|path| path.is_file())?;
        Some(split(&String::from_utf8_lossy(&std::fs::read(path).ok()?), Text::File))
    };
    words.into_iter().flat_map(|word| in_file(&word).unwrap_or_else(|| vec![word])).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Text {
    /// Only quotes and spaces mean anything.
    Variable,
    /// It has comments too, and escapes between quotes. A line's end closes a quote.
    File,
}

fn split(text: &str, kind: Text) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let (mut letters, is_file) = (text.chars().peekable(), kind == Text::File);
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\n' | '\r', Some(_)) if is_file => {
                quote = None;
                words.extend(word.take());
            }
            ('\\', Some(_)) if is_file => match letters.next() {
                Some('\n' | '\r') => while letters.next_if(char::is_ascii_whitespace).is_some() {},
                escaped => word.get_or_insert_default().extend(escaped.map(unescaped)),
            },
            (_, Some(open)) if letter == open => quote = None,
            ('"' | '\'', None) => (quote, word) = (Some(letter), word.or(Some(String::new()))),
            // The launcher drops a word that a comment touches.
            ('#', None) if is_file => {
                word = None;
                letters.find(|next| matches!(next, '\n' | '\r'));
            }
            (_, None) if letter.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}

fn unescaped(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'f' => '\x0c',
        _ => letter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_has_no_escapes_and_no_comments() {
        let words = split(r#" -cp C:\new\a.jar -Da="C:\my dir\" '' #'"'"#, Text::Variable);
        assert_eq!(words, ["-cp", r"C:\new\a.jar", r"-Da=C:\my dir\", "", "#\""]);
    }

    #[test]
    fn a_file_has_escapes_only_between_quotes() {
        let lines = [
            r"# it's a comment",
            r#"-cp C:\new\a.jar "C:\\my dir\\#\t" # another"#,
            r#"'one;\"#,
            r#"    two' "open to the end"#,
            r"Main",
        ];
        assert_eq!(
            split(&lines.join("\r\n"), Text::File),
            ["-cp", r"C:\new\a.jar", "C:\\my dir\\#\t", "one;two", "open to the end", "Main"]
        );
    }
}
