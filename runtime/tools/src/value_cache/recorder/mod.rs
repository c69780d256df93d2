//! The cache's instruments, and what they learn in one run.
//!
//! Each right side has a listener that either supplies its value or opens a recording. Each read in
//! it has one that adds to the recording. Called functions only get an inline counter, so the real
//! work runs at full speed.

mod calls;
mod site;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use seaglass_engine::instrument::{Attached, Binding, Event, Exited, Listener, Probe, Reaction};
use seaglass_engine::{Definition, Engine, Tags};

use self::calls::Calls;
use self::site::{Program, Site};
use super::code::Code;
use super::{Summary, ValueCache};

pub(super) struct Recorder {
    sites: Vec<RefCell<Site>>,
    calls: Rc<Calls>,
    outline: String,
    /// How many calls of the entry function are under way. Only the outermost is cached.
    depth: Cell<usize>,
    root: Cell<Option<Attached>>,
}

/// What a probe is to the cache. The numbers are those of sites.
#[derive(Clone, Copy)]
enum Role {
    Root,
    RightSide(usize),
    Read(usize),
}

struct Instrument {
    recorder: Weak<Recorder>,
    role: Role,
}

impl Recorder {
    pub(super) fn attach(
        engine: &Engine,
        entry: &Definition,
        cache: &ValueCache,
    ) -> (Rc<Self>, Binding) {
        let code = Code::of(entry);
        let assignments: Vec<_> = code.assignments().collect();
        let (calls, call_counters) = Calls::attach(engine);
        let is_closure =
            |code: &Rc<Definition>| code.is_anonymous() || !code.signature().captures.is_empty();
        let has_closures = engine.definitions().iter().any(is_closure);
        let program = Program { outline: engine.language().outline(engine), has_closures };
        let sites =
            assignments.iter().map(|each| RefCell::new(Site::new(each, cache, &program))).collect();
        let recorder = Rc::new(Self {
            sites,
            calls,
            outline: program.outline,
            depth: Cell::new(0),
            root: Cell::new(None),
        });
        let listen = |probe: &Rc<Probe>, role| {
            let instrument = Instrument { recorder: Rc::downgrade(&recorder), role };
            probe.attach_listener(engine, Rc::new(instrument))
        };
        for (index, assignment) in assignments.iter().enumerate() {
            let mut site = recorder.sites[index].borrow_mut();
            site.instruments.extend(
                assignment.right_side.last().map(|whole| listen(whole, Role::RightSide(index))),
            );
            if !site.assigns_others() {
                // Attached later, so that a right side that is just a read hears of that first.
                let reads =
                    assignment.right_side.iter().filter(|probe| probe.tags().contains(Tags::READ));
                site.instruments.extend(reads.map(|read| listen(read, Role::Read(index))));
            }
        }
        recorder.root.set(entry.probes().last().map(|root| listen(root, Role::Root)));
        (recorder, call_counters)
    }

    pub(super) fn finish(&self, engine: &Engine) -> (ValueCache, Summary) {
        if let Some(root) = self.root.take() {
            root.dispose(engine);
        }
        let mut cache = ValueCache { outline: self.outline.clone(), ..ValueCache::default() };
        let mut variables = Vec::new();
        for site in &self.sites {
            let mut site = site.borrow_mut();
            site.detach(engine);
            let entries = cache.entries.entry(site.key()).or_default();
            for entry in site.entries() {
                // Assignments with the same text share their entries.
                if !entries.iter().any(|known| Arc::ptr_eq(known, entry)) {
                    entries.push(Arc::clone(entry));
                }
            }
            variables.extend(site.report());
        }
        cache.entries.retain(|_, entries| !entries.is_empty());
        variables.sort_by_key(|variable| variable.line);
        (cache, Summary { variables })
    }
}

impl Listener for Instrument {
    fn entered(&self, event: Event<'_>) -> Reaction {
        let Some(recorder) = self.recorder.upgrade() else { return Ok(None) };
        match self.role {
            Role::Root => recorder.depth.update(|depth| depth + 1),
            Role::RightSide(site) if recorder.depth.get() == 1 => {
                return Ok(recorder.sites[site].borrow_mut().begin(event, &recorder.calls));
            }
            _ => {}
        }
        Ok(None)
    }

    fn exited(&self, event: Event<'_>, how: Exited<'_>) -> Reaction {
        let Some(recorder) = self.recorder.upgrade() else { return Ok(None) };
        match (self.role, how) {
            (Role::Root, _) => recorder.depth.update(|depth| depth - 1),
            _ if recorder.depth.get() != 1 => {}
            (Role::RightSide(site), _) => {
                recorder.sites[site].borrow_mut().end(event.engine, &recorder.calls, how);
            }
            (Role::Read(site), Exited::Value(value)) => {
                recorder.sites[site].borrow_mut().read(event, value)
            }
            (Role::Read(_), _) => {}
        }
        Ok(None)
    }
}
