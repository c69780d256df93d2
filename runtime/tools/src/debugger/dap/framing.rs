//! The Debug Adapter Protocol's messages on a stream: headers, a blank line, and then JSON.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::debugger::server::connection::{
    MOST_HEADER_BYTES, MOST_HEADERS, MOST_MESSAGE_BYTES, OCCUPIED, Peer, Reception,
};
use crate::debugger::server::request::{self, Answer, Refusal};

/// Why the next message of a stream cannot be found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FramingError {
    /// What comes first is not a block of headers with a length.
    #[error("Expected a Content-Length header and a blank line")]
    Header,
    /// The length is past the limit.
    #[error("A message of {0} bytes is larger than the limit of {MOST_MESSAGE_BYTES}")]
    TooLarge(u64),
    /// The stream failed, or ended inside a message.
    #[error("Cannot read a message: {0}")]
    Io(#[from] io::Error),
}

/// The body of the next Debug Adapter Protocol message, or `None` at the end of the stream.
///
/// An HTTP request is refused, so that a web page cannot post a message to the port.
pub fn read_message(input: &mut impl BufRead) -> Result<Option<Vec<u8>>, FramingError> {
    let mut head = Vec::new();
    let length = loop {
        let room = (MOST_HEADER_BYTES - head.len()) as u64;
        if input.by_ref().take(room).read_until(b'\n', &mut head)? == 0 {
            return if head.is_empty() { Ok(None) } else { Err(FramingError::Header) };
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        match httparse::parse_headers(&head, &mut headers) {
            Ok(httparse::Status::Partial) => {}
            Ok(httparse::Status::Complete((_, headers))) => break content_length(headers),
            Err(_) => break None,
        }
    };
    let length = length.ok_or(FramingError::Header)?;
    if length > MOST_MESSAGE_BYTES as u64 {
        return Err(FramingError::TooLarge(length));
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body)?;
    Ok(Some(body))
}

fn content_length(headers: &[httparse::Header<'_>]) -> Option<u64> {
    let header = headers.iter().find(|each| each.name.eq_ignore_ascii_case("Content-Length"))?;
    str::from_utf8(header.value).ok()?.parse().ok()
}

/// A connection becomes the client with its first message, so a probe of the port starts nothing.
pub(crate) fn serve(reception: &Reception, peer: &Arc<Peer>) {
    let (mut input, mut seat) = (BufReader::new(&**peer), None);
    loop {
        let message = match read_message(&mut input) {
            Ok(Some(message)) => message,
            Ok(None) | Err(FramingError::Io(_)) => return,
            Err(error) => return respond(peer, &Json::Null, Err(Refusal::new(error.to_string()))),
        };
        seat = seat.or_else(|| reception.seat(peer));
        let Some(seat) = &seat else {
            let request = request::parse(&message).unwrap_or_default();
            return respond(peer, &request, Err(Refusal::new(OCCUPIED)));
        };
        seat.pass_on(message);
    }
}

pub(super) fn respond(peer: &Peer, request: &Json, answer: Answer) {
    let mut response = json!({
        "type": "response",
        "request_seq": request["seq"].as_i64().unwrap_or(0),
        "command": request["command"].as_str().unwrap_or_default(),
        "success": answer.is_ok(),
    });
    match answer {
        Ok(body) => response["body"] = body,
        Err(refusal) => {
            (response["message"], response["body"]) = (refusal.message.into(), json!({}))
        }
    }
    send(peer, response);
}

pub(super) fn emit(peer: &Peer, event: &str, body: Json) {
    send(peer, json!({ "type": "event", "event": event, "body": body }));
}

fn send(peer: &Peer, mut message: Json) {
    message["seq"] = peer.next_number().into();
    let body = message.to_string();
    peer.send(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
}
