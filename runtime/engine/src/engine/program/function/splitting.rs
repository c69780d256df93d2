//! Splitting: a function whose callers each use it in their own way gets a copy for each.
//!
//! A node reports when it has seen a second shape, callee or type. If its function has several
//! call sites, each gets its own tree from then on, with fresh profiles. If it has just one, the
//! variety comes from further up, so the report is passed to that caller.
//!
//! Where the variety lies in the data, as in a tree of closures that call one another, copies see as
//! much of it as the original. A function whose copies mostly do so goes back to having one tree.
//! Nor is a copy made inside a copy of the same function, or they would multiply at each level.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::CallTarget;
use crate::Engine;
use crate::profile::Variety;

/// How many callers up a report goes, and how deep copies may nest inside copies.
const MOST_DEPTH: usize = 5;
/// Copies may always have this many nodes in all, and as many as the program has if that is more.
const LEAST_BUDGET: usize = 20_000;
/// A few copies turn polymorphic just before their callers are split in turn.
const FAILURES_ALLOWED: u32 = 3;

/// How the copies of one definition have fared.
#[derive(Default)]
pub(crate) struct Copies {
    made: Cell<u32>,
    /// The most that the nodes of any of its trees have seen.
    variety: Cell<Variety>,
    /// How many copies have seen as much.
    failed: Cell<u32>,
}

impl Copies {
    #[inline]
    pub(crate) fn variety(&self) -> Variety {
        self.variety.get()
    }

    #[inline]
    fn are_useless(&self) -> bool {
        self.failed.get() > FAILURES_ALLOWED.max(self.made.get() / 2)
    }
}

#[derive(Default)]
pub(crate) struct SplitState {
    /// How many copies lie between this target and an original, itself included.
    depth: usize,
    polymorphic: Cell<bool>,
    /// The most that its own nodes have seen.
    variety: Cell<Variety>,
    is_on_a_cycle: Cell<bool>,
    call_sites: Cell<u32>,
    last_caller: RefCell<Weak<CallTarget>>,
}

impl SplitState {
    pub(crate) fn is_copy(&self) -> bool {
        self.depth > 0
    }

    pub(crate) fn add_call_site(&self, caller: &Rc<CallTarget>) {
        self.call_sites.update(|count| count.saturating_add(1));
        self.last_caller.replace(Rc::downgrade(caller));
    }

    /// Whether its site should go back to the original.
    #[inline]
    pub(crate) fn is_given_up(&self, copies: &Copies) -> bool {
        self.is_on_a_cycle.get() || copies.are_useless() && self.variety.get() == copies.variety()
    }

    #[inline]
    pub(crate) fn wants_copies(&self) -> bool {
        self.polymorphic.get() && self.call_sites.get() > 1
    }
}

#[cold]
pub(crate) fn report(target: &Rc<CallTarget>, variety: Variety) {
    let (state, copies) = (&target.splitting, &target.definition.copies);
    // Next to a cache that overflows, a copy with a few cases is a success.
    if variety > copies.variety.get() {
        copies.variety.set(variety);
        copies.failed.set(0);
    }
    if variety > state.variety.get() {
        state.variety.set(variety);
        copies
            .failed
            .update(|count| count + u32::from(state.is_copy() && variety == copies.variety.get()));
    }

    let only_caller = |target: &Rc<CallTarget>| {
        let state = &target.splitting;
        state.last_caller.borrow().upgrade().filter(|_| state.call_sites.get() == 1)
    };
    let affected = std::iter::successors(Some(Rc::clone(target)), only_caller);
    affected.take(MOST_DEPTH).for_each(|target| target.splitting.polymorphic.set(true));
}

/// Says whether `caller` lies inside a copy of `callee`. The copies on the way from there would only
/// lead back to the original, so they are given up. That one stays if it has variety of its own to sort out.
fn give_up_cycle(callee: &CallTarget, caller: &Rc<CallTarget>) -> bool {
    let callers = std::iter::successors(Some(Rc::clone(caller)), |target| {
        target.splitting.last_caller.borrow().upgrade()
    });
    let copies: Vec<_> = callers.take_while(|target| target.splitting.is_copy()).collect();
    let Some(start) =
        copies.iter().position(|copy| Rc::ptr_eq(&copy.definition, &callee.definition))
    else {
        return false;
    };
    let stays = callee.definition.copies.variety() > Variety::Monomorphic;
    copies[..start + usize::from(!stays)]
        .iter()
        .for_each(|copy| copy.splitting.is_on_a_cycle.set(true));
    true
}

#[derive(Default)]
pub(crate) struct Splitter {
    nodes_copied: Cell<usize>,
}

impl Splitter {
    /// A copy of `original` for one call site in `caller`, or why there can be none.
    pub(crate) fn split(
        &self,
        engine: &Engine,
        original: &CallTarget,
        caller: &Rc<CallTarget>,
    ) -> Result<Rc<CallTarget>, &'static str> {
        let size = original.definition.node_count();
        let budget = engine.functions.nodes_defined.get().max(LEAST_BUDGET);
        if size > engine.options.splitting_max_callee_size as usize {
            return Err("Callee is too large");
        } else if original.definition.copies.are_useless() {
            return Err("Copies turn polymorphic too");
        } else if give_up_cycle(original, caller) {
            return Err("Caller is inside a copy of the callee");
        } else if caller.splitting.depth == MOST_DEPTH {
            return Err("Copies nest too deeply");
        } else if self.nodes_copied.get() + size > budget {
            return Err("Not enough budget");
        }
        self.nodes_copied.update(|nodes| nodes + size);
        original.definition.copies.made.update(|count| count + 1);
        let state = SplitState { depth: caller.splitting.depth + 1, ..SplitState::default() };
        state.add_call_site(caller);
        Ok(CallTarget::new(engine, &original.definition, state))
    }
}
