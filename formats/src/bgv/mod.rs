//! BGV, the format in which Graal dumps its graphs.
//!
//! `scan` passes over a file once and builds its index, `decode` reads one graph from there, and
//! `write` makes a stream.

mod decode;
mod definitions;
mod fault;
mod input;
mod scan;
mod wire;
mod write;

pub(crate) use decode::{Cache, Decoder};
pub(crate) use fault::{Fault, Parsed, malformed};
pub(crate) use input::Input;
pub(crate) use scan::{Index, fatal};
pub use write::Writer;
