//! One finding, and how it is put in words.

use std::cmp::Ordering;

use seaglass_formats::NodeId;

use super::{Decision, Escape};
use crate::Analysis;
use crate::dialect::{self, CallKind, Errand};
use crate::flow::Heat;
use crate::numbers;
use crate::origin::origin;
use crate::stack::{BytecodeIndex, Frame};

/// What was left in the compiled code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    /// A call that was not inlined.
    Call,
    /// An object or array that is really allocated.
    Allocation,
    /// A primitive that is put in a box on the heap.
    Box,
    /// A check that deoptimises if it fails.
    Guard,
    /// A path that ends by deoptimising.
    Deopt,
}

impl FindingKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Call, Self::Allocation, Self::Box, Self::Guard, Self::Deopt];

    /// Its name in lower case, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Allocation => "allocation",
            Self::Box => "box",
            Self::Guard => "guard",
            Self::Deopt => "deopt",
        }
    }
}

/// What more is known about a finding.
#[derive(Debug, Clone)]
pub(super) enum Detail {
    /// Of a call.
    Call {
        /// What sort of code it calls.
        kind: CallKind,
        /// Its row in the call tree.
        decision: Option<Box<Decision>>,
        /// Why it calls into the runtime, if the compiler says.
        reason: Option<String>,
        /// What it is probably for.
        errand: Option<Errand>,
    },
    /// Of an allocation or a box.
    Allocation {
        /// Why it could not stay virtual.
        escape: Escape,
    },
    /// Of a guard or a deoptimisation.
    Guard {
        /// When it deoptimises, as an expression, if a condition decides that.
        condition: Option<String>,
        /// What then happens to the compiled code, such as `InvalidateReprofile`.
        action: Option<String>,
    },
}

/// Something that the optimiser left.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// Its node. For one object of a `CommitAllocation`, that object's `AllocatedObject`.
    pub node: NodeId,
    /// Its kind.
    pub kind: FindingKind,
    /// The callee, the allocated type, or the reason for deoptimising.
    pub what: String,
    /// How often it runs for each entry to the compilation.
    pub frequency: f64,
    /// Whether the dump does not give the frequency, so that it was worked out here.
    pub frequency_is_estimated: bool,
    /// How many loops it is in.
    pub loop_depth: u32,
    /// The guest expression that it came from.
    pub guest: Option<Frame>,
    /// The interpreter line that it came from.
    pub interpreter: Option<Frame>,
    /// Where it is in its guest function's bytecode, which is inferred.
    pub bytecode: Option<BytecodeIndex>,
    /// The innermost interpreter line that is not the standard library's.
    outside_library: Option<Frame>,
    pub(super) detail: Detail,
    pub(crate) heat: Heat,
    pub(super) share: Option<f64>,
}

impl Finding {
    /// A finding for the node at an index, with that node's frequency and origin.
    pub(super) fn at(
        analysis: &Analysis,
        index: usize,
        kind: FindingKind,
        what: String,
        detail: Detail,
    ) -> Self {
        let (flow, node) = (analysis.flow(), analysis.graph().nodes()[index].id());
        let finding = Self {
            node,
            kind,
            what,
            frequency: flow.frequency(index),
            frequency_is_estimated: !flow.frequency_is_dumped(index),
            loop_depth: flow.loop_depth(index) as u32,
            guest: None,
            interpreter: None,
            bytecode: analysis.bytecode_index(node),
            outside_library: None,
            detail,
            heat: flow.heat(index),
            share: None,
        };
        finding.coming_from(analysis, origin(analysis.graph(), index))
    }

    /// Takes its frames from the node at an index, where that has any.
    pub(super) fn coming_from(self, analysis: &Analysis, index: usize) -> Self {
        let (stacks, dialect) = (analysis.stacks(), dialect::of(&**analysis.graph()));
        // A native image that was built without positions gives every node a line of the engine's.
        if analysis.producer().is_native_guest() && !stacks.reaches_function(index) {
            return self;
        }
        let is_own =
            |it: &&Frame| it.qualified_method().is_some_and(|it| !dialect.is_in_library(&it));
        let own = stacks.interpreter_frames(index).find(is_own);
        Self {
            guest: stacks.guest_frame(index).cloned().or(self.guest),
            interpreter: stacks.interpreter_frame(index).cloned().or(self.interpreter),
            outside_library: own.cloned().or(self.outside_library),
            ..self
        }
    }

    /// The few rounds of a loop round it that the compiler was told or assumed, and did not count. Its
    /// frequency may then be far too low.
    pub fn doubted_rounds(&self) -> Option<f64> {
        self.heat.doubted_rounds
    }

