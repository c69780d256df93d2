//! Hearing of new code, and keeping instruments on all of it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::{Attached, Probe};
use crate::pruning::push_pruning;
use crate::{Definition, Engine, Tags};

type DefinitionListener = dyn Fn(&Engine, &Rc<Definition>);

/// All code that can still run, and who wants to hear of more.
#[derive(Default)]
pub(super) struct Announcements {
    definitions: RefCell<Vec<Weak<Definition>>>,
    listeners: RefCell<Vec<Rc<DefinitionListener>>>,
}

/// A listener's registration. Dropping this leaves the listener registered.
pub struct Subscription(Weak<DefinitionListener>);

/// Instruments on present and future probes. Dropping this leaves them attached.
pub struct Binding {
    subscription: Subscription,
    /// `None` once it is disposed.
    attached: Rc<RefCell<Option<Vec<Attached>>>>,
}

impl Engine {
    /// Calls `listener` for each function that is defined from now on, before it can run.
    pub fn on_definition(&self, listener: impl Fn(&Engine, &Rc<Definition>) + 'static) {
        self.subscribe(Rc::new(listener));
    }

    /// Like [`Engine::on_definition`], but starts with the code that is there already, and can be
    /// cancelled.
    pub fn follow_definitions(
        &self,
        listener: impl Fn(&Engine, &Rc<Definition>) + 'static,
    ) -> Subscription {
        let listener = Rc::new(listener);
        let present = self.live_definitions();
        let subscription = self.subscribe(listener.clone());
        present.iter().for_each(|definition| listener(self, definition));
        subscription
    }

    /// Calls `listener` for each probe that there is, and for each new one before its node can run.
    pub fn follow_probes(&self, listener: impl Fn(&Engine, &Rc<Probe>) + 'static) -> Subscription {
        self.follow_definitions(move |engine, definition| {
            definition.probes().iter().for_each(|probe| listener(engine, probe));
        })
    }

    /// Offers each present and future probe to `instrument`, and keeps what that attaches.
    pub fn bind(
        &self,
        instrument: impl Fn(&Engine, &Rc<Probe>) -> Option<Attached> + 'static,
    ) -> Binding {
        let attached = Rc::new(RefCell::new(Some(Vec::new())));
        let kept = Rc::clone(&attached);
        let subscription = self.follow_probes(move |engine, probe| {
            let Some(new) = instrument(engine, probe) else { return };
            match &mut *kept.borrow_mut() {
                Some(list) => push_pruning(list, new, |each| each.probe().is_some()),
                None => new.dispose(engine),
            }
        });
        Binding { subscription, attached }
    }

    /// The probes that have one of these tags.
    pub fn probes(&self, tags: Tags) -> Vec<Rc<Probe>> {
        let all = self.live_definitions().into_iter().flat_map(|definition| definition.probes());
        all.filter(|probe| probe.tags().intersects(tags)).collect()
    }

    /// Unlike [`Engine::definitions`], this has replaced code that a call is still running.
    fn live_definitions(&self) -> Vec<Rc<Definition>> {
        let definitions = self.instrumentation.announcements.definitions.borrow();
        definitions.iter().filter_map(Weak::upgrade).collect()
    }

    fn subscribe(&self, listener: Rc<DefinitionListener>) -> Subscription {
        let subscription = Subscription(Rc::downgrade(&listener));
        self.instrumentation.announcements.listeners.borrow_mut().push(listener);
        subscription
    }

    pub(crate) fn announce(&self, definition: &Rc<Definition>) {
        let Announcements { definitions, listeners } = &self.instrumentation.announcements;
        let is_alive = |known: &Weak<Definition>| known.strong_count() > 0;
        push_pruning(&mut definitions.borrow_mut(), Rc::downgrade(definition), is_alive);
        // Weak, so that a listener which an earlier one cancels is not called.
        let listeners: Vec<_> = listeners.borrow().iter().map(Rc::downgrade).collect();
        listeners.iter().filter_map(Weak::upgrade).for_each(|listener| listener(self, definition));
    }
}

impl Subscription {
    /// The listener hears of no more functions.
    pub fn cancel(self, engine: &Engine) {
        let mut listeners = engine.instrumentation.announcements.listeners.borrow_mut();
        listeners.retain(|listener| !Rc::downgrade(listener).ptr_eq(&self.0));
    }
}

impl Binding {
    /// Takes all its instruments off, and attaches no more.
    pub fn dispose(self, engine: &Engine) {
        self.subscription.cancel(engine);
        self.attached.take().into_iter().flatten().for_each(|each| each.dispose(engine));
    }
}
