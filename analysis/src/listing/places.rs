//! What stands beside the code: frequencies, the guest's lines, callees' names and the report's problems.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Error, Location, NodeId};

use super::Line;
use super::calls::Call;
use super::lines::Draft;
use crate::compilations::{Compilation, GraphRef, plain_name};
use crate::dialect::{self, Extent, Kind};
use crate::findings::{CallRow, CallTree};
use crate::machine::{MachineCode, NodeTime};
use crate::origin::origin;
use crate::parallel::both;
use crate::run::Run;
use crate::source::{SourceFile, SourceName, Sources};
use crate::stack::Frame;
use crate::{Analysis, report};

/// A longer line of source is cut.
const MOST_CHARACTERS: usize = 120;

/// What a listing is told beyond its graph. By default, nothing.
#[derive(Debug, Default)]
pub struct Context {
    /// With the dump that they are looked for from.
    sources: Option<(Arc<Sources>, PathBuf)>,
    inlined: Vec<CallRow>,
    /// Where each inlined function is, and its name, if the call tree does not tell the place.
    extents: Vec<(Extent, String)>,
    problems: FxHashMap<NodeId, String>,
    code: Option<MachineCode>,
}

impl Context {
    /// What a run tells of one of its graphs. This decodes the compilation's call tree and its graph before lowering.
    pub fn new(run: &Run, graph: &GraphRef, sources: Arc<Sources>) -> Result<Self, Error> {
        Self::gather(run, graph, None, sources)
    }

    /// The same for a graph that is already decoded, which is then not decoded again.
    pub fn of_decoded(
        run: &Run,
        (graph, analysis): (&GraphRef, &Analysis),
        sources: Arc<Sources>,
    ) -> Result<Self, Error> {
        Self::gather(run, graph, Some(analysis), sources)
    }

    fn gather(
        run: &Run,
        graph: &GraphRef,
        decoded: Option<&Analysis>,
        sources: Arc<Sources>,
    ) -> Result<Self, Error> {
        let mut context =
            Self { sources: Some((sources, graph.dump().path().to_owned())), ..Self::default() };
        let has_ids = |it: &&Compilation| it.phases().contains(graph);
        let Some(compilation) = run.find(graph).map(|(_, it)| it).filter(has_ids) else {
            return Ok(context);
        };
        let at_hand = decoded.filter(|_| graph == compilation.landing());
        // A call tree holds its callees' graphs, and takes as long as the rest together.
        let (tree, loaded) = both(
            || CallTree::load(compilation),
            || {
                decoded.into_iter().for_each(|it| _ = (it.flow(), it.stacks()));
                at_hand.is_none().then(|| compilation.landing().load()).transpose()
            },
        );
        let (tree, loaded) = (tree?, loaded?);
        context.inlined = tree.iter().flat_map(CallTree::inlined).cloned().collect();
        if context.inlined.iter().any(|row| row.start.is_none()) {
            let extent = |(tree, loaded): (&GraphRef, Result<Analysis, Error>)| {
                Some((compilation.dialect().extent(loaded.ok()?.graph())?, tree.plain_phase()))
            };
            context.extents = GraphRef::load_each(compilation.asts()).filter_map(extent).collect();
        }
        for landing in at_hand.into_iter().chain(&loaded) {
            for problem in report::problems_in(run, compilation, landing, tree.as_ref()) {
                context.problems.extend(problem.nodes.iter().map(|&it| (it, problem.text.clone())));
            }
        }
        context.code = compilation.machine_code().cloned();
        Ok(context)
    }

    pub(super) fn time_in(&self, phase: &Analysis) -> Option<NodeTime> {
        self.code.as_ref()?.node_time(phase)
    }

    pub(super) fn name_of(&self, call: &Call<'_>) -> String {
        let (dialect, method) = (dialect::ALL[0], call.entry.method());
        let frame =
            |location: &Location| Frame::guest(location, SourceName::from_uri(&location.uri));
        let Some(inside) = dialect.split_locations(call.entry).1.first().map(frame) else {
            return match call.site {
                None if !self.inlined.is_empty() => "a call".to_owned(),
                _ => format!("{}.{}", method.class.simple_name(), method.name),
            };
        };
        let site = call.site.map(frame);
        let named = |place: fn(&CallRow) -> &Option<Frame>, wanted: Option<&Frame>| {
            let is_there = |row: &&CallRow| {
                place(row).as_ref().zip(wanted).is_some_and(|(it, wanted)| it.is_same_place(wanted))
            };
            let mut names = self.inlined.iter().filter(is_there).map(|row| plain_name(&row.callee));
            names.next().filter(|first| names.all(|other| other == *first))
        };
        let by_extent = || {
            let is_there = |(it, _): &&(Extent, String)| {
                Some(it.first_line) == inside.line()
                    && SourceName::from_uri(&it.source).may_be(inside.source())
            };
            let mut names = self.extents.iter().filter(is_there).map(|(_, name)| name);
            names.next().filter(|first| names.all(|other| other == *first)).cloned()
        };
        let name = named(|row| &row.start, Some(&inside))
            .or_else(|| named(|row| &row.guest, site.as_ref()))
            .or_else(by_extent);
        name.unwrap_or_else(|| format!("the function at {}", inside.file_and_line()))
    }
}

