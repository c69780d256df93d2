//! What the user has opened, and what is to come to the front once that has been read.

use std::path::PathBuf;

use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::run::Run;
use seaglass_formats::{Address, NodeId};

use super::Place;
use super::watch::Watch;
use crate::jobs::Jobs;

/// Paths that the user opened together. They share a thread, since a shell's `*` can name thousands.
pub(super) struct Opened {
    pub(super) paths: Vec<PathBuf>,
    pub(super) watch: Watch,
    pub(super) is_scanned: bool,
    /// What is still to be shown in a tab.
    awaited: Vec<Address>,
    /// Whether it is a run as a whole, which is first seen through its report.
    is_folder: bool,
    /// Whether the report may still come to the front for it.
    awaits_report: bool,
}

/// A graph that was asked for by its address, with the node that the address names.
pub(crate) struct Arrival {
    pub(crate) place: Place,
    pub(crate) node: Option<NodeId>,
    /// Whether the user named this very graph.
    pub(crate) is_named: bool,
    /// Whether it stands for a folder, and so waits behind the report.
    pub(crate) is_of_folder: bool,
}

impl Opened {
    pub(super) fn start(mut addresses: Vec<Address>, jobs: &Jobs) -> std::io::Result<Self> {
        for address in &mut addresses {
            // One spelling for each file, or opening it twice would list it twice.
            address.path = std::path::absolute(&address.path)?;
        }
        let paths: Vec<PathBuf> = addresses.iter().map(|address| address.path.clone()).collect();
        let watch = Watch::start(paths.clone(), jobs)?;
        let awaits_report = addresses.iter().all(|address| address.graph.is_none());
        let is_folder = awaits_report && paths.iter().any(|path| seaglass_formats::is_folder(path));
        Ok(Self { paths, watch, is_scanned: false, awaited: addresses, is_folder, awaits_report })
    }

    /// Adds what the run can now show of it, or why it cannot.
    pub(super) fn take_arrivals(&mut self, run: &Run, arrivals: &mut Vec<Result<Arrival, String>>) {
        // Each graph that is named gets a tab, and of the plain paths only the first.
        let (named, mut plain): (Vec<_>, Vec<_>) =
            self.awaited.drain(..).partition(|address| address.graph.is_some());
        // A folder is only opened as the run round a graph that is named in it.
        plain.retain(|folder| {
            !named.iter().any(|it| it.path != folder.path && it.path.starts_with(&folder.path))
        });
        let is_of_folder = self.is_folder;
        let arrival = |address: &Address| {
            let (node, is_named) = (address.node, address.graph.is_some());
            let graph = run.resolve(address)?.map_err(|error| error.to_string());
            let place = graph.map(|graph| Place { graph, subgraphs: address.subgraphs.clone() });
            Some(place.map(|place| Arrival { place, node, is_named, is_of_folder }))
        };
        match plain.iter().find_map(arrival) {
            Some(first) => arrivals.push(first),
            None => self.awaited = plain,
        }
        for address in named {
            match arrival(&address) {
                Some(found) => arrivals.push(found),
                None => self.awaited.push(address),
            }
        }
    }

    pub(super) fn take_call_for_report(&mut self, run: &Run, is_settled: bool) -> bool {
        if !self.awaits_report || !(self.is_folder || is_settled) || run.functions().is_empty() {
            return false;
        }
        self.awaits_report = false;
        let is_within = |it: &Compilation| {
            self.paths.iter().any(|path| it.landing().dump().path().starts_with(path))
        };
        self.is_folder || !run.compilations().iter().any(is_within)
    }

    pub(super) fn stop_awaiting(&mut self) {
        self.awaited.retain(|address| address.graph.is_some());
        self.awaits_report = false;
    }
}
