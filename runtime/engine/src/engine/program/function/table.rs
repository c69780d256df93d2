//! The engine's table of functions.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_heap::Value;

use super::splitting::Copies;
use super::{Build, CallTarget, Definition};
use crate::assumption::Assumption;
use crate::{Budget, Charge, Signature};

/// About what a name's entry takes.
const FUNCTION_BYTES: usize = 384;

pub(crate) struct Function {
    name: Arc<str>,
    target: RefCell<Option<Rc<CallTarget>>>,
    pub(crate) same_target: Rc<Assumption>,
    /// A name is never forgotten, since any value may stand for it.
    _charge: Charge,
}

impl Function {
    #[inline]
    pub(crate) fn target(&self) -> Option<Rc<CallTarget>> {
        self.target.borrow().clone()
    }
}

#[derive(Default)]
pub(crate) struct Functions {
    by_index: RefCell<Vec<Rc<Function>>>,
    by_name: RefCell<FxHashMap<Arc<str>, Value>>,
    targets_made: Cell<u32>,
    pub(crate) nodes_defined: Cell<usize>,
}

impl Functions {
    /// The tree that a function has now.
    #[inline]
    pub(crate) fn target(&self, function: Value) -> Option<Rc<CallTarget>> {
        self.by_index.borrow().get(function.as_function()? as usize)?.target()
    }

    pub(crate) fn get(&self, function: Value) -> Option<Rc<Function>> {
        self.by_index.borrow().get(function.as_function()? as usize).cloned()
    }

    pub(crate) fn give_name(&self, function: Value, name: &str) {
        self.by_name.borrow_mut().insert(name.into(), function);
    }

    pub(crate) fn by_name(&self, name: &str) -> Option<Value> {
        self.by_name.borrow().get(name).copied()
    }

    pub(crate) fn add(&self, name: &str, budget: &Budget) -> Value {
        let mut by_index = self.by_index.borrow_mut();
        let name = Arc::<str>::from(name);
        let function = Value::function(by_index.len() as u32);
        let same_target = Assumption::new(name.to_string());
        let _charge = budget.charge(FUNCTION_BYTES + 2 * name.len());
        by_index.push(Rc::new(Function { name, target: RefCell::new(None), same_target, _charge }));
        function
    }

    pub(crate) fn named(&self) -> Vec<(Arc<str>, Value)> {
        let by_name = self.by_name.borrow();
        let defined = by_name.iter().filter(|&(_, &function)| self.definition(function).is_some());
        let mut named: Vec<_> = defined.map(|(name, &value)| (Arc::clone(name), value)).collect();
        named.sort_by(|a, b| a.0.cmp(&b.0));
        named
    }

    pub(crate) fn name_of(&self, function: Value) -> Option<Arc<str>> {
        Some(Arc::clone(&self.get(function)?.name))
    }

    pub(crate) fn definition(&self, function: Value) -> Option<Rc<Definition>> {
        Some(Rc::clone(&self.get(function)?.target()?.definition))
    }

    pub(crate) fn definitions(&self) -> Vec<Rc<Definition>> {
        let functions = self.by_index.borrow();
        functions
            .iter()
            .filter_map(|function| Some(Rc::clone(&function.target()?.definition)))
            .collect()
    }

    /// Code for a function, which does not have it yet.
    pub(crate) fn new_definition(
        &self,
        value: Value,
        signature: Signature,
        build: Box<Build>,
    ) -> (Rc<Function>, Rc<Definition>) {
        let function = self.get(value).expect("only a function can be given code");
        let is_anonymous = self.by_name(&function.name) != Some(value);
        let definition = Rc::new(Definition {
            function: value,
            same_instruments: Assumption::new(format!("instruments of {}", signature.name)),
            signature: Arc::new(signature),
            probes: RefCell::default(),
            frames_rebuilt: Cell::new(0),
            compiled_before: function.target().map_or(0, |old| {
                old.definition
                    .compiled_before
                    .saturating_add(old.definition.is_compiled.get().into())
            }),
            is_compiled: Cell::new(false),
            is_replaced: Cell::new(false),
            leaves_tail_calls: Cell::new(false),
            same_target: Rc::clone(&function.same_target),
            clears_variables: Cell::new(false),
            copies: Copies::default(),
            is_anonymous,
            build,
            charge: OnceCell::new(),
        });
        (function, definition)
    }

    /// Gives a function the first tree of its new code, and returns the one that it had.
    pub(crate) fn install(
        &self,
        function: &Function,
        target: Rc<CallTarget>,
        budget: &Budget,
    ) -> Option<Rc<CallTarget>> {
        let definition = &target.definition;
        definition.charge.get_or_init(|| budget.charge(definition.bytes()));
        definition.signature.section.iter().for_each(|at| at.source.charge_to(budget));
        self.nodes_defined.update(|count| count + definition.node_count());
        function.target.replace(Some(target))
    }

    pub(super) fn next_target_id(&self) -> u32 {
        self.targets_made.update(|count| count.wrapping_add(1));
        self.targets_made.get()
    }
}

/// A tree holds the functions that it calls, so recursion makes cycles.
impl Drop for Functions {
    fn drop(&mut self) {
        self.by_index.get_mut().iter().for_each(|function| drop(function.target.take()));
    }
}
