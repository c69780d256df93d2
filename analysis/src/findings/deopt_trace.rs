//! From a line of a deoptimisation trace, or a bare id, to the guard or compilation that it names.

use seaglass_formats::{Topic, Trace};

use super::guard_search::{DeoptError, Located, Search, Wanted};
use crate::compilations::{Compilation, Ending, GraphRef};
use crate::dialect::{self, Happening, TraceEvent};

/// What a line of a trace leads to.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Traced {
    /// The guard in each compilation that the line could mean, the likeliest first.
    pub guards: Vec<Located>,
    /// What ended the compilation, if no guard had a part in that.
    pub fate: Option<Fate>,
}

/// Code that was thrown away, or a compilation that failed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fate {
    /// `invalidated` or `failed`, which never change.
    pub event: &'static str,
    /// The reason that the line gives.
    pub reason: String,
    /// Each compilation that the line could mean, the latest first. There is at least one.
    pub compilations: Vec<Compilation>,
    /// Whether the line does not give the compilation's number.
    pub is_inferred: bool,
}

impl Fate {
    /// What happened and why, in a sentence.
    pub fn explanation(&self) -> String {
        let reason = if self.reason.is_empty() { "the line gives no reason" } else { &self.reason };
        format!("{} {}: {reason}", self.compilations[0].name(), self.event)
    }
}

/// What a trace says about one thing that happened to compiled code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeoptTrace(TraceEvent);

impl DeoptTrace {
    /// Reads a line from Seaglass's runtime, Truffle or HotSpot, a native image's block, or a bare
    /// id. Of several, it gives the last. Other text is `None`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_all(text).pop()
    }

    /// Reads each event of a piece of a trace by itself, and passes over other lines.
    pub fn parse_all(text: &str) -> Vec<Self> {
        if let Ok(guard @ 0..) = text.trim().parse() {
            let happening = Happening::Trap { guard, resumed_at: None };
            let (function, compilation, tier) = (None, None, None);
            return vec![Self(TraceEvent { line: 1, function, compilation, tier, happening })];
        }
        let trace = Trace::parse(text);
        trace.events().filter_map(|event| Self::of(&trace.topics()[event.topic()], event)).collect()
    }

    pub(crate) fn of(topic: &Topic, event: &seaglass_formats::TraceEvent) -> Option<Self> {
        dialect::of(topic).trace_event(topic, event).map(Self)
    }

    /// The line of the text on which it begins, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The guards of its [`answer`](Self::answer).
    pub fn locate(
        &self,
        compilations: &[Compilation],
        open: Option<&GraphRef>,
    ) -> Result<Vec<Located>, DeoptError> {
        match self.answer(compilations, open)? {
            Traced { fate: Some(fate), .. } => Err(DeoptError::NoGuard(fate.explanation())),
            Traced { guards, .. } => Ok(guards),
        }
    }

    /// What it means in these compilations.
    ///
    /// If the trace names no compilation and the one that `open` belongs to has the guard, only
    /// that is given. Within a compilation `open` is preferred, and then the phase before lowering.
    pub fn answer(
        &self,
        compilations: &[Compilation],
        open: Option<&GraphRef>,
    ) -> Result<Traced, DeoptError> {
        let candidates = self.candidates(compilations);
        let is_inferred = self.0.compilation.is_none();
        let fate = |event, reason: &str, compilations: Vec<&Compilation>| {
            let compilations = compilations.into_iter().cloned().collect();
            let fate = Fate { event, reason: reason.to_owned(), compilations, is_inferred };
            Traced { guards: Vec::new(), fate: Some(fate) }
        };
        let guards = |candidates, wanted| {
            Ok(Traced {
                guards: Search { wanted, open, is_inferred }.among(candidates)?,
                fate: None,
            })
        };
        match &self.0.happening {
            Happening::Deoptimised => Err(DeoptError::NoId),
            Happening::Invalidated { reason } => Ok(fate("invalidated", reason, candidates?)),
            Happening::Failed { reason } => {
                let has_failed = |it: &Compilation| *it.ending() != Ending::Whole;
                Ok(fate("failed", reason, preferring(candidates?, has_failed)))
            }
            // A cycle ends its function's compilations for good.
            Happening::Cycle { node } => {
                guards(preferring(candidates?, Compilation::is_latest), Wanted::Node(*node))
            }
            Happening::HostTrap { guard, method } => {
                let mut candidates = candidates.unwrap_or_default();
                candidates.retain(|compilation| !compilation.is_guest());
                match guard {
                    _ if candidates.is_empty() => Err(DeoptError::InHost(method.clone())),
                    0 => Err(DeoptError::ZeroId),
                    _ => guards(candidates, Wanted::Guard(*guard, None)),
                }
            }
            Happening::Trap { guard: 0, .. } => Err(DeoptError::ZeroId),
            Happening::Trap { guard, resumed_at } => {
                let place = resumed_at.as_ref().filter(|_| is_inferred);
                guards(candidates?, Wanted::Guard(*guard, place))
            }
        }
    }

    /// The compilations that fit all that the trace says, the latest first.
    fn candidates<'a>(&self, all: &'a [Compilation]) -> Result<Vec<&'a Compilation>, DeoptError> {
        let TraceEvent { function, compilation: id, tier, .. } = &self.0;
        let mut candidates: Vec<_> = all.iter().collect();
        candidates.retain(|it| id.is_none_or(|id| it.id() == Some(id)));
        if let Some(name) = function {
            candidates.retain(|it| it.is_of(name));
            candidates = preferring(candidates, |it| it.is_of_target(name));
        }
        candidates = preferring(candidates, |it| tier.is_none() || it.tier() == *tier);
        candidates.sort_by_key(|it| std::cmp::Reverse((it.is_latest(), it.id())));
        let number = id.map(|id| format!("number {id}"));
        let named: Vec<String> = function.iter().cloned().chain(number).collect();
        if candidates.is_empty() && !named.is_empty() {
            return Err(DeoptError::NoCompilation(named.join(" with ")));
        }
        Ok(candidates)
    }
}

/// Those that pass a test, or all if none does.
fn preferring(
    mut all: Vec<&Compilation>,
    test: impl Fn(&Compilation) -> bool,
) -> Vec<&Compilation> {
    if all.iter().any(|compilation| test(compilation)) {
        all.retain(|compilation| test(compilation));
    }
    all
}
