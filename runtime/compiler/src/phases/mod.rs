//! The phases. Each file opens with what its phase does and why that is right.

mod barriers;
pub(crate) mod call_depth;
pub(crate) mod canonicalize;
pub(crate) mod check_beliefs;
mod close_loops;
pub(crate) mod conditions;
mod copy_round;
pub(crate) mod dead_code;
pub(crate) mod division;
pub(crate) mod escape;
pub(crate) mod fold_guards;
pub(crate) mod force_failures;
pub(crate) mod if_conversion;
pub(crate) mod jump_tables;
pub(crate) mod loop_invariants;
pub(crate) mod loop_limits;
pub(crate) mod lower;
mod lower_beliefs;
mod lower_memory;
mod lower_shortcuts;
pub(crate) mod peel;
pub(crate) mod rare_calls;
pub(crate) mod read_elimination;
pub(crate) mod rematerialize;
pub(crate) mod safepoints;
pub(crate) mod schedule;
mod thread_jumps;
pub(crate) mod unbox;
pub(crate) mod unbox_floats;
pub(crate) mod unroll;

use crate::ir::Graph;

/// Folds what has become constant and removes what has become dead.
pub fn clean_up(graph: &mut Graph) {
    canonicalize::run(graph);
    dead_code::run(graph);
}
