//! Questions about how often things run.

use seaglass_formats::{Node, NodeId};

pub(crate) trait ProfileWords {
    /// How often a node runs for each entry into its graph, if the dump says.
    fn frequency(&self, node: &Node) -> Option<f64>;

    /// How likely a branch is to go its true way.
    fn true_probability(&self, branch: &Node) -> Option<f64>;

    /// The node that each way out of a switch leads to, and how likely that way is.
    fn case_probabilities(&self, switch: &Node) -> Option<Vec<(NodeId, f64)>>;

    /// Whether a branch's probability was counted, and is neither a default nor given.
    fn is_measured(&self, branch: &Node) -> bool;

    /// How many rounds a loop makes each time that it is entered.
    fn rounds(&self, header: &Node) -> Option<Rounds>;
}

/// What the compiler believed of a loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounds {
    pub count: f64,
    /// False if the dump says that it is a default, or was given and not counted.
    pub is_measured: bool,
}
