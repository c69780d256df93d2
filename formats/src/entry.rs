//! What the index of a dump holds, in either format.

use std::ops::Range;

use crate::{Group, Properties, Version};

/// A group's place in a dump.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupEntry {
    /// Its names and properties.
    pub group: Group,
    /// The position in [`Dump::groups`](crate::Dump::groups) of the group around it.
    pub parent: Option<usize>,
}

/// What is known of a graph without decoding it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GraphEntry {
    /// Its position in the file, from 0.
    pub index: usize,
    /// The name that IGV shows, such as `3: After phase Canonicalizer`.
    pub name: String,
    /// The name without the number in front.
    pub phase: String,
    /// The position in [`Dump::groups`](crate::Dump::groups) of the innermost group around it.
    pub group: Option<usize>,
    /// The graph's own properties.
    pub properties: Properties,
    /// How many nodes it has, not counting those of subgraphs.
    pub nodes: usize,
    /// How many edges it has, counting those to missing nodes.
    pub edges: usize,
    /// How many blocks it has.
    pub blocks: usize,
    pub(crate) bytes: Range<u64>,
    pub(crate) version: Version,
}

impl GraphEntry {
    /// Its uncompressed size, which is a fair measure of the work of decoding it.
    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }
}
