//! Finds what a note is on, in a run that may have been made anew since.
//!
//! Ids and line numbers do not outlast a rerun. A node is then known by its name, the method that
//! made it and the text of its line, and a line by its text.

use std::path::{Path, PathBuf};

use seaglass_formats::NodeId;

use super::keys::GraphKey;
use super::note::{LineKey, NodeKey, Subject, digest};
use super::{Note, Notebooks};
use crate::compilations::GraphRef;
use crate::run::{Function, Run};
use crate::source::Sources;
use crate::stack::Frame;

/// How many of a function's compilations are searched for a node, and how many of its name in each.
const MOST_GRAPHS: usize = 4;
const MOST_NAMESAKES: usize = 500;

/// Whether what a note is on is still there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// It is where it was.
    Here,
    /// Something is just like it, and is taken for it.
    Inferred,
    /// Nothing is, or that cannot be told.
    Gone,
}

impl Standing {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Here => "here",
            Self::Inferred => "inferred",
            Self::Gone => "gone",
        }
    }
}

/// A note, and what it means in a run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Placed {
    /// The note.
    pub note: Note,
    /// The home whose notebook has it.
    pub home: PathBuf,
    /// Whether its subject is there.
    pub standing: Standing,
    /// What has become of its subject, unless that is where it was.
    pub remark: Option<String>,
    /// The function that it is on, or beside whose graph it was made.
    pub function: Option<Function>,
    /// The graph to show for it.
    pub graph: Option<GraphRef>,
    /// Its node in that graph, or the several that cannot be told apart.
    pub nodes: Vec<NodeId>,
    /// Its line.
    pub place: Option<Frame>,
}

impl Placed {
    /// `FILE:GRAPH`, with `:NODE` if it has one.
    pub fn address(&self) -> Option<String> {
        let graph = self.graph.as_ref()?;
        Some(self.nodes.first().map_or_else(|| graph.to_string(), |node| format!("{graph}:{node}")))
    }

    fn settle(&mut self, standing: Standing, remark: impl Into<String>) {
        (self.standing, self.remark) = (standing, Some(remark.into()));
    }
}

pub(super) struct Search<'a> {
    pub(super) notebooks: &'a Notebooks,
    pub(super) home: &'a Path,
    pub(super) anchor: &'a Path,
    pub(super) run: &'a Run,
    pub(super) sources: &'a Sources,
}

impl Search<'_> {
    pub(super) fn place(&self, note: Note) -> Placed {
        let subject = note.subject.clone();
        let mut placed = Placed {
            note,
            home: self.home.to_owned(),
            standing: Standing::Here,
            remark: None,
            function: None,
            graph: None,
            nodes: Vec::new(),
            place: None,
        };
        match &subject {
            Subject::Function { function } => {
                placed.function = function.find(self.run).cloned();
                let Some(function) = &placed.function else {
                    placed.settle(Standing::Gone, "its function is not in this run");
                    return placed;
                };
                let code = function.current().first().or(function.compilations().last());
                placed.graph = code.map(|it| it.landing().clone());
                placed.place = function.place().cloned();
            }
            Subject::Line { line, graph } => {
                graph.iter().for_each(|graph| self.place_graph(graph, &mut placed));
                self.place_line(line, &mut placed);
            }
            Subject::Node { node, graph } => {
                self.place_graph(graph, &mut placed);
                self.place_node(node, graph, &mut placed);
            }
        }
        placed
    }

    fn place_graph(&self, key: &GraphKey, placed: &mut Placed) {
        let same = key.same(self.notebooks, self.run, self.home).next();
        placed.graph =
            same.or_else(|| key.alike(self.notebooks, self.run, self.home).into_iter().next());
        let owner = placed.graph.as_ref().and_then(|it| self.run.function_of(self.run.find(it)?.1));
        placed.function = owner.or_else(|| key.function.find(self.run)).cloned();
    }

    fn place_line(&self, key: &LineKey, placed: &mut Placed) {
        let anchor = placed.graph.as_ref().map_or(self.anchor, |graph| graph.dump().path());
        let frame = key.frame(key.number);
        let Ok(file) = self.sources.find_for(anchor, &frame, &[]) else {
            return placed.settle(Standing::Gone, "its file was not found");
        };
        let is_alike = |line: &u32| file.text().line(*line).map(digest) == Some(key.digest);
        let alike: Vec<u32> = (1..=file.text().line_count()).filter(is_alike).collect();
        match alike[..] {
            _ if alike.contains(&key.number) => placed.place = Some(frame),
            [line] => {
                placed.place = Some(key.frame(line));
                placed.settle(Standing::Inferred, format!("its text is now on line {line}"));
            }
            [] => placed.settle(Standing::Gone, "its line is gone from the file"),
            _ => placed.settle(Standing::Gone, "its line has moved, and several have its text"),
        }
    }

    fn place_node(&self, key: &NodeKey, graph: &GraphKey, placed: &mut Placed) {
        let same = graph.same(self.notebooks, self.run, self.home).next();
        let alike = graph.alike(self.notebooks, self.run, self.home);
        let others = alike.iter().filter(|it| Some(*it) != same.as_ref()).take(MOST_GRAPHS);
        for graph in same.iter().chain(others) {
            let analysis = match graph.load() {
                Ok(analysis) => analysis,
                Err(error) => return placed.settle(Standing::Gone, error.to_string()),
            };
            let key_of = |node| NodeKey::of(node, graph, &analysis, self.sources);
            let is_as_it_was = |now: NodeKey| now == NodeKey { digest: now.digest, ..key.clone() };
            if Some(graph) == same.as_ref()
                && analysis.graph().node(key.id).map(key_of).is_some_and(is_as_it_was)
            {
                placed.nodes = vec![key.id];
            } else {
                let is_namesake = |node: &&_| NodeKey::name_of(node, &analysis) == key.name;
                let namesakes =
                    analysis.graph().nodes().iter().filter(is_namesake).take(MOST_NAMESAKES);
                placed.nodes =
                    namesakes.map(key_of).filter(|now| is_like(now, key)).map(|it| it.id).collect();
                match placed.nodes[..] {
                    [] => continue,
                    [id] => placed
                        .settle(Standing::Inferred, format!("taken for node {id} of this run")),
                    ref all => {
                        let remark = format!("{} nodes of this run are just like it", all.len());
                        placed.settle(Standing::Inferred, remark);
                    }
                }
            }
            placed.place = NodeKey::frame_of(placed.nodes[0], &analysis).cloned();
            placed.graph = Some(graph.clone());
            return;
        }
        let remark = match (&placed.graph, &placed.function) {
            (Some(_), _) => "its node is gone from this run",
            (None, Some(_)) => "this run has no such graph of its function",
            (None, None) => "its function is not in this run",
        };
        placed.settle(Standing::Gone, remark);
    }
}

fn is_like(now: &NodeKey, then: &NodeKey) -> bool {
    let digests = now.digest.zip(then.digest);
    now.method == then.method && digests.map_or(now.place == then.place, |(now, then)| now == then)
}
