//! The breakpoints that are set: the nodes that they have found, and their hits.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::instrument::Probe;
use seaglass_engine::{Definition, GuestError, Section, Tags, Value};

use super::breakpoint::Target;
use super::{Breakpoint, BreakpointId, Debugger, Location, Notice, code};
use crate::values;

/// A condition that calls into a breakpoint must not halt there, and must not recurse if that is
/// its own. Compiled inline it would, so it first has to run this often without meeting one.
const TRIAL_EVALUATIONS: u64 = 100;

#[derive(Default)]
pub(super) struct Table {
    entries: BTreeMap<BreakpointId, Entry>,
    ids_given: u64,
}

struct Entry {
    breakpoint: Breakpoint,
    places: Places,
    hits: u64,
    /// `None` once its condition has met a breakpoint.
    clean_evaluations: Option<u64>,
}

/// A location, with the nodes that it has come to mean so far.
pub(super) struct Places {
    target: Target,
    probes: Vec<Rc<Probe>>,
}

impl Places {
    /// Looks for the location in one more function, and returns the new place if it has a source.
    pub(super) fn resolve_in(&mut self, definition: &Definition) -> Option<Section> {
        let signature = definition.signature();
        let found = match &self.target {
            Target::Line(is_meant, position) => {
                let source = &signature.section.as_ref()?.source;
                let found =
                    code::statement_near(definition, *position).filter(|_| is_meant(source))?;
                let is_in_source = |probe: &Rc<Probe>| {
                    probe.section().is_some_and(|at| Arc::ptr_eq(&at.source, source))
                };
                if let Some(index) = self.probes.iter().position(is_in_source) {
                    if !code::suits_better(&found, &self.probes[index], *position) {
                        return None;
                    }
                    self.probes.remove(index);
                }
                found
            }
            Target::Function(name) if **name == *signature.name => {
                definition.probes().into_iter().find(|probe| probe.tags().contains(Tags::ROOT))?
            }
            Target::Function(_) | Target::Tags(_) => return None,
        };
        self.probes.push(Rc::clone(&found));
        found.section().cloned()
    }

    pub(super) fn include(&self, probe: &Rc<Probe>) -> bool {
        match self.target {
            Target::Tags(tags) => probe.tags().intersects(tags) && !probe.function().is_internal(),
            _ => self.probes.iter().any(|place| Rc::ptr_eq(place, probe)),
        }
    }

    fn sections(&self) -> impl Iterator<Item = &Section> {
        self.probes.iter().filter_map(|probe| probe.section())
    }
}

impl Table {
    pub(super) fn clear(&mut self) {
        self.entries.clear();
    }

    pub(super) fn resolve_in(&mut self, definition: &Definition) -> Vec<(BreakpointId, Section)> {
        let entries = self.entries.iter_mut();
        entries
            .filter_map(|(&id, entry)| Some((id, entry.places.resolve_in(definition)?)))
            .collect()
    }
}

