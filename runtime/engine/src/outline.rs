//! What a source declares, as an editor lists it.

use crate::Span;

/// What sort of thing is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are the usual ones")]
pub enum DeclaredKind {
    Function,
    Type,
    Constructor,
    Method,
}

/// One entry of an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declared {
    /// What sort of thing it is.
    pub kind: DeclaredKind,
    /// Its name.
    pub name: String,
    /// Where its name is written.
    pub name_span: Span,
    /// All of it.
    pub span: Span,
    /// What is declared inside it.
    pub members: Vec<Self>,
}

impl Declared {
    /// One that has no members yet.
    pub fn new(kind: DeclaredKind, name: impl Into<String>, name_span: Span, span: Span) -> Self {
        Self { kind, name: name.into(), name_span, span, members: Vec::new() }
    }
}
