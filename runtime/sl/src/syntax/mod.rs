//! SimpleLanguage's front end: from source text to a [`tree`] whose names are resolved.
//!
//! The `lexer` makes tokens on demand, the `parser` descends through the grammar with a `cursor`
//! over them, and `scopes` then turns names into slots. Only the first error is reported, and
//! `recovery` words it as the reference implementation does.

mod cursor;
mod lexer;
pub(crate) mod outline;
mod parser;
mod recovery;
mod scopes;
#[cfg(test)]
mod tests;
mod token;
pub(crate) mod tree;

use lexer::Lexer;
use parser::Parser;
use scopes::Scopes;
use token::TokenKind;
use tree::{Expression, Function, Span};

/// The most levels of blocks and expressions on any path through a tree.
///
/// Each link of a chain such as `a + b + c` or `a.b.c` is a level too, so this bounds the
/// recursion of everything that walks a tree.
pub(crate) const MAX_DEPTH: usize = 5_000;

/// Why a text is not a program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    /// The text at fault; empty at the end of the input.
    pub(crate) span: Span,
    /// One line, without a position.
    pub(crate) message: String,
}

/// Parses a file into its functions, in the order of the text. A name may occur twice.
pub(crate) fn parse(text: &str) -> Result<Vec<Function>, SyntaxError> {
    let (mut functions, names) = Parser::new(text)?.file()?;
    let mut scopes = Scopes::new(&names);
    for function in &mut functions {
        scopes.resolve_function(function);
    }
    Ok(functions)
}

/// How many tokens a text has before its end or its first bad character.
pub(crate) fn count_tokens(text: &str) -> usize {
    let mut lexer = Lexer::new(text);
    let tokens = std::iter::from_fn(|| lexer.next_token().ok());
    tokens.take_while(|token| token.kind != TokenKind::End).count()
}

/// Parses one expression, with or without a `;`, to be evaluated in an existing frame.
///
/// `visible` gives the slot of each local; if it repeats a name, the last one wins. The frame
/// cannot grow, so assigning to any other name is an error.
pub(crate) fn parse_expression(
    text: &str,
    visible: &[(&str, usize)],
) -> Result<Expression, SyntaxError> {
    let (mut expression, names) = Parser::new(text)?.lone_expression()?;
    Scopes::new(&names).resolve_in_frame(&mut expression, visible)?;
    Ok(expression)
}