impl Debugger<'_> {
    /// Sets a breakpoint. Its code need not be loaded yet.
    pub fn add_breakpoint(&self, breakpoint: Breakpoint) -> BreakpointId {
        let places = self.find(&breakpoint.location);
        let id = {
            let mut table = self.state.breakpoints.borrow_mut();
            table.ids_given += 1;
            let id = BreakpointId(table.ids_given);
            table
                .entries
                .insert(id, Entry { breakpoint, places, hits: 0, clean_evaluations: Some(0) });
            id
        };
        self.update_watches();
        id
    }

    /// Removes a breakpoint, if it is still there.
    pub fn remove_breakpoint(&self, id: BreakpointId) {
        self.state.breakpoints.borrow_mut().entries.remove(&id);
        self.update_watches();
    }

    /// Enables or disables a breakpoint, if it is still there.
    pub fn set_enabled(&self, id: BreakpointId, is_enabled: bool) {
        self.with_entry(id, |entry| entry.breakpoint.is_enabled = is_enabled);
        self.update_watches();
    }

    /// How often the program has arrived at a breakpoint with its condition true.
    pub fn hit_count(&self, id: BreakpointId) -> Option<u64> {
        self.with_entry(id, |entry| entry.hits)
    }

    /// Whether a breakpoint has found its code. One on tags needs none.
    pub fn is_resolved(&self, id: BreakpointId) -> bool {
        let has_code = |Entry { places, .. }: &mut Entry| {
            !places.probes.is_empty() || matches!(places.target, Target::Tags(_))
        };
        self.with_entry(id, has_code).unwrap_or(false)
    }

    /// The places in the sources that a breakpoint on a line or a function has found.
    pub fn places(&self, id: BreakpointId) -> Vec<Section> {
        self.with_entry(id, |entry| entry.places.sections().cloned().collect()).unwrap_or_default()
    }

    fn with_entry<T>(&self, id: BreakpointId, work: impl FnOnce(&mut Entry) -> T) -> Option<T> {
        self.state.breakpoints.borrow_mut().entries.get_mut(&id).map(work)
    }

    pub(super) fn find(&self, location: &Location) -> Places {
        let mut places = Places { target: location.0.clone(), probes: Vec::new() };
        for definition in self.state.code.borrow().definitions() {
            places.resolve_in(definition);
        }
        places
    }

    /// The breakpoints that an arrival at `probe` concerns, each with its condition.
    pub(super) fn armed_at(&self, probe: &Rc<Probe>) -> Vec<(BreakpointId, Option<String>)> {
        let table = self.state.breakpoints.borrow();
        let armed = table.entries.iter().filter(|(_, entry)| {
            !self.state.is_muted.get() && entry.breakpoint.is_enabled && entry.places.include(probe)
        });
        armed.map(|(&id, entry)| (id, entry.breakpoint.condition.clone())).collect()
    }

    pub(super) fn may_inline_condition(&self, id: BreakpointId) -> bool {
        self.with_entry(id, |entry| entry.clean_evaluations).flatten() >= Some(TRIAL_EVALUATIONS)
    }

    /// Evaluates a condition that is not inline, and promotes it when it has passed its trial.
    pub(super) fn try_condition(&self, id: BreakpointId, text: &str) -> Result<Value, GuestError> {
        self.state.met_breakpoint.set(false);
        let result = self.evaluate_here(text);
        let is_clean = !self.state.met_breakpoint.get();
        let count = self.with_entry(id, |entry| {
            entry.clean_evaluations = entry.clean_evaluations.filter(|_| is_clean).map(|it| it + 1);
            entry.clean_evaluations
        });
        if count.flatten() == Some(TRIAL_EVALUATIONS) {
            self.update_watches();
        }
        result
    }

    /// A broken condition counts as true, so that its author finds out.
    pub(super) fn holds(&self, condition: &str, result: Result<Value, GuestError>) -> bool {
        let problem = match result {
            Ok(Value::TRUE) => return true,
            Ok(Value::FALSE) => return false,
            Ok(other) => format!("is no boolean but a {}", values::type_name(self.engine, other)),
            Err(error) => format!("failed: {error}"),
        };
        self.tell(Notice::Warning(format!("The breakpoint's condition `{condition}` {problem}")));
        true
    }

    /// Counts a hit, logs if that is the breakpoint's job, and says whether to halt.
    pub(super) fn hit(&self, id: BreakpointId) -> bool {
        let acting = self.with_entry(id, |entry| {
            entry.hits += 1;
            let Breakpoint { hit_condition, log_message, is_one_shot, .. } = &entry.breakpoint;
            hit_condition.accepts(entry.hits).then(|| (log_message.clone(), *is_one_shot))
        });
        let Some((log_message, is_one_shot)) = acting.flatten() else { return false };
        if is_one_shot {
            self.remove_breakpoint(id);
        }
        let Some(message) = log_message else { return true };
        let show = |expression: &str| match self.evaluate_here(expression) {
            Ok(value) => values::text(self.engine, value),
            Err(error) => format!("<{error}>"),
        };
        self.tell(Notice::Logged(message.fill_in(show)));
        false
    }
}
