//! What an audit has to say of a search.

use std::fmt;

/// A reason not to take a search's result at its word. `Display` gives it in a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caveat {
    pub(super) text: String,
    pub(super) leaves_answer_open: bool,
}

impl Caveat {
    /// Whether the graphs cannot answer the query, so that finding nothing proves nothing.
    pub fn leaves_answer_open(&self) -> bool {
        self.leaves_answer_open
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
