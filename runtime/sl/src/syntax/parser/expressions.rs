//! The rules for expressions.
//!
//! Assignment is not an operator but a suffix of a name, like a call. Its right side takes all it
//! can, and what is left applies to the assignment as a whole: `x = 1 < 2 < 3` is
//! `(x = 1 < 2) < 3`.
//!
//! Each rule is told the tokens that may `follow` it, which only serve to word errors.

use super::{AFTER_LIST_ITEM, Parser};
use crate::syntax::token::{Token, TokenKind, TokenSet};
use crate::syntax::tree::{Expression, ExpressionKind};
use crate::syntax::{SyntaxError, recovery};

pub(super) const OPERAND_START: TokenSet =
    TokenSet::of(&[TokenKind::OpenParen, TokenKind::Name, TokenKind::String, TokenKind::Number]);

const SUFFIX_START: TokenSet = TokenSet::of(&[
    TokenKind::OpenParen,
    TokenKind::Assign,
    TokenKind::Dot,
    TokenKind::OpenBracket,
]);

/// The binary operators, from loosest to tightest.
const PRECEDENCE: &[TokenKind] = &[
    TokenKind::Or,
    TokenKind::And,
    TokenKind::Comparison,
    TokenKind::Additive,
    TokenKind::Multiplicative,
];

/// An expression with its number of levels. A chain grows upwards in a loop, so the parser's own
/// depth does not tell how tall a tree is.
struct Subtree {
    root: Expression,
    height: usize,
}

type Parsed = Result<Subtree, SyntaxError>;

impl Parser<'_> {
    pub(super) fn expression(&mut self, follow: TokenSet) -> Result<Expression, SyntaxError> {
        Ok(self.binary(PRECEDENCE, follow)?.root)
    }

    fn inner_expression(&mut self, follow: TokenSet) -> Parsed {
        self.nested(|parser| parser.binary(PRECEDENCE, follow))
    }

    /// `tighter (OPERATOR tighter)*` for the first of `levels`. A comparison does not repeat.
    fn binary(&mut self, levels: &[TokenKind], follow: TokenSet) -> Parsed {
        let Some((&level, tighter)) = levels.split_first() else {
            return self.operand(follow);
        };
        let repeats = level != TokenKind::Comparison;
        let follow_right = if repeats { follow.with(level) } else { follow };

        let mut left = self.binary(tighter, follow.with(level))?;
        while let Some(token @ Token { operator: Some(operator), .. }) =
            self.cursor.accept(level)?
        {
            // To the right of an `=`, the expression around the assignment could take this
            // operator too. The reference looks ahead to decide, and fails in doing so.
            if follow.contains(level) && !OPERAND_START.contains(self.cursor.current().kind) {
                return Err(recovery::no_viable_alternative(token, self.cursor.current()));
            }
            let right = self.binary(tighter, follow_right)?;
            let start = left.root.span.start;
            let below = left.height.max(right.height);
            let kind = ExpressionKind::Binary {
                operator,
                left: left.root.into(),
                right: right.root.into(),
            };
            left = self.node(kind, start, below)?;
            if !repeats {
                break;
            }
        }
        Ok(left)
    }

    /// `NUMBER | STRING | '(' expression ')' | NAME suffix*`
    fn operand(&mut self, follow: TokenSet) -> Parsed {
        self.cursor.choose(OPERAND_START)?;
        let Token { kind, text, start, .. } = self.cursor.advance()?;
        match kind {
            TokenKind::Number => self.leaf(ExpressionKind::Number(text.to_owned()), start),
            TokenKind::String => {
                self.leaf(ExpressionKind::String(text.trim_matches('"').to_owned()), start)
            }
            TokenKind::OpenParen => {
                let inner = self.enclosed(TokenKind::CloseParen, follow)?;
                self.node(ExpressionKind::Parenthesized(inner.root.into()), start, inner.height)
            }
            _ => {
                let name = ExpressionKind::Local(self.names.number(text));
                self.suffixes(self.leaf(name, start)?, follow.union(SUFFIX_START))
            }
        }
    }

    /// `expression CLOSER`
    fn enclosed(&mut self, closer: TokenKind, follow: TokenSet) -> Parsed {
        let inner = self.inner_expression(closer.into())?;
        self.cursor.expect(closer, follow)?;
        Ok(inner)
    }

    /// `('(' list(expression) | '=' expression | '.' NAME | '[' expression ']')*`
    fn suffixes(&mut self, mut base: Subtree, follow: TokenSet) -> Parsed {
        while let Some(token) = self.cursor.accept(SUFFIX_START)? {
            base = match token.kind {
                TokenKind::OpenParen => self.call(base),
                TokenKind::Assign => self.assignment(base, follow),
                _ => self.property(base, token.kind, follow),
            }?;
        }
        Ok(base)
    }

    fn call(&mut self, callee: Subtree) -> Parsed {
        let start = callee.root.span.start;
        let mut below = callee.height;
        let arguments = self.list(OPERAND_START, |parser| {
            let argument = parser.inner_expression(AFTER_LIST_ITEM)?;
            below = below.max(argument.height);
            Ok(argument.root)
        })?;
        self.node(ExpressionKind::Call { callee: callee.root.into(), arguments }, start, below)
    }

    fn property(&mut self, receiver: Subtree, opener: TokenKind, follow: TokenSet) -> Parsed {
        let key = if opener == TokenKind::Dot {
            let name = self.cursor.expect(TokenKind::Name, follow)?;
            self.leaf(ExpressionKind::String(name.text.to_owned()), name.start)?
        } else {
            self.enclosed(TokenKind::CloseBracket, follow)?
        };
        let start = receiver.root.span.start;
        let below = receiver.height.max(key.height);
        let kind =
            ExpressionKind::ReadProperty { receiver: receiver.root.into(), key: key.root.into() };
        self.node(kind, start, below)
    }

    /// Turns `target`, which was parsed as a read, into a write.
    fn assignment(&mut self, target: Subtree, follow: TokenSet) -> Parsed {
        let start = target.root.span.start;
        match target.root.kind {
            ExpressionKind::Local(slot) => {
                let Subtree { root, height } = self.inner_expression(follow)?;
                self.node(ExpressionKind::WriteLocal { slot, value: root.into() }, start, height)
            }
            ExpressionKind::ReadProperty { receiver, key } => {
                let Subtree { root, height } = self.inner_expression(follow)?;
                let kind = ExpressionKind::WriteProperty { receiver, key, value: root.into() };
                self.node(kind, start, height.max(target.height - 1))
            }
            _ => {
                self.note_misuse(self.cursor.current().span(), "invalid assignment target".into());
                // The tree will be thrown away: parsing goes on only to find errors of grammar.
                self.inner_expression(follow)
            }
        }
    }

    fn leaf(&self, kind: ExpressionKind, start: usize) -> Parsed {
        self.node(kind, start, 0)
    }

    /// Makes a node that ends with the last token taken. Its tallest child has `below` levels.
    fn node(&self, kind: ExpressionKind, start: usize, below: usize) -> Parsed {
        let height = below + 1;
        self.check_room(height)?;
        Ok(Subtree { root: Expression { kind, span: self.cursor.span_from(start) }, height })
    }
}
