//! The parser's place among the tokens, and its ways to ask for the next one.

use super::SyntaxError;
use super::lexer::Lexer;
use super::recovery::Expectation;
use super::token::{Token, TokenKind, TokenSet};
use super::tree::Span;

pub(super) struct Cursor<'text> {
    lexer: Lexer<'text>,
    current: Token<'text>,
    previous_end: usize,
    /// The kinds that the current token has been tested for in vain.
    tried: TokenSet,
}

impl<'text> Cursor<'text> {
    pub(super) fn new(text: &'text str) -> Result<Self, SyntaxError> {
        let mut lexer = Lexer::new(text);
        let current = lexer.next_token()?;
        Ok(Self { lexer, current, previous_end: 0, tried: TokenSet::EMPTY })
    }

    pub(super) fn current(&self) -> Token<'text> {
        self.current
    }

    /// The span from `start` to the end of the last token taken.
    pub(super) fn span_from(&self, start: usize) -> Span {
        start..self.previous_end
    }

    /// Takes the current token, whatever it is.
    pub(super) fn advance(&mut self) -> Result<Token<'text>, SyntaxError> {
        let taken = std::mem::replace(&mut self.current, self.lexer.next_token()?);
        self.previous_end = taken.span().end;
        self.tried = TokenSet::EMPTY;
        Ok(taken)
    }

    /// Takes the current token if it is one of `kinds`.
    pub(super) fn accept(
        &mut self,
        kinds: impl Into<TokenSet>,
    ) -> Result<Option<Token<'text>>, SyntaxError> {
        let kinds = kinds.into();
        if kinds.contains(self.current.kind) {
            return self.advance().map(Some);
        }
        self.tried = self.tried.union(kinds);
        Ok(None)
    }

    /// Takes a token that must be of this `kind`. `follow` is what may come after it.
    pub(super) fn expect(
        &mut self,
        kind: TokenKind,
        follow: impl Into<TokenSet>,
    ) -> Result<Token<'text>, SyntaxError> {
        if self.current.kind != kind {
            return Err(self.reject(Expectation {
                required: kind.into(),
                optional: self.tried,
                follow: follow.into(),
            }));
        }
        self.advance()
    }

    /// Says which of `choices` the current token is, without taking it. It must be one of them.
    pub(super) fn choose(&self, choices: TokenSet) -> Result<TokenKind, SyntaxError> {
        if !choices.contains(self.current.kind) {
            return Err(self.reject(Expectation {
                required: choices,
                optional: TokenSet::EMPTY,
                follow: TokenSet::EMPTY,
            }));
        }
        Ok(self.current.kind)
    }

    /// Blames the current token, or a bad character met in reading the one after it.
    fn reject(&self, expectation: Expectation) -> SyntaxError {
        match self.lexer.clone().next_token() {
            Ok(next) => expectation.unmet(self.current, next.kind),
            Err(bad_character) => bad_character,
        }
    }
}
