//! Splits a query into tokens.
//!
//! Node names and regular expressions are full of punctuation: `C(1)`, `|<|`, `(Load|Store)Field`.
//! So a word runs to the next space or unmatched `)`, and keeps the brackets that it closes itself.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::QueryError;
use crate::pattern::fixed_regex;

/// A function's name may have spaces in angle brackets, or go on with `in` and the name of another:
/// `<bytecode f at 4e0c9>`, `f <split-12>`, `block (2 levels) in <top (required)>`.
static FUNCTION_TEST: LazyLock<Regex> = LazyLock::new(|| {
    const WORD: &str = r#"(?:<[A-Za-z][^<>"]*[^<>"\s]>\B|\([^()"]*\)|[^\s()"])+"#;
    const JOINT: &str = r"(?:\s+\([^():]*\))?\s+in\s+";
    fixed_regex(&format!(r"\Afunction:{WORD}(?:{JOINT}{WORD}|\s+<[A-Za-z]+[-@]\w+>)*"))
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Open,
    Close,
    And,
    Or,
    Not,
    /// `input(`
    Input,
    /// `user(`
    User,
    Word,
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Range<usize>,
}

const OPENERS: [(&str, TokenKind); 7] = [
    ("(", TokenKind::Open),
    (")", TokenKind::Close),
    ("input(", TokenKind::Input),
    ("user(", TokenKind::User),
    ("not(", TokenKind::Not),
    ("and(", TokenKind::And),
    ("or(", TokenKind::Or),
];

pub(super) fn tokens(query: &str) -> Result<Vec<Token>, QueryError> {
    let mut tokens = Vec::new();
    let mut end = 0;
    loop {
        let rest = query[end..].trim_start();
        if rest.is_empty() {
            return Ok(tokens);
        }
        let start = query.len() - rest.len();
        let (kind, length) = match OPENERS.iter().find(|(text, _)| rest.starts_with(text)) {
            // A keyword leaves its parenthesis for the next token.
            Some((text, kind @ (TokenKind::Not | TokenKind::And | TokenKind::Or))) => {
                (*kind, text.len() - 1)
            }
            Some((text, kind)) => (*kind, text.len()),
            None => {
                let length = word_length(rest).map_err(|quote| {
                    QueryError::new(query, start + quote..query.len(), "this quote is never closed")
                })?;
                let length = FUNCTION_TEST.find(rest).map_or(length, |test| length.max(test.len()));
                (word_kind(&rest[..length]), length)
            }
        };
        end = start + length;
        tokens.push(Token { kind, span: start..end });
    }
}

fn word_kind(word: &str) -> TokenKind {
    match word {
        "and" | "AND" | "&&" => TokenKind::And,
        "or" | "OR" | "||" => TokenKind::Or,
        "not" | "NOT" => TokenKind::Not,
        _ => TokenKind::Word,
    }
}

/// Fails with the offset of a quote that is not closed.
fn word_length(text: &str) -> Result<usize, usize> {
    let mut depth = 0_usize;
    let mut quote = None;
    let mut first_space = None;
    let mut characters = text.char_indices();
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '"' => quote = if quote.is_some() { None } else { Some(offset) },
            _ if quote.is_some() => {}
            '(' => depth += 1,
            ')' if depth == 0 => return Ok(offset),
            ')' => depth -= 1,
            _ if character.is_whitespace() && depth == 0 => return Ok(offset),
            _ if character.is_whitespace() => first_space = first_space.or(Some(offset)),
            _ => {}
        }
    }
    // A name that is still being typed, such as `C(1`, has a bracket that never closes.
    quote.map_or(Ok(first_space.filter(|_| depth > 0).unwrap_or(text.len())), Err)
}

/// The text between quotes, if that is what the word is.
pub(super) fn quoted(word: &str) -> Option<String> {
    Some(word.strip_prefix('"')?.strip_suffix('"')?.replace("\\\"", "\""))
}

pub(super) fn unquote(word: &str) -> String {
    quoted(word).unwrap_or_else(|| word.to_owned())
}
