//! Questions that comparing two graphs raises.

use std::borrow::Cow;

use seaglass_formats::{Node, NodeId};

pub(crate) trait ChangeWords {
    /// How long the value of a property means the same.
    fn lifetime(&self, key: &str) -> Lifetime;

    /// What a node does, in words that hold no id.
    fn operation<'a>(&self, node: &'a Node) -> Cow<'a, str>;

    /// What to count a node as: its class, or its name where one class serves for all.
    fn sort_of_node<'a>(&self, node: &'a Node) -> Cow<'a, str>;

    /// A function's name without the line or the bytecode index that an edit would move.
    fn without_place<'a>(&self, function: &'a str) -> Cow<'a, str>;

    /// The guard that a node was lowered from.
    fn lowered_guard(&self, node: &Node) -> Option<NodeId>;

    /// Whether a loop's first round may have been copied in front of it.
    fn may_be_peeled(&self, header: &Node) -> bool;
}

/// How long the value of a property means the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lifetime {
    /// It comes from the last schedule, and changes whenever blocks are renumbered.
    Schedule,
    /// It holds node ids, identities, offsets in the source, or counts from a profile.
    Compilation,
    Lasting,
}
