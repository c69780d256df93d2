//! The heading over some graphs and further groups.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Method, Properties};

/// A group of graphs, such as one compilation or its call trees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// Its name as written. See [`name`](Self::name) for the one to show.
    pub long_name: Arc<str>,
    /// A shorter name.
    pub short_name: Arc<str>,
    /// The method that is compiled. Truffle leaves it out.
    pub method: Option<Arc<Method>>,
    /// The bytecode index at which the compilation starts.
    pub bci: i32,
    /// Its properties.
    pub properties: Properties,
}

impl Group {
    /// A group with only a name.
    pub fn new(name: impl Into<Arc<str>>) -> Self {
        let name = name.into();
        let properties = Properties::new();
        Self { long_name: Arc::clone(&name), short_name: name, method: None, bci: -1, properties }
    }

    /// Replaces its properties.
    #[must_use]
    pub fn with_properties(self, properties: Properties) -> Self {
        Self { properties, ..self }
    }

    /// The name that IGV shows: the long name, unless a property `name` replaces it.
    pub fn name(&self) -> Cow<'_, str> {
        self.properties.get("name").map_or(Cow::Borrowed(&self.long_name), |name| name.text())
    }
}
