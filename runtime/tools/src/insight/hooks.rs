//! The `enter` and `return` hooks that are registered, and the probes that they are on.

use std::rc::{Rc, Weak};

use rquickjs::{Ctx, Function, Object, Persistent, Result};
use rustc_hash::FxHashMap;
use seaglass_engine::instrument::{Attached, Probe};
use seaglass_engine::{Definition, Engine, Section, Tags};

use super::Session;
use super::doorbell::{Doorbell, Moment};

/// One call of `insight.on`.
pub(super) struct Hook {
    pub(super) moment: Moment,
    pub(super) handler: Persistent<Function<'static>>,
    pub(super) tags: Tags,
    /// The filters, as one function of a function's name and its source.
    pub(super) admits: Persistent<Function<'static>>,
    /// The line and the column to go nearest to. Column 0 means the line's first node.
    pub(super) at: Option<(usize, usize)>,
}

/// The hooks that are on one probe for one moment. They share an instrument, so that they run in
/// the order of their registration.
pub(super) struct Site {
    /// Replaced as a whole, so that a handler can change it during an event.
    pub(super) hooks: Rc<[Rc<Hook>]>,
    /// The handlers' `ctx` and `frame`, made at the first event.
    pub(super) arguments: Option<[Persistent<Object<'static>>; 2]>,
    instrument: Attached,
}

#[derive(Default)]
pub(super) struct Hooks {
    registered: Vec<Rc<Hook>>,
    definitions: Vec<Weak<Definition>>,
    /// By the probe's address, which its instrument keeps from being used again.
    sites: FxHashMap<(*const Probe, Moment), Site>,
}

impl Hooks {
    pub(super) fn site(&mut self, probe: &Rc<Probe>, moment: Moment) -> Option<&mut Site> {
        self.sites.get_mut(&(Rc::as_ptr(probe), moment))
    }

    pub(super) fn remove(&mut self, engine: &Engine, is_unwanted: impl Fn(&Hook) -> bool) {
        self.registered.retain(|hook| !is_unwanted(hook));
        for site in self.sites.values_mut() {
            site.hooks = site.hooks.iter().filter(|hook| !is_unwanted(hook)).cloned().collect();
        }
        let unused = self.sites.extract_if(|_, site| site.hooks.is_empty());
        unused.for_each(|(_, site)| site.instrument.dispose(engine));
    }

    /// Notes a function, and forgets those that are gone whenever the list is full.
    fn add_definition(&mut self, definition: &Rc<Definition>) {
        if self.definitions.len() == self.definitions.capacity() {
            self.definitions.retain(|known| known.strong_count() > 0);
            self.definitions.reserve(self.definitions.len());
            self.sites.retain(|_, site| site.instrument.probe().is_some());
        }
        self.definitions.push(Rc::downgrade(definition));
    }
}

impl Session {
    /// Puts a new hook on the code that there is.
    pub(super) fn add_hook(
        self: &Rc<Self>,
        engine: &Engine,
        ctx: &Ctx<'_>,
        hook: Hook,
    ) -> Result<()> {
        let hook = Rc::new(hook);
        self.hooks.borrow_mut().registered.push(Rc::clone(&hook));
        let definitions = self.hooks.borrow().definitions.clone();
        let mut alive = definitions.iter().filter_map(Weak::upgrade);
        alive.try_for_each(|definition| self.place_hook(engine, ctx, &hook, &definition))
    }

    /// Puts the hooks that there are on new code.
    pub(super) fn hook_into(
        self: &Rc<Self>,
        engine: &Engine,
        ctx: &Ctx<'_>,
        definition: &Rc<Definition>,
    ) -> Result<()> {
        self.hooks.borrow_mut().add_definition(definition);
        let registered = self.hooks.borrow().registered.clone();
        registered.iter().try_for_each(|hook| self.place_hook(engine, ctx, hook, definition))
    }

    fn place_hook(
        self: &Rc<Self>,
        engine: &Engine,
        ctx: &Ctx<'_>,
        hook: &Rc<Hook>,
        definition: &Definition,
    ) -> Result<()> {
        let function = definition.signature();
        let probes = matching_probes(hook, definition);
        if probes.is_empty() {
            return Ok(());
        }
        let source = self.source_object(ctx, function.section.as_ref())?;
        let is_admitted: bool =
            hook.admits.clone().restore(ctx)?.call((&*function.name, source))?;
        // A filter is the script's code, and may have taken the hook off.
        let mut hooks = self.hooks.borrow_mut();
        if !is_admitted || !hooks.registered.iter().any(|known| Rc::ptr_eq(known, hook)) {
            return Ok(());
        }
        let doorbell = Rc::new(Doorbell { session: Rc::downgrade(self), moment: hook.moment });
        for probe in probes {
            let site =
                hooks.sites.entry((Rc::as_ptr(&probe), hook.moment)).or_insert_with(|| Site {
                    hooks: Rc::default(),
                    arguments: None,
                    instrument: probe.attach_listener(engine, doorbell.clone()),
                });
            site.hooks = site.hooks.iter().chain([hook]).cloned().collect();
        }
        Ok(())
    }
}

fn matching_probes(hook: &Hook, definition: &Definition) -> Vec<Rc<Probe>> {
    let mut probes = definition.probes();
    probes.retain(|probe| probe.tags().intersects(hook.tags));
    let Some(at) = hook.at else { return probes };
    let has_line = |function: &Section| (function.line()..=function.end().0).contains(&at.0);
    if !definition.signature().section.as_ref().is_some_and(has_line) {
        return Vec::new();
    }
    // Parents come last, so of two nodes that start together this takes the outer.
    let ranked =
        probes.iter().rev().filter_map(|probe| Some((distance(probe.section()?, at), probe)));
    ranked
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, probe)| Rc::clone(probe))
        .into_iter()
        .collect()
}

/// How well a node fits a place, best first. Each way has a measure of its own, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    StartsThere(usize),
    Surrounds(usize),
    Follows(usize),
    Precedes(std::cmp::Reverse<usize>),
}

fn distance(node: &Section, at: (usize, usize)) -> Distance {
    let (start, span) = ((node.line(), node.column()), node.span);
    if start == at || (start.0, 0) == at {
        Distance::StartsThere(span.start)
    } else if start > at {
        Distance::Follows(span.start)
    } else if node.end() >= at {
        Distance::Surrounds(span.end - span.start)
    } else {
        Distance::Precedes(std::cmp::Reverse(span.end))
    }
}
