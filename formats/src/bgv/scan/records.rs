//! Goes through a file's records, fills the index, and turns what is amiss into warnings.

use std::sync::Arc;

use super::Index;
use super::recover::Recovery;
use super::skim::{Oddity, Skimmer};
use crate::bgv::decode::{Cache, Decoder};
use crate::bgv::definitions::Stream;
use crate::bgv::fault::{Fault, Parsed, malformed, unknown_tag};
use crate::bgv::wire::{MAGIC, record};
use crate::error::unreadable_version;
use crate::model::text::arguments_fit;
use crate::source::Source;
use crate::{
    GraphEntry, GroupEntry, Properties, Title, Value, Version, Warning, WarningKind, limits,
};

pub(super) struct Scan<'a> {
    source: &'a Source,
    skimmer: Skimmer,
    cache: Cache,
    /// Merged only at the end, since there may be any number of them.
    document_properties: Vec<(Arc<str>, Value)>,
    index: Index,
    wasted: u64,
}

impl<'a> Scan<'a> {
    /// Adds the records from the skimmer's offset on to the index.
    pub(super) fn run(source: &'a Source, skimmer: Skimmer, index: Index) -> Parsed<Index> {
        let cache = Cache::default();
        let document_properties = Vec::new();
        let mut scan = Self { source, skimmer, cache, document_properties, index, wasted: 0 };
        scan.records()?;
        Ok(scan.finish())
    }

    fn records(&mut self) -> Parsed<()> {
        while !self.skimmer.input.at_end()? {
            let start = self.skimmer.input.offset();
            let tag = self.skimmer.input.u8()?;
            let graph = (tag == record::GRAPH).then_some(self.index.graphs.len());
            (self.skimmer.sound_to, self.skimmer.node) = (start + 1, None);
            self.skimmer.oddity = None;
            if self.index.graphs.len() + self.index.groups.len() >= limits::RECORDS {
                let message =
                    format!("the rest is over the limit of {} graphs and groups", limits::RECORDS);
                self.warn(None, Oddity::at(start, WarningKind::Damaged, message));
                break;
            }
            match self.record(tag, start) {
                Ok(()) => self.settle(graph),
                Err(fault) if self.recover(&fault, graph)? => {}
                Err(fault) if matches!(*fault, Fault::End | Fault::Malformed(_)) => break,
                Err(fault) => return Err(fault),
            }
        }
        Ok(())
    }

    fn record(&mut self, tag: u8, start: u64) -> Parsed<()> {
        match tag {
            record::BEGIN_GROUP => self.begin_group(),
            record::GRAPH => self.graph(),
            record::END_GROUP => self.end_group(),
            record::DOCUMENT_PROPERTIES => self.document_properties(),
            _ if tag == MAGIC[0] => self.header(start),
            _ => unknown_tag("a record", tag),
        }
    }

    fn header(&mut self, start: u64) -> Parsed<()> {
        let [rest @ .., major, minor] = self.skimmer.input.array::<5>()?;
        if rest != MAGIC[1..] {
            return unknown_tag("a record", MAGIC[0]);
        }
        let version = Version { major, minor };
        self.skimmer.version = version;
        if !version.is_readable() {
            return malformed(unreadable_version(version));
        }
        self.skimmer.pool.begin_stream(Stream { start, version });
        self.index.open_groups.clear();
        Ok(())
    }

    fn begin_group(&mut self) -> Parsed<()> {
        let start = self.skimmer.input.offset();
        self.skimmer.group()?;
        if let Some(&deepest) = self.index.open_groups.get(limits::GROUP_DEPTH - 1) {
            let limit = limits::GROUP_DEPTH;
            self.irregular(&format!(
                "groups nest over the limit of {limit}, so this one joins its parent"
            ));
            // Its end still has to be told from its parent's.
            self.index.open_groups.push(deepest);
            return Ok(());
        }
        let group = self.decode(start, |decoder| decoder.group())?;
        let parent = self.index.open_groups.last().copied();
        self.index.open_groups.push(self.index.groups.len());
        self.index.groups.push(GroupEntry { group, parent });
        Ok(())
    }

    fn end_group(&mut self) -> Parsed<()> {
        if self.index.open_groups.pop().is_none() && !self.skimmer.input.at_end()? {
            self.irregular("a group is closed that was never opened");
        }
        Ok(())
    }

    fn graph(&mut self) -> Parsed<()> {
        let start = self.skimmer.input.offset();
        self.skimmer.title()?;
        self.skimmer.properties(0)?;
        let (title, properties) = self.decode(start, |decoder| decoder.heading())?;
        if let Some(irregularity) = self.irregularity(&title, &properties) {
            self.irregular(irregularity);
        }
        let counts = self.skimmer.nodes_and_blocks(0)?;
        let size = (self.skimmer.input.offset() - start) as usize;
        let phase = properties.get("name").map_or_else(|| title.text(), Value::to_string);
        self.index.graphs.push(GraphEntry {
            index: self.index.graphs.len(),
            name: shortened(title.name_given(&properties), size),
            phase: shortened(phase, size),
            group: self.index.open_groups.last().copied(),
            properties,
            nodes: counts.nodes,
            edges: counts.edges,
            blocks: counts.blocks,
            bytes: start..self.skimmer.input.offset(),
            version: self.skimmer.version,
        });
        Ok(())
    }

