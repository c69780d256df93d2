//! Text to lines of items. Blank lines and comments are dropped here.

use seaglass_engine::Span;

use super::text::{self, RawLine};
use super::token::{Item, Line, Token};
use super::tree::Literal;
use super::{Checked, MOST_DEPTH, error, too_deep};

const KEYWORDS: [&str; 5] = ["if", "then", "else", "case", "of"];
/// Reading a number takes more than linear time.
const MOST_DIGITS: usize = 100_000;
const OPERATOR_CHARACTERS: &str = "!$%&*+,-./:;<=>?@\\^|~";

/// Each line that holds code, with its indentation.
pub(super) fn lines(text: &str) -> Checked<Vec<(usize, Line<'_>)>> {
    let raw = text::raw_lines(text);
    let mut following = &raw[..];
    let mut lines = Vec::new();
    while let Some((line, rest)) = following.split_first() {
        let mut lexer = Lexer { line, at: line.code_start(), following: rest };
        let items = lexer.items(None, 0)?;
        following = lexer.following;
        if !items.is_empty() {
            lines.push((line.indentation(), items));
        }
    }
    Ok(lines)
}

struct Lexer<'lines, 'text> {
    line: &'lines RawLine<'text>,
    /// The offset in the whole text.
    at: usize,
    /// A documentation comment or a text block takes some of these.
    following: &'lines [RawLine<'text>],
}

impl<'lines, 'text> Lexer<'lines, 'text> {
    fn rest(&self) -> &'text str {
        self.line.text.get(self.at - self.line.start..).unwrap_or_default()
    }

    fn take(&mut self, length: usize) -> &'text str {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'text str {
        let rest = self.rest();
        self.take(rest.len() - rest.trim_start_matches(accepts).len())
    }

    fn since(&self, start: usize) -> Span {
        Span { start, end: self.at }
    }

    /// The following lines that are blank, or deeper than this one.
    fn take_deeper_lines(&mut self) -> &'lines [RawLine<'text>] {
        let indentation = self.line.indentation();
        let is_deeper = |line: &&RawLine<'_>| line.is_blank() || line.indentation() > indentation;
        let count = self.following.iter().take_while(is_deeper).count();
        let taken;
        (taken, self.following) = self.following.split_at(count);
        taken
    }

    /// Up to the end of the line, or to the bracket that closes `open`.
    fn items(&mut self, open: Option<(Span, char)>, depth: usize) -> Checked<Line<'text>> {
        let mut items = Vec::new();
        loop {
            let is_spaced = !self.take_while(char::is_whitespace).is_empty();
            let start = self.at;
            match (self.rest().chars().next(), open) {
                (None | Some('#'), Some((bracket, _))) => {
                    return error(bracket, "This bracket is not closed on its line.");
                }
                (None | Some('#'), None) => {
                    if self.rest().starts_with("##") {
                        self.take_deeper_lines();
                    }
                    return Ok(items);
                }
                (Some(next), Some((_, closing))) if next == closing => {
                    self.take(1);
                    return Ok(items);
                }
                (Some(next), _) => {
                    let token = self.token(next, depth)?;
                    items.push(Item { token, span: self.since(start), is_spaced });
                }
            }
        }
    }

    fn token(&mut self, first: char, depth: usize) -> Checked<Token<'text>> {
        let here = Span { start: self.at, end: self.at + first.len_utf8() };
        let starts_name = |skipped: &str| {
            self.rest()
                .strip_prefix(skipped)
                .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        };
        Ok(match first {
            '(' | '[' if depth == MOST_DEPTH => return too_deep(here),
            '(' => Token::Round(self.bracket(here, ')', depth)?),
            '[' => Token::Square(self.bracket(here, ']', depth)?),
            ')' | ']' => return error(here, format!("This `{first}` closes nothing.")),
            '"' | '\'' => Token::Literal(Literal::Text(self.text(first)?)),
            '0'..='9' => match self.number() {
                Literal::Integer { digits, .. } if digits.len() > MOST_DIGITS => {
                    return error(here, format!("A number can have at most {MOST_DIGITS} digits."));
                }
                number => Token::Literal(number),
            },
            '@' if starts_name("@") => Token::Annotation(self.name_after(1)),
            '.' if starts_name("..") => Token::Autoscope(self.name_after(2)),
            _ if first == '_' || first.is_alphabetic() => match self.name_after(0) {
                "_" => Token::Blank,
                word if KEYWORDS.contains(&word) => Token::Keyword(word),
                name => Token::Name(name),
            },
            _ if OPERATOR_CHARACTERS.contains(first) => Token::Operator(self.operator(first)),
            _ => return error(here, format!("Unexpected character {first:?}.")),
        })
    }

    fn bracket(&mut self, open: Span, closing: char, depth: usize) -> Checked<Line<'text>> {
        self.take(1);
        self.items(Some((open, closing)), depth + 1)
    }

    fn name_after(&mut self, skipped: usize) -> &'text str {
        self.take(skipped);
        self.take_while(|next| matches!(next, '_' | '\'') || next.is_alphanumeric())
    }

    fn operator(&mut self, first: char) -> &'text str {
        match first {
            ':' | ',' | '\\' => self.take(1),
            '.' | '=' => self.take_while(|next| next == first),
            _ if self.rest().starts_with("+-") => self.take(1),
            _ => self.take_while(|next| OPERATOR_CHARACTERS.contains(next)),
        }
    }

    fn number(&mut self) -> Literal {
        let whole = self.rest();
        let has_digit_after = |rest: &str, prefix: &str, radix| {
            rest.strip_prefix(prefix)
                .is_some_and(|rest| rest.starts_with(|next: char| next.is_digit(radix)))
        };
        for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
            if has_digit_after(whole, prefix, radix) {
                self.take(prefix.len());
                let digits = self.take_while(|next| next.is_digit(radix)).to_owned();
                return Literal::Integer { digits, radix };
            }
        }
        let digits = self.take_while(|next| next.is_ascii_digit());
        if !has_digit_after(self.rest(), ".", 10) {
            return Literal::Integer { digits: digits.to_owned(), radix: 10 };
        }
        self.take(1);
        let length = digits.len() + 1 + self.take_while(|next| next.is_ascii_digit()).len();
        Literal::Float(whole[..length].parse().expect("digits round a point are a float"))
    }

    fn text(&mut self, quote: char) -> Checked<String> {
        let start = self.at;
        if self.rest().chars().take_while(|&next| next == quote).count() < 3 {
            let (content, length) = text::quoted(self.rest(), start)?;
            self.take(length);
            return Ok(content);
        }
        self.take(3);
        if !self.rest().trim().is_empty() {
            let message = "Three quotes must end their line. The text is the deeper lines below.";
            return error(self.since(start), message);
        }
        let lines = self.take_deeper_lines();
        let last = lines.iter().rposition(|line| !line.is_blank());
        self.at = last.map_or(self.at, |last| lines[last].start + lines[last].text.len());
        text::block(&lines[..last.map_or(0, |last| last + 1)], quote == '\'')
    }
}
