//! What an engine keeps for its [tail calls](crate::tail_calls).

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use seaglass_heap::{Exhausted, Family, Heap, Mutability, Shape, Value};

use super::CallTarget;
use crate::assumption::Assumption;
use crate::tail_calls::{CALLEE, FIRST_ARGUMENT};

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