    /// How often it probably runs, once [doubted](Self::doubted_rounds) loops make ten rounds. The listing shows this.
    pub fn likely_frequency(&self) -> f64 {
        self.heat.frequency
    }

    /// Its frequency, after a `~` if that is estimated, and before a `?` if it is doubted.
    pub fn frequency_text(&self) -> String {
        let about = if self.frequency_is_estimated { "~" } else { "" };
        let doubt = if self.doubted_rounds().is_some() { "?" } else { "" };
        format!("{about}{}{doubt}", numbers::frequency(self.frequency))
    }

    /// Orders by falling frequency, then by falling loop depth, kind and id. A loop whose rounds
    /// are [doubted](Self::doubted_rounds) is taken to make ten, and an error path that has only a
    /// default probability not to run.
    pub fn hottest_first(&self, other: &Self) -> Ordering {
        (other.heat.frequency.total_cmp(&self.heat.frequency))
            .then(other.frequency.total_cmp(&self.frequency))
            .then(other.loop_depth.cmp(&self.loop_depth))
            .then((self.kind, self.node).cmp(&(other.kind, other.node)))
    }

    /// Its estimated share of the run's time, if that has a profile: its function's share, times
    /// its own part of the [cost](Self::cost) of the whole graph.
    pub fn share(&self) -> Option<f64> {
        self.share
    }

    pub(crate) fn errand(&self) -> Option<Errand> {
        if let Detail::Call { errand, .. } = self.detail { errand } else { None }
    }

    pub(crate) fn call_kind(&self) -> Option<CallKind> {
        if let Detail::Call { kind, .. } = self.detail { Some(kind) } else { None }
    }

    /// Why a call into the runtime is there, if the compiler says.
    pub(crate) fn slow_path(&self) -> Option<&str> {
        if let Detail::Call { reason, .. } = &self.detail { reason.as_deref() } else { None }
    }

    /// The guest expression, or for Java the line outside the JDK, that it came from.
    pub fn place(&self) -> Option<&Frame> {
        self.guest.as_ref().or(self.outside_library.as_ref()).or(self.interpreter.as_ref())
    }

    /// Its [`place`](Self::place) and its bytecode index, in words.
    pub fn place_text(&self) -> String {
        let line = self.place().map(Frame::file_and_line);
        let bytecode = self.bytecode.as_ref().map(|index| index.beside(line.as_deref()));
        line.into_iter().chain(bytecode).collect::<Vec<_>>().join(", ")
    }

    /// A call's inlining decision.
    pub fn decision(&self) -> Option<&Decision> {
        if let Detail::Call { decision, .. } = &self.detail { decision.as_deref() } else { None }
    }

    /// The way by which an allocation escapes.
    pub fn escape(&self) -> Option<&Escape> {
        if let Detail::Allocation { escape } = &self.detail { Some(escape) } else { None }
    }

    /// Why it is there, in a sentence. A dump cannot know whether a guard ever failed.
    pub fn explanation(&self) -> String {
        match &self.detail {
            Detail::Call { decision: Some(decision), .. } => decision.to_string(),
            Detail::Call { kind, reason: Some(reason), .. } => {
                format!("{}: {reason}", description_of_call(*kind))
            }
            Detail::Call { kind, .. } => description_of_call(*kind).to_owned(),
            Detail::Allocation { escape } => escape.to_string(),
            Detail::Guard { condition, action } => {
                let condition = condition.as_deref().unwrap_or("control gets here");
                let action = action.as_ref().map(|action| format!(" ({action})"));
                format!("would deoptimise if {condition}{}", action.unwrap_or_default())
            }
        }
    }
}

fn description_of_call(kind: CallKind) -> &'static str {
    match kind {
        CallKind::Guest => "a guest call that was not inlined",
        CallKind::IndirectGuest => "a guest call whose callee is not known when compiling",
        CallKind::Interpreter => {
            "a method that was not inlined, such as a builtin or a @TruffleBoundary"
        }
        CallKind::Direct => "a method that was not inlined",
        CallKind::Virtual => "a virtual call: the receiver's class is not known when compiling",
        CallKind::Computed => "a call to an address that is not known when compiling",
        CallKind::Macro => "a call, unless a later phase has code of its own for this method",
        CallKind::NextTier => "the first tier's own request for the next tier, made once it is hot",
        CallKind::Bookkeeping => "the engine's own bookkeeping, such as profiling a guest call",
        CallKind::Runtime => "a call into the runtime",
    }
}
