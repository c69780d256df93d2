//! What can go wrong with a dump. An [`Error`] gives nothing; a [`Warning`] comes with a dump.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::{NodeId, Version};

/// Why a dump, or something in it, could not be had. The message names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what its fields are")]
pub enum Error {
    /// The system refused.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// The file is something else.
    #[error("{}: not a BGV dump, nor IGV's XML: {reason}", path.display())]
    NotBgv { path: PathBuf, reason: String },
    /// The file ends before its header does. It may be about to be written.
    #[error("{}: the file is empty, or cut short within its header", path.display())]
    Empty { path: PathBuf },
    /// The file is BGV, but of a version that this reader does not know.
    #[error("{}: {}", path.display(), unreadable_version(*version))]
    Version { path: PathBuf, version: Version },
    /// The file was shortened or replaced after it was opened.
    #[error("{}: the file has changed since it was opened", path.display())]
    Changed { path: PathBuf },
    /// A graph could not be decoded.
    #[error("{}: graph {graph}, byte {offset}: {reason}", path.display())]
    Damaged { path: PathBuf, graph: usize, offset: u64, reason: String },
    /// An address names a graph, node or subgraph that is not there.
    #[error("{}: {reason}", path.display())]
    NotFound { path: PathBuf, reason: String },
    /// The text is not an address.
    #[error("{address}: {reason}; an address is PATH[:GRAPH[:NODE]]")]
    Address { address: String, reason: String },
    /// An export could not be written.
    #[error("cannot write the export: {0}")]
    Write(io::Error),
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// For `map_err`.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}

pub(crate) fn unreadable_version(version: Version) -> String {
    let (oldest, newest) = (Version::OLDEST, Version::NEWEST);
    let relation = if version > newest { "newer" } else { "older" };
    format!("BGV {version} is {relation} than the versions that can be read, {oldest} to {newest}")
}

/// How much a [`Warning`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// The file ends in the middle of something. It may still be growing.
    CutShort,
    /// Part of the file could not be read, or may have been read wrongly.
    Damaged,
    /// The file breaks a rule of the format, but nothing was lost.
    Irregular,
}

/// Something amiss in a dump that could be opened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The file.
    pub path: PathBuf,
    /// How much it matters.
    pub kind: WarningKind,
    /// The position of the graph in which it was found. If that graph was lost, the next whole
    /// one has taken the position.
    pub graph: Option<usize>,
    /// The node in which it was found.
    pub node: Option<NodeId>,
    /// Where it was found, in uncompressed bytes.
    pub offset: u64,
    /// What was found.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: ", self.path.display())?;
        if let Some(graph) = self.graph {
            write!(formatter, "graph {graph}, ")?;
        }
        if let Some(node) = self.node {
            write!(formatter, "node {node}, ")?;
        }
        write!(formatter, "byte {}: {}", self.offset, self.message)
    }
}
