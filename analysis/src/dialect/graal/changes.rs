//! Which of Graal's properties and names survive from one phase, or one run, to the next.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{Node, NodeId, Value};

use super::Graal;
use crate::dialect::{ChangeWords, Lifetime};
use crate::pattern::fixed_regex;

/// In `f<OSR@12>`, `f(resume_bci=12)` and `WhileNode@ce9b9a9 shop.js:77~ 'f'<OSR>`.
static PLACE: LazyLock<Regex> = LazyLock::new(|| fixed_regex(r"(<OSR@|bci=|\.\w+:)[0-9]+"));

impl ChangeWords for Graal {
    fn lifetime(&self, key: &str) -> Lifetime {
        match key {
            "nodeToBlock"
            | "relativeFrequency"
            | "probability"
            | "localLoopFrequency"
            | "localLoopFrequencySource" => Lifetime::Schedule,
            "debugId" | "objectId" | "speculation" | "profileData" | "loopOrigFrequency"
            | "hashCode" | "uuid" => Lifetime::Compilation,
            _ if key.starts_with("object(") || key.ends_with("Position") => Lifetime::Compilation,
            _ => Lifetime::Lasting,
        }
    }

    /// A virtual object's name holds its number, so it goes by its type.
    fn operation<'a>(&self, node: &'a Node) -> Cow<'a, str> {
        let template = node.class().template();
        if !["{i#", "{p#id", "{p#objectId"].iter().any(|part| template.contains(part)) {
            return node.name();
        }
        node.property("type")
            .or(node.property("componentType"))
            .map(Value::text)
            .unwrap_or_default()
    }

    /// Enso's IR has one class for all its nodes, and tells them apart by a label.
    fn sort_of_node<'a>(&self, node: &'a Node) -> Cow<'a, str> {
        match node.class().template() {
            "{p#label}" => node.name(),
            _ => node.class().short_name().into(),
        }
    }

    fn without_place<'a>(&self, function: &'a str) -> Cow<'a, str> {
        PLACE.replace_all(function, "$1")
    }

    fn lowered_guard(&self, node: &Node) -> Option<NodeId> {
        node.property("debugId")?.as_i64()?.try_into().ok()
    }

    fn may_be_peeled(&self, header: &Node) -> bool {
        header.property("peelings").and_then(Value::as_i64) != Some(0)
    }
}
