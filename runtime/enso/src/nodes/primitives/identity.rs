//! `Meta.is_same_object`. For most values that is being the same word.

use seaglass_engine::{BranchProfile, Flow, Kinds, Machine};

use crate::builtins::Rust;
use crate::world::family;

pub(crate) struct Identity {
    general: Rust,
    is_float: BranchProfile,
    is_function: BranchProfile,
    is_text_or_big: BranchProfile,
}

impl Identity {
    pub(super) fn new(general: Rust) -> Self {
        Self {
            general,
            is_float: BranchProfile::default(),
            is_function: BranchProfile::default(),
            is_text_or_big: BranchProfile::default(),
        }
    }

    #[track_caller]
    pub(super) fn run<M: Machine>(
        &self,
        m: &mut M,
        both @ [left, right]: [M::Value; 2],
    ) -> Flow<M> {
        m.inline(|m| {
            let by_content = |m: &mut M| self.general.call(m, |index| both[index]);
            let by_word = |m: &mut M| {
                let same = m.identical(left, right);
                Ok(m.boolean(same))
            };
            let is_float = m.is_float(left);
            m.specialize(is_float, &self.is_float, by_content, |m| {
                let is_text_or_big = m.is_kind(left, Kinds::TEXT | Kinds::BIG);
                m.specialize(is_text_or_big, &self.is_text_or_big, by_content, |m| {
                    let is_function = m.is_family(left, family::FUNCTION);
                    m.specialize(is_function, &self.is_function, by_content, by_word)
                })
            })
        })
    }
}
