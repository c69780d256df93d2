//! Counts executions by the type of node.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use seaglass_engine::instrument::{Attached, Probe, Tool};
use seaglass_engine::{Engine, Tags};

/// A [`Tool`] with one inline counter for each type of node. It displays as its report.
#[derive(Default)]
pub struct NodeCounter {
    only: Option<Tags>,
    counters: RefCell<BTreeMap<&'static str, Rc<Cell<u64>>>>,
}

impl NodeCounter {
    /// Counts the nodes that have one of the tags in `only`, or else all nodes.
    pub fn new(only: Option<Tags>) -> Self {
        Self { only, ..Self::default() }
    }

    /// Each type of node that has run, and how often, most often first.
    pub fn counts(&self) -> Vec<(&'static str, u64)> {
        let counters = self.counters.borrow();
        let all = counters.iter().map(|(&node_type, counter)| (node_type, counter.get()));
        let mut counts: Vec<_> = all.filter(|&(_, count)| count > 0).collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }
}

impl Tool for NodeCounter {
    fn instrument(&self, engine: &Engine, probe: &Rc<Probe>) -> Option<Attached> {
        self.only.is_none_or(|tags| probe.tags().intersects(tags)).then(|| {
            let counter = self.counters.borrow_mut().entry(probe.node_type()).or_default().clone();
            probe.attach_counter(engine, counter)
        })
    }

    fn reset(&self) {
        self.counters.borrow().values().for_each(|counter| counter.set(0));
    }
}

impl fmt::Display for NodeCounter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.only {
            None => writeln!(out, "\nExecution counts by node type:")?,
            Some(tags) => {
                let names: Vec<&str> = tags.iter_names().map(|(name, _)| name).collect();
                writeln!(out, "\n\"{}\"-tagged execution counts by node type:", names.join("|"))?;
            }
        }
        let mut counts = self.counts().into_iter();
        counts.try_for_each(|(node_type, count)| writeln!(out, "{count:12} : {node_type}"))
    }
}
