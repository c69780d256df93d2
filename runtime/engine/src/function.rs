//! Guest functions, in three layers:
//!
//! - a *function* is an entry in the engine's table, which a name may lead to. It is what a guest value refers to, and it can
//!   be given new code at any time;
//! - a [`Definition`] is such code, as it was parsed;
//! - a *call target* is one tree built from a definition, with its own profiles and machine code.
//!   Splitting makes more than one.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_heap::Value;

use crate::assumption::Assumption;
use crate::code::CodeSlot;
use crate::instrument::Probe;
use crate::splitting::{Copies, SplitState};
use crate::tail_calls::TailState;
use crate::{Budget, Charge, Child, Engine, Signature, TreeBuilder};

/// Few enough to cost nothing, and more than a look in the debugger takes.
const EXPOSED_AFTER: u32 = 8;

/// About what a name's entry takes, what a tree does however small, and what each of its nodes does
/// with its probe and its syntax.
const FUNCTION_BYTES: usize = 384;
const TREE_BYTES: usize = 1024;
const NODE_BYTES: usize = 320;

type Build = dyn Fn(&mut TreeBuilder<'_>) -> Child;

/// A function's code.
pub struct Definition {
    pub(crate) function: Value,
    /// Shared with compilations, which are reported on another thread.
    pub(crate) signature: Arc<Signature>,
    /// One for each node, in the order in which `build` makes them.
    pub(crate) probes: RefCell<Vec<Rc<Probe>>>,
    pub(crate) same_instruments: Rc<Assumption>,
    /// How often a builtin or a tool has needed one of its compiled frames rebuilt.
    pub(crate) frames_rebuilt: Cell<u32>,
    /// How many of its function's earlier definitions were compiled, and whether it has been.
    pub(crate) compiled_before: u32,
    pub(crate) is_compiled: Cell<bool>,
    pub(crate) is_replaced: Cell<bool>,
    /// Whether it has ever ended by leaving a call to its caller. Until then, compiled callers rely
    /// on `same_target` instead of looking at its result.
    pub(crate) leaves_tail_calls: Cell<bool>,
    pub(crate) same_target: Rc<Assumption>,
    /// Whether the evaluator has seen it take a variable's value away again.
    pub(crate) clears_variables: Cell<bool>,
    pub(crate) copies: Copies,
    is_anonymous: bool,
    build: Box<Build>,
    charge: OnceCell<Charge>,
}

impl Definition {
    /// Its name, source and variables.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// Whether its function is one that cannot be found by its name.
    pub fn is_anonymous(&self) -> bool {
        self.is_anonymous
    }

    /// The probes of its nodes, children before their parents.
    pub fn probes(&self) -> Vec<Rc<Probe>> {
        self.probes.borrow().clone()
    }

    /// Whether its compiled code keeps the variables where they can be read and written.
    pub(crate) fn exposes_frames(&self) -> bool {
        self.frames_rebuilt.get() >= EXPOSED_AFTER
    }

    /// Names and literals are copies of the text, in the syntax and in the nodes.
    fn bytes(&self) -> usize {
        let text = self.signature.section.as_ref().map_or(0, |section| section.text().len());
        TREE_BYTES + self.node_count() * NODE_BYTES + 2 * text
    }

    pub(crate) fn node_count(&self) -> usize {
        self.probes.borrow().len()
    }
}

pub(crate) struct CallTarget {
    pub(crate) id: u32,
    /// The function's name, and for a copy also `<split-N>`.
    pub(crate) name: Arc<str>,
    pub(crate) definition: Rc<Definition>,
    pub(crate) root: Child,
    pub(crate) code: Rc<CodeSlot>,
    pub(crate) splitting: SplitState,
    pub(crate) tail: TailState,
    /// For a copy. The original's is its definition's, which a tool may keep for longer.
    _charge: Charge,
}

impl CallTarget {
    pub(crate) fn new(
        engine: &Engine,
        definition: &Rc<Definition>,
        splitting: SplitState,
    ) -> Rc<Self> {
        let id = engine.functions.next_target_id();
        let name = &definition.signature.name;
        Rc::new(Self {
            id,
            name: if splitting.is_copy() {
                format!("{name} <split-{id}>").into()
            } else {
                Arc::clone(name)
            },
            definition: Rc::clone(definition),
            root: (definition.build)(&mut TreeBuilder::new(engine, Some(definition))),
            code: CodeSlot::new(),
            tail: TailState::default(),
            _charge: engine.budget().charge(if splitting.is_copy() {
                definition.bytes()
            } else {
                0
            }),
            splitting,
        })
    }

    #[inline]
    pub(crate) fn signature(&self) -> &Signature {
        &self.definition.signature
    }
}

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

    fn next_target_id(&self) -> u32 {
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
