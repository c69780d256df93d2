//! One pass over a file that builds its index. A scan that stopped at the end of a growing file can
//! be taken up again after its last whole graph.

use std::sync::Arc;

use super::group::with_method;
use super::markup::{Element, Markup};
use super::written::{Contents, Detail, Written};
use super::{FORMAT, FORMAT_KEY, NO_VERSION};
use crate::bgv::{Fault, Input, Parsed, fatal, malformed};
use crate::source::Source;
use crate::{
    Error, GraphEntry, Group, GroupEntry, Progress, Properties, Warning, WarningKind, limits,
};

/// All that a scan finds.
#[derive(Clone, Default)]
pub(crate) struct Index {
    pub(crate) groups: Vec<GroupEntry>,
    pub(crate) graphs: Vec<GraphEntry>,
    pub(crate) properties: Properties,
    pub(crate) warnings: Vec<Warning>,
    /// For each graph, the one that it is written as a difference from.
    pub(super) bases: Vec<Option<usize>>,
    is_in_document: bool,
    /// Outermost first.
    open_groups: Vec<OpenGroup>,
    /// The offset up to which all is known.
    settled: u64,
}

#[derive(Clone)]
struct OpenGroup {
    position: usize,
    is_difference: bool,
    /// Its last graph, if the next is a difference from that.
    last: Option<(usize, Contents)>,
}

impl Index {
    /// Scans what of `source` this index does not cover yet.
    pub(crate) fn extend(
        mut self,
        source: &Arc<Source>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let mut input = Input::for_scan(source, progress)?;
        let mut markup = Markup::at(&mut input, self.settled);
        let mut is_in_graph = false;
        let fault = loop {
            match self.step(&mut markup, &mut is_in_graph) {
                Ok(()) => self.settled = markup.offset(),
                Err(fault) => break *fault,
            }
        };
        let trouble = match fault {
            Fault::End if !self.is_in_document => None,
            Fault::End if is_in_graph => {
                Some((WarningKind::CutShort, "the file ends within this graph".into()))
            }
            Fault::End => {
                Some((WarningKind::CutShort, "the file ends before its document does".into()))
            }
            Fault::Malformed(why) => {
                Some((WarningKind::Damaged, format!("{why}; the rest of the file is lost")))
            }
            fault => return Err(fatal(source, fault)),
        };
        let warning = |graph, offset, (kind, message)| Warning {
            path: source.path().to_owned(),
            kind,
            graph,
            node: None,
            offset,
            message,
        };
        let graph = is_in_graph.then_some(self.graphs.len());
        self.warnings = Vec::from_iter(trouble.map(|it| warning(graph, markup.offset(), it)));
        for flaw in source.flaws() {
            if !self.warnings.iter().any(|it| [it.kind, flaw.kind] == [WarningKind::CutShort; 2]) {
                self.warnings.push(warning(None, flaw.offset, (flaw.kind, flaw.message)));
            }
        }
        Ok(self)
    }

    /// Takes in one start or end of a document or a group, or one whole element inside those.
    fn step(&mut self, markup: &mut Markup<'_>, is_in_graph: &mut bool) -> Parsed<()> {
        let open = self.open_groups.last().map(|group| group.position);
        let Some(child) = markup.child()? else {
            self.is_in_document = self.open_groups.pop().is_some();
            return Ok(());
        };
        if self.graphs.len() + self.groups.len() >= limits::RECORDS {
            return malformed(format!("there are over {} graphs and groups", limits::RECORDS));
        }
        match (child, open) {
            (Element::Document, None) if !self.is_in_document => self.is_in_document = true,
            _ if !self.is_in_document => markup.skip()?,
            (Element::Group, _) => self.begin_group(markup, open)?,
            (Element::Properties, None) => self.properties = markup.properties(&self.properties)?,
            (Element::Properties, Some(open)) => {
                let properties = markup.properties(&self.groups[open].group.properties)?;
                let name = properties.get_str("name").unwrap_or_default();
                self.groups[open].group = Group::new(name).with_properties(properties.clone());
            }
            (Element::Method, Some(open)) => {
                let group = &mut self.groups[open].group;
                group.properties = with_method(markup, &group.properties)?;
            }
            (Element::Graph, Some(_)) => {
                *is_in_graph = true;
                self.graph(markup)?;
                *is_in_graph = false;
            }
            _ => markup.skip()?,
        }
        Ok(())
    }

    fn begin_group(&mut self, markup: &Markup<'_>, parent: Option<usize>) -> Parsed<()> {
        if self.open_groups.len() == limits::GROUP_DEPTH {
            return malformed(format!("groups nest over the limit of {}", limits::GROUP_DEPTH));
        }
        let [difference] = markup.attributes(["difference"]);
        let is_difference = matches!(difference.as_deref(), Some("true" | "1"));
        self.open_groups.push(OpenGroup { position: self.groups.len(), is_difference, last: None });
        self.groups.push(GroupEntry { group: Group::new(""), parent });
        Ok(())
    }

    fn graph(&mut self, markup: &mut Markup<'_>) -> Parsed<()> {
        let ([name], start) =
            (markup.attributes(["name"]).map(|it| it.map(String::from)), markup.offset());
        let mut written = Written::read(markup, Detail::Counts)?;
        let (Some(group), index) = (self.open_groups.last_mut(), self.graphs.len()) else {
            return Ok(());
        };
        let (base, mut contents) =
            group.last.take().map_or_else(Default::default, |(base, it)| (Some(base), it));
        Contents::apply(&mut contents, &mut written);
        let name =
            written.properties.get_str("name").map(String::from).or(name).unwrap_or_default();
        self.bases.push(base);
        self.graphs.push(GraphEntry {
            index,
            phase: name.clone(),
            name,
            group: Some(group.position),
            properties: written.properties.with(FORMAT_KEY, FORMAT),
            nodes: contents.nodes.len(),
            edges: contents.edge_count,
            blocks: written.blocks.len(),
            bytes: start..markup.offset(),
            version: NO_VERSION,
        });
        group.last = group.is_difference.then_some((index, contents));
        Ok(())
    }
}
