//! Questions about machine code: what its comments say, and which nodes its LIR came from.

use seaglass_formats::{LirBlock, NodeId};

/// What a comment says of the code from its offset on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Note<'a> {
    /// A block starts.
    Block(&'a str),
    /// Code starts that is in no block, and is for this.
    Outside(&'a str),
    /// The code of an instruction of LIR starts.
    Operation(&'a str),
    /// The code of a node starts. The nodes that it was lowered from, or takes in, follow it.
    Nodes(Vec<NodeId>),
    /// The next call goes here.
    NextCall(&'a str),
    /// What the instruction here calls or loads.
    Operand(String),
    /// Anything else that is worth showing.
    Remark(&'a str),
}

pub(crate) trait MachineWords {
    /// The number of the compilation that some code is of, and its call target.
    fn owner_of_code(&self, name: &str) -> Option<(u64, String)>;

    /// What a comment says, unless that is of no use to a reader.
    fn note<'a>(&self, comment: &'a str) -> Option<Note<'a>>;

    /// The nodes that each of a block's operations probably came from, in any stage.
    /// `generated` is that block in the first stage, where it has both nodes and LIR.
    fn infer_nodes(&self, generated: &LirBlock, operations: &[&str]) -> Vec<Vec<NodeId>>;

    /// Whether an operation ends in a call that does not return.
    fn ends_in_call(&self, operation: &str) -> bool;

    /// An operation without the fields that only name the compiler's own objects.
    fn brief_operation(&self, operation: &str) -> String;
}
