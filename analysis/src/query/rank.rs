//! How well a node matches, by the text that a query asks for.

use std::borrow::Cow;

use regex_automata::Match;
use regex_automata::meta::Regex;
use seaglass_formats::Value;

use super::syntax::{Expression, Key, NodeTest};

/// How well a hit matches. The best sorts first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// The whole name or value matches, or the query has no text.
    #[default]
    Whole,
    /// The first word matches: `LoadField` in `LoadField#Object.prime`.
    FirstWord,
    /// Some other whole word matches.
    Word,
    /// The start of a word matches.
    Prefix,
    /// The match starts within a word.
    Inside,
}

/// The best rank among the query's text tests that the node passes.
pub(super) fn of<'a>(
    expression: &Expression,
    value_of: &impl Fn(&Key) -> Option<Cow<'a, Value>>,
) -> Option<Rank> {
    let in_text = |key: &Key, pattern| rank_in(value_of(key)?.as_str()?, pattern);
    match expression {
        Expression::All(parts) | Expression::Any(parts) => {
            parts.iter().filter_map(|part| of(part, value_of)).min()
        }
        Expression::Node(NodeTest::Name(pattern, _)) => in_text(&Key::Name, pattern),
        Expression::Node(NodeTest::Matches { key, pattern, .. }) => in_text(key, pattern),
        _ => None,
    }
}

fn rank_in(text: &str, pattern: &Regex) -> Option<Rank> {
    let rank = |found: Match| {
        let before = &text[..found.start()];
        let after = &text[found.end()..];
        let starts_word = !before.ends_with(char::is_alphanumeric);
        let ends_word = !after.starts_with(char::is_alphanumeric);
        match (starts_word, ends_word) {
            _ if found.len() == text.len() => Rank::Whole,
            (true, true) if before.is_empty() => Rank::FirstWord,
            (true, true) => Rank::Word,
            (true, false) => Rank::Prefix,
            (false, _) => Rank::Inside,
        }
    };
    pattern.find_iter(text).map(rank).min()
}
