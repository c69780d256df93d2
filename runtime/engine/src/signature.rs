//! What the engine and its tools know about a function's code without running it.

use std::sync::Arc;

use crate::{Section, Span};

/// A slot in a function's frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: Arc<str>,
    /// The part of the source in which the name means this slot. An empty one hides it.
    pub scope: Span,
}

impl Variable {
    /// A variable that is visible in `scope`.
    pub fn new(name: impl Into<Arc<str>>, scope: Span) -> Self {
        Self { name: name.into(), scope }
    }
}

/// A variable of an outer function, whose value a closure holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// Its name.
    pub name: Arc<str>,
    /// The slot of the frame that has the closure.
    pub holder: usize,
    /// The slot of the closure's member that has the value.
    pub member: usize,
}

impl Capture {
    /// With the fields of the same names.
    pub fn new(name: impl Into<Arc<str>>, holder: usize, member: usize) -> Self {
        Self { name: name.into(), holder, member }
    }
}

/// A function's name, source and variables.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signature {
    /// The function's name.
    pub name: Arc<str>,
    /// Its source. A builtin has none.
    pub section: Option<Section>,
    /// How many of the first variables a call fills in. Missing arguments are null.
    pub parameters: usize,
    /// The slots of its frame.
    pub variables: Vec<Variable>,
    /// The variables of outer functions that it reads.
    pub captures: Vec<Capture>,
    in_library: bool,
}

impl Signature {
    /// With the fields of the same names.
    pub fn new(
        name: impl Into<Arc<str>>,
        section: Option<Section>,
        parameters: usize,
        variables: Vec<Variable>,
    ) -> Self {
        assert!(parameters <= variables.len(), "every parameter has a slot");
        Self {
            name: name.into(),
            section,
            parameters,
            variables,
            captures: Vec::new(),
            in_library: false,
        }
    }

    /// Tells tools which variables of outer functions it reads.
    #[must_use]
    pub fn capturing(self, captures: Vec<Capture>) -> Self {
        Self { captures, ..self }
    }

    /// Makes it part of the language's library: compiled like the program, but internal to tools.
    #[must_use]
    pub fn in_library(self) -> Self {
        Self { in_library: true, ..self }
    }

    /// Whether it is the language's and not the program's.
    pub fn is_internal(&self) -> bool {
        self.in_library || self.section.is_none()
    }

    /// Whether [`Signature::in_library`] has made it part of the library.
    pub fn is_in_library(&self) -> bool {
        self.in_library
    }

    /// A builtin is always inlined, and never compiled by itself.
    pub(crate) fn is_builtin(&self) -> bool {
        self.section.is_none() && !self.in_library
    }

    /// A span of this function's source.
    pub(crate) fn section_at(&self, span: Span) -> Option<Section> {
        Some(Section { source: Arc::clone(&self.section.as_ref()?.source), span })
    }
}
