//! Which functions a computation called: those whose counters moved while it ran.
//!
//! Functions go by their names, and all that share a name count as one. A function inside another
//! is left out: its text is part of the code that made the closure, or of the closure's identity.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::instrument::Binding;
use seaglass_engine::{Definition, Engine, Tags};

use crate::value_cache::Refusal;
use crate::value_cache::code::{Code, Fingerprint};

#[derive(Default)]
pub(super) struct Calls {
    functions: RefCell<BTreeMap<Arc<str>, Function>>,
}

/// A name, with what is known of the code that it has now.
#[derive(Default)]
struct Function {
    calls: Rc<Cell<u64>>,
    has_effect: bool,
    fingerprint: Option<Fingerprint>,
}

impl Calls {
    pub(super) fn attach(engine: &Engine) -> (Rc<Self>, Binding) {
        let calls = Rc::new(Self::default());
        let known = Rc::clone(&calls);
        let binding = engine.bind(move |engine, probe| {
            probe.tags().contains(Tags::ROOT).then(|| {
                let mut functions = known.functions.borrow_mut();
                let function = functions.entry(Arc::clone(&probe.function().name)).or_default();
                let has_effect = probe.section().is_none() && !probe.tags().contains(Tags::PURE);
                // A builtin that is replaced while it runs has still had its effect.
                let code = engine
                    .named_function(&probe.function().name)
                    .and_then(|it| engine.definition(it));
                let replaces =
                    code.is_some_and(|code| std::ptr::eq(code.signature(), probe.function()));
                function.has_effect =
                    has_effect || function.has_effect && (!replaces || function.calls.get() > 0);
                function.fingerprint = None;
                probe.attach_counter(engine, Rc::clone(&function.calls))
            })
        });
        (calls, binding)
    }

    pub(super) fn reset(&self) {
        self.functions.borrow().values().for_each(|function| function.calls.set(0));
    }

    /// The functions that were called since the reset, unless one of them has an effect.
    pub(super) fn called(&self, engine: &Engine) -> Result<Vec<(Arc<str>, Fingerprint)>, Refusal> {
        let mut names = Vec::new();
        for (name, function) in self.functions.borrow().iter() {
            match function.calls.get() {
                0 => {}
                _ if function.has_effect => return Err(Refusal::Effect(Arc::clone(name))),
                _ => names.push(Arc::clone(name)),
            }
        }
        let with_code = |name: Arc<str>| self.fingerprint(engine, &name).map(|code| (name, code));
        Ok(names.into_iter().filter_map(with_code).collect())
    }

    /// Of the code that the function has now, if it has any.
    pub(super) fn fingerprint(&self, engine: &Engine, name: &str) -> Option<Fingerprint> {
        let mut functions = self.functions.borrow_mut();
        let known = &mut functions.get_mut(name)?.fingerprint;
        if known.is_none() {
            let all = engine.definitions();
            let named = all
                .iter()
                .filter(|code| *code.signature().name == *name && can_be_edited(code, &all));
            let codes: Vec<Fingerprint> = named.map(|code| Code::of(code).fingerprint()).collect();
            *known = (!codes.is_empty()).then(|| codes.join("\n").into());
        }
        known.clone()
    }
}

/// Whether an edit can give it other code, and leave all other functions as they are.
fn can_be_edited(code: &Rc<Definition>, all: &[Rc<Definition>]) -> bool {
    let surrounds = |outer: &Rc<Definition>| {
        let sections = outer.signature().section.as_ref().zip(code.signature().section.as_ref());
        sections.is_some_and(|(outer, inner)| {
            Arc::ptr_eq(&outer.source, &inner.source)
                && outer.span != inner.span
                && outer.span.contains(inner.span)
        })
    };
    !code.is_anonymous() || !code.signature().is_internal() && !all.iter().any(surrounds)
}
