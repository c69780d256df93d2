//! BGV, the format in which Graal dumps its graphs.
//!
//! `scan` passes over a file once and builds its index, `decode` reads one graph from there, and
//! `write` makes a stream.

mod decode;
mod definitions;
mod dump;
mod fault;
mod input;
mod scan;
mod wire;
mod write;

pub use dump::{Dump, GraphEntry, GraphReader, GroupEntry};
pub use wire::Version;
pub use write::Writer;
