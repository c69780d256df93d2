//! What a reader of a graph's findings should know about the dump.

use super::{CallTree, Detail, Finding};
use crate::Analysis;
use crate::advice::{Lack, Producer};
use crate::dialect::{self, CallKind};
use crate::stack::{Frame, WHOLE_FUNCTION_CAVEAT};

#[derive(Debug, Clone, Copy)]
pub(super) enum Caveat {
    Lacks(Lack),
    WholeFunctions,
    DoubtedLoop,
    Lowered,
}

impl Caveat {
    pub(super) fn all(
        analysis: &Analysis,
        tree: Option<&CallTree>,
        findings: &[Finding],
    ) -> Vec<Self> {
        if findings.is_empty() {
            return Vec::new();
        }
        let any = |test: fn(&Finding) -> bool| findings.iter().any(test);
        let has_guest_calls =
            any(|it| matches!(it.detail, Detail::Call { kind: CallKind::Guest, .. }));
        let conditions = [
            (has_guest_calls && tree.is_none(), Self::Lacks(Lack::CallTree)),
            (
                has_guest_calls && tree.is_some_and(|it| !it.is_final()),
                Self::Lacks(Lack::FinalCallTree),
            ),
            (any(|it| it.frequency_is_estimated), Self::Lacks(Lack::Frequencies)),
            (
                any(|it| it.guest.as_ref().is_some_and(Frame::is_whole_function)),
                Self::WholeFunctions,
            ),
            (any(|it| it.doubted_rounds().is_some()), Self::DoubtedLoop),
            (dialect::of(&**analysis.graph()).is_lowered(analysis.graph()), Self::Lowered),
        ];
        let applicable = conditions.into_iter().filter(|&(applies, _)| applies).map(|(_, it)| it);
        analysis.lack_of_positions().map(Self::Lacks).into_iter().chain(applicable).collect()
    }

    pub(super) fn fact(self) -> &'static str {
        match self {
            Self::Lacks(lack) => lack.fact(),
            Self::WholeFunctions => WHOLE_FUNCTION_CAVEAT,
            Self::DoubtedLoop => {
                "frequencies marked ? may be far too low: their loop's count of rounds may be a guess, \
                 so they are ranked as if it were 10"
            }
            Self::Lowered => {
                "this graph is lowered, so allocations, boxes and guards may be hidden in smaller \
                 nodes: \"Before lowering\" shows them whole"
            }
        }
    }

    /// The fact, and the option that would help.
    pub(super) fn advice(self, producer: &Producer) -> String {
        match self {
            Self::Lacks(lack) => producer.advice(lack),
            _ => self.fact().to_owned(),
        }
    }
}
