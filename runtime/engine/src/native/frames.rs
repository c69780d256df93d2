//! The guest stack, as builtins and tools see it.
//!
//! Interpreted, compiled and inlined frames look alike. Reading a compiled frame costs it nothing.
//! Writing one, or reading an object that escape analysis removed, rebuilds that activation's
//! frames and has it go on in the interpreter. A function that this keeps happening to is compiled
//! again with its frames *exposed*: during a call, all its variables are in its record.

use std::rc::Rc;

use seaglass_heap::Value;

use super::{deoptimize, link};
use crate::engine::{Activation, CallTarget, Compiled, Frame, Link, ResumePoint, SavedFrame};
use crate::{Child, Definition, Engine, GuestError, Section, interpret};

/// The active guest calls, innermost first.
#[derive(Clone)]
pub struct Frames<'stack> {
    engine: &'stack Engine,
    next: *const Link,
    /// How many of the frames in the next record have been visited.
    inlined_seen: usize,
}

/// One active guest call.
#[derive(Clone)]
pub struct FrameRef<'stack> {
    engine: &'stack Engine,
    kind: Kind<'stack>,
}

#[derive(Clone)]
enum Kind<'stack> {
    Interpreted(&'stack Frame<'stack>),
    Compiled(CompiledFrame),
}

#[derive(Clone)]
struct CompiledFrame {
    record: *const Link,
    code: Rc<Compiled>,
    site: usize,
    /// Which of the site's frames this is.
    depth: usize,
}

impl<'stack> Frames<'stack> {
    pub(crate) fn of(engine: &'stack Engine) -> Self {
        Self { engine, next: engine.stack.top(), inlined_seen: 0 }
    }
}

impl<'stack> Iterator for Frames<'stack> {
    type Item = FrameRef<'stack>;

    fn next(&mut self) -> Option<FrameRef<'stack>> {
        let (record, caller) = (self.next, link(self.next)?.caller);
        // SAFETY: the pointer came from the chain, whose calls outlive this iterator.
        let kind = match unsafe { Activation::at(record) }? {
            Activation::Interpreted(frame) => Kind::Interpreted(frame),
            Activation::Compiled(number, site) => {
                let code = self.engine.code.by_number(number);
                self.inlined_seen += 1;
                let depth = code.machine_code.sites()[site].frames.len() - self.inlined_seen;
                Kind::Compiled(CompiledFrame { record, code, site, depth })
            }
        };
        if !matches!(kind, Kind::Compiled(CompiledFrame { depth: 1.., .. })) {
            (self.next, self.inlined_seen) = (caller, 0);
        }
        Some(FrameRef { engine: self.engine, kind })
    }
}

impl CompiledFrame {
    fn layout(&self) -> &seaglass_compiler::FrameLayout {
        &self.code.machine_code.sites()[self.site].frames[self.depth]
    }

    fn point(&self) -> &ResumePoint {
        self.code.point(self.layout().point)
    }

    /// A variable, unless it is an object that was removed.
    fn read(&self, slot: usize) -> Option<Value> {
        deoptimize::read(self.record, deoptimize::variable(self.point(), self.layout(), slot))
    }

    fn write(&self, engine: &Engine, slot: usize, value: Value) {
        let memory = self.point().in_memory.as_ref().filter(|memory| !memory.held.contains(&slot));
        match memory.filter(|_| !self.is_rebuilt(engine)) {
            // SAFETY: the record has this word, and its code loads it afresh after the call.
            Some(memory) => unsafe {
                deoptimize::address(self.record, memory.first_word + slot).write(value);
            },
            None => {
                let root = engine.heap().root(value);
                self.with_rebuilt(engine, |saved| saved.values[slot] = root);
            }
        }
    }

    fn is_rebuilt(&self, engine: &Engine) -> bool {
        engine.stack.rebuilt.borrow().contains_key(&self.record)
    }

