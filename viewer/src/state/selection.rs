//! The selected nodes. They are held by id, so a selection outlives a change of phase or style.

use std::sync::Arc;

use seaglass_formats::NodeId;

#[derive(Clone, Default, PartialEq, Debug)]
pub(crate) struct Selection {
    nodes: Arc<[NodeId]>,
    /// The one that the panes describe.
    focus: Option<NodeId>,
    /// Where they came from, such as "from sieve.sl:4".
    origin: Option<Arc<str>>,
}

impl Selection {
    pub(crate) fn one(node: NodeId) -> Self {
        Self::many([node])
    }

    /// The first has the focus.
    pub(crate) fn many(nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let mut seen = rustc_hash::FxHashSet::default();
        let nodes: Arc<[NodeId]> = nodes.into_iter().filter(|node| seen.insert(*node)).collect();
        Self { focus: nodes.first().copied(), nodes, origin: None }
    }

    pub(crate) fn with_origin(self, origin: String) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    pub(crate) fn focused_on(&self, node: NodeId) -> Self {
        if self.nodes.contains(&node) {
            Self { focus: Some(node), ..self.clone() }
        } else {
            Self::one(node)
        }
    }

    /// Adds the node, or takes it out if it is there.
    pub(crate) fn toggled(&self, node: NodeId) -> Self {
        if self.nodes.contains(&node) {
            Self::many(self.ids().filter(|other| *other != node))
        } else {
            Self::many(self.ids().chain([node])).focused_on(node)
        }
    }

    /// Moves the focus along the selection, and round at its ends.
    pub(crate) fn cycled(&self, steps: isize) -> Self {
        let Some(position) = self.focus_position() else { return self.clone() };
        let next = (position as isize + steps).rem_euclid(self.nodes.len() as isize);
        Self { focus: Some(self.nodes[next as usize]), ..self.clone() }
    }

    pub(crate) fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.nodes.iter().copied()
    }

    pub(crate) fn focus(&self) -> Option<NodeId> {
        self.focus
    }

    pub(crate) fn focus_position(&self) -> Option<usize> {
        self.ids().position(|node| Some(node) == self.focus)
    }

    pub(crate) fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_focus_is_always_one_of_the_nodes() {
        let selection = Selection::many([7, 3, 7]).toggled(9);
        assert_eq!((selection.nodes(), selection.focus()), (&[7, 3, 9][..], Some(9)));
        assert_eq!(selection.cycled(1).focus(), Some(7));
        assert_eq!(selection.toggled(9).cycled(-1).focus(), Some(3));
        assert_eq!(Selection::one(4).toggled(4).cycled(1), Selection::default());
    }
}
