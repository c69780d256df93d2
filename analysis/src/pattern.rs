//! Regular expressions that are part of the program.

use std::borrow::Cow;

use regex::Regex;

/// Compiles a pattern that is written in this crate, so that a fault in it is a bug.
pub(crate) fn fixed_regex(pattern: &'static str) -> Regex {
    Regex::new(pattern).expect("the patterns in this crate are valid")
}

/// The text with whatever is particular to one run taken out.
pub(crate) fn without_run_specifics(text: &str) -> Cow<'_, str> {
    crate::dialect::ALL[0].without_run_specifics(text)
}
