//! Facts that compiled code relies on without checking them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::pruning::push_pruning;

/// Something that rarely changes, such as which code a function has.
/// [`Engine::invalidate`](crate::Engine) announces a change; it then holds again, for newer code.
pub(crate) struct Assumption {
    pub(crate) name: String,
    version: Cell<u64>,
    /// The numbers of the code that has been installed on the strength of this version.
    dependents: RefCell<Vec<u32>>,
}

/// An assumption as it stood when some code was compiled.
pub(crate) struct Reliance {
    assumption: Rc<Assumption>,
    version: u64,
}

impl Assumption {
    pub(crate) fn new(name: String) -> Rc<Self> {
        Rc::new(Self { name, version: Cell::new(0), dependents: RefCell::default() })
    }

    pub(crate) fn rely(self: &Rc<Self>) -> Reliance {
        Reliance { assumption: Rc::clone(self), version: self.version.get() }
    }

    #[inline]
    pub(crate) fn has_ever_changed(&self) -> bool {
        self.version.get() > 0
    }

    /// The code that relies on it, some of which may have been freed.
    pub(crate) fn dependents(&self) -> Vec<u32> {
        self.dependents.borrow().clone()
    }

    /// Starts a new version, and returns the code that relied on the old one.
    pub(crate) fn renew(&self) -> Vec<u32> {
        self.version.update(|version| version + 1);
        self.dependents.take()
    }
}

impl Reliance {
    pub(crate) fn holds(&self) -> bool {
        self.assumption.version.get() == self.version
    }

    pub(crate) fn add_dependent(&self, code: u32, is_installed: impl FnMut(&u32) -> bool) {
        push_pruning(&mut self.assumption.dependents.borrow_mut(), code, is_installed);
    }
}
