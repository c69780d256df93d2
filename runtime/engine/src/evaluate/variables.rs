//! Where a function's variables are, on one path.
//!
//! A variable is usually *held*: it is only a name for a node. But every frame state lists the held
//! variables and every loop gives them phis, so a long function with many would compile in quadratic
//! time. Such a function gives each variable a word of the native frame, and holds only a few: those
//! that it has used last, or in a loop those that it names most outside its inner loops. The word of
//! a held variable may be out of date.
//!
//! A function that exposes its frames has such words too, and holds nothing during a call.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use seaglass_compiler::{NodeId, Op};
use seaglass_heap::Value;

use super::Evaluator;
use crate::Child;
use crate::engine::{InMemory, outside_inner_loops};

#[derive(Clone, Default)]
pub(super) struct Variables {
    /// The values of those that are held.
    pub(super) values: Vec<NodeId>,
    /// If not all are, which. The one that was used last is last.
    pub(super) in_memory: Option<InMemory>,
}

impl Variables {
    /// The slots of those that are held, if not all are.
    pub(super) fn held(&self) -> Option<&[usize]> {
        Some(&self.in_memory.as_ref()?.held)
    }

    fn release(&mut self, slot: usize) -> Option<NodeId> {
        let held = &mut self.in_memory.as_mut()?.held;
        let index = held.iter().position(|&other| other == slot)?;
        held.remove(index);
        Some(self.values.remove(index))
    }

    fn hold(&mut self, slot: usize, value: NodeId) {
        self.in_memory.iter_mut().for_each(|memory| memory.held.push(slot));
        self.values.push(value);
    }
}

impl Evaluator {
    /// How many variables are held by a function that has too many.
    fn few(&self) -> usize {
        self.engine.options.held_variables as usize / 2
    }

    /// Gives the running function its variables. Those past the arguments are unwritten.
    pub(super) fn declare_variables(&mut self, arguments: &[NodeId]) {
        let count = self.target.signature().variables.len();
        let mut values = arguments.to_vec();
        values.resize(count, self.graph.constant(Value::ABSENT));
        let are_few = count <= self.engine.options.held_variables as usize;
        if are_few && !self.target.definition.exposes_frames() {
            *self.path.variables_mut() = Variables { values, in_memory: None };
            return;
        }
        let first_word = self.graph.reserve_words(count as u32) as usize;
        let in_memory = Some(InMemory { first_word, held: Vec::new() });
        *self.path.variables_mut() = Variables { values: Vec::new(), in_memory };
        values.into_iter().enumerate().for_each(|(slot, value)| self.store(slot, value));
    }

    #[track_caller]
    pub(super) fn read_variable(&mut self, slot: usize) -> NodeId {
        if self.path.variables().held().is_none() {
            return self.path.variables().values[slot];
        }
        self.here();
        let value = self.release_or_load(slot);
        self.write_variable(slot, value);
        value
    }

    #[track_caller]
    pub(super) fn write_variable(&mut self, slot: usize, value: NodeId) {
        let few = self.few();
        let variables = self.path.variables_mut();
        if variables.held().is_none() {
            variables.values[slot] = value;
            return;
        }
        variables.release(slot);
        variables.hold(slot, value);
        if let Some(&[oldest, ..]) = variables.held().filter(|held| held.len() > few) {
            self.here();
            let value = self.release_or_load(oldest);
            self.store(oldest, value);
        }
    }

    /// Makes the path hold just these variables, in this order, so that it can meet another.
    pub(super) fn hold_only(&mut self, slots: &[usize]) {
        let values: Vec<NodeId> = slots.iter().map(|&slot| self.release_or_load(slot)).collect();
        while let Some(&[unwanted, ..]) = self.path.variables().held() {
            let value = self.release_or_load(unwanted);
            self.store(unwanted, value);
        }
        let variables = self.path.variables_mut();
        slots.iter().zip(values).for_each(|(&slot, value)| variables.hold(slot, value));
    }

    /// The variables that are best held while `round` repeats, unless all are held.
    pub(super) fn worth_holding(&self, round: &Child) -> Option<Vec<usize>> {
        self.path.variables().held()?;
        let mut mentions = FxHashMap::<usize, usize>::default();
        for slot in outside_inner_loops(round).filter_map(|child| child.probe.variable_slot()) {
            *mentions.entry(slot).or_default() += 1;
        }
        let mut slots: Vec<usize> = mentions.keys().copied().collect();
        slots.sort_unstable_by_key(|slot| (Reverse(mentions[slot]), *slot));
        slots.truncate(self.few());
        Some(slots)
    }

    fn word_of(&self, slot: usize) -> u32 {
        let memory = self.path.variables().in_memory.as_ref();
        (memory.expect("not all variables are held").first_word + slot) as u32
    }

    fn release_or_load(&mut self, slot: usize) -> NodeId {
        let load = Op::LoadVariable(self.word_of(slot));
        let held = self.path.variables_mut().release(slot);
        held.unwrap_or_else(|| self.graph.append(self.path.block, load, &[]))
    }

    fn store(&mut self, slot: usize, value: NodeId) {
        self.graph.append(self.path.block, Op::StoreVariable(self.word_of(slot)), &[value]);
    }
}