pub(super) struct Places<'a> {
    analysis: &'a Analysis,
    context: &'a Context,
    /// For each branch of the stacks, its innermost frame that is not the host's library's.
    own_frames: Vec<Option<u32>>,
    files: FxHashMap<SourceName, Option<SourceFile>>,
}

impl<'a> Places<'a> {
    pub(super) fn new(analysis: &'a Analysis, context: &'a Context) -> Self {
        let (stacks, dialect) = (analysis.stacks(), dialect::of(&**analysis.graph()));
        let is_own =
            |frame: &Frame| frame.qualified_method().is_some_and(|it| !dialect.is_in_library(&it));
        let mut own_frames = Vec::new();
        if !analysis.producer().compiled_guest() && !stacks.has_guest_frames() {
            let are_own: Vec<bool> = stacks.distinct_frames().iter().map(is_own).collect();
            own_frames = stacks.hand_down(None, |outer, frame| {
                if are_own[frame as usize] || outer.is_none() { Some(frame) } else { outer }
            });
        }
        Self { analysis, context, own_frames, files: FxHashMap::default() }
    }

    pub(super) fn line(&mut self, draft: &Draft) -> Line {
        let (analysis, flow) = (self.analysis, self.analysis.flow());
        let id = |node: usize| analysis.graph().nodes()[node].id();
        let telling = || {
            draft
                .node
                .into_iter()
                .chain(draft.words.nodes.iter().rev().copied())
                .filter(|&it| !matches!(flow.kind(it), Kind::Input | Kind::Phi))
        };
        let place = telling().find_map(|node| self.place_of(node));
        let nodes: Vec<NodeId> = draft.words.nodes.iter().copied().map(id).collect();
        let blocks = || draft.blocks.iter().map(|&block| &flow.blocks()[block]);
        let bytecode = place
            .filter(|it| it.is_whole_function())
            .and_then(|_| analysis.bytecode_index(id(draft.node?)));
        let dumped: f64 = blocks().map(|block| block.frequency).sum();
        let likely: f64 = blocks().map(|block| flow.heat(block.first()).frequency).sum();
        let is_far_off = (likely - dumped).abs() > likely.max(dumped) / 4.0;
        Line {
            text: draft.words.text.clone(),
            spans: draft.words.spans.clone(),
            depth: draft.depth,
            node: draft.node.map(id),
            frequency: (!draft.blocks.is_empty()).then_some(if is_far_off {
                likely
            } else {
                dumped
            }),
            is_estimated: is_far_off
                || blocks().any(|block| !flow.frequency_is_dumped(block.first())),
            share: None,
            note: draft.note.clone(),
            target: draft.target,
            source: place.and_then(|place| self.source_of(place)),
            place: place.cloned(),
            bytecode: bytecode.map(|it| it.index),
            problem: nodes.iter().find_map(|node| self.context.problems.get(node)).cloned(),
            nodes,
        }
    }

    fn place_of(&self, node: usize) -> Option<&'a Frame> {
        let stacks = self.analysis.stacks();
        match self.own_frames.get(stacks.tip(node).unwrap_or(usize::MAX)) {
            Some(frame) => Some(&stacks.distinct_frames()[(*frame)? as usize]),
            None => stacks.guest_frame(origin(self.analysis.graph(), node)),
        }
    }

    fn source_of(&mut self, place: &Frame) -> Option<String> {
        let (sources, dump) = self.context.sources.as_ref()?;
        let frames = self.analysis.stacks().distinct_frames();
        let file = self
            .files
            .entry(place.source().clone())
            .or_insert_with(|| sources.find_for(dump, place, frames).ok());
        let text = file.as_ref().filter(|file| file.misfit(place).is_none())?.line_of(place)?;
        Some(text.trim().chars().take(MOST_CHARACTERS).collect())
    }
}
