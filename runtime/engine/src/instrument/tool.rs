//! The life of a tool that collects data: installed, enabled and disabled at will, then disposed.
//!
//! Installing takes the tool and disposing takes the installation, so a tool cannot be enabled
//! before the one or after the other.

use std::rc::Rc;

use super::{Attached, Binding, Probe, Subscription};
use crate::Engine;

/// Something that collects data through instruments.
pub trait Tool: 'static {
    /// Hears of each probe once, whether the tool is enabled or not.
    fn discover(&self, _engine: &Engine, _probe: &Rc<Probe>) {}

    /// Attaches its instrument to a probe that it wants. It is asked again whenever it is enabled.
    fn instrument(&self, engine: &Engine, probe: &Rc<Probe>) -> Option<Attached>;

    /// Drops the data that it has collected.
    fn reset(&self);
}

/// A tool that is at work in an engine.
pub struct Installed<T> {
    tool: Rc<T>,
    discovery: Subscription,
    /// A disabled tool has no instruments, and so costs nothing.
    instruments: Option<Binding>,
}

impl<T: Tool> Installed<T> {
    pub(crate) fn new(engine: &Engine, tool: T) -> Self {
        let tool = Rc::new(tool);
        let discoverer = Rc::clone(&tool);
        let discovery = Subscription::following_probes(engine, move |engine, probe| {
            discoverer.discover(engine, probe)
        });
        let mut installed = Installed { tool, discovery, instruments: None };
        installed.enable(engine);
        installed
    }

    /// The tool, with its data so far.
    pub fn tool(&self) -> &T {
        &self.tool
    }

    /// Whether it is collecting.
    pub fn is_enabled(&self) -> bool {
        self.instruments.is_some()
    }

    /// Has it collect again.
    pub fn enable(&mut self, engine: &Engine) {
        let tool = Rc::clone(&self.tool);
        self.instruments.get_or_insert_with(|| {
            Binding::new(engine, move |engine, probe| tool.instrument(engine, probe))
        });
    }

    /// Has it collect nothing, and keep its data.
    pub fn disable(&mut self, engine: &Engine) {
        if let Some(instruments) = self.instruments.take() {
            instruments.dispose(engine);
        }
    }

    /// Drops its data. It stays enabled or disabled.
    pub fn reset(&self) {
        self.tool.reset();
    }

    /// Takes it out of the engine, and gives it back with its data.
    pub fn dispose(mut self, engine: &Engine) -> Rc<T> {
        self.disable(engine);
        self.discovery.cancel(engine);
        self.tool
    }
}
