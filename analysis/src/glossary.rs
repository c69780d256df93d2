//! Plain words for what a dump takes as known: node classes, properties and stamps.

use std::borrow::Cow;

use seaglass_formats::{Node, NodeClass, Value};

use crate::dialect;

/// A node's name. In a call tree that is the function's as a person would say it: `total_tax` for
/// `<bytecode total_tax at 7ee3a2ed>`.
pub fn name_of(node: &Node) -> Cow<'_, str> {
    dialect::of(node).function_title(node).map_or_else(|| node.name(), Cow::Owned)
}

/// What nodes of a class do.
pub fn explain_class(class: &NodeClass) -> Option<&'static str> {
    dialect::of(class).explain_class(class)
}

/// What a property of a node or of a graph means.
pub fn explain_property(key: &str) -> Option<&'static str> {
    dialect::ALL.iter().find_map(|dialect| dialect.explain_property(key))
}

/// What a property means in the compiler that made this node.
pub fn explain_property_of(node: &Node, key: &str) -> Option<&'static str> {
    dialect::of(node).explain_property(key)
}

/// What one value of a property means, if it is a stamp or a well-known constant.
pub fn explain_value(key: &str, value: &Value) -> Option<String> {
    dialect::ALL.iter().find_map(|dialect| dialect.explain_value(key, value))
}

/// A stamp in words, such as "a reference to exactly java.lang.Long, never null".
pub fn explain_stamp(stamp: &str) -> Option<String> {
    dialect::ALL.iter().find_map(|dialect| dialect.explain_stamp(stamp))
}

/// What the compiler has proved about a node's value, in words. `None` if it has no value.
pub fn describe_value(node: &Node) -> Option<String> {
    dialect::of(node).describe_value(node)
}
