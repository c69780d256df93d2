//! Deciding that code is hot.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use crate::code_slot::State;
use crate::engine::{CallTarget, MOST_COMPILED_CALLS, Unit};
use crate::{Engine, Loop};

/// A loop's own code ends by handing back to the interpreter, which takes longer than a few rounds.
/// So whenever the loop is entered, this share of the threshold is interpreted first.
const SHORT_LOOP_DIVISOR: u32 = 250;

/// Counts a call, and says whether there is code to run.
#[inline]
pub(super) fn is_compiled_after_call(
    engine: &Engine,
    target: &Rc<CallTarget>,
    unit: Unit<'_>,
) -> bool {
    let threshold =
        if engine.options.compile_immediately { 1 } else { engine.options.compilation_threshold };
    warm_up(engine, target, unit, threshold)
}

/// Counts a round of a loop, which warms its function too, and says whether there is code to run.
/// `earlier` is how many rounds there have been since the loop was entered.
#[inline]
pub(super) fn is_compiled_after_round(
    engine: &Engine,
    target: &Rc<CallTarget>,
    rounds: &Loop,
    earlier: u64,
) -> bool {
    target.code.heat.update(|heat| heat + 1);
    let threshold = engine.options.osr_threshold;
    if earlier < u64::from(threshold / SHORT_LOOP_DIVISOR)
        || engine.stack.call_depth() >= MOST_COMPILED_CALLS
    {
        rounds.code.heat.update(|heat| heat + 1);
        return false;
    }
    warm_up(engine, target, Unit::Loop(rounds), threshold)
}

#[inline]
fn warm_up(engine: &Engine, target: &Rc<CallTarget>, unit: Unit<'_>, threshold: u32) -> bool {
    let slot = unit.slot(target);
    match slot.state.get() {
        State::Installed => return true,
        State::NeverCompiled => return false,
        State::Compiling => {
            // The compiler's thread only resets the count, and a reset that is lost does no harm.
            let demand = slot.demand().load(Ordering::Relaxed).wrapping_add(1);
            slot.demand().store(demand, Ordering::Relaxed);
            engine.compiler.poll(engine, slot);
        }
        State::Interpreted => {
            slot.heat.update(|heat| heat + 1);
            if !slot.is_hot(threshold)
                || !slot.is_hot_after(threshold, target.definition.compiled_before)
            {
                return false;
            }
            engine.compiler.compile(engine, target, unit);
        }
    }
    slot.state.get() == State::Installed
}
