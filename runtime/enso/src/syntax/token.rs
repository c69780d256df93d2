//! The items of a line. Brackets and blocks are single items that hold others.

use seaglass_engine::Span;

use super::tree::Literal;

pub(super) type Line<'text> = Vec<Item<'text>>;

pub(super) struct Item<'text> {
    pub(super) token: Token<'text>,
    pub(super) span: Span,
    /// Whether there is space before it.
    pub(super) is_spaced: bool,
}

pub(super) enum Token<'text> {
    Name(&'text str),
    Keyword(&'text str),
    Operator(&'text str),
    Blank,
    Literal(Literal),
    /// `..Name`
    Autoscope(&'text str),
    /// `@Name`
    Annotation(&'text str),
    Round(Line<'text>),
    Square(Line<'text>),
    Block(Vec<Line<'text>>),
}

impl<'text> Item<'text> {
    pub(super) fn name(&self) -> Option<&'text str> {
        if let Token::Name(name) = self.token { Some(name) } else { None }
    }

    pub(super) fn operator(&self) -> Option<&'text str> {
        if let Token::Operator(symbol) = self.token { Some(symbol) } else { None }
    }

    pub(super) fn keyword(&self) -> Option<&'text str> {
        if let Token::Keyword(word) = self.token { Some(word) } else { None }
    }

    pub(super) fn is_operator(&self, symbol: &str) -> bool {
        self.operator() == Some(symbol)
    }
}

/// The span of some items, or `otherwise` if there are none.
pub(super) fn span_of(items: &[Item<'_>], otherwise: Span) -> Span {
    items
        .first()
        .zip(items.last())
        .map_or(otherwise, |(first, last)| super::join(first.span, last.span))
}

/// The runs of items that have no space between them.
pub(super) fn words<'a, 'text>(
    items: &'a [Item<'text>],
) -> impl Iterator<Item = &'a [Item<'text>]> {
    items.chunk_by(|_, next| !next.is_spaced)
}
