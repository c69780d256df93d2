//! A place that calls, and which call target it gets for each function.

use std::cell::RefCell;
use std::rc::Rc;

use seaglass_heap::Value;

use super::function::{CallTarget, Function, splitting};
use crate::profile::Variety;
use crate::{CallKind, Engine, InlineCache, Span};

/// What [`Machine::call`](crate::Machine::call) remembers about one call in the program.
pub struct CallSite {
    pub(crate) span: Span,
    pub(crate) kind: CallKind,
    pub(crate) callees: InlineCache<Value, DirectCall>,
}

/// One function, as one site calls it.
pub(crate) struct DirectCall {
    pub(crate) function: Rc<Function>,
    split: RefCell<Split>,
}

enum Split {
    NotTried,
    /// It is tried again once the function has seen more variety than this.
    Refused(Variety),
    Own(Rc<CallTarget>),
}

impl CallSite {
    /// For the call expression at `span`.
    pub fn new(span: Span) -> Self {
        Self::of_kind(span, CallKind::Inner)
    }

    /// For a call of this kind. A tool's expression can only have inner ones.
    pub fn of_kind(span: Span, kind: CallKind) -> Self {
        Self { span, kind, callees: InlineCache::default() }
    }

    /// The cache's entry for a defined function, unless the site has seen too many.
    #[inline]
    pub(crate) fn direct_call(
        &self,
        engine: &Engine,
        caller: &Rc<CallTarget>,
        callee: Value,
    ) -> Option<&DirectCall> {
        let look_up = || {
            let function = engine.functions.get(callee)?;
            let target = function.target()?;
            // A function's calls of itself stay in its copy, so they bring it no variety.
            if !Rc::ptr_eq(&target.definition, &caller.definition) {
                target.splitting.add_call_site(caller);
            }
            Some(DirectCall { function, split: RefCell::new(Split::NotTried) })
        };
        self.callees.get(callee, look_up, |variety| splitting::report(caller, variety))
    }
}

impl DirectCall {
    #[inline]
    pub(crate) fn target(&self, engine: &Engine, caller: &Rc<CallTarget>) -> Rc<CallTarget> {
        let original = self.function.target().expect("a function stays defined");
        let is_current = |target: &CallTarget| Rc::ptr_eq(&target.definition, &original.definition);
        match &*self.split.borrow() {
            Split::Own(copy) if is_current(copy) => {
                let is_given_up = copy.splitting.is_given_up(&copy.definition.copies);
                return if is_given_up { original } else { Rc::clone(copy) };
            }
            // A copy that calls its own function stays in that copy.
            _ if is_current(caller) => return Rc::clone(caller),
            Split::Refused(variety) if *variety == original.definition.copies.variety() => {
                return original;
            }
            _ if !original.splitting.wants_copies() || !engine.options.splitting => {
                return original;
            }
            _ => {}
        }
        let copy = engine.splitter.split(engine, &original, caller);
        let name = copy.as_ref().map(|copy| &*copy.name).map_err(|&why| why);
        let size = original.definition.node_count();
        engine.journal.trace_split(original.signature(), size, &caller.name, name);
        self.split.replace(
            copy.clone().map_or(Split::Refused(original.definition.copies.variety()), Split::Own),
        );
        copy.unwrap_or(original)
    }
}
