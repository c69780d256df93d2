//! Plain words for what a Graal dump takes as known: node classes, properties and stamps.

use seaglass_formats::{NodeClass, Value};

use super::Graal;
use super::nodes::{bare_name, is_in_ast};
use super::stamp::Stamp;
use crate::dialect::glossary::{GlossaryWords, look_up};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialect::glossary::assert_well_formed;

    #[test]
    fn every_line_is_an_entry_and_no_name_has_two() {
        [CLASSES, PROPERTIES, CONSTANTS].into_iter().for_each(assert_well_formed);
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
