//! `PATH[:GRAPH[:NODE]]`: how a user names a file, a graph in it, or a node in that.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bundle::exists;
use crate::platform::path_prefix;
use crate::{Bundle, Dump, Error, Graph, Node, NodeId};

/// The GRAPH of an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GraphSelector {
    /// The position in the file, from 0.
    Index(usize),
    /// A phase name, matched as [`Dump::find_phase`] does.
    Phase(String),
}

/// A file or folder, and perhaps a graph and a node in it.
///
/// After the node, `:KEY` names the subgraph in that property, and another `:NODE` may follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Address {
    /// A file or a folder.
    pub path: PathBuf,
    /// A graph of the file.
    pub graph: Option<GraphSelector>,
    /// The way from that graph down into a subgraph: a node and a key for each step.
    pub subgraphs: Vec<(NodeId, String)>,
    /// A node of the graph, or of the subgraph.
    pub node: Option<NodeId>,
}

impl Address {
    /// Reads an address. File names can hold colons, so the longest path that exists wins.
    pub fn parse(text: impl AsRef<OsStr>) -> Result<Self, Error> {
        let text = text.as_ref();
        let bytes = text.as_encoded_bytes();
        let colons = (0..bytes.len()).filter(|&position| bytes[position] == b':');
        let mut ends = colons.chain([bytes.len()]).rev();
        let existing =
            ends.find_map(|end| Some((end, path_prefix(text, end).filter(|path| exists(path))?)));
        let Some((end, path)) = existing else {
            let path = likely_path(text);
            // What a bundle lacks is not there, though the system says that a file is no folder.
            let bundle = Bundle::around(path)?;
            let cause = path.metadata().err().filter(|_| bundle.is_none());
            let cause = cause.unwrap_or(std::io::ErrorKind::NotFound.into());
            return Err(Error::Io { path: path.to_owned(), cause });
        };
        let mut address = Self::from(path.to_owned());
        if let Some(rest) = bytes.get(end + 1..) {
            address.read_parts(&String::from_utf8_lossy(rest)).map_err(|reason| {
                Error::Address { address: text.to_string_lossy().into_owned(), reason }
            })?;
        }
        Ok(address)
    }

    /// Reads what follows the path. A phase name runs up to the first number, colons and all.
    fn read_parts(&mut self, text: &str) -> Result<(), String> {
        let parts: Vec<&str> = text.split(':').collect();
        if parts.iter().any(|part| part.trim().is_empty()) {
            return Err("something is missing after a colon".to_owned());
        }
        // `3: After parsing` is a name as it is listed, while `3:x` is a mistake.
        let is_index =
            is_number(parts[0]) && !parts.get(1).is_some_and(|next| next.starts_with(' '));
        let name_parts = parts[1..].iter().take_while(|part| !is_index && !is_number(part)).count();
        let (graph, rest) = parts.split_at(1 + name_parts);
        self.graph = Some(if is_index {
            GraphSelector::Index(number(graph[0], "a graph's position")?)
        } else {
            GraphSelector::Phase(graph.join(":"))
        });
        for step in rest.chunks(2) {
            let node = number(step[0], "a node's id")?;
            match step.get(1) {
                Some(&key) => self.subgraphs.push((node, key.to_owned())),
                None => self.node = Some(node),
            }
        }
        Ok(())
    }

    /// The subgraph of `graph` that the address names, or `graph` itself if it names none.
    pub fn descend(&self, dump: &Dump, graph: Arc<Graph>) -> Result<Arc<Graph>, Error> {
        self.subgraphs.iter().try_fold(graph, |graph, (id, key)| {
            let node = node_of(dump, &graph, *id)?;
            node.property(key).and_then(|value| value.as_graph()).cloned().ok_or_else(|| {
                let keys: Vec<_> = node.subgraphs().map(|(key, _)| key).collect();
                let has = if keys.is_empty() { "none".to_owned() } else { keys.join(", ") };
                dump.not_found(format!("node {id} has no subgraph \"{key}\"; it has {has}"))
            })
        })
    }

    /// The node of `graph` that the address names, if it names one.
    pub fn node_in<'a>(&self, dump: &Dump, graph: &'a Graph) -> Result<Option<&'a Node>, Error> {
        self.node.map(|id| node_of(dump, graph, id)).transpose()
    }
}

impl From<PathBuf> for Address {
    /// The whole of a file or folder.
    fn from(path: PathBuf) -> Self {
        Self { path, graph: None, subgraphs: Vec::new(), node: None }
    }
}

impl fmt::Display for GraphSelector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => index.fmt(formatter),
            Self::Phase(phase) => phase.fmt(formatter),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.graph.iter().try_for_each(|graph| write!(formatter, ":{graph}"))?;
        self.subgraphs.iter().try_for_each(|(node, key)| write!(formatter, ":{node}:{key}"))?;
        self.node.iter().try_for_each(|node| write!(formatter, ":{node}"))
    }
}

fn node_of<'a>(dump: &Dump, graph: &'a Graph, id: NodeId) -> Result<&'a Node, Error> {
    graph.node(id).ok_or_else(|| dump.not_found(format!("\"{}\" has no node {id}", graph.name())))
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number<T: std::str::FromStr>(text: &str, what: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("\"{text}\" is not {what}"))
}

/// What was probably meant as the path when none exists: up to the first colon after `.bgv`.
fn likely_path(text: &OsStr) -> &Path {
    let cut = text.to_str().and_then(|text| {
        let suffix = text.rfind(".bgv")?;
        Some(&text[..suffix + text[suffix..].find(':')?])
    });
    cut.map_or(Path::new(text), Path::new)
}
