//! Turns the addresses on a command line into opened dumps, with progress and warnings.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{anyhow, bail};
use seaglass_formats::{
    Address, Dump, Error, Graph, GraphSelector, Node, Progress, WarningKind, dump_files, open_all,
};

use super::{Meter, counted, report, style, warn};

/// One file, and the graphs in it that an address means.
pub(crate) struct Selection {
    pub(crate) dump: Arc<Dump>,
    pub(crate) graphs: Vec<usize>,
    pub(crate) address: Address,
}

/// The one graph that an address means.
pub(crate) struct OpenGraph {
    pub(crate) dump: Arc<Dump>,
    /// The position in the file of the graph, or of the one that holds it as a subgraph.
    pub(crate) index: usize,
    pub(crate) graph: Arc<Graph>,
    pub(crate) address: Address,
}

impl OpenGraph {
    /// The address's node, if it has one. One that the graph lacks is an error.
    pub(crate) fn node(&self) -> Result<Option<&Node>, Error> {
        self.address.node_in(&self.dump, &self.graph)
    }
}

/// Opens a `FILE:GRAPH` address. A file that has only one graph needs no `:GRAPH`.
pub(crate) fn open_graph(text: impl AsRef<OsStr>) -> anyhow::Result<OpenGraph> {
    let address = Address::parse(text)?;
    let path = address.path.display();
    if address.path.is_dir() {
        bail!("{path} is a folder; name one graph as FILE:GRAPH, which `seaglass list` shows");
    }
    let progress = Progress::default();
    let meter = Meter::start("Reading", &progress);
    let dump = Dump::open_with(&address.path, &progress)?;
    drop(meter);
    report_warnings(&dump)?;
    let index = match (&address.graph, dump.graphs().len()) {
        (Some(selector), _) => dump.find_graph(selector)?,
        (None, 0 | 1) => dump.find_graph(&GraphSelector::Index(0))?,
        (None, count) => {
            bail!("{path} has {count} graphs; name one as FILE:GRAPH, which `seaglass list` shows")
        }
    };
    let graph = address.descend(&dump, Arc::new(dump.graph(index)?))?;
    Ok(OpenGraph { dump: Arc::new(dump), index, graph, address })
}

/// Scans the files of all addresses in parallel, and hands each to `each` in order as soon as it
/// is ready.
///
/// Like grep, this goes on after an address that fails, and fails at the end. A bad file in a
/// folder only earns a warning, and one that lacks the graph asked for is passed over.
pub(crate) fn for_each_selection(
    addresses: &[impl AsRef<OsStr>],
    mut each: impl FnMut(Selection) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut work = Work::new(addresses);
    let progress = Progress::default();
    let meter = Meter::start("Reading", &progress);
    let (mut early, mut next) = (BTreeMap::new(), 0);
    let mut outcome = Ok(());
    open_all(&std::mem::take(&mut work.files), &progress, |position, opened| {
        early.insert(position, opened);
        while outcome.is_ok()
            && let Some(opened) = early.remove(&next)
        {
            outcome = meter.suspend(|| work.select(next, opened).map_or(Ok(()), &mut each));
            next += 1;
        }
        if outcome.is_err() {
            progress.cancel();
        }
    });
    drop(meter);
    outcome.and_then(|()| work.finish())
}

#[derive(Default)]
struct Work {
    targets: Vec<Target>,
    files: Vec<PathBuf>,
    /// For each file, the position of its target.
    owners: Vec<usize>,
    failures: Vec<anyhow::Error>,
}

struct Target {
    address: Address,
    is_folder: bool,
    files: usize,
    has_matched: bool,
}

impl Work {
    fn new(addresses: &[impl AsRef<OsStr>]) -> Self {
        let mut work = Self::default();
        for parsed in addresses.iter().map(Address::parse) {
            match parsed {
                Ok(address) => work.add(address),
                Err(error) => work.failures.push(error.into()),
            }
        }
        work
    }

    fn add(&mut self, address: Address) {
        let is_folder = address.path.is_dir();
        let files = dump_files(&address.path);
        self.owners.extend(files.iter().map(|_| self.targets.len()));
        self.targets.push(Target { address, is_folder, files: files.len(), has_matched: false });
        self.files.extend(files);
    }

    fn select(&mut self, file: usize, opened: Result<Dump, Error>) -> Option<Selection> {
        let target = &mut self.targets[self.owners[file]];
        match target.select(opened) {
            Ok(selection) => return selection,
            Err(error) if target.is_folder => warn(error),
            Err(error) => self.failures.push(error),
        }
        None
    }

    fn finish(mut self) -> anyhow::Result<()> {
        let unmatched =
            self.targets.iter().filter(|target| target.is_folder && !target.has_matched);
        self.failures.extend(unmatched.map(Target::nothing_found));
        let last = self.failures.pop();
        for failure in self.failures {
            report("error", style::ERROR, failure);
        }
        last.map_or(Ok(()), Err)
    }
}

impl Target {
    fn select(&mut self, opened: Result<Dump, Error>) -> anyhow::Result<Option<Selection>> {
        let dump = opened?;
        report_warnings(&dump)?;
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

    fn nothing_found(&self) -> anyhow::Error {
        let path = self.address.path.display();
        let dumps = counted(self.files, "dump");
        match &self.address.graph {
            _ if self.files == 0 => anyhow!("{path}: there are no dumps in this folder"),
            Some(graph) => anyhow!("{path}: no graph \"{graph}\" in the {dumps} of this folder"),
            None => anyhow!("{path}: no dump in this folder can be read"),
        }
    }
}

/// Damage that leaves no graph at all is an error.
fn report_warnings(dump: &Dump) -> anyhow::Result<()> {
    let is_loss = |kind| kind != WarningKind::Irregular && dump.graphs().is_empty();
    if let Some(loss) = dump.warnings().iter().find(|warning| is_loss(warning.kind)) {
        bail!("{loss}");
    }
    for warning in dump.warnings() {
        warn(warning);
    }
    Ok(())
}
