//! How the interpreter gets into a node without asking whether it has instruments.
//!
//! It calls through a pointer in the node's probe, instead of one in a vtable. Attaching an instrument
//! changes that pointer, so a node that has none pays nothing for the chance.

#![expect(unsafe_code, reason = "the probe knows the type that a `dyn` node has forgotten")]

use std::ptr;

use super::{Ending, Interpreter};
use crate::{Child, Node};

/// A function that interprets a child.
#[derive(Clone, Copy)]
pub(crate) struct Entrance(unsafe fn(&mut Interpreter<'_>, &Child) -> Ending);

impl Entrance {
    /// For a node of any type. It looks for instruments.
    pub(crate) const GENERAL: Self = Self(|m, child| m.run_child_generally(child));

    /// Straight into a node of this type.
    pub(crate) fn of<N: Node>() -> Self {
        Self(|m, child| {
            // SAFETY: the two functions below only choose this for a node that is an `N`.
            unsafe { &*ptr::from_ref(&*child.node).cast::<N>() }.execute(m)
        })
    }

    /// One function can have two addresses, and then this says no.
    pub(crate) fn is(self, other: Self) -> bool {
        ptr::fn_addr_eq(self.0, other.0)
    }
}

/// Runs a child with its instruments.
#[inline(always)]
pub(super) fn enter(m: &mut Interpreter<'_>, child: &Child) -> Ending {
    // SAFETY: a probe's entrance is the general one, or that of every node which it has admitted.
    unsafe { (child.probe.entrance().0)(m, child) }
}

/// Runs a child's own code.
pub(super) fn enter_node(m: &mut Interpreter<'_>, child: &Child) -> Ending {
    // SAFETY: this is the entrance of the node's own type.
    unsafe { (child.node.entrance().0)(m, child) }
}
