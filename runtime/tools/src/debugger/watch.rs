//! Keeps instruments on just the nodes where the debugger may have to halt.
//!
//! A node gets at most one, however many reasons there are, so that one arrival is one halt.
//! Where a condition is the only reason, that instrument is the condition itself: it is compiled
//! with the program, and the debugger hears nothing while it is false.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use seaglass_engine::instrument::{Attached, Event, ExpressionListener, Listener, Probe, Reaction};
use seaglass_engine::{Definition, GuestError, Span, Value};

use super::{Debugger, State};

pub(super) type Watches = HashMap<*const Probe, (Watch, Attached)>;

#[derive(PartialEq, Eq)]
pub(super) enum Watch {
    Always,
    When(String),
}

/// Weak, since the debugger holds the probes that hold this.
struct Watcher(Weak<State>);

impl Watcher {
    fn report(&self, event: Event<'_>, condition: Option<Result<Value, GuestError>>) -> Reaction {
        let Some(state) = self.0.upgrade() else { return Ok(None) };
        state.on(event.engine).arrive(event.probe, condition).map(|()| None)
    }
}

impl Listener for Watcher {
    fn entered(&self, event: Event<'_>) -> Reaction {
        self.report(event, None)
    }

    fn hears_exits(&self) -> bool {
        false
    }
}

impl ExpressionListener for Watcher {
    fn evaluated(&self, event: Event<'_>, result: Result<Value, GuestError>) -> Reaction {
        self.report(event, Some(result))
    }
}

impl Debugger<'_> {
    /// Only a function whose instruments change loses its compiled code.
    pub(super) fn update_watches(&self) {
        for definition in self.state.code.borrow().definitions() {
            self.update_watches_in(definition);
        }
    }

    pub(super) fn update_watches_in(&self, definition: &Definition) {
        let mut watches = self.state.watches.borrow_mut();
        for probe in definition.probes() {
            let key = Rc::as_ptr(&probe);
            let wanted = self.wanted_at(&probe);
            if watches.get(&key).map(|(watch, _)| watch) == wanted.as_ref() {
                continue;
            }
            if let Some((_, attached)) = watches.remove(&key) {
                attached.dispose(self.engine);
            }
            if let Some(watch) = wanted {
                let attached = self.attach(&watch, definition, &probe);
                watches.insert(key, (watch, attached));
            }
        }
    }

    fn wanted_at(&self, probe: &Rc<Probe>) -> Option<Watch> {
        if self.state.goal.borrow().may_be_at(probe) || self.is_asked_to_halt_at(probe) {
            return Some(Watch::Always);
        }
        match self.armed_at(probe).as_slice() {
            [] => None,
            [(id, Some(condition))] if self.may_inline_condition(*id) => {
                Some(Watch::When(condition.clone()))
            }
            _ => Some(Watch::Always),
        }
    }

    /// A condition that does not parse gets a plain listener, which reports that on arrival.
    fn attach(&self, watch: &Watch, definition: &Definition, probe: &Rc<Probe>) -> Attached {
        let engine = self.engine;
        let watcher = Rc::new(Watcher(Rc::downgrade(&self.state)));
        let place = probe.section().map_or(Span::default(), |section| section.span);
        if let Watch::When(text) = watch
            && let Ok(tree) = engine.language().parse_expression(engine, text, definition, place)
        {
            return probe.attach_expression(engine, tree, Some(Value::FALSE), watcher);
        }
        probe.attach_listener(engine, watcher)
    }
}
