//! Questions about what a compiler's words mean.

use seaglass_formats::{NodeClass, Value};

pub(crate) trait GlossaryWords {
    /// What nodes of a class do.
    fn explain_class(&self, class: &NodeClass) -> Option<&'static str>;

    /// What a property of a node or of a graph means.
    fn explain_property(&self, key: &str) -> Option<&'static str>;

    /// What one value of a property means.
    fn explain_value(&self, key: &str, value: &Value) -> Option<String>;

    /// What the compiler's way of writing a value's type and range means.
    fn explain_stamp(&self, stamp: &str) -> Option<String>;
}

/// A table has one entry a line: its names, separated by commas, then `: ` and the meaning.
pub(super) fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    entries(table).find(|(known, _)| *known == name).map(|(_, meaning)| meaning)
}

fn entries(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    (table.lines().filter_map(|line| line.split_once(": ")))
        .flat_map(|(names, meaning)| names.split(", ").map(move |name| (name, meaning)))
}

#[cfg(test)]
pub(super) fn assert_well_formed(table: &'static str) {
    assert_eq!(table.lines().find(|line| !line.contains(": ")), None);
    let mut seen = std::collections::HashSet::new();
    assert_eq!(entries(table).find(|(name, _)| !seen.insert(*name)), None);
}
