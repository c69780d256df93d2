//! What a language tells tools about the values that it has made of records and vectors.

use seaglass_heap::{Value, Vector};

/// A value as a tool shows it. The value keeps its parts alive.
#[derive(Clone)]
#[non_exhaustive]
pub struct View {
    /// The name of its type.
    pub type_name: String,
    /// One short line that stands for it.
    pub text: String,
    /// What it holds by name.
    pub parts: Vec<(String, Value)>,
    /// What it holds by index.
    pub items: Option<Vector>,
}

impl View {
    /// Of a value that holds no others.
    pub fn new(type_name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { type_name: type_name.into(), text: text.into(), parts: Vec::new(), items: None }
    }

    /// With values that it holds by name.
    #[must_use]
    pub fn with_parts(self, parts: Vec<(String, Value)>) -> Self {
        Self { parts, ..self }
    }

    /// With values that it holds by index.
    #[must_use]
    pub fn with_items(self, items: Vector) -> Self {
        Self { items: Some(items), ..self }
    }
}

/// How a later run of the program, in another engine, can get the same value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Identity {
    /// There is just one, which [`Language::singleton`](crate::Language::singleton) finds by this key.
    Singleton(String),
    /// By copying what it holds into a record or a vector of the shape that
    /// [`Language::shape_named`](crate::Language::shape_named) finds by this key.
    Instance(String),
}
