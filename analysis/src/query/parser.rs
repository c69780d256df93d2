//! The grammar of queries. `not` binds tightest, then `and`, then `or`.
//!
//! ```text
//! any  = all { "or" all }
//! all  = term { ["and"] term }
//! term = "not" term | "(" any ")" | "input(" any ")" | "user(" any ")" | test
//! ```

use super::lexer::{Token, TokenKind, tokens};
use super::patterns::Patterns;
use super::syntax::Expression;
use super::{MAX_QUERY_BYTES, MAX_QUERY_NESTING, QueryError, words};

/// Gives the query as it is written, and as IGV reads it if that differs.
pub(super) fn parse(query: &str) -> Result<(Expression, Option<Expression>), QueryError> {
    if query.len() > MAX_QUERY_BYTES {
        let message = format!("a query may have at most {MAX_QUERY_BYTES} bytes");
        let limit = query.floor_char_boundary(MAX_QUERY_BYTES);
        return Err(QueryError::new(query, limit..query.len(), message));
    }
    let (tokens, patterns) = (tokens(query)?, Patterns::default());
    let mut parser = Parser { query, tokens, patterns, next: 0, depth: 0 };
    let expression = parser.any()?;
    if parser.peek().is_some() {
        return Err(parser.error_here("this `)` has no `(` to close"));
    }
    Ok((expression, words::with_spaces_in_key(query, &mut parser.patterns)))
}

struct Parser<'a> {
    query: &'a str,
    tokens: Vec<Token>,
    patterns: Patterns,
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn any(&mut self) -> Result<Expression, QueryError> {
        let mut choices = vec![self.all()?];
        while self.eat(TokenKind::Or) {
            choices.push(self.all()?);
        }
        Ok(Expression::Any(choices))
    }

    fn all(&mut self) -> Result<Expression, QueryError> {
        let mut terms = vec![self.term()?];
        while !matches!(self.peek(), None | Some(TokenKind::Or | TokenKind::Close)) {
            self.eat(TokenKind::And);
            terms.push(self.term()?);
        }
        Ok(Expression::All(terms))
    }

    fn term(&mut self) -> Result<Expression, QueryError> {
        match self.peek() {
            Some(TokenKind::Word) => self.test(),
            Some(TokenKind::Not) => Ok(Expression::Not(self.nested(Self::term)?.into())),
            Some(TokenKind::Open) => self.group(),
            Some(TokenKind::Input) => Ok(Expression::HasInput(self.group()?.into())),
            Some(TokenKind::User) => Ok(Expression::HasUser(self.group()?.into())),
            Some(_) => Err(self.error_here("expected a name or a test before this")),
            None if self.tokens.is_empty() => Err(self.error_here("the query is empty")),
            None => Err(self.error_here("expected a name or a test, but the query ends")),
        }
    }

    fn group(&mut self) -> Result<Expression, QueryError> {
        let unclosed = self.error_here("this `(` is never closed");
        let inner = self.nested(Self::any)?;
        if self.eat(TokenKind::Close) { Ok(inner) } else { Err(unclosed) }
    }

    /// Steps over the token that opens a level, and parses what is inside.
    fn nested(
        &mut self,
        inside: fn(&mut Self) -> Result<Expression, QueryError>,
    ) -> Result<Expression, QueryError> {
        if self.depth == MAX_QUERY_NESTING {
            return Err(
                self.error_here(format!("a query may nest {MAX_QUERY_NESTING} deep at most"))
            );
        }
        self.next += 1;
        self.depth += 1;
        let inner = inside(self);
        self.depth -= 1;
        inner
    }

    fn test(&mut self) -> Result<Expression, QueryError> {
        let rest = &self.tokens[self.next..];
        let (expression, used) = words::parse_test(self.query, rest, &mut self.patterns)?;
        self.next += used;
        Ok(expression)
    }

    fn peek(&self) -> Option<TokenKind> {
        self.tokens.get(self.next).map(|token| token.kind)
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.peek() == Some(kind);
        self.next += usize::from(found);
        found
    }

    fn error_here(&self, message: impl Into<String>) -> QueryError {
        let end = self.query.len();
        let span = self.tokens.get(self.next).map_or(end..end, |token| token.span.clone());
        QueryError::new(self.query, span, message)
    }
}
