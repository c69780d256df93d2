//! Facts that compiled code relies on without checking them.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use crate::code::Compiled;
use crate::pruning::push_pruning;

/// Something that rarely changes, such as which code a function has.
/// [`Engine::invalidate`](crate::Engine) announces a change; it then holds again, for newer code.
pub(crate) struct Assumption {
    pub(crate) name: String,
    version: Cell<u64>,
    /// The code that has been installed on the strength of this version.
    dependents: RefCell<Vec<Weak<Compiled>>>,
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

    /// The code that relies on it and has not been freed.
    pub(crate) fn dependents(&self) -> Vec<Rc<Compiled>> {
        self.dependents.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// Starts a new version, and returns the code that relied on the old one.
    pub(crate) fn renew(&self) -> Vec<Rc<Compiled>> {
        self.version.update(|version| version + 1);
        self.dependents.take().iter().filter_map(Weak::upgrade).collect()
    }
}

impl Reliance {
    pub(crate) fn holds(&self) -> bool {
        self.assumption.version.get() == self.version
    }

    pub(crate) fn add_dependent(&self, code: &Rc<Compiled>) {
        let mut dependents = self.assumption.dependents.borrow_mut();
        push_pruning(&mut dependents, Rc::downgrade(code), |known| known.strong_count() > 0);
    }
}
