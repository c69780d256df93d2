//! Facts that compiled code relies on without checking them.

use std::cell::Cell;
use std::rc::Rc;

/// Something that rarely changes, such as which code a function has.
/// [`Engine::invalidate`](crate::Engine) announces a change; it then holds again, for newer code.
pub(crate) struct Assumption {
    pub(crate) name: String,
    version: Cell<u64>,
    relied_on: Cell<bool>,
}

/// An assumption as it stood when some code was compiled.
pub(crate) struct Reliance {
    assumption: Rc<Assumption>,
    version: u64,
}

impl Assumption {
    pub(crate) fn new(name: String) -> Rc<Self> {
        Rc::new(Self { name, version: Cell::new(0), relied_on: Cell::new(false) })
    }

    pub(crate) fn rely(self: &Rc<Self>) -> Reliance {
        self.relied_on.set(true);
        Reliance { assumption: Rc::clone(self), version: self.version.get() }
    }

    /// Starts a new version, and says whether any code may have relied on the old one.
    pub(crate) fn renew(&self) -> bool {
        self.version.update(|version| version + 1);
        self.relied_on.take()
    }
}

impl Reliance {
    pub(crate) fn holds(&self) -> bool {
        self.assumption.version.get() == self.version
    }
}
