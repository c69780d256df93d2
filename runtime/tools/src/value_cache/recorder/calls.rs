//! Which functions a computation called: those whose counters moved while it ran.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::instrument::Binding;
use seaglass_engine::{Engine, Tags};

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
                function.has_effect = has_effect || function.has_effect && function.calls.get() > 0;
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
            *known = Some(Code::of(&*engine.definition(engine.function(name))?).fingerprint());
        }
        known.clone()
    }
}
