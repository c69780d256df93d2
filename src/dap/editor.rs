//! The way to the editor. Its messages come from two processes, and are numbered here.

use std::io;

use seaglass_tools::debugger::adapter::write_message;
use serde_json::{Value, json};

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

    pub(super) fn emit(&mut self, event: &str, body: Value) -> io::Result<()> {
        self.send(json!({ "type": "event", "event": event, "body": body }))
    }

    pub(super) fn respond(
        &mut self,
        request: &Value,
        answer: Result<Value, String>,
    ) -> io::Result<()> {
        let mut response = json!({
            "type": "response",
            "request_seq": request["seq"].as_i64().unwrap_or(0),
            "command": request["command"].as_str().unwrap_or_default(),
            "success": answer.is_ok(),
        });
        match answer {
            Ok(body) => response["body"] = body,
            Err(why) => (response["message"], response["body"]) = (why.into(), json!({})),
        }
        self.send(response)
    }
}
