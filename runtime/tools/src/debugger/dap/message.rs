//! The adapter's messages. Whoever sends one gives it its `seq`.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

/// The response to a request: its body, or why it is refused.
pub fn response(request: &Json, answer: Result<Json, String>) -> Json {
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
    response
}

/// The event of this name.
pub fn event(name: &str, body: Json) -> Json {
    json!({ "type": "event", "event": name, "body": body })
}

/// Writes a message in one piece.
pub fn write_message(output: &mut impl Write, message: &Json) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
