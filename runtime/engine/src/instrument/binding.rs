//! Hearing of new code, and keeping instruments on all of it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use crate::engine::{Attached, DefinitionListener, Probe};
use crate::pruning::push_pruning;
use crate::{Definition, Engine};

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

    pub(crate) fn following_definitions(
        engine: &Engine,
        listener: impl Fn(&Engine, &Rc<Definition>) + 'static,
    ) -> Self {
        let listener = Rc::new(listener);
        let present = engine.hooks.live_definitions();
        let subscription = Self::new(engine, listener.clone());
        present.iter().for_each(|definition| listener(engine, definition));
        subscription
    }

    pub(crate) fn following_probes(
        engine: &Engine,
        listener: impl Fn(&Engine, &Rc<Probe>) + 'static,
    ) -> Self {
        Self::following_definitions(engine, move |engine, definition| {
            definition.probes().iter().for_each(|probe| listener(engine, probe));
        })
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
        let subscription = Subscription::following_probes(engine, move |engine, probe| {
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
