//! The things that can be compiled of one call target.

use std::rc::Rc;

use crate::code_slot::CodeSlot;
use crate::engine::CallTarget;
use crate::{CallKind, Loop};

#[derive(Clone, Copy)]
pub(crate) enum Unit<'tree> {
    Function,
    /// The function, with its tail calls left to its caller.
    ForLastCalls,
    Loop(&'tree Loop),
}

impl<'tree> Unit<'tree> {
    /// What a call of this kind runs.
    #[inline]
    pub(crate) fn called(target: &CallTarget, kind: CallKind) -> Self {
        let hands_down = kind == CallKind::Last && target.definition.leaves_tail_calls.get();
        if hands_down { Self::ForLastCalls } else { Self::Function }
    }

    #[inline]
    pub(crate) fn slot(self, target: &'tree CallTarget) -> &'tree Rc<CodeSlot> {
        match self {
            Self::Function => &target.code,
            Self::ForLastCalls => target.tail.code_for_last_calls(),
            Self::Loop(rounds) => &rounds.code,
        }
    }

    pub(crate) fn as_loop(self) -> Option<&'tree Loop> {
        if let Self::Loop(rounds) = self { Some(rounds) } else { None }
    }
}
