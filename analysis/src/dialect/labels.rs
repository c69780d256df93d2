//! Questions about what to write on a node's box, and what to colour it by.

use seaglass_formats::Node;

use super::{Kind, Op};

pub(crate) trait LabelWords {
    /// A plainer name than the dump's, where there is one.
    fn plain_title(&self, node: &Node, kind: Kind, op: Op) -> Option<String>;

    /// The guest function that a node is named after, as a person would say it.
    fn function_title(&self, _: &Node) -> Option<String> {
        None
    }

    /// What to call a node in an expression, if its name will not do: `+`, `P(0)`.
    fn short_title(&self, _: &Node) -> Option<String> {
        None
    }

    /// Facts worth reading without opening the node.
    fn remarks(&self, node: &Node, op: Op) -> Vec<Remark>;

    /// Whether the compiler's own viewer starts with constants folded into their users.
    fn viewer_folds_constants(&self) -> bool {
        true
    }

    /// How far a node of a syntax tree has specialised.
    fn ast_cost(&self, node: &Node) -> Option<AstCost>;
}

pub(crate) enum Remark {
    /// How often something happens.
    Times(f64),
    Text(String),
}

/// How far a node of a syntax tree has specialised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AstCost {
    /// It leaves no code.
    None,
    /// It has not run.
    Uninitialized,
    /// It has seen one case.
    Monomorphic,
    /// It has seen a few.
    Polymorphic,
    /// It has seen too many to tell apart.
    Megamorphic,
}

impl AstCost {
    /// That of a node, if the dump says.
    pub fn of(node: &Node) -> Option<Self> {
        super::of(node).ast_cost(node)
    }
}
