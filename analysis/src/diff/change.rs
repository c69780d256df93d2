//! How one node differs between two graphs.

use std::fmt;

use seaglass_formats::{Length, Node, NodeId, Value};

use super::hash;
use crate::dialect::{self, Lifetime, Worded};
use crate::stack::Stack;

const ABSENT: &str = "none";

/// A property or a port that differs. `Display` gives `stamp: i32 -> i32 [0 - 9]`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The property's key or the port's name.
    pub what: String,
    /// The old value, or the old ids at the port.
    pub before: String,
    /// The new one.
    pub after: String,
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {} -> {}", self.what, self.before, self.after)
    }
}

/// How two graphs are related, which decides what counts as a change.
#[derive(Clone, Copy)]
pub(super) enum Relation<'a> {
    /// Phases of one compilation.
    SameIds,
    /// Different compilations, with the new id of each old node that has one.
    Renumbered(&'a dyn Fn(NodeId) -> Option<NodeId>),
}

/// The node's differences in properties and inputs. A new successor is its neighbour's news.
pub(super) fn changes(old: &Node, new: &Node, relation: Relation<'_>) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut note =
        |what: &str, before, after| changes.push(Change { what: what.into(), before, after });
    // In XML a class is made from the name, which is told below.
    let is_made_up = new.came_from_xml();
    if old.class().simple_name() != new.class().simple_name() && !is_made_up {
        note("class", old.class().name().into(), new.class().name().into());
    }
    let dropped = old.properties().iter().filter(|(key, _)| new.property(key).is_none());
    for (key, _) in new.properties().iter().chain(dropped) {
        if !is_same_property(key, old, new, relation) {
            note(key, property_text(old, key), property_text(new, key));
        }
    }
    for port in new.class().inputs() {
        let before = old.ids_at(port.name());
        let after = new.ids_at(port.name());
        let is_same = match relation {
            Relation::SameIds => before == after,
            Relation::Renumbered(new_id) => (before.iter())
                .map(|&id| if id < 0 { Some(id) } else { new_id(id) })
                .eq(after.iter().copied().map(Some)),
        };
        if !is_same {
            note(port.name(), ids_text(before), ids_text(after));
        }
    }
    changes
}

fn is_same_property(key: &str, old: &Node, new: &Node, relation: Relation<'_>) -> bool {
    let dialect = dialect::of(new);
    let (old, new) = (old.property(key), new.property(key));
    match relation {
        _ if dialect.lifetime(key) == Lifetime::Schedule => true,
        Relation::SameIds => match (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null)) {
            // A frame keeps its hash, while comparing would walk the whole stack for every node.
            (Value::Position(old), Value::Position(new)) => hash(old) == hash(new),
            (old, new) => old == new,
        },
        Relation::Renumbered(_) if dialect.lifetime(key) == Lifetime::Compilation => true,
        Relation::Renumbered(_) => {
            old == new
                || old.zip(new).is_some_and(|(old, new)| {
                    dialect.without_run_specifics(&old.text())
                        == dialect.without_run_specifics(&new.text())
                })
        }
    }
}

fn property_text(node: &Node, key: &str) -> String {
    match node.property(key) {
        None => ABSENT.to_owned(),
        Some(Value::Position(_)) if key == Node::POSITION_KEY => {
            let stack = Stack::of(node);
            let innermost: Vec<_> =
                stack.rows().iter().take(2).map(|row| row.frame.to_string()).collect();
            innermost.join(" ")
        }
        Some(Value::Position(position)) => {
            Value::from(position.method().clone()).text_at(Length::Short).into()
        }
        Some(value) => value.text_at(Length::Short).into_owned(),
    }
}

fn ids_text(ids: &[NodeId]) -> String {
    let text = |id: &NodeId| if *id < 0 { ABSENT.to_owned() } else { id.to_string() };
    if ids.is_empty() {
        ABSENT.to_owned()
    } else {
        ids.iter().map(text).collect::<Vec<_>>().join(", ")
    }
}
