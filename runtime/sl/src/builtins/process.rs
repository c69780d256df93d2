//! The builtins that reach outside the program: streams, the clock, and the end of the run.

use std::io::{self, BufRead, Read, Write};
use std::sync::LazyLock;
use std::time::Instant;

use seaglass_engine::{Engine, GuestError, Kinds, Value};

use super::Outcome;
use crate::values::{self, Style};
use crate::{SimpleLanguage, errors};

/// An endless line would otherwise take all memory. Longer ones come in pieces.
const LONGEST_LINE: u64 = 1 << 28;

pub(crate) fn print_line(engine: &Engine, [value]: [Value; 1]) -> Outcome {
    let line = values::text(engine, value, Style::Printed)?.into_owned() + "\n";
    let mut output = SimpleLanguage::of(engine).output.borrow_mut();
    match output.write_all(line.as_bytes()).and_then(|()| output.flush()) {
        Ok(()) => Ok(value),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            Err(GuestError::exit(GuestError::BROKEN_PIPE_STATUS))
        }
        Err(error) => Err(GuestError::new(format!("Cannot print: {error}"))),
    }
}

/// At the end of the input it is the empty string.
pub(super) fn read_line(engine: &Engine, []: [Value; 0]) -> Outcome {
    let mut input = SimpleLanguage::of(engine).input.borrow_mut();
    let mut line = Vec::new();
    let read = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
    read.map_err(|error| GuestError::new(format!("Cannot read a line: {error}")))?;
    let line =
        line.strip_suffix(b"\n").map_or(&line[..], |line| line.strip_suffix(b"\r").unwrap_or(line));
    Ok(engine.heap().new_text(&String::from_utf8_lossy(line))?)
}

pub(super) fn nano_time(_: &Engine, []: [Value; 0]) -> Outcome {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok(Value::wrapping_small(ORIGIN.elapsed().as_nanos() as i64))
}

pub(super) fn exit(engine: &Engine, [status]: [Value; 1]) -> Outcome {
    Err(match status.as_small() {
        Some(status) => GuestError::exit(status as i32),
        None => errors::type_error(engine, "exit", &[status]),
    })
}

pub(super) fn register_shutdown_hook(engine: &Engine, [hook]: [Value; 1]) -> Outcome {
    if !hook.is(Kinds::FUNCTION) {
        return Err(errors::type_error(engine, "registerShutdownHook", &[hook]));
    }
    let mut hooks = SimpleLanguage::of(engine).shutdown_hooks.borrow_mut();
    // The list has up to twice the room that it uses.
    engine.budget().check_room(2 * size_of_val(hooks.as_slice()))?;
    hooks.push(hook);
    Ok(Value::NULL)
}
