//! Finds which local variable of a dispatch loop is the bytecode index, by how it behaves.
//!
//! There are two signs. The loop's own code, if the dump has it, reads the guest's bytes at the
//! index. And the index is a constant in most states, which runs forwards through its function,
//! while the stack pointer stays within a few places of where it began. If neither sign is clear,
//! or if they disagree, no variable is chosen.

use rustc_hash::FxHashMap;

use super::states::States;

/// A variable that moves less than this within one function could be the stack pointer.
const LEAST_RANGE: u32 = 8;
/// How many times as far as any other variable the index must move.
const LEAD: u32 = 2;
/// An interpreter may also keep where the instruction began, which is never further off than this.
const LONGEST_INSTRUCTION: u32 = 4;

/// `dispatches` are the states of one interpreter, and `steps` pairs of states that follow each other.
pub(super) fn index_slot(
    states: &States<'_>,
    dispatches: &[usize],
    steps: &[(usize, usize)],
) -> Option<usize> {
    match (states.indexing_variable(dispatches), by_values(states, dispatches, steps)) {
        (Some(read), Some(moving)) => (read == moving).then_some(read),
        (read, moving) => read.or(moving),
    }
}

fn by_values(states: &States<'_>, dispatches: &[usize], steps: &[(usize, usize)]) -> Option<usize> {
    let variables = Variables { states, dispatches };
    let count = dispatches.iter().map(|&it| states.dispatches[it].state.integers.len()).max()?;
    let is_mostly_constant = |&slot: &usize| 2 * variables.values(slot).count() > dispatches.len();
    let ranges: Vec<(usize, u32)> =
        (0..count).filter(is_mostly_constant).map(|slot| (slot, variables.range(slot))).collect();
    let &(widest, range) = ranges.iter().max_by_key(|(_, range)| range)?;
    let (alike, rivals): (Vec<_>, Vec<_>) =
        ranges.into_iter().partition(|&(slot, _)| variables.go_together(slot, widest));
    let leads = rivals.iter().all(|&(_, other)| range / LEAD >= other);
    // A loop's own variable is declared before those of its body.
    let (slot, _) = *alike.first()?;
    (range >= LEAST_RANGE && leads && !variables.runs_backwards(slot, steps)).then_some(slot)
}

struct Variables<'a> {
    states: &'a States<'a>,
    dispatches: &'a [usize],
}

impl Variables<'_> {
    fn value(&self, dispatch: usize, slot: usize) -> Option<u32> {
        *self.states.dispatches[dispatch].state.integers.get(slot)?
    }

    /// The states in which the variable is a constant, and its value in each.
    fn values(&self, slot: usize) -> impl Iterator<Item = (usize, u32)> {
        self.dispatches.iter().filter_map(move |&it| Some((it, self.value(it, slot)?)))
    }

    /// The furthest that it moves within one guest function.
    fn range(&self, slot: usize) -> u32 {
        let mut bounds = FxHashMap::default();
        for (dispatch, value) in self.values(slot) {
            if let Some(function) = self.states.dispatches[dispatch].state.function {
                let (low, high) = bounds.entry(function).or_insert((value, value));
                (*low, *high) = (value.min(*low), value.max(*high));
            }
        }
        bounds.into_values().map(|(low, high)| high - low).max().unwrap_or(0)
    }

    fn go_together(&self, slot: usize, other: usize) -> bool {
        self.values(slot).all(|(dispatch, value)| {
            self.value(dispatch, other).is_none_or(|it| it.abs_diff(value) <= LONGEST_INSTRUCTION)
        })
    }

    /// The index goes back only where a loop starts again, so on few of the steps.
    fn runs_backwards(&self, slot: usize, steps: &[(usize, usize)]) -> bool {
        let direction = |&(from, to): &(usize, usize)| {
            let [one, other] = [from, to].map(|it| &self.states.dispatches[it].state);
            let is_ours = one.method == self.states.dispatches[self.dispatches[0]].state.method;
            let order = self.value(to, slot)?.cmp(&self.value(from, slot)?);
            (is_ours && one.function == other.function).then_some(order as i64)
        };
        steps.iter().filter_map(direction).sum::<i64>() < 0
    }
}
