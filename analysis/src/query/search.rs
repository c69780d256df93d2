//! Runs a query over many graphs, on all cores, with the results in the order of the files.

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{Error, GraphSelector, Progress};

use super::evaluate::Evaluator;
use super::syntax::GraphTest;
use super::{Audit, Hit, Query};
use crate::Analysis;
use crate::compilations::{Compilation, GraphRef};
use crate::origin::origin;
use crate::parallel::map_in_order;
use crate::stack::{Frame, Stacks};

/// A worker takes neighbouring graphs until they have so many nodes. Neighbours decode quicker
/// together, but a batch is reported only when all of it is done, so batches start small and double.
const FIRST_BATCH_NODES: usize = 2_000;
const MAX_BATCH_NODES: usize = 400_000;

/// The hits in one graph.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GraphHits {
    /// The graph.
    pub graph: GraphRef,
    /// At least one hit, the best first.
    pub hits: Vec<Hit>,
}

/// A query, and the graphs that it could match something in.
#[derive(Debug)]
pub struct Search<'a> {
    query: &'a Query,
    targets: Vec<Target<'a>>,
    finds_lines: bool,
    audit: Option<&'a Audit<'a>>,
}

#[derive(Debug)]
struct Target<'a> {
    graph: GraphRef,
    passed: Vec<&'a GraphTest>,
}

impl<'a> Search<'a> {
    /// Plans a search of some compilations. Graphs that the query rules out are never decoded.
    pub fn new<'c>(query: &'a Query, within: impl IntoIterator<Item = &'c Compilation>) -> Self {
        let tests = query.expression.graph_tests();
        let mut phases = PhaseMatches::default();
        let mut targets = Vec::new();
        for compilation in within {
            let landing = compilation.landing();
            for graph in compilation.graphs() {
                let mut passes = |test: &'a GraphTest| match test {
                    GraphTest::Function(name) => compilation.is_of(name),
                    GraphTest::Compilation(id) => compilation.id() == Some(*id),
                    GraphTest::LatestCompilation => compilation.is_latest(),
                    GraphTest::OptimizedPhase => {
                        graph == landing && !compilation.phases().is_empty()
                    }
                    GraphTest::Phase(name) => phases.includes(name, graph),
                };
                let passed: Vec<_> = tests.iter().copied().filter(|test| passes(test)).collect();
                if query.expression.verdict(&passed) != Some(false) {
                    targets.push(Target { graph: graph.clone(), passed });
                }
            }
        }
        Self { query, targets, finds_lines: true, audit: None }
    }

    /// Leaves out the graphs that fail a test.
    #[must_use]
    pub fn only(mut self, keep: impl Fn(&GraphRef) -> bool) -> Self {
        self.targets.retain(|target| keep(&target.graph));
        self
    }

    /// Says whether to fill in [`Hit::guest_line`], which takes time if hits are many. It is on.
    #[must_use]
    pub fn with_lines(self, finds_lines: bool) -> Self {
        Self { finds_lines, ..self }
    }

    /// Shows each graph that is searched to an audit of the query.
    #[must_use]
    pub fn audited_by(self, audit: &'a Audit<'a>) -> Self {
        Self { audit: Some(audit), ..self }
    }

    /// How many graphs will be searched.
    pub fn graph_count(&self) -> usize {
        self.targets.len()
    }

    /// Reports each graph that has hits or cannot be read, until `receive` breaks or `progress` is
    /// cancelled.
    pub fn run(
        &self,
        progress: &Progress,
        mut receive: impl FnMut(Result<GraphHits, Error>) -> ControlFlow<()>,
    ) {
        progress.expect(self.targets.len() as u64);
        map_in_order(
            &self.batches(),
            |batch| self.search_batch(batch, progress),
            |batch, results| {
                progress.advance(batch.len() as u64);
                results.into_iter().try_for_each(&mut receive)
            },
        );
    }

    fn batches(&self) -> Vec<&[Target<'a>]> {
        let (mut nodes, mut limit) = (0, FIRST_BATCH_NODES);
        let ends_batch = |target: &Target<'_>| {
            nodes += target.graph.entry().nodes;
            let is_full = nodes >= limit;
            if is_full {
                (nodes, limit) = (0, MAX_BATCH_NODES.min(2 * limit));
            }
            is_full
        };
        self.targets.split_inclusive(ends_batch).collect()
    }

    fn search_batch(
        &self,
        batch: &[Target<'_>],
        progress: &Progress,
    ) -> Vec<Result<GraphHits, Error>> {
        let wanted = batch.iter().take_while(|_| !progress.is_cancelled());
        (GraphRef::load_each(wanted.map(|target| &target.graph)).zip(batch))
            .map(|((_, analysis), target)| Ok(self.search_graph(&analysis?, target)))
            .filter(|found| !found.as_ref().is_ok_and(|found| found.hits.is_empty()))
            .collect()
    }

    fn search_graph(&self, analysis: &Analysis, target: &Target<'_>) -> GraphHits {
        let mut hits = Evaluator::new(analysis, Some(&target.passed)).hits(&self.query.expression);
        if self.finds_lines {
            add_lines(&mut hits, analysis);
        }
        if let Some(audit) = self.audit {
            audit.examine(analysis, &hits);
        }
        GraphHits { graph: target.graph.clone(), hits }
    }
}

/// Unless the graph's stacks are known already, only those of the hits are worked out.
pub(super) fn add_lines(hits: &mut [Hit], analysis: &Analysis) {
    let graph = analysis.graph();
    let nodes: Vec<usize> = hits.iter().filter_map(|hit| graph.index_of(hit.id)).collect();
    if let Some(stacks) = analysis.known_stacks() {
        let has_line = |node| stacks.guest_frame(node).is_some();
        let origins =
            nodes.iter().map(|&node| if has_line(node) { node } else { origin(graph, node) });
        set_lines(hits, stacks, origins);
    } else {
        let origins = nodes.iter().map(|&node| &graph.nodes()[origin(graph, node)]);
        set_lines(hits, &analysis.with_lines(Stacks::of_nodes(origins)), 0..nodes.len());
    }
}

fn set_lines(hits: &mut [Hit], stacks: &Stacks, nodes: impl Iterator<Item = usize>) {
    let mut texts = FxHashMap::<*const Frame, String>::default();
    for (hit, node) in hits.iter_mut().zip(nodes) {
        let frame = stacks.guest_frame(node).or_else(|| stacks.interpreter_frame(node));
        hit.is_whole_function = frame.is_some_and(Frame::is_whole_function);
        hit.guest_line =
            frame.map(|frame| texts.entry(frame).or_insert_with(|| frame.file_and_line()).clone());
    }
}

/// Which graphs of each dump a phase name chooses, as it would in an address.
#[derive(Default)]
struct PhaseMatches<'a>(FxHashMap<(&'a str, usize), FxHashSet<usize>>);

impl<'a> PhaseMatches<'a> {
    fn includes(&mut self, name: &'a str, graph: &GraphRef) -> bool {
        let dump = graph.dump();
        let chosen =
            self.0.entry((name, std::sync::Arc::as_ptr(dump).addr())).or_insert_with(|| {
                dump.select(Some(&GraphSelector::Phase(name.to_owned()))).into_iter().collect()
            });
        chosen.contains(&graph.index())
    }
}