    /// What about a graph's heading would make IGV refuse the file.
    fn irregularity(&self, title: &Title, properties: &Properties) -> Option<&'static str> {
        let is_unformatted = !self.skimmer.version.has_formatted_titles();
        if self.index.open_groups.is_empty() {
            Some("the graph is in no group")
        } else if !arguments_fit(title) {
            Some("the title's arguments do not fit its format")
        } else if is_unformatted && title.id < 0 && title.format.contains(':') {
            Some("the title has a colon but no number before it")
        } else if properties.iter().any(|(_, value)| value.as_graph().is_some()) {
            Some("a subgraph belongs to the graph and not to a node")
        } else {
            None
        }
    }

    fn document_properties(&mut self) -> Parsed<()> {
        let start = self.skimmer.input.offset();
        self.skimmer.properties(0)?;
        let properties = self.decode(start, |decoder| decoder.properties(None))?;
        self.document_properties.extend(properties.owned_entries());
        if !self.skimmer.version.has_document_properties() {
            self.irregular("document properties came only with BGV 7.0");
        } else if self.index.open_groups.len() > 1 {
            self.irregular("document properties stand inside an inner group");
        }
        Ok(())
    }

    /// Decodes what was skimmed since `start`.
    fn decode<T>(&mut self, start: u64, read: impl FnOnce(&mut Decoder) -> Parsed<T>) -> Parsed<T> {
        let Skimmer { input, pool, version, .. } = &mut self.skimmer;
        let end = input.offset();
        pool.definitions.complete_to = end;
        input.seek(start);
        let decoded = read(&mut Decoder::new(input, &pool.definitions, &mut self.cache, *version));
        input.seek(end);
        decoded
    }

    fn irregular(&mut self, message: &str) {
        self.skimmer.note(WarningKind::Irregular, format_args!("{message}"));
    }

    fn settle(&mut self, graph: Option<usize>) {
        if let Some(oddity) = self.skimmer.oddity.take() {
            self.warn(graph, oddity);
        }
        self.index.settled = (self.skimmer.input.offset(), self.index.warnings.len());
    }

    /// Warns of bad bytes, and says whether there is a place after them to go on from.
    fn recover(&mut self, fault: &Fault, graph: Option<usize>) -> Parsed<bool> {
        if !matches!(fault, Fault::End | Fault::Malformed(_)) {
            return Ok(false);
        }
        let offset = self.skimmer.input.offset();
        let node = self.skimmer.node;
        let sound_to = self.skimmer.sound_to;
        let resumption = Recovery::search(&mut self.skimmer, sound_to, &mut self.wasted)?;
        // What was decoded from the lost record may rest on definitions that are now forgotten.
        self.cache = Cache::default();
        let lost = if graph.is_some() { "this graph" } else { "a record" };
        let (kind, message) = match (fault, resumption) {
            (_, None) if self.wasted > limits::RECOVERY_BYTES => (
                WarningKind::Damaged,
                format!("{fault}; there is too much damage to search the rest of the file"),
            ),
            (Fault::End, None) => (WarningKind::CutShort, format!("the file ends within {lost}")),
            (_, None) => (
                WarningKind::Damaged,
                format!("{fault}{}; the rest of the file is lost", self.hint()),
            ),
            (_, Some(next)) => (
                WarningKind::Damaged,
                format!("{fault}; {lost} is lost, and reading goes on at byte {next}"),
            ),
        };
        self.warn(graph, Oddity { kind, offset, node, message });
        if let Some(next) = resumption {
            self.skimmer.input.seek(next);
        }
        Ok(resumption.is_some())
    }

    /// The known reasons why not even the first graph of an old version can be read.
    fn hint(&self) -> &'static str {
        match self.skimmer.version.major {
            _ if !self.index.graphs.is_empty() => "",
            1 => " (this happens when strings are UTF-16; BGV has them in UTF-8)",
            2 => " (this happens when Graal is asked for BGV 2.0, and writes the layout of 1.0)",
            _ => "",
        }
    }

    fn warn(&mut self, graph: Option<usize>, oddity: Oddity) {
        let Oddity { kind, offset, node, mut message } = oddity;
        match self.index.warnings.len() {
            count if count > limits::WARNINGS => return,
            limits::WARNINGS => message.push_str(" (no further warnings are given for this file)"),
            _ => {}
        }
        let path = self.source.path().to_owned();
        self.index.warnings.push(Warning { path, kind, graph, node, offset, message });
    }

    fn finish(mut self) -> Index {
        let is_cut = self.index.warnings.iter().any(|found| found.kind == WarningKind::CutShort);
        for flaw in self.source.flaws() {
            if !(is_cut && flaw.kind == WarningKind::CutShort) {
                self.warn(None, Oddity::at(flaw.offset, flaw.kind, flaw.message));
            }
        }
        let mut index = self.index;
        index.properties =
            index.properties.owned_entries().chain(self.document_properties).collect();
        index.pool = self.skimmer.pool;
        index.pool.definitions.complete_to = index.settled.0;
        index.pool.pack_away();
        index
    }
}

/// Many tiny graphs could all be named after one huge string in the pool.
fn shortened(mut name: String, graph_bytes: usize) -> String {
    let limit = graph_bytes.max(limits::INDEXED_NAME_BYTES);
    if name.len() > limit {
        name.truncate(name.floor_char_boundary(limit));
        name.push('…');
        name.shrink_to_fit();
    }
    name
}
