//! An opened dump: its index, and graphs decoded on demand.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bgv::{self, Cache, Decoder, Input};
use crate::kind::Kind;
use crate::source::{Source, Stored};
use crate::{
    Error, Graph, GraphEntry, Group, GroupEntry, Progress, Properties, Version, Warning, xml,
};

/// One file of BGV or of IGV's XML, plain, gzip or zip, as it was when it was opened.
///
/// It holds an index and no open file. Share it between threads in an `Arc`.
pub struct Dump {
    pub(crate) source: Arc<Source>,
    index: Index,
}

enum Index {
    Bgv(bgv::Index),
    Xml(xml::Index),
}

/// A part that both kinds of index have.
macro_rules! indexed {
    ($dump:ident.$part:ident) => {
        match &$dump.index {
            Index::Bgv(index) => &index.$part,
            Index::Xml(index) => &index.$part,
        }
    };
}

impl Dump {
    /// Scans a file. A damaged one opens with its whole graphs and [`warnings`](Self::warnings).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &Progress::default())
    }

    /// [`open`](Self::open), with a way to watch and to cancel it.
    pub fn open_with(path: impl AsRef<Path>, progress: &Progress) -> Result<Self, Error> {
        let stored = Stored::open(path.as_ref())?;
        progress.expect(stored.len());
        Self::scan(Source::new(stored)?, None, progress)
    }

    /// Scans bytes in memory. `name` stands for the path in messages.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: Vec<u8>) -> Result<Self, Error> {
        let name = name.into();
        let stored = Stored::in_memory(name.clone(), bytes).map_err(Error::io(&name))?;
        Self::scan(Source::new(stored)?, None, &Progress::default())
    }

    /// Scans a file whose size `progress` expects already, and only what `earlier` lacks of it.
    pub(crate) fn scan(
        source: Arc<Source>,
        earlier: Option<&Self>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let known = earlier.filter(|it| it.source.is_plain() && it.is_intact()).map(|it| &it.index);
        let index = match (source.kind()? == Kind::GraphXml, known) {
            (true, Some(Index::Xml(known))) => Index::Xml(known.clone().extend(&source, progress)?),
            (true, _) => Index::Xml(xml::Index::default().extend(&source, progress)?),
            (false, Some(Index::Bgv(known))) => {
                Index::Bgv(known.clone().extend(&source, progress)?)
            }
            (false, _) => Index::Bgv(bgv::Index::default().extend(&source, progress)?),
        };
        Ok(Self { source, index })
    }

    /// Whether the file is still there, and has at most grown.
    pub fn is_intact(&self) -> bool {
        self.source.stored.is_intact()
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// The size of the file when it was scanned.
    pub fn size(&self) -> u64 {
        self.source.stored.size()
    }

    /// The version in its first header. XML has none, and gives 0.0.
    pub fn version(&self) -> Version {
        let Index::Bgv(index) = &self.index else { return xml::NO_VERSION };
        index.definitions().streams().first().map_or(Version::OLDEST, |stream| stream.version)
    }

    /// `BGV 7.0` or `IGV XML`.
    pub fn format_name(&self) -> String {
        match self.index {
            Index::Bgv(_) => format!("BGV {}", self.version()),
            Index::Xml(_) => xml::FORMAT.to_owned(),
        }
    }

    /// The document's properties, such as `vm.uuid`.
    pub fn properties(&self) -> &Properties {
        indexed!(self.properties)
    }

    /// What is amiss in the file.
    pub fn warnings(&self) -> &[Warning] {
        indexed!(self.warnings)
    }

    /// Its groups in the order in which they begin, so that each comes after its parent.
    pub fn groups(&self) -> &[GroupEntry] {
        indexed!(self.groups)
    }

    /// Its whole graphs, in order.
    pub fn graphs(&self) -> &[GraphEntry] {
        indexed!(self.graphs)
    }

    /// The positions in [`groups`](Self::groups) of those around a graph, outermost first.
    pub fn group_path(&self, graph: usize) -> Vec<usize> {
        let innermost = self.graphs().get(graph).and_then(|entry| entry.group);
        let outwards = std::iter::successors(innermost, |&group| self.groups()[group].parent);
        let mut path: Vec<_> = outwards.collect();
        path.reverse();
        path
    }

    /// The groups around a graph, outermost first.
    pub fn groups_of(&self, graph: usize) -> Vec<&Group> {
        self.group_path(graph).into_iter().map(|group| &self.groups()[group].group).collect()
    }

    /// Decodes one graph. For many, a [`reader`](Self::reader) is faster.
    pub fn graph(&self, index: usize) -> Result<Graph, Error> {
        self.reader().graph(index)
    }

    /// Something to decode several graphs with. Each thread needs its own.
    pub fn reader(&self) -> GraphReader<'_> {
        GraphReader { dump: self, input: None, cache: Cache::default(), replayed: None }
    }

    pub(crate) fn entry(&self, index: usize) -> Result<&GraphEntry, Error> {
        self.graphs().get(index).ok_or_else(|| {
            self.not_found(match self.graphs().len() {
                0 => format!("there is no graph {index}: the file has no graphs"),
                count => format!("there is no graph {index}: the last is {}", count - 1),
            })
        })
    }

    pub(crate) fn not_found(&self, reason: String) -> Error {
        Error::NotFound { path: self.path().to_owned(), reason }
    }
}

impl fmt::Debug for Dump {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Dump({:?}, {} graphs)", self.path(), self.graphs().len())
    }
}

/// Decodes graphs of one dump, in any order. Graphs that are near each other in the file share
/// their strings, classes and source positions, which are then decoded only once.
pub struct GraphReader<'a> {
    dump: &'a Dump,
    input: Option<Input>,
    cache: Cache,
    replayed: Option<xml::Replayed>,
}

impl GraphReader<'_> {
    /// Decodes the graph at this position in the file.
    pub fn graph(&mut self, index: usize) -> Result<Graph, Error> {
        let dump = self.dump;
        let entry = dump.entry(index)?;
        let input = match &mut self.input {
            Some(input) => input,
            unopened => unopened.insert(Input::for_decoding(&dump.source)?),
        };
        let decoded = match &dump.index {
            Index::Bgv(scanned) => {
                input.seek(entry.bytes.start);
                Decoder::new(input, scanned.definitions(), &mut self.cache, entry.version).graph()
            }
            Index::Xml(scanned) => scanned.decode(index, input, &mut self.replayed),
        };
        let (path, offset) = (dump.path().to_owned(), input.offset());
        match decoded {
            Ok(graph) if offset == entry.bytes.end => Ok(graph),
            Err(fault) if dump.is_intact() => {
                Err(Error::Damaged { path, graph: index, offset, reason: fault.to_string() })
            }
            _ => Err(Error::Changed { path }),
        }
    }
}