    fn with_rebuilt<T>(&self, engine: &Engine, work: impl FnOnce(&mut SavedFrame) -> T) -> T {
        if !self.is_rebuilt(engine) {
            let frames = deoptimize::rebuild(
                engine,
                self.record,
                &self.code,
                &self.code.machine_code.sites()[self.site],
            );
            engine.stack.rebuilt.borrow_mut().insert(self.record, frames);
            engine.stack.mark_down_to(self.record);
            engine.code.note_rebuilt_frame(&self.code, &self.point().target.definition);
        }
        let mut rebuilt = engine.stack.rebuilt.borrow_mut();
        work(&mut rebuilt.get_mut(&self.record).expect("it was just rebuilt")[self.depth])
    }
}

impl FrameRef<'_> {
    fn target(&self) -> &Rc<CallTarget> {
        match &self.kind {
            Kind::Interpreted(frame) => frame.target,
            Kind::Compiled(frame) => &frame.point().target,
        }
    }

    /// The code that it runs.
    pub fn definition(&self) -> &Rc<Definition> {
        &self.target().definition
    }

    /// The name of the tree that it runs: the function's, with `<split-N>` for a copy.
    pub fn tree_name(&self) -> &str {
        &self.target().name
    }

    /// Whether it is running as machine code.
    pub fn is_compiled(&self) -> bool {
        matches!(self.kind, Kind::Compiled(_))
    }

    /// Where it is: at a call, at the node of an event, or at the loop or the function of a
    /// safepoint. A builtin is nowhere.
    pub fn section(&self) -> Option<Section> {
        self.target().signature().section_at(match &self.kind {
            Kind::Interpreted(frame) => frame.place.get(),
            Kind::Compiled(frame) => frame.point().place,
        })
    }

    /// A variable's value, or `None` if it has not been written or there is no such slot.
    pub fn get(&self, slot: usize) -> Option<Value> {
        self.target().signature().variables.get(slot)?;
        let value = match &self.kind {
            Kind::Interpreted(frame) => frame.slots[slot].get(),
            Kind::Compiled(frame) => {
                frame.read(slot).filter(|_| !frame.is_rebuilt(self.engine)).unwrap_or_else(|| {
                    frame.with_rebuilt(self.engine, |saved| saved.values[slot].get())
                })
            }
        };
        Some(value).filter(|&value| value != Value::ABSENT)
    }

    /// The value of one of its signature's captures, or `None` if there is no such.
    pub fn captured(&self, index: usize) -> Option<Value> {
        let capture = self.target().signature().captures.get(index)?;
        let closure = self.get(capture.holder)?.as_record()?;
        let value = (capture.member < closure.length()).then(|| closure.get(capture.member));
        value.filter(|&value| value != Value::ABSENT)
    }

    /// Writes a variable. Panics if there is no such slot, or the value is `ABSENT`.
    pub fn set(&self, slot: usize, value: Value) {
        assert!(
            slot < self.target().signature().variables.len() && value.is(crate::Kinds::PRESENT)
        );
        match &self.kind {
            Kind::Interpreted(frame) => frame.slots[slot].set(value),
            Kind::Compiled(frame) => frame.write(self.engine, slot, value),
        }
    }

    /// Runs an expression that was parsed for this frame's definition, on this frame's variables.
    pub fn evaluate(&self, expression: &Child) -> Result<Value, GuestError> {
        let copy = self.engine.heap().slots(self.target().signature().variables.len())?;
        let slots = || copy.iter().enumerate();
        slots().for_each(|(slot, value)| value.set(self.get(slot).unwrap_or(Value::ABSENT)));
        let outcome = interpret::run_expression(self.engine, self.target(), &copy, expression);
        for (slot, value) in slots() {
            if value.get() != Value::ABSENT && self.get(slot) != Some(value.get()) {
                self.set(slot, value.get());
            }
        }
        outcome
    }
}
