//! What an editor asks of a text. Neither needs an engine.

use std::sync::Arc;

use seaglass_engine::{Declared, DeclaredKind, GuestError, Section, Source};

use super::lexer::Lexer;
use super::token::{Token, TokenKind};

/// Finds the first syntax error, if there is one.
pub fn check(source: &Arc<Source>) -> Result<(), GuestError> {
    super::parse(source.text()).map(drop).map_err(|error| {
        GuestError::new(error.message)
            .at(Section { source: Arc::clone(source), span: error.span.into() })
    })
}

/// The functions of a source. Functions do not nest, so its tokens tell, even if it does not parse.
pub fn outline(source: &Source) -> Vec<Declared> {
    let tokens: Vec<Token<'_>> = tokens(source.text()).collect();
    let functions = tokens.chunk_by(|_, next| next.kind != TokenKind::Function);
    let declared = functions.filter_map(|tokens| match tokens {
        [keyword, name, ..]
            if (keyword.kind, name.kind) == (TokenKind::Function, TokenKind::Name) =>
        {
            let span = keyword.start..tokens[tokens.len() - 1].span().end;
            Some(Declared::new(DeclaredKind::Function, name.text, name.span().into(), span.into()))
        }
        _ => None,
    });
    declared.collect()
}

/// It goes on after a bad character.
fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut lexer, mut skipped) = (Lexer::new(text), 0);
    std::iter::from_fn(move || {
        loop {
            match lexer.next_token() {
                Ok(token) if token.kind == TokenKind::End => return None,
                Ok(token) => return Some(Token { start: skipped + token.start, ..token }),
                Err(error) => {
                    skipped =
                        text.ceil_char_boundary(skipped + error.span.end.max(error.span.start + 1));
                    lexer = Lexer::new(&text[skipped..]);
                }
            }
        }
    })
}
