//! Tokens, and sets of their kinds as error messages print them.

use std::fmt;

use super::tree::{Operator, Span};

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'text> {
    pub(super) kind: TokenKind,
    pub(super) text: &'text str,
    pub(super) start: usize,
    /// Which binary operator this is, if any: one kind stands for all of the same precedence.
    pub(super) operator: Option<Operator>,
}

impl Token<'_> {
    pub(super) fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    End,
    Function,
    OpenParen,
    Comma,
    CloseParen,
    OpenBrace,
    CloseBrace,
    Break,
    Semicolon,
    Continue,
    Debugger,
    While,
    If,
    Else,
    Return,
    Assign,
    Dot,
    OpenBracket,
    CloseBracket,
    Or,
    And,
    Comparison,
    Additive,
    Multiplicative,
    Name,
    String,
    Number,
}

/// How messages name each kind, in the order in which they list them.
const LABELS: &[(TokenKind, &str)] = &[
    (TokenKind::End, "<EOF>"),
    (TokenKind::Function, "'function'"),
    (TokenKind::OpenParen, "'('"),
    (TokenKind::Comma, "','"),
    (TokenKind::CloseParen, "')'"),
    (TokenKind::OpenBrace, "'{'"),
    (TokenKind::CloseBrace, "'}'"),
    (TokenKind::Break, "'break'"),
    (TokenKind::Semicolon, "';'"),
    (TokenKind::Continue, "'continue'"),
    (TokenKind::Debugger, "'debugger'"),
    (TokenKind::While, "'while'"),
    (TokenKind::If, "'if'"),
    (TokenKind::Else, "'else'"),
    (TokenKind::Return, "'return'"),
    (TokenKind::Assign, "'='"),
    (TokenKind::Dot, "'.'"),
    (TokenKind::OpenBracket, "'['"),
    (TokenKind::CloseBracket, "']'"),
    (TokenKind::Or, "'||'"),
    (TokenKind::And, "'&&'"),
    (TokenKind::Comparison, "OP_COMPARE"),
    (TokenKind::Additive, "OP_ADD"),
    (TokenKind::Multiplicative, "OP_MUL"),
    (TokenKind::Name, "IDENTIFIER"),
    (TokenKind::String, "STRING_LITERAL"),
    (TokenKind::Number, "NUMERIC_LITERAL"),
];

/// A set of token kinds, one bit each.
#[derive(Debug, Clone, Copy)]
pub(super) struct TokenSet(u32);

impl TokenSet {
    pub(super) const EMPTY: Self = Self(0);

    pub(super) const fn of(kinds: &[TokenKind]) -> Self {
        match kinds {
            [] => Self::EMPTY,
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    pub(super) const fn with(self, kind: TokenKind) -> Self {
        Self(self.0 | 1 << kind as u32)
    }

    pub(super) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn contains(self, kind: TokenKind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }
}

impl From<TokenKind> for TokenSet {
    fn from(kind: TokenKind) -> Self {
        Self::EMPTY.with(kind)
    }
}

impl fmt::Display for TokenSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = LABELS.iter().filter(|(kind, _)| self.contains(*kind));
        let labels: Vec<&str> = members.map(|(_, label)| *label).collect();
        match labels.as_slice() {
            [only] => formatter.write_str(only),
            several => write!(formatter, "{{{}}}", several.join(", ")),
        }
    }
}
