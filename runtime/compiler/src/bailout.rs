//! Giving up.

use crate::ir::NodeId;

/// Why a compilation gave up. The function goes on in the interpreter.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct Bailout {
    /// In words.
    pub reason: String,
    /// The node that is to blame, if one is.
    pub node: Option<NodeId>,
}

impl Bailout {
    /// With no node to blame.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), node: None }
    }

    pub(crate) fn at(node: NodeId, reason: String) -> Self {
        Self { reason, node: Some(node) }
    }
}
