//! Plain words for C2's nodes and properties.

use seaglass_formats::{NodeClass, Value};

use super::C2;
use super::sort::Class;
use crate::dialect::glossary::{GlossaryWords, look_up};

const CLASSES: &str = include_str!("classes.txt");
const PROPERTIES: &str = include_str!("properties.txt");

impl GlossaryWords for C2 {
    /// `AddI` is explained as `Add`, and `ConvI2L` as `Conv`.
    fn explain_class(&self, class: &NodeClass) -> Option<&'static str> {
        let name = Class::of(class).map_or(class.simple_name(), |class| class.ideal);
        let untyped =
            name.trim_end_matches(|it: char| it.is_ascii_uppercase() || it.is_ascii_digit());
        let family =
            ["SpillCopy", "MemBar", "Opaque", "CallLeaf"].into_iter().find(|it| name.contains(it));
        [name, untyped].into_iter().chain(family).find_map(|name| look_up(CLASSES, name))
    }

    fn explain_property(&self, key: &str) -> Option<&'static str> {
        look_up(PROPERTIES, key)
    }

    fn explain_value(&self, _: &str, _: &Value) -> Option<String> {
        None
    }

    fn explain_stamp(&self, _: &str) -> Option<String> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialect::glossary::assert_well_formed;

    #[test]
    fn every_line_is_an_entry_and_no_name_has_two() {
        [CLASSES, PROPERTIES].into_iter().for_each(assert_well_formed);
    }
}
