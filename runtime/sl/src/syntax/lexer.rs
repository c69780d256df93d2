//! Cuts text into tokens, one at a time, so that a syntax error hides a later bad character.

use super::token::{Token, TokenKind};
use super::tree::Operator;
use super::{SyntaxError, recovery};

const BYTE_ORDER_MARK: char = '\u{feff}';
const BLANKS: [char; 5] = [' ', '\t', '\r', '\n', '\u{c}'];

/// An operator comes before any that is a prefix of it, so that the longest match wins.
const OPERATORS: &[(&str, TokenKind, Operator)] = &[
    ("||", TokenKind::Or, Operator::Or),
    ("&&", TokenKind::And, Operator::And),
    ("<=", TokenKind::Comparison, Operator::LessOrEqual),
    ("<", TokenKind::Comparison, Operator::Less),
    (">=", TokenKind::Comparison, Operator::GreaterOrEqual),
    (">", TokenKind::Comparison, Operator::Greater),
    ("==", TokenKind::Comparison, Operator::Equal),
    ("!=", TokenKind::Comparison, Operator::NotEqual),
    ("+", TokenKind::Additive, Operator::Add),
    ("-", TokenKind::Additive, Operator::Subtract),
    ("*", TokenKind::Multiplicative, Operator::Multiply),
    ("/", TokenKind::Multiplicative, Operator::Divide),
];

#[derive(Clone)]
pub(super) struct Lexer<'text> {
    rest: &'text str,
    text_length: usize,
}

impl<'text> Lexer<'text> {
    pub(super) fn new(text: &'text str) -> Self {
        Self { rest: text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text), text_length: text.len() }
    }

    /// Reads a token. Past the last one, every call gives [`TokenKind::End`].
    pub(super) fn next_token(&mut self) -> Result<Token<'text>, SyntaxError> {
        self.skip_blanks_and_comments();
        let rest = self.rest;
        let Some(first) = rest.chars().next() else {
            return Ok(self.take(TokenKind::End, 0));
        };
        match first {
            '0' => Ok(self.take(TokenKind::Number, 1)),
            '1'..='9' => Ok(self.take(TokenKind::Number, run_length(rest, u8::is_ascii_digit))),
            'a'..='z' | 'A'..='Z' | '_' | '$' => {
                let length = run_length(rest, is_name_byte);
                Ok(self.take(word_kind(&rest[..length]), length))
            }
            '"' => self.string(),
            _ => self.symbol(first),
        }
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches(BLANKS);
            if self.rest.starts_with("//") {
                self.rest = self.rest.trim_start_matches(|next| !matches!(next, '\r' | '\n'));
            } else if let Some(comment) = self.rest.strip_prefix("/*")
                && let Some((_, after)) = comment.split_once("*/")
            {
                self.rest = after;
            } else {
                // An unclosed `/*` is left to be read as two operators.
                return;
            }
        }
    }

    fn string(&mut self) -> Result<Token<'text>, SyntaxError> {
        let end = 1 + run_length(&self.rest[1..], |byte| !matches!(byte, b'"' | b'\r' | b'\n'));
        if self.rest[end..].starts_with('"') {
            Ok(self.take(TokenKind::String, end + 1))
        } else {
            Err(self.fail_after(end))
        }
    }

    fn symbol(&mut self, first: char) -> Result<Token<'text>, SyntaxError> {
        let found = OPERATORS.iter().find(|(symbol, ..)| self.rest.starts_with(symbol));
        if let Some(&(symbol, kind, operator)) = found {
            return Ok(Token { operator: Some(operator), ..self.take(kind, symbol.len()) });
        }
        let kind = match first {
            '(' => TokenKind::OpenParen,
            ')' => TokenKind::CloseParen,
            '{' => TokenKind::OpenBrace,
            '}' => TokenKind::CloseBrace,
            '[' => TokenKind::OpenBracket,
            ']' => TokenKind::CloseBracket,
            ',' => TokenKind::Comma,
            ';' => TokenKind::Semicolon,
            '.' => TokenKind::Dot,
            '=' => TokenKind::Assign,
            // Each is the first half of an operator.
            '!' | '&' | '|' => return Err(self.fail_after(1)),
            _ => return Err(self.fail_after(0)),
        };
        Ok(self.take(kind, 1))
    }

    fn offset(&self) -> usize {
        self.text_length - self.rest.len()
    }

    fn take(&mut self, kind: TokenKind, length: usize) -> Token<'text> {
        let start = self.offset();
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        Token { kind, text, start, operator: None }
    }

    /// The error for `matched` bytes that begin a token, and a character that does not continue it.
    fn fail_after(&self, matched: usize) -> SyntaxError {
        let culprit_length = self.rest[matched..].chars().next().map_or(0, char::len_utf8);
        recovery::unrecognized(self.offset(), &self.rest[..matched + culprit_length])
    }
}

fn run_length(text: &str, belongs: impl Fn(&u8) -> bool) -> usize {
    text.bytes().take_while(belongs).count()
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

fn word_kind(word: &str) -> TokenKind {
    match word {
        "function" => TokenKind::Function,
        "while" => TokenKind::While,
        "if" => TokenKind::If,
        "else" => TokenKind::Else,
        "break" => TokenKind::Break,
        "continue" => TokenKind::Continue,
        "return" => TokenKind::Return,
        "debugger" => TokenKind::Debugger,
        _ => TokenKind::Name,
    }
}
