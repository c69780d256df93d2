//! Compiles the regular expressions of one query, within one allowance of memory for them all.
//!
//! A few letters can ask for megabytes, as `\w{200}` does, and a query has room for a thousand.

use regex_automata::meta::{BuildError, Regex};
use regex_automata::util::syntax;

use super::MAX_PATTERN_BYTES;

#[derive(Default)]
pub(super) struct Patterns {
    used_bytes: usize,
}

impl Patterns {
    /// Finds the text, in any case.
    pub(super) fn literal(&mut self, text: &str) -> Result<Regex, String> {
        self.regex(&regex::escape(text))
    }

    /// Finds the pattern, in any case.
    pub(super) fn regex(&mut self, pattern: &str) -> Result<Regex, String> {
        let regex = Regex::builder()
            .syntax(syntax::Config::new().case_insensitive(true).multi_line(true))
            .configure(Regex::config().nfa_size_limit(Some(MAX_PATTERN_BYTES)))
            .build(pattern)
            .map_err(|error| refusal(&error))?;
        self.used_bytes += regex.memory_usage();
        if self.used_bytes <= MAX_PATTERN_BYTES { Ok(regex) } else { Err(too_large()) }
    }
}

fn refusal(error: &BuildError) -> String {
    let Some(mistake) = error.syntax_error() else { return too_large() };
    // The lines before the last one draw the pattern, which the caller does too.
    let text = mistake.to_string();
    let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
    format!("this is not a regular expression: {cause}")
}

fn too_large() -> String {
    format!("a query's patterns may take at most {} MiB once compiled", MAX_PATTERN_BYTES >> 20)
}
