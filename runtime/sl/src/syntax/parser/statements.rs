//! The rules for blocks and statements.

use super::Parser;
use super::expressions::OPERAND_START;
use crate::syntax::token::{TokenKind, TokenSet};
use crate::syntax::tree::{Block, Expression, Statement, StatementKind};
use crate::syntax::{SyntaxError, recovery};

/// What may come after a `{` or a statement.
const IN_BLOCK: TokenSet = OPERAND_START.union(TokenSet::of(&[
    TokenKind::While,
    TokenKind::If,
    TokenKind::Break,
    TokenKind::Continue,
    TokenKind::Return,
    TokenKind::Debugger,
    TokenKind::CloseBrace,
]));

impl Parser<'_> {
    /// `'{' statement* '}'`
    pub(super) fn block(&mut self) -> Result<Block, SyntaxError> {
        let start = self.cursor.expect(TokenKind::OpenBrace, IN_BLOCK)?.start;
        let statements = self.nested(Self::rest_of_block)?;
        Ok(Block { statements, span: self.cursor.span_from(start) })
    }

    fn rest_of_block(&mut self) -> Result<Vec<Statement>, SyntaxError> {
        let mut statements = Vec::new();
        self.cursor.choose(IN_BLOCK)?;
        while self.cursor.accept(TokenKind::CloseBrace)?.is_none() {
            statements.push(self.statement()?);
            // Between statements a stray token is extraneous, whatever comes after it.
            if !IN_BLOCK.contains(self.cursor.current().kind) {
                return Err(recovery::extraneous(self.cursor.current(), IN_BLOCK));
            }
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Statement, SyntaxError> {
        let first = self.cursor.current();
        let kind = match first.kind {
            TokenKind::While => self.while_statement()?,
            TokenKind::If => self.if_statement()?,
            _ => self.simple_statement()?,
        };
        Ok(Statement { kind, span: self.cursor.span_from(first.start) })
    }

    /// `'while' condition block`
    fn while_statement(&mut self) -> Result<StatementKind, SyntaxError> {
        self.cursor.advance()?;
        let condition = self.condition()?;
        self.open_loops += 1;
        let body = self.block()?;
        self.open_loops -= 1;
        Ok(StatementKind::While { condition, body })
    }

    /// `'if' condition block ('else' block)?`
    fn if_statement(&mut self) -> Result<StatementKind, SyntaxError> {
        self.cursor.advance()?;
        let condition = self.condition()?;
        let then_block = self.block()?;
        let else_block = self.cursor.accept(TokenKind::Else)?.map(|_| self.block()).transpose()?;
        Ok(StatementKind::If { condition, then_block, else_block })
    }

    /// `'(' expression ')'`
    fn condition(&mut self) -> Result<Expression, SyntaxError> {
        self.cursor.expect(TokenKind::OpenParen, OPERAND_START)?;
        let condition = self.expression(TokenKind::CloseParen.into())?;
        self.cursor.expect(TokenKind::CloseParen, TokenKind::OpenBrace)?;
        Ok(condition)
    }

    /// `('break' | 'continue' | 'debugger' | 'return' expression? | expression) ';'`
    fn simple_statement(&mut self) -> Result<StatementKind, SyntaxError> {
        let kind = match self.cursor.current().kind {
            TokenKind::Break => self.jump(StatementKind::Break)?,
            TokenKind::Continue => self.jump(StatementKind::Continue)?,
            TokenKind::Debugger => self.cursor.advance().map(|_| StatementKind::Debugger)?,
            TokenKind::Return => self.return_statement()?,
            _ => StatementKind::Expression(self.expression(TokenKind::Semicolon.into())?),
        };
        self.cursor.expect(TokenKind::Semicolon, IN_BLOCK)?;
        Ok(kind)
    }

    fn jump(&mut self, kind: StatementKind) -> Result<StatementKind, SyntaxError> {
        let keyword = self.cursor.advance()?;
        if self.open_loops == 0 {
            self.note_misuse(keyword.span(), format!("{} used outside of loop", keyword.text));
        }
        Ok(kind)
    }

    fn return_statement(&mut self) -> Result<StatementKind, SyntaxError> {
        self.cursor.advance()?;
        let value = match self.cursor.choose(OPERAND_START.with(TokenKind::Semicolon))? {
            TokenKind::Semicolon => None,
            _ => Some(self.expression(TokenKind::Semicolon.into())?),
        };
        Ok(StatementKind::Return(value))
    }
}
