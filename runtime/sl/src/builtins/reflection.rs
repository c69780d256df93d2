//! The builtins with which a program looks at itself, or changes itself.

use seaglass_engine::{Engine, Exhausted, FrameRef, Frames, GuestError, Kinds, Value};

use super::Outcome;
use crate::code::add_code;
use crate::errors;
use crate::values::{Style, Type, text};

pub(super) fn define_function(engine: &Engine, [code]: [Value; 1]) -> Outcome {
    if !code.is(Kinds::TEXT) {
        return Err(errors::type_error(engine, "defineFunction", &[code]));
    }
    add_code(engine, "[defineFunction]", engine.heap().text(code)?)?;
    Ok(code)
}

/// Defines the code's functions, and calls its `main` if it has one.
pub(super) fn eval(engine: &Engine, [language, code]: [Value; 2]) -> Outcome {
    if !language.is(Kinds::TEXT) || !code.is(Kinds::TEXT) {
        return Err(errors::type_error(engine, "eval", &[language, code]));
    }
    let language = engine.heap().text(language)?;
    if language != engine.language().id() {
        return Err(GuestError::new(format!("Unknown language: {language}")));
    }
    let has_main = add_code(engine, "(eval)", engine.heap().text(code)?)?;
    if has_main { engine.call(engine.function("main"), &[]) } else { Ok(Value::NULL) }
}

/// The frames of the running builtin's callers, as far as the next builtin, which is an `eval`.
fn callers(frames: Frames<'_>) -> impl Iterator<Item = FrameRef<'_>> {
    frames.skip(1).take_while(|frame| frame.definition().signature().section.is_some())
}

pub(super) fn stacktrace(engine: &Engine, []: [Value; 0]) -> Outcome {
    let mut trace = String::new();
    // Every frame may show the same long string, so the trace is measured as it grows.
    let add_line = |frame: FrameRef<'_>| -> Result<(), Exhausted> {
        let signature = frame.definition().signature();
        let separator = if trace.is_empty() { "" } else { "\n" };
        trace.extend([separator, "Frame: root ", &signature.name]);
        for (slot, variable) in signature.variables.iter().enumerate() {
            if let Some(value) = frame.get(slot) {
                trace.extend([", ", &variable.name, "=", &text(engine, value, Style::Raw)?]);
            }
            engine.heap().make_room_for(trace.len())?;
        }
        engine.heap().make_room_for(trace.len())
    };
    engine.with_frames(|frames| callers(frames).try_for_each(add_line))?;
    Ok(engine.heap().new_text(&trace)?)
}

/// Sets the caller's first variable named `hello`, if it has one.
pub(super) fn hello_equals_world(engine: &Engine, []: [Value; 0]) -> Outcome {
    let world = engine.heap().new_text("world")?;
    engine.with_frames(|frames| {
        let caller = callers(frames).next()?;
        let variables = &caller.definition().signature().variables;
        variables
            .iter()
            .position(|variable| &*variable.name == "hello")
            .map(|slot| caller.set(slot, world))
    });
    Ok(world)
}

pub(super) fn type_of(_: &Engine, [value]: [Value; 1]) -> Outcome {
    Ok(Type::of(value).map_or(Value::NULL, Type::to_value))
}

pub(super) fn is_instance(engine: &Engine, [expected, value]: [Value; 2]) -> Outcome {
    match Type::from_value(expected) {
        Some(expected) => Ok(Value::boolean(Type::of(value) == Some(expected))),
        None => Err(errors::type_error(engine, "isInstance", &[expected, value])),
    }
}
