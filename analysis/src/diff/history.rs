//! A compilation from phase to phase: what each phase did, and what happened to one node.

use std::fmt;

use seaglass_formats::{Error, Graph, NodeId, Progress};

use super::change::{Change, Relation, changes};
use super::replacement::{Replacement, replacements};
use super::{Counts, GraphDiff};
use crate::Analysis;
use crate::compilations::{Compilation, GraphRef};

/// Reports how each phase differs from the one before, until `progress` is cancelled. The first
/// phase adds all its nodes. A phase that cannot be read is passed over by the next.
pub fn phase_steps(
    compilation: &Compilation,
    progress: &Progress,
    mut receive: impl FnMut(&GraphRef, Result<Counts, Error>),
) {
    let mut previous = Analysis::new(Graph::new("", Vec::new()));
    for (graph, analysis) in phases(compilation, progress) {
        let counts = analysis.map(|analysis| {
            let counts = GraphDiff::by_id(&previous, &analysis).counts();
            previous = analysis;
            counts
        });
        receive(graph, counts);
    }
}

fn phases<'a>(
    compilation: &'a Compilation,
    progress: &'a Progress,
) -> impl Iterator<Item = (&'a GraphRef, Result<Analysis, Error>)> {
    GraphRef::load_each(compilation.phases().iter().take_while(|_| !progress.is_cancelled()))
}

/// What a phase did to a node. `Display` says it in words.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// This is the first dumped phase that has it.
    Appeared,
    /// Its properties or inputs changed.
    Changed(Vec<Change>),
    /// It is gone. The replacements are inferred, and the likeliest is first.
    Removed(Vec<Replacement>),
}

impl EventKind {
    /// Its name in lower case, which never changes.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Appeared => "appeared",
            Self::Changed(_) => "changed",
            Self::Removed(_) => "removed",
        }
    }
}

/// One step of a node's history.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Event {
    /// The first graph that shows it.
    pub graph: GraphRef,
    /// What happened.
    pub kind: EventKind,
}

/// Where a node appeared, changed and went.
#[derive(Debug, Clone, Default)]
pub struct History {
    events: Vec<Event>,
}

impl History {
    /// Follows an id through all phases, or through some if `progress` is cancelled.
    pub fn of(compilation: &Compilation, id: NodeId, progress: &Progress) -> Result<Self, Error> {
        let mut events = Vec::new();
        let mut previous = Analysis::new(Graph::new("", Vec::new()));
        for (graph, analysis) in phases(compilation, progress) {
            let analysis = analysis?;
            let (before, after) = (previous.graph(), analysis.graph());
            let kind = match (before.node(id), after.node(id)) {
                (None, None) => None,
                (None, Some(_)) => Some(EventKind::Appeared),
                (Some(old), None) => Some(EventKind::Removed(replacements(old, before, after))),
                (Some(old), Some(new)) => {
                    let changes = changes(old, new, Relation::SameIds);
                    (!changes.is_empty()).then_some(EventKind::Changed(changes))
                }
            };
            let is_last = matches!(kind, Some(EventKind::Removed(_)));
            events.extend(kind.map(|kind| Event { graph: graph.clone(), kind }));
            if is_last {
                break;
            }
            previous = analysis;
        }
        Ok(Self { events })
    }

    /// The events in order. There are none if no phase has the node.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Appeared => formatter.write_str("appeared"),
            Self::Changed(changes) => {
                let changes: Vec<_> = changes.iter().map(Change::to_string).collect();
                write!(formatter, "changed {}", changes.join("; "))
            }
            Self::Removed(heirs) if heirs.is_empty() => formatter.write_str("removed"),
            Self::Removed(heirs) => {
                let heirs: Vec<_> =
                    heirs.iter().map(|heir| format!("{} {}", heir.id, heir.name)).collect();
                write!(formatter, "removed; probably replaced by {} (inferred)", heirs.join(", "))
            }
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.graph.entry().phase, self.kind)
    }
}
