//! Hearing of new code, and keeping instruments on all of it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::{Attached, Probe};
use crate::Engine;
use crate::hooks::DefinitionListener;
use crate::pruning::push_pruning;

/// A listener's registration. Dropping this leaves the listener registered.
pub struct Subscription(Weak<DefinitionListener>);

/// Instruments on present and future probes. Dropping this leaves them attached.
pub struct Binding {
    subscription: Subscription,
    /// `None` once it is disposed.
    attached: Rc<RefCell<Option<Vec<Attached>>>>,
}

impl Subscription {
    pub(crate) fn new(engine: &Engine, listener: Rc<DefinitionListener>) -> Self {
        let subscription = Self(Rc::downgrade(&listener));
        engine.hooks.definition_listeners.add(listener);
        subscription
    }

    /// The listener hears of no more functions.
    pub fn cancel(self, engine: &Engine) {
        engine.hooks.definition_listeners.remove(&self.0);
    }
}

impl Binding {
    pub(crate) fn new(
        engine: &Engine,
        instrument: impl Fn(&Engine, &Rc<Probe>) -> Option<Attached> + 'static,
    ) -> Self {
        let attached = Rc::new(RefCell::new(Some(Vec::new())));
        let kept = Rc::clone(&attached);
        let subscription = engine.follow_probes(move |engine, probe| {
            let Some(new) = instrument(engine, probe) else { return };
            match &mut *kept.borrow_mut() {
                Some(list) => push_pruning(list, new, |each| each.probe().is_some()),
                None => new.dispose(engine),
            }
        });
        Self { subscription, attached }
    }

    /// Takes all its instruments off, and attaches no more.
    pub fn dispose(self, engine: &Engine) {
        self.subscription.cancel(engine);
        self.attached.take().into_iter().flatten().for_each(|each| each.dispose(engine));
    }
}
