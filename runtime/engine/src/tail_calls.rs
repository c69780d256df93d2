//! Tail calls. A function that makes one ends, with a *pending call* as its result: a record of the
//! callee and the arguments. The nearest inner call below makes it, and then any that comes of that.
//!
//! No node ever holds a pending call, since it travels to the function's root as an exit does.
//! Compiled code seldom makes one: see `evaluate::tail_calls`.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use seaglass_heap::{Exhausted, Family, Heap, Mutability, Record, Shape, Value};

use crate::assumption::Assumption;
use crate::code::CodeSlot;
use crate::function::CallTarget;

/// The member that says what to call: a function, or the number of a call target.
pub(crate) const CALLEE: usize = 0;
pub(crate) const FIRST_ARGUMENT: usize = 1;

/// The pending call that a function has ended with, if it has.
#[inline]
pub(crate) fn pending(result: Value) -> Option<Record> {
    if result.is_family(Family::TAIL_CALL) { result.as_record() } else { None }
}

pub(crate) struct TailCalls {
    /// Whether any function has ended with a pending call. Until then, compiled code relies on
    /// `none_yet` instead of looking at the result of an indirect call.
    pub(crate) are_made: Cell<bool>,
    pub(crate) none_yet: Rc<Assumption>,
    /// By the number of arguments.
    shapes: RefCell<FxHashMap<usize, Shape>>,
    /// A pending call names a target, not just its function, so that it reaches its site's own copy.
    targets: RefCell<Vec<Rc<CallTarget>>>,
}

/// What one call target has to do with tail calls.
#[derive(Default)]
pub(crate) struct TailState {
    number: OnceCell<Value>,
    code_for_last_calls: OnceCell<Rc<CodeSlot>>,
    /// If tail calls are known to lead back to it, which parameters then get other values.
    pub(crate) changing: RefCell<Option<Vec<bool>>>,
}

impl TailState {
    /// A target's usual code makes its tail calls itself. After a last call that would leave the
    /// caller's frame on the stack, so there is code for those that only hands them down.
    pub(crate) fn code_for_last_calls(&self) -> &Rc<CodeSlot> {
        self.code_for_last_calls.get_or_init(CodeSlot::for_last_calls)
    }
}

impl TailCalls {
    pub(crate) fn new() -> Self {
        let (are_made, shapes, targets) = Default::default();
        Self { are_made, none_yet: Assumption::new("no tail calls".to_owned()), shapes, targets }
    }

    pub(crate) fn shape(&self, heap: &Heap, arguments: usize) -> Result<Shape, Exhausted> {
        let mut shapes = self.shapes.borrow_mut();
        if let Some(known) = shapes.get(&arguments) {
            return Ok(known.clone());
        }
        let mut members = vec![("argument", Mutability::Final); FIRST_ARGUMENT + arguments];
        members[CALLEE].0 = "callee";
        let shape = heap.record_shape("TailCall", Family::TAIL_CALL, &members)?;
        shapes.insert(arguments, shape.clone());
        Ok(shape)
    }

    pub(crate) fn number_of(&self, target: &Rc<CallTarget>) -> Value {
        *target.tail.number.get_or_init(|| {
            let mut targets = self.targets.borrow_mut();
            targets.push(Rc::clone(target));
            Value::wrapping_small(targets.len() as i64 - 1)
        })
    }

    /// The target that has this number, if it is one.
    #[inline]
    pub(crate) fn target(&self, callee: Value) -> Option<Rc<CallTarget>> {
        self.targets.borrow().get(callee.as_small()? as usize).cloned()
    }
}
