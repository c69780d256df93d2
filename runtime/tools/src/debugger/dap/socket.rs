//! One connection to the debug adapter's port: requests in, responses and events out.

use std::io::BufReader;
use std::sync::Arc;

use serde_json::Value as Json;

use super::message::{event, response, write_message};
use crate::debugger::client::connection::{OCCUPIED, Peer, Reception};
use crate::debugger::client::request::{self, Answer, Refusal};
use crate::debugger::wire::adapter::{FramingError, read_message};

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
    send(peer, response(request, answer.map_err(|refusal| refusal.message)));
}

pub(super) fn emit(peer: &Peer, name: &str, body: Json) {
    send(peer, event(name, body));
}

fn send(mut peer: &Peer, mut message: Json) {
    message["seq"] = peer.next_number().into();
    // A peer that does not take it is hung up on.
    _ = write_message(&mut peer, &message);
}
