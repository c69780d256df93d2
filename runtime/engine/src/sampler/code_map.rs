//! Which guest functions an address in machine code stands for. A sampler's thread reads this copy,
//! since the engine's own tables belong to the program's thread.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use seaglass_compiler::{Code, PositionId};

use crate::Signature;
use crate::report::Compilation;

#[derive(Default)]
pub(crate) struct CodeMap {
    by_start: BTreeMap<usize, MappedCode>,
    start_by_number: BTreeMap<u32, usize>,
}

pub(crate) struct MappedCode {
    pub(crate) addresses: Range<usize>,
    pub(crate) is_loop: bool,
    root: Arc<Signature>,
    report: Arc<Compilation>,
    origins: Vec<(u32, PositionId)>,
    sites: Vec<Place>,
}

/// Where in its code an activation is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    position: Option<PositionId>,
    offset: Option<u32>,
}

impl CodeMap {
    /// Code that has been freed stays in the map, and harmless, until other code takes its place.
    pub(crate) fn insert(&mut self, code: MappedCode) {
        let Range { start, end } = code.addresses;
        let first = self.at(start).map_or(start, |freed| freed.addresses.start);
        for (_, freed) in self.by_start.extract_if(first..end, |_, _| true) {
            self.start_by_number.remove(&freed.report.number());
        }
        self.start_by_number.insert(code.report.number(), start);
        self.by_start.insert(start, code);
    }

    pub(crate) fn at(&self, address: usize) -> Option<&MappedCode> {
        let (_, code) = self.by_start.range(..=address).next_back()?;
        code.addresses.contains(&address).then_some(code)
    }

    pub(crate) fn numbered(&self, number: u32) -> Option<&MappedCode> {
        self.by_start.get(self.start_by_number.get(&number)?)
    }
}

impl MappedCode {
    pub(crate) fn new(
        code: &Code,
        is_loop: bool,
        root: &Arc<Signature>,
        report: &Arc<Compilation>,
    ) -> Self {
        let sites = code.sites().iter().zip(code.calls());
        Self {
            addresses: code.address()..code.address() + code.bytes().len(),
            is_loop,
            root: Arc::clone(root),
            report: Arc::clone(report),
            origins: code.origins().to_vec(),
            sites: sites.map(|(site, &offset)| Place { position: site.position, offset }).collect(),
        }
    }

    pub(crate) fn place_at(&self, address: usize) -> Place {
        let offset = (address - self.addresses.start) as u32;
        let following = self.origins.partition_point(|&(start, _)| start <= offset);
        let position = following.checked_sub(1).map(|origin| self.origins[origin].1);
        Place { position, offset: Some(offset) }
    }

    pub(crate) fn place_of_site(&self, site: usize) -> Place {
        self.sites.get(site).copied().unwrap_or_default()
    }

    /// The number of its compilation, and the offset.
    pub(crate) fn instruction(&self, place: Place) -> Option<(u32, u32)> {
        Some((self.report.number(), place.offset?))
    }

    /// The function that a place is in, and then those that it was inlined into.
    pub(crate) fn functions(
        &self,
        Place { position, .. }: Place,
    ) -> impl Iterator<Item = &Arc<Signature>> {
        let frame = |id: Option<PositionId>| Some(self.report.position(id?));
        let frames = std::iter::successors(frame(position), move |inner| frame(inner.guest_call));
        frames.map(|frame| &frame.signature).chain(position.is_none().then_some(&self.root))
    }
}
