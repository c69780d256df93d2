//! Questions about the bytecode of the methods that were compiled.

use std::sync::Arc;

use seaglass_formats::{Group, Method, SourcePosition};

pub(crate) trait BytecodeWords {
    /// The method that a group's graphs are of.
    fn compiled_method(&self, group: &Group) -> Option<Arc<Method>>;

    /// The bytecode of a frame's method, if the dump has it. `groups` are those round the graph.
    fn bytecode(&self, frame: &SourcePosition, groups: &[&Group]) -> Option<Vec<BytecodeLine>>;
}

pub(crate) struct BytecodeLine {
    /// `None` for a remark on the instruction before, such as its profile.
    pub(crate) index: Option<u32>,
    pub(crate) text: String,
}
