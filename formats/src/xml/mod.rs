//! IGV's XML, which HotSpot's C2 and JRuby write. [`Dump`](crate::Dump) reads it as it does BGV.
//!
//! XML has no classes and no ports. A node's class is named after its property `name`, in
//! [`PACKAGE`], and its inputs are at [`INPUTS`] by their numbers. All properties are strings.

mod build;
mod group;
mod markup;
mod plain;
mod scan;
mod written;

pub(crate) use self::build::Replayed;
pub(crate) use self::scan::Index;
use crate::{Properties, Version};

/// What the name of each node's class starts with.
pub const PACKAGE: &str = "igv.xml.";
/// The port of a node's inputs, each at its number.
pub const INPUTS: &str = "inputs";
/// The port of the inputs whose numbers are taken, or lie far past the others.
pub const MORE_INPUTS: &str = "moreInputs";
/// The port of the edges to nodes that the graph does not have.
pub const MISSING_USERS: &str = "missingUsers";
/// A group's property with the short name of its method.
pub const METHOD: &str = "method";

/// Every graph gets this property, so that a copy in BGV still says what it was.
const FORMAT_KEY: &str = "seaglass.format";
pub(crate) const FORMAT: &str = "IGV XML";
pub(crate) const NO_VERSION: Version = Version { major: 0, minor: 0 };

/// Whether the graph with these properties was read from XML, at first.
pub fn is_origin_of(graph: &Properties) -> bool {
    graph.get_str(FORMAT_KEY) == Some(FORMAT)
}

/// The key of a group's property with a method's listing of bytecode. `calls` lead to it from the
/// group's own method: each has the bytecode index of a call, and the short name of what was inlined.
pub fn bytecode_key<'a>(calls: impl IntoIterator<Item = (i32, &'a str)>) -> String {
    calls
        .into_iter()
        .fold("bytecodes".to_owned(), |key, (bci, name)| format!("{key} @{bci} {name}"))
}
