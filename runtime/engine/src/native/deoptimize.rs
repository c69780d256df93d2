//! From a compiled activation's record to interpreter frames.

use std::collections::VecDeque;
use std::rc::Rc;

use seaglass_compiler::{FrameLayout, Site, Source};
use seaglass_heap::{Heap, Root, Shape, ShapeId, Value};

use super::{code_of, hold, link, run_for};
use crate::engine::{Compiled, LINK_VALUES, Link, ResumePoint, SavedFrame, bottom};
use crate::{Engine, GuestError, interpret};

/// The address of one of a record's values.
pub(super) fn address(record: *const Link, index: usize) -> *mut Value {
    record
        .wrapping_add(1)
        .cast::<Value>()
        .wrapping_sub(LINK_VALUES as usize)
        .wrapping_add(index)
        .cast_mut()
}

/// The value that `source` gives in this record, unless it is an object that was removed.
pub(super) fn read(record: *const Link, source: Source) -> Option<Value> {
    // SAFETY: the source belongs to the record's site, which has filled that word.
    let word = |index: usize| unsafe { address(record, index).read() };
    match source {
        Source::Constant(value) => Some(value),
        Source::Word(index) => Some(word(index)),
        Source::Integer(index) => Some(Value::wrapping_small(word(index).bits() as i64)),
        Source::Object(_) => None,
    }
}

/// Where a frame's variable is.
pub(super) fn variable(point: &ResumePoint, frame: &FrameLayout, slot: usize) -> Source {
    let Some(memory) = &point.in_memory else { return frame.values[slot] };
    let held = memory.held.iter().position(|&held| held == slot);
    held.map_or(Source::Word(memory.first_word + slot), |index| frame.values[index])
}

/// A removed object, without the values that it holds, since those may lead back to it.
fn blank(heap: &Heap, record: *const Link, shape: &Shape, fields: &[Source]) -> Value {
    match shape.id() {
        ShapeId::FLOAT => {
            let bits = read(record, fields[0]).expect("a box's float is in the record").bits();
            heap.new_float(f64::from_bits(bits))
        }
        id if id.is_vector() => {
            heap.new_vector(shape, fields.len()).expect("small cells are never refused").value()
        }
        id if id.is_fixed() => heap.new_record(shape, []).value(),
        _ => heap.new_object(shape).value(),
    }
}

/// The frames of a record, with the objects that escape analysis removed built after all.
pub(super) fn rebuild(
    engine: &Engine,
    record: *const Link,
    code: &Compiled,
    site: &Site,
) -> VecDeque<SavedFrame> {
    let heap = engine.heap();
    let blank = |(shape, fields): &(Shape, Vec<Source>)| blank(heap, record, shape, fields);
    let objects: Vec<Root> = site.objects.iter().map(|each| heap.root(blank(each))).collect();
    let value = |&source: &Source| match source {
        Source::Object(index) => objects[index].get(),
        _ => read(record, source).expect("only a removed object is not in the record"),
    };
    for ((shape, sources), object) in site.objects.iter().zip(&objects) {
        let object = object.get();
        let fields = sources.iter().map(value).enumerate();
        if let Some(object) = object.as_object() {
            for field in shape.fields() {
                object.set_field(field.slot, value(&sources[field.slot]));
            }
        } else if let Some(record) = object.as_record() {
            fields.for_each(|(slot, member)| record.set(slot, member));
        } else if let Some(vector) = object.as_vector() {
            fields.for_each(|(index, item)| vector.set(index, item));
        }
    }
    let frames = site.frames.iter().map(|frame| {
        let point = Rc::clone(code.point(frame.point));
        let slots = point.target.signature().variables.len();
        let held = point.in_memory.as_ref().map_or(slots, |memory| memory.held.len());
        let variables = (0..slots).map(|slot| variable(&point, frame, slot));
        let sources = variables.chain(frame.values[held..].iter().copied());
        SavedFrame { values: sources.map(|source| heap.root(value(&source))).collect(), point }
    });
    frames.collect()
}

/// Finishes the activation of `record` in the interpreter, and returns what it should return.
pub(super) fn take_over(engine: &Engine, record: *const Link) -> Value {
    // Holding the code keeps it from being freed, though its record has left the chain.
    let (code, index) = code_of(engine, record).expect("compiled code passes its own record");
    let site = &code.machine_code.sites()[index];
    if let Some(refutation) = &site.refutation {
        let word = |index| read(record, Source::Word(index)).expect("a word is in the record");
        return hold(
            engine,
            Err(engine.journal.stop_for_wrong_belief(
                &code.report,
                site,
                &refutation.explain(word),
            )),
        );
    }
    let caller = link(record).map_or(bottom(), |link| link.caller);
    let already_rebuilt = engine.stack.rebuilt.borrow_mut().remove(&record);
    let held = match engine.stack.held.take() {
        Some(Err(error))
            if !code.is_loop
                && !code.dependencies.has_instruments()
                && !site.frames.iter().any(|frame| code.point(frame.point).handles_errors())
                && engine.hooks.trap_for(&error).is_none() =>
        {
            return hold(engine, Err(unwind(&code, site, error)));
        }
        held => held,
    };
    let frames = already_rebuilt.unwrap_or_else(|| rebuild(engine, record, &code, site));
    engine.code.note_deoptimization(&code, site);
    if code.is_loop {
        engine.stack.from_loop.set(frames);
        engine.stack.held.set(held);
        return Value::UNWIND;
    }
    run_for(engine, caller, || interpret::resume(engine, frames, held))
}

/// With no instrument or handler to tell, all that an error does to a frame is note its place. Skipping
/// replay matters when a stack overflow leaves millions of frames.
fn unwind(code: &Compiled, site: &Site, mut error: GuestError) -> GuestError {
    for frame in site.frames.iter().rev() {
        let point = code.point(frame.point);
        error.pass_node(point.target.signature().section_at(point.place).as_ref());
        error.leave_function(point.target.signature());
    }
    error
}
