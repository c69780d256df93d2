//! One connection to the DevTools port: an HTTP request, and then perhaps WebSocket messages.

use std::io::Read;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::handshake::{self, BAD_REQUEST, Verdict};
use crate::debugger::server::connection::{
    MOST_HEADER_BYTES, MOST_HEADERS, MOST_MESSAGE_BYTES, OCCUPIED, Peer, Reception, Seat,
};
use crate::debugger::server::request::Refusal;

pub(crate) fn serve(reception: &Reception, peer: &Arc<Peer>, socket_path: &str) {
    match read_request(peer, socket_path) {
        None => {}
        Some((Verdict::Respond(response), _)) => peer.send(response.as_bytes()),
        Some((Verdict::Upgrade(response), early_bytes)) => match reception.seat(peer) {
            None => peer.send(handshake::refusal("409 Conflict", OCCUPIED).as_bytes()),
            Some(seat) => {
                peer.send(response.as_bytes());
                read_messages(&seat, peer, early_bytes);
            }
        },
    }
}

/// Also returns what came after the request. `None` if the peer gave up first.
fn read_request(mut peer: &Peer, socket_path: &str) -> Option<(Verdict, Vec<u8>)> {
    let (mut buffer, mut filled) = (vec![0; MOST_HEADER_BYTES], 0);
    let problem = loop {
        filled += peer.read(&mut buffer[filled..]).ok().filter(|&count| count > 0)?;
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&buffer[..filled]) {
            Ok(httparse::Status::Complete(end)) => {
                return Some((handshake::judge(&request, socket_path), buffer[end..filled].into()));
            }
            Ok(httparse::Status::Partial) if filled < MOST_HEADER_BYTES => {}
            Ok(httparse::Status::Partial) => break "The request is too large".to_owned(),
            Err(error) => break format!("This is no HTTP request: {error}"),
        }
    };
    Some((Verdict::Respond(handshake::refusal(BAD_REQUEST, &problem)), Vec::new()))
}

fn read_messages(seat: &Seat<'_>, peer: &Peer, early_bytes: Vec<u8>) {
    let limit = Some(MOST_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut socket = WebSocket::from_partially_read(peer, early_bytes, Role::Server, Some(config));
    let (code, problem) = loop {
        match socket.read() {
            Ok(message @ (Message::Text(_) | Message::Binary(_))) => {
                seat.pass_on(message.into_data().into());
            }
            Ok(_) => {}
            Err(Error::ConnectionClosed | Error::AlreadyClosed | Error::Io(_)) => return,
            Err(error @ Error::Capacity(_)) => break (CloseCode::Size, error),
            Err(error) => break (CloseCode::Protocol, error),
        }
    };
    send_refusal(peer, &Json::Null, &Refusal::new(problem.to_string()));
    close(peer, code);
}

pub(super) fn send(peer: &Peer, message: &Json) {
    send_frame(peer, Frame::message(message.to_string(), OpCode::Data(Data::Text), true));
}

pub(super) fn send_refusal(peer: &Peer, id: &Json, Refusal { code, message }: &Refusal) {
    send(peer, &json!({ "id": id, "error": { "code": code, "message": message } }));
}

pub(super) fn close(peer: &Peer, code: CloseCode) {
    send_frame(peer, Frame::close(Some(CloseFrame { code, reason: "".into() })));
}

fn send_frame(peer: &Peer, frame: Frame) {
    let mut bytes = Vec::new();
    if frame.format(&mut bytes).is_ok() {
        peer.send(&bytes);
    }
}
