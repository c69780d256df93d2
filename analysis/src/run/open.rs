//! Turns addresses into opened dumps, and decides which trouble is a warning and which an error.

use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use seaglass_formats::{
    Address, Dump, Error, Graph, GraphSelector, Node, Progress, Warning, WarningKind, dump_files,
    is_folder, open_in_order,
};

use super::files::Contents;
use super::{Files, Run};
use crate::Analysis;
use crate::compilations::GraphRef;
use crate::machine::NodeTime;
use crate::numbers::counted;

/// Why an address gives nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum OpenError {
    #[error(transparent)]
    Read(#[from] Error),
    /// Damage that leaves no graph at all.
    #[error("{0}")]
    Lost(Warning),
    #[error("{}: there are no dumps in this folder", .0.display())]
    NoDumps(PathBuf),
    #[error("{}: no dump in this folder can be read", .0.display())]
    NoneReadable(PathBuf),
    #[error("{}: no graph \"{graph}\" in the {} of this folder", folder.display(), counted(*dumps, "dump"))]
    NoSuchGraph { folder: PathBuf, graph: GraphSelector, dumps: usize },
    #[error("{} is a folder; name one graph as FILE:GRAPH, which `seaglass list` shows", .0.display())]
    Folder(PathBuf),
    #[error("{} has {} graphs; name one as FILE:GRAPH, which `seaglass list` shows", .0.display(), .1)]
    ManyGraphs(PathBuf, usize),
    #[error("{0}: this command takes files, folders and graphs, but not nodes")]
    Node(Box<Address>),
}

/// One file, and the graphs in it that an address means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// The file.
    pub dump: Arc<Dump>,
    /// Positions in it.
    pub graphs: Vec<usize>,
    /// The address, which may be that of a folder round the file.
    pub address: Address,
}

/// What comes of opening a file.
#[derive(Debug)]
pub enum Opened {
    /// What was asked for.
    Graphs(Selection),
    /// Trouble that does not spoil the answer.
    Warning(String),
}

/// Scans the files of all addresses in parallel, and reports each in order as soon as it is ready,
/// until `each` breaks.
///
/// Like grep, this goes on after an address that fails, and gives the failures at the end. A bad
/// file in a folder only earns a warning, and one that lacks the graph asked for is passed over.
pub fn open_each(
    addresses: &[impl AsRef<OsStr>],
    progress: &Progress,
    mut each: impl FnMut(Opened) -> ControlFlow<()>,
) -> Vec<OpenError> {
    let (mut targets, mut failures) = (Vec::new(), Vec::new());
    // For each file, the position of its target.
    let (mut files, mut owners) = (Vec::new(), Vec::new());
    for parsed in addresses.iter().map(Address::parse) {
        let Ok(address) = parsed.map_err(|error| failures.push(error.into())) else { continue };
        let found = dump_files(&address.path);
        owners.resize(owners.len() + found.len(), targets.len());
        let is_folder = is_folder(&address.path);
        targets.push(Target { address, is_folder, files: found.len(), has_matched: false });
        files.extend(found);
    }
    open_in_order(&files, progress, |file, opened| {
        let target = &mut targets[owners[file]];
        let mut flow = ControlFlow::Continue(());
        let selected = usable(opened).and_then(|dump| {
            flow = dump.warnings().iter().try_for_each(|it| each(Opened::Warning(it.to_string())));
            target.select(dump)
        });
        let flow = match selected {
            Ok(Some(selection)) if flow.is_continue() => each(Opened::Graphs(selection)),
            Ok(_) => flow,
            Err(error) if target.is_folder => each(Opened::Warning(error.to_string())),
            Err(error) => {
                failures.push(error);
                flow
            }
        };
        if flow.is_break() {
            // This ends the scans that are under way.
            progress.cancel();
        }
        flow
    });
    let unmatched = targets.iter().filter(|target| target.is_folder && !target.has_matched);
    failures.extend(unmatched.map(Target::nothing_found));
    failures
}

struct Target {
    address: Address,
    is_folder: bool,
    files: usize,
    has_matched: bool,
}

