//! `seaglass dap`: a debug adapter on standard input and output, which launches the program.
//!
//! The program runs in a process of its own, as `seaglass run --dap=0`, so that it cannot write into
//! the conversation and can always be ended. This process answers until that one listens, and then
//! passes messages on in both directions.

mod editor;
mod program;
mod session;

use std::io::{self, BufRead};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use anyhow::Context;
use seaglass_tools::debugger::adapter::{MOST_REQUEST_BYTES, read_message};
use serde_json::Value;

use self::session::Session;
use crate::platform::HeldSignals;

/// A program that prints faster than the editor reads has to wait.
const MOST_QUEUED: usize = 64;
const SIGNAL_POLL: Duration = Duration::from_millis(100);

/// Debug a program from an editor, over standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "An editor starts this command, and names the program in its launch request:
{ \"program\": \"samples/debugging.sl\", \"stopOnEntry\": true }

Example:
  seaglass dap"
)]
pub(crate) struct Arguments {}

/// What the threads that read have to tell.
enum News {
    Request(Value),
    /// With why, unless it just closed the stream.
    EditorLeft(Option<io::Error>),
    /// A response or an event.
    Answer(Value),
    Printed(Stream, String),
    /// One of the program's streams, or the connection to it, has ended.
    Closed,
}

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Output,
    Errors,
}

pub(crate) fn execute(Arguments {}: Arguments) -> anyhow::Result<ExitCode> {
    // Declared first, so that the program is ended before a signal ends this process.
    let signals = HeldSignals::hold()?;
    let (sender, news) = mpsc::sync_channel(MOST_QUEUED);
    let mut session = Session::new(sender.clone());
    std::thread::Builder::new().spawn(move || {
        let ending = relay(&mut io::stdin().lock(), MOST_REQUEST_BYTES, &sender, News::Request);
        _ = sender.send(News::EditorLeft(ending.err()));
    })?;
    while signals.pending().is_none() && !session.is_over() {
        match news.recv_timeout(SIGNAL_POLL) {
            Ok(News::Request(request)) => session.take_request(request)?,
            Ok(News::Answer(answer)) => session.take_answer(answer)?,
            Ok(News::Printed(stream, text)) => session.take_text(stream, &text)?,
            Ok(News::Closed) => session.take_closing()?,
            Ok(News::EditorLeft(Some(error))) => {
                return Err(error).context("cannot read a message of the Debug Adapter Protocol");
            }
            Ok(News::EditorLeft(None)) | Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Sends on each message of a stream. One that is no JSON goes as null.
fn relay(
    input: &mut impl BufRead,
    most_bytes: usize,
    sender: &SyncSender<News>,
    wrap: fn(Value) -> News,
) -> io::Result<()> {
    while let Some(bytes) = read_message(input, most_bytes)?
        && sender.send(wrap(serde_json::from_slice(&bytes).unwrap_or_default())).is_ok()
    {}
    Ok(())
}
