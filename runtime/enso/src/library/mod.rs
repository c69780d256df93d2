//! The library, which is written in Enso so that it is inlined and specialised like any program.

use std::sync::Arc;

use seaglass_engine::Source;

macro_rules! files {
    ($($name:literal),+) => { [$((concat!($name, ".enso"), include_str!(concat!($name, ".enso")))),+] };
}

const BASE: [(&str, &str); 11] = files![
    "Any", "Errors", "Function", "List", "Meta", "Numbers", "Panic", "Range", "Runtime", "Text",
    "Vector"
];
/// Only a program that imports `Standard.Test` pays for reading this.
const TEST: [(&str, &str); 1] = files!["Test"];

const PUBLIC_FUNCTIONS: [&str; 5] = ["identity", "const", "flip", "curry", "uncurry"];
const PRIVATE_TYPES: [&str; 4] = ["Appended_Error", "Atom_With_Hole", "Hole", "Thrown"];

pub(crate) fn sources(with_tests: bool) -> impl Iterator<Item = Arc<Source>> {
    let files = BASE.into_iter().chain(TEST.into_iter().filter(move |_| with_tests));
    files.map(|(name, text)| Source::new(name, None, text))
}

/// Whether programs can see a top-level name of the library.
pub(crate) fn is_public(name: &str) -> bool {
    PUBLIC_FUNCTIONS.contains(&name)
        || name.starts_with(char::is_uppercase) && !PRIVATE_TYPES.contains(&name)
}
