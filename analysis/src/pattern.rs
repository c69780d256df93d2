//! Regular expressions that are part of the program.

use regex::Regex;

/// Compiles a pattern that is written in this crate, so that a fault in it is a bug.
pub(crate) fn fixed_regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns in this crate are valid")
}
