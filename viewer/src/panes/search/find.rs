//! Runs a search in the background, and gives its results as they are found.

use std::ops::ControlFlow;

use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::findings::{DeoptTrace, Traced};
use seaglass_analysis::query::{Audit, Hit, Query, Search};
use seaglass_analysis::run::Run;
use seaglass_formats::{NodeId, Progress};

use crate::jobs::{Emit, Shared};
use crate::state::{Place, Subject};

/// The search stops after the graph in which it passes this many hits.
pub(super) const MOST_RESULTS: usize = 100_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Scope {
    #[default]
    Graph,
    Compilation,
    Folder,
}

pub(super) enum Found {
    Node {
        place: Place,
        id: NodeId,
        name: String,
        /// Its guest line, or what else is worth saying.
        note: String,
    },
    Trouble(String),
    /// These come after all else.
    Caveat(String),
}

impl Found {
    /// The rows of a list, and the caveats to put above it.
    pub(super) fn split_off_caveats(all: &[Self]) -> (&[Self], impl Iterator<Item = &str>) {
        let (rows, rest) = all.split_at(all.partition_point(|it| !matches!(it, Self::Caveat(_))));
        (
            rows,
            rest.iter()
                .filter_map(|it| if let Self::Caveat(text) = it { Some(&**text) } else { None }),
        )
    }
}

pub(super) struct Request {
    pub(super) text: String,
    pub(super) scope: Scope,
    pub(super) subject: Option<Shared<Subject>>,
    pub(super) compilation: Option<Compilation>,
    pub(super) run: Shared<Run>,
}

/// Whether the text is a line of a deoptimisation trace, and not just a number.
pub(super) fn is_trace(text: &str) -> bool {
    text.trim().parse::<NodeId>().is_err() && DeoptTrace::parse(text).is_some()
}

impl Request {
    pub(super) fn run(&self, progress: &Progress, emit: Emit<Found>) {
        let query = Query::parse(&self.text).ok().filter(|_| !is_trace(&self.text));
        let audit = query.as_ref().map(|query| (query, Audit::new(query)));
        let hits =
            audit.as_ref().map_or(0, |(query, audit)| self.search(query, audit, progress, emit));
        // An id that is not in this graph may be a guard that only another phase has.
        if hits == 0 {
            let traces = DeoptTrace::parse_all(&self.text);
            let _ = traces.iter().try_for_each(|trace| self.locate(trace, emit));
        }
        let mut caveats = audit.iter().flat_map(|(_, audit)| audit.caveats());
        let _ = caveats.try_for_each(|caveat| emit(Found::Caveat(caveat.to_string())));
    }

    /// Returns the number of hits.
    fn search(
        &self,
        query: &Query,
        audit: &Audit<'_>,
        progress: &Progress,
        emit: Emit<Found>,
    ) -> usize {
        let within = match (self.scope, &self.subject) {
            (Scope::Graph, Some(subject)) if !query.chooses_graphs() => {
                let hits = query.search(&subject.analysis);
                audit.examine(&subject.analysis, &hits);
                let count = hits.len();
                let _ = emit_hits(&subject.place, hits, emit);
                return count;
            }
            (Scope::Graph | Scope::Compilation, Some(_)) => self.compilation.as_slice(),
            _ => self.run.compilations(),
        };
        let mut count = 0;
        let only = self.subject.as_ref().filter(|_| self.scope == Scope::Graph);
        let is_in_scope = |graph: &_| only.is_none_or(|subject| subject.place.graph == *graph);
        Search::new(query, within).only(is_in_scope).audited_by(audit).run(progress, |result| {
            match result {
                Ok(found) => {
                    count += found.hits.len();
                    emit_hits(&Place::from(&found.graph), found.hits, emit)?;
                    if count < MOST_RESULTS {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                }
                Err(error) => emit(Found::Trouble(error.to_string())),
            }
        });
        count
    }

    fn locate(&self, trace: &DeoptTrace, emit: Emit<Found>) -> ControlFlow<()> {
        let open = self.subject.as_ref().map(|subject| &subject.place.graph);
        let compilations = self.run.compilations();
        let Traced { guards, fate, .. } = match trace.answer(compilations, open) {
            Ok(answer) => answer,
            Err(error) => {
                let producer = compilations.first().map(Compilation::producer).unwrap_or_default();
                return emit(Found::Trouble(error.advice(&producer)));
            }
        };
        for guard in guards {
            let finding = guard.finding;
            let note = finding.guest.as_ref().map(ToString::to_string).unwrap_or_default();
            let place = Place::from(&guard.graph);
            emit(Found::Node { place, id: finding.node, name: finding.what, note })?;
        }
        let Some(fate) = fate else { return ControlFlow::Continue(()) };
        emit(Found::Trouble(fate.explanation()))?;
        let note = if fate.compilations.len() > 1 { "perhaps this one" } else { "" };
        fate.compilations.iter().try_for_each(|compilation| {
            let (place, name) = (Place::from(compilation.landing()), compilation.title());
            emit(Found::Node { place, id: 0, name, note: note.to_owned() })
        })
    }
}

fn emit_hits(place: &Place, hits: Vec<Hit>, emit: Emit<Found>) -> ControlFlow<()> {
    hits.into_iter().try_for_each(|hit| {
        let name = hit.plain_name().to_owned();
        let bytecode = hit.bytecode.map(|index| index.beside(hit.guest_line.as_deref()));
        let note = hit.guest_line.into_iter().chain(bytecode).collect::<Vec<_>>().join(", ");
        emit(Found::Node { place: place.clone(), id: hit.id, name, note })
    })
}
