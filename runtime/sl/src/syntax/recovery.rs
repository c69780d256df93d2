//! Words syntax errors as the reference implementation's ANTLR parser does.
//!
//! ANTLR names an error after the repair that would let it go on: deleting the offending token
//! ("extraneous"), inserting one before it ("missing"), or neither ("mismatched"). We stop at the
//! first error, so a repair only chooses the message.

use super::SyntaxError;
use super::token::{Token, TokenKind, TokenSet};

/// What the grammar wanted where it met an offending token.
pub(super) struct Expectation {
    /// The tokens with which the rule at hand can go on.
    pub(super) required: TokenSet,
    /// The tokens that optional parts just before this place would have taken.
    pub(super) optional: TokenSet,
    /// What may come after the required token. Empty if there is a choice, since only one
    /// particular token is ever inserted.
    pub(super) follow: TokenSet,
}

impl Expectation {
    /// The error for `found`, which has a token of the kind `next` after it.
    pub(super) fn unmet(&self, found: Token<'_>, next: TokenKind) -> SyntaxError {
        if self.required.contains(next) {
            return extraneous(found, self.required);
        }
        let shown = quote(spelling(found));
        let message = if self.follow.contains(found.kind) {
            format!("missing {} at {shown}", self.required)
        } else {
            format!("mismatched input {shown} expecting {}", self.required.union(self.optional))
        };
        SyntaxError { span: found.span(), message }
    }
}

pub(super) fn extraneous(found: Token<'_>, expected: TokenSet) -> SyntaxError {
    let message = format!("extraneous input {} expecting {expected}", quote(spelling(found)));
    SyntaxError { span: found.span(), message }
}

/// The error for an `operator` that two rules could take, if only `found` began an operand.
pub(super) fn no_viable_alternative(operator: Token<'_>, found: Token<'_>) -> SyntaxError {
    let input = quote(&[operator.text, found.text].concat());
    SyntaxError { span: found.span(), message: format!("no viable alternative at input {input}") }
}

/// The error for `text`, at the offset `start`, which no token begins with.
pub(super) fn unrecognized(start: usize, text: &str) -> SyntaxError {
    let message = format!("token recognition error at: {}", quote(text));
    SyntaxError { span: start..start + text.len(), message }
}

fn spelling(token: Token<'_>) -> &str {
    if token.kind == TokenKind::End { "<EOF>" } else { token.text }
}

/// Spells out what cannot be seen, so that a message is one line that shows its cause.
fn quote(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        let is_invisible = !character.is_ascii() && character.escape_debug().len() > 1;
        if character.is_control() || is_invisible {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    format!("'{escaped}'")
}
