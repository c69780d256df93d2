//! Regular expressions that are part of the program.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Compiles a pattern that is written in this crate, so that a fault in it is a bug.
pub(crate) fn fixed_regex(pattern: &'static str) -> Regex {
    Regex::new(pattern).expect("the patterns in this crate are valid")
}

/// What differs between two runs of one program: split numbers, identity hashes and addresses.
static RUN_SPECIFIC: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(r"[ _]?<split-[0-9a-f]+>|(?:@| at |_at_|0x)[0-9a-f]{5,}|-?[0-9]{13,}")
});

/// The text with whatever is particular to one run taken out.
pub(crate) fn without_run_specifics(text: &str) -> Cow<'_, str> {
    RUN_SPECIFIC.replace_all(text, "")
}
