//! The way to the editor. Its messages come from two processes, and are numbered here.

use std::io;

use seaglass_tools::debugger::adapter::{event, response, write_message};
use serde_json::Value;

#[derive(Default)]
pub(super) struct Editor {
    messages_sent: u64,
}

impl Editor {
    pub(super) fn send(&mut self, mut message: Value) -> io::Result<()> {
        self.messages_sent += 1;
        message["seq"] = self.messages_sent.into();
        write_message(&mut io::stdout().lock(), &message)
    }

    pub(super) fn emit(&mut self, name: &str, body: Value) -> io::Result<()> {
        self.send(event(name, body))
    }

    pub(super) fn respond(
        &mut self,
        request: &Value,
        answer: Result<Value, String>,
    ) -> io::Result<()> {
        self.send(response(request, answer))
    }
}
