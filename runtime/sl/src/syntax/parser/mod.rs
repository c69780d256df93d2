//! A recursive-descent parser: its state, and the rules for files and functions.
//!
//! A name can be a local because of an assignment further on, so the parser cannot know slots.
//! Wherever the tree holds a slot it leaves the name's number in [`Names`], for `scopes` to replace.

mod expressions;
mod statements;

use super::cursor::Cursor;
use super::scopes::Names;
use super::token::{TokenKind, TokenSet};
use super::tree::{Expression, Function, Parameter, Span};
use super::{MAX_DEPTH, SyntaxError};

const AFTER_LIST_ITEM: TokenSet = TokenSet::of(&[TokenKind::Comma, TokenKind::CloseParen]);

pub(super) struct Parser<'text> {
    cursor: Cursor<'text>,
    names: Names<'text>,
    /// How many blocks and expressions are known to enclose the current token.
    depth: usize,
    open_loops: usize,
    /// The first misuse of a well-formed construct. It waits, as any error of grammar beats it.
    misuse: Option<SyntaxError>,
}

impl<'text> Parser<'text> {
    pub(super) fn new(text: &'text str) -> Result<Self, SyntaxError> {
        let cursor = Cursor::new(text)?;
        Ok(Self { cursor, names: Names::default(), depth: 0, open_loops: 0, misuse: None })
    }

    /// `function+ END`
    pub(super) fn file(mut self) -> Result<(Vec<Function>, Names<'text>), SyntaxError> {
        let after_function = TokenSet::of(&[TokenKind::End, TokenKind::Function]);
        let mut functions = vec![self.function()?];
        while self.cursor.choose(after_function)? == TokenKind::Function {
            functions.push(self.function()?);
        }
        self.finish(functions)
    }

    /// `expression ';'? END`
    pub(super) fn lone_expression(mut self) -> Result<(Expression, Names<'text>), SyntaxError> {
        let expression = self.expression(TokenSet::of(&[TokenKind::Semicolon, TokenKind::End]))?;
        self.cursor.accept(TokenKind::Semicolon)?;
        self.cursor.expect(TokenKind::End, TokenSet::EMPTY)?;
        self.finish(expression)
    }

    fn finish<T>(self, tree: T) -> Result<(T, Names<'text>), SyntaxError> {
        self.misuse.map_or(Ok((tree, self.names)), Err)
    }

    /// `'function' NAME '(' list(NAME) block`
    fn function(&mut self) -> Result<Function, SyntaxError> {
        self.cursor.expect(TokenKind::Function, TokenKind::Name)?;
        let name = self.cursor.expect(TokenKind::Name, TokenKind::OpenParen)?;
        let after_paren = TokenSet::of(&[TokenKind::Name, TokenKind::CloseParen]);
        self.cursor.expect(TokenKind::OpenParen, after_paren)?;
        let parameters = self.list(TokenKind::Name.into(), Self::parameter)?;
        let body = self.block()?;
        Ok(Function {
            name: name.text.to_owned(),
            span: self.cursor.span_from(name.start),
            parameters,
            variables: Vec::new(),
            body,
        })
    }

    fn parameter(&mut self) -> Result<Parameter, SyntaxError> {
        let name = self.cursor.expect(TokenKind::Name, AFTER_LIST_ITEM)?;
        Ok(Parameter { slot: self.names.number(name.text), span: name.span() })
    }

    /// `(item (',' item)*)? ')'`, where an item begins with one of `item_start`.
    fn list<T>(
        &mut self,
        item_start: TokenSet,
        mut item: impl FnMut(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        let mut items = Vec::new();
        if self.cursor.choose(item_start.with(TokenKind::CloseParen))? != TokenKind::CloseParen {
            items.push(item(self)?);
            while self.cursor.choose(AFTER_LIST_ITEM)? == TokenKind::Comma {
                self.cursor.advance()?;
                items.push(item(self)?);
            }
        }
        self.cursor.advance()?;
        Ok(items)
    }

    /// Runs `rule` one level further down. All unbounded recursion passes through here.
    fn nested<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<T, SyntaxError> {
        self.check_room(1)?;
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Fails unless a subtree of this `height` fits at the current depth.
    fn check_room(&self, height: usize) -> Result<(), SyntaxError> {
        if self.depth + height <= MAX_DEPTH {
            return Ok(());
        }
        let message = format!(
            "nested too deeply: the limit is {MAX_DEPTH} levels of blocks, parentheses, \
             operators and suffixes"
        );
        Err(SyntaxError { span: self.cursor.current().span(), message })
    }

    fn note_misuse(&mut self, span: Span, message: String) {
        self.misuse.get_or_insert(SyntaxError { span, message });
    }
}
