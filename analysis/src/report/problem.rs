//! One thing that makes a function slow.

use seaglass_formats::NodeId;

use crate::compilations::GraphRef;
use crate::run::Event;
use crate::stack::Frame;

/// What sort of thing is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ProblemKind {
    /// Its compilation failed.
    Failed,
    /// It loses its code, and is compiled again.
    Recompiled,
    /// It keeps leaving code that stays as it is.
    Deoptimised,
    /// It is hot, and stays in the interpreter or in the first tier.
    Interpreted,
    /// It calls a function that is not known when compiling.
    IndirectCall,
    /// It calls into the interpreter or the runtime.
    Call,
    /// It calls a known function that was not inlined.
    NotInlined,
    /// It allocates.
    Allocation,
    /// It puts numbers in boxes.
    Box,
    /// It has a flood of copies.
    Splits,
    /// It has a flood of machine code.
    CodeSize,
}

impl ProblemKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Failed,
        Self::Recompiled,
        Self::Deoptimised,
        Self::Interpreted,
        Self::IndirectCall,
        Self::Call,
        Self::NotInlined,
        Self::Allocation,
        Self::Box,
        Self::Splits,
        Self::CodeSize,
    ];

    /// Its name in JSON, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Recompiled => "recompiled",
            Self::Deoptimised => "deoptimised",
            Self::Interpreted => "interpreted",
            Self::IndirectCall => "indirect-call",
            Self::Call => "call",
            Self::NotInlined => "not-inlined",
            Self::Allocation => "allocation",
            Self::Box => "box",
            Self::Splits => "splits",
            Self::CodeSize => "code-size",
        }
    }
}

/// What is wrong, what one does about it, and where it can be seen.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Problem {
    /// Its kind.
    pub kind: ProblemKind,
    /// What the function does, in words that follow its name.
    pub text: String,
    /// What one usually does about it.
    pub advice: String,
    /// The evidence, a sentence each.
    pub details: Vec<String>,
    /// Its estimated share of the run's time, if there is a profile.
    pub cost: Option<f64>,
    /// The guest's line.
    pub place: Option<Frame>,
    /// The graph that shows it.
    pub graph: Option<GraphRef>,
    /// Its node in that graph.
    pub node: Option<NodeId>,
    /// All the nodes that it names, in the phase before lowering.
    pub nodes: Vec<NodeId>,
    /// The line of the trace that shows it.
    pub event: Option<Event>,
    /// Orders problems of one kind where there is no profile.
    pub(super) size: f64,
}

impl Problem {
    pub(super) fn new(kind: ProblemKind, text: String, advice: impl Into<String>) -> Self {
        Self {
            kind,
            text,
            advice: advice.into(),
            details: Vec::new(),
            cost: None,
            place: None,
            graph: None,
            node: None,
            nodes: Vec::new(),
            event: None,
            size: 0.0,
        }
    }

    /// `FILE:GRAPH`, with `:NODE` if it has one.
    pub fn address(&self) -> Option<String> {
        let graph = self.graph.as_ref()?;
        Some(self.node.map_or_else(|| graph.to_string(), |node| format!("{graph}:{node}")))
    }

    /// With no profile, trouble with compiling at all comes before what is left in the code.
    pub(super) fn worst_first(&self, other: &Self) -> std::cmp::Ordering {
        let gravity = |it: &Self| match it.kind {
            ProblemKind::Failed | ProblemKind::Recompiled | ProblemKind::Deoptimised => it.kind,
            ProblemKind::Splits | ProblemKind::CodeSize => ProblemKind::Splits,
            _ => ProblemKind::Call,
        };
        (other.cost.unwrap_or(0.0).total_cmp(&self.cost.unwrap_or(0.0)))
            .then(gravity(self).cmp(&gravity(other)))
            .then(other.size.total_cmp(&self.size))
    }
}
