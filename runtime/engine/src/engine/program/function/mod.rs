//! Guest functions, in three layers:
//!
//! - a *function* is an entry in the engine's table, which a name may lead to. It is what a guest value refers to, and it can
//!   be given new code at any time;
//! - a [`Definition`] is such code, as it was parsed;
//! - a *call target* is one tree built from a definition, with its own profiles and machine code.
//!   Splitting makes more than one.

pub(crate) mod splitting;
mod table;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use seaglass_heap::Value;

use self::splitting::{Copies, SplitState};
pub(crate) use self::table::{Function, Functions};
use super::{Child, Probe};
use crate::assumption::Assumption;
use crate::code_slot::CodeSlot;
use crate::report::CallNode;
use crate::{CallKind, Charge, Engine, Signature};

/// Few enough to cost nothing, and more than a look in the debugger takes.
const EXPOSED_AFTER: u32 = 8;

/// About what a tree takes however small, and what each of its nodes does with its probe and its syntax.
const TREE_BYTES: usize = 1024;
const NODE_BYTES: usize = 320;

type Build = dyn Fn(&Engine, &Definition) -> Child;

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
            root: (definition.build)(engine, definition),
            code: CodeSlot::for_function(engine.entries.interpreter_entry(CallKind::Inner)),
            tail: TailState::new(engine.entries.interpreter_entry(CallKind::Last)),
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

    pub(crate) fn as_call_node(&self) -> CallNode {
        CallNode::root(Arc::clone(&self.name), self.definition.node_count(), self.id)
    }
}

/// What one call target has to do with tail calls.
pub(crate) struct TailState {
    pub(crate) number: OnceCell<Value>,
    interpreter_entry: usize,
    code_for_last_calls: OnceCell<Rc<CodeSlot>>,
    /// If tail calls are known to lead back to it, which parameters then get other values.
    pub(crate) changing: RefCell<Option<Vec<bool>>>,
}

impl TailState {
    fn new(interpreter_entry: usize) -> Self {
        let (number, code_for_last_calls, changing) = Default::default();
        Self { number, interpreter_entry, code_for_last_calls, changing }
    }

    /// A target's usual code makes its tail calls itself. After a last call that would leave the
    /// caller's frame on the stack, so there is code for those that only hands them down.
    pub(crate) fn code_for_last_calls(&self) -> &Rc<CodeSlot> {
        self.code_for_last_calls.get_or_init(|| CodeSlot::for_function(self.interpreter_entry))
    }
}
