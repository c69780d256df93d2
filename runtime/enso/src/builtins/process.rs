//! The builtins that reach outside the program: streams, clocks, and the end of the run.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::{Instant, UNIX_EPOCH};

use seaglass_engine::{GuestError, Value};

use super::{Answer, Context};
use crate::Enso;

fn write(stream: &mut dyn Write, text: &str) -> Answer {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Ok(()) => Ok(Value::NULL),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            Err(GuestError::exit(GuestError::BROKEN_PIPE_STATUS).into())
        }
        Err(error) => Err(GuestError::new(format!("Cannot print: {error}")).into()),
    }
}

pub(super) fn print(cx: Context<'_>, [text]: [Value; 1]) -> Answer {
    write(&mut *cx.engine.language_as::<Enso>().output.borrow_mut(), cx.text(text)?)
}

pub(super) fn print_err(cx: Context<'_>, [text]: [Value; 1]) -> Answer {
    write(&mut io::stderr(), cx.text(text)?)
}

pub(super) fn nano_time(_: Context<'_>, []: [Value; 0]) -> Answer {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok(Value::wrapping_small(ORIGIN.elapsed().as_nanos() as i64))
}

pub(super) fn milliseconds(_: Context<'_>, []: [Value; 0]) -> Answer {
    Ok(Value::wrapping_small(UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64))
}

pub(super) fn exit(cx: Context<'_>, [status]: [Value; 1]) -> Answer {
    Err(GuestError::exit(cx.count(status)? as i32).into())
}
