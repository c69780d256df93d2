//! Plain words for what a Graal dump takes as known: node classes, properties and stamps.

use seaglass_formats::{NodeClass, Value};

use super::Graal;
use super::nodes::{bare_name, is_in_ast};
use super::stamp::Stamp;
use crate::dialect::GlossaryWords;

/// Each table has one entry a line: its names, separated by commas, then `: ` and the meaning.
const CLASSES: &str = include_str!("classes.txt");
const PROPERTIES: &str = include_str!("properties.txt");
const CONSTANTS: &str = include_str!("constants.txt");

impl GlossaryWords for Graal {
    fn explain_class(&self, class: &NodeClass) -> Option<&'static str> {
        // An interpreter's `IfNode` is not Graal's.
        if is_in_ast(class) {
            return look_up(CLASSES, "AST");
        }
        let name = bare_name(class);
        let portable = ["HotSpot", "Substrate", "AMD64", "AArch64"]
            .iter()
            .find_map(|vm| name.strip_prefix(vm));
        look_up(CLASSES, portable.unwrap_or(name))
    }

    fn explain_property(&self, key: &str) -> Option<&'static str> {
        look_up(PROPERTIES, key.split(['(', '.']).next()?)
    }

    fn explain_value(&self, key: &str, value: &Value) -> Option<String> {
        let text = value.as_str()?;
        if key.to_lowercase().contains("stamp") {
            return self.explain_stamp(text);
        }
        look_up(CONSTANTS, &format!("{key}={}", text.rsplit('.').next()?)).map(str::to_owned)
    }

    fn explain_stamp(&self, stamp: &str) -> Option<String> {
        Some(Stamp::parse(stamp)?.to_string())
    }
}

fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    entries(table).find(|(known, _)| *known == name).map(|(_, meaning)| meaning)
}

fn entries(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    (table.lines().filter_map(|line| line.split_once(": ")))
        .flat_map(|(names, meaning)| names.split(", ").map(move |name| (name, meaning)))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_line_is_an_entry_and_no_name_has_two() {
        for table in [CLASSES, PROPERTIES, CONSTANTS] {
            assert_eq!(table.lines().find(|line| !line.contains(": ")), None);
            let mut seen = HashSet::new();
            assert_eq!(entries(table).find(|(name, _)| !seen.insert(*name)), None);
        }
    }

    #[test]
    fn a_class_is_known_under_either_package_but_not_in_an_ast() {
        let explain = |name, template| Graal.explain_class(&NodeClass::new(name, template));
        let branch = explain("jdk.graal.compiler.nodes.IfNode", "");
        assert!(branch.is_some_and(|meaning| meaning.contains("condition")));
        assert_eq!(explain("org.graalvm.compiler.nodes.IfNode", ""), branch);
        assert_ne!(explain("com.oracle.truffle.js.IfNode", "{p#label}"), branch);
    }
}