impl Target {
    fn select(&mut self, dump: Dump) -> Result<Option<Selection>, OpenError> {
        let graphs = dump.select(self.address.graph.as_ref());
        if let Some(selector) = self.address.graph.as_ref().filter(|_| graphs.is_empty()) {
            if !self.is_folder {
                dump.find_graph(selector)?;
            }
            return Ok(None);
        }
        self.has_matched = true;
        Ok(Some(Selection { dump: Arc::new(dump), graphs, address: self.address.clone() }))
    }

    fn nothing_found(&self) -> OpenError {
        let folder = self.address.path.clone();
        match self.address.graph.clone() {
            _ if self.files == 0 => OpenError::NoDumps(folder),
            Some(graph) => OpenError::NoSuchGraph { folder, graph, dumps: self.files },
            None => OpenError::NoneReadable(folder),
        }
    }
}

fn usable(opened: Result<Dump, Error>) -> Result<Dump, OpenError> {
    let dump = opened?;
    let is_loss = |it: &&Warning| it.kind != WarningKind::Irregular && dump.graphs().is_empty();
    match dump.warnings().iter().find(is_loss) {
        Some(loss) => Err(OpenError::Lost(loss.clone())),
        None => Ok(dump),
    }
}

/// The one graph that an address means, decoded.
#[derive(Debug)]
#[non_exhaustive]
pub struct OpenGraph {
    /// The file.
    pub dump: Arc<Dump>,
    /// The position in the file of the graph, or of the one that holds it as a subgraph.
    pub index: usize,
    /// The graph or subgraph.
    pub graph: Arc<Graph>,
    /// The address.
    pub address: Address,
}

impl OpenGraph {
    /// Opens a `FILE:GRAPH` address. A file that has only one graph needs no `:GRAPH`.
    /// `warn` hears of what is amiss in the file, even if the graph is then not found.
    pub fn open(
        address: Address,
        progress: &Progress,
        warn: impl FnMut(&Warning),
    ) -> Result<Self, OpenError> {
        if is_folder(&address.path) {
            return Err(OpenError::Folder(address.path));
        }
        let dump = usable(Dump::open_with(&address.path, progress))?;
        dump.warnings().iter().for_each(warn);
        let index = match (&address.graph, dump.graphs().len()) {
            (Some(selector), _) => dump.find_graph(selector)?,
            (None, 0 | 1) => dump.find_graph(&GraphSelector::Index(0))?,
            (None, count) => return Err(OpenError::ManyGraphs(address.path, count)),
        };
        let graph = address.descend(&dump, Arc::new(dump.graph(index)?))?;
        Ok(Self { dump: Arc::new(dump), index, graph, address })
    }

    /// The address's node, if it has one. One that the graph lacks is an error.
    pub fn node(&self) -> Result<Option<&Node>, Error> {
        self.address.node_in(&self.dump, &self.graph)
    }

    /// The graph, ready for questions.
    pub fn analysis(&self) -> Analysis {
        Analysis::in_dump(Arc::clone(&self.graph), &self.dump, self.index)
    }

    /// The time of its nodes, if the `.cfg` file beside the dump has samples.
    pub fn node_time(&self, analysis: &Analysis) -> Option<NodeTime> {
        let mut files = Files::default();
        files.put(self.dump.path(), Contents::Dump(Arc::clone(&self.dump)));
        files.add_machine_code(&Progress::default());
        let (run, graph) = (Run::new(files), GraphRef::at(&self.dump, self.index));
        let (_, compilation) = run.find(&graph)?;
        let is_phase = compilation.phases().contains(&graph) && self.address.subgraphs.is_empty();
        is_phase.then(|| compilation.node_time(analysis))?
    }

    /// Whether a node has the same id in both, because they are phases of one compilation.
    pub fn shares_ids_with(&self, other: &Self) -> bool {
        let run = Run::of_file(&self.dump);
        let [one, two] = [self, other].map(|open| GraphRef::at(&open.dump, open.index));
        match (&self.address.subgraphs[..], &other.address.subgraphs[..]) {
            ([], []) => run.lineage_of(&one) == run.lineage_of(&two),
            (own, others) => one == two && own == others,
        }
    }
}
