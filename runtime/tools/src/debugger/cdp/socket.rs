//! One connection to the DevTools port: an HTTP request, and then perhaps WebSocket messages.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::discovery;
use crate::debugger::client::connection::{OCCUPIED, Peer, Reception, Seat};
use crate::debugger::client::request::Refusal;
use crate::debugger::wire::MOST_MESSAGE_BYTES;
use crate::debugger::wire::http::{self, NOT_FOUND, Verdict};

pub(crate) fn serve(reception: &Reception, peer: &Arc<Peer>, socket_path: &str) {
    match http::read_request(&**peer, socket_path) {
        None => {}
        Some(Verdict::Refuse { status, reason }) => refuse(peer, status, &reason),
        Some(Verdict::Page { host, path }) => match discovery::page(&path, &host, socket_path) {
            Some(page) => respond(peer, "200 OK", "application/json", &page.to_string()),
            None => refuse(peer, NOT_FOUND, "There is no such page"),
        },
        Some(Verdict::Upgrade { key, early_bytes }) => match reception.seat(peer) {
            None => refuse(peer, "409 Conflict", OCCUPIED),
            Some(seat) => {
                upgrade(peer, &key);
                read_messages(&seat, peer, early_bytes);
            }
        },
    }
}

fn refuse(peer: &Peer, status: &str, reason: &str) {
    respond(peer, status, "text/plain", &format!("{reason}.\n"));
}

fn respond(peer: &Peer, status: &str, content_type: &str, body: &str) {
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}; charset=UTF-8\r\n\
         Content-Length: {}\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
         Connection: close\r\n\r\n{body}",
        body.len()
    );
    peer.send(response.as_bytes());
}

fn upgrade(peer: &Peer, key: &str) {
    let response = format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        tungstenite::handshake::derive_accept_key(key.as_bytes())
    );
    peer.send(response.as_bytes());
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
