//! The HTTP side of the DevTools protocol: discovery, and the checks before an upgrade.
//!
//! A web page can reach a loopback port, but it can read no answer unless it has pointed a name of
//! its own at that port. So the `Host` must be an IP address or `localhost`, and is never looked
//! up. That keeps the path secret, and without the path there is no WebSocket.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

const SECRET_BYTES: usize = 32;
/// What cannot stand for itself in the path of a URL.
pub(super) const UNSAFE_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(crate) fn socket_path(chosen: Option<&str>) -> io::Result<String> {
    let Some(chosen) = chosen else {
        let mut secret = [0; SECRET_BYTES];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        return Ok(URL_SAFE_NO_PAD.encode(secret));
    };
    match chosen.trim_start_matches('/') {
        "" => Err(io::Error::new(io::ErrorKind::InvalidInput, "the path is empty")),
        path => Ok(utf8_percent_encode(path, UNSAFE_IN_PATH).to_string()),
    }
}

/// `socket` is `host:port/path`.
pub(crate) fn front_end_url(socket: &str) -> String {
    format!("devtools://devtools/bundled/js_app.html?ws={socket}")
}

/// What to do about a request.
pub(super) enum Verdict {
    /// Send this and close.
    Respond(String),
    /// Send this and speak WebSocket.
    Upgrade(String),
}

pub(super) fn judge(request: &httparse::Request<'_, '_>, socket_path: &str) -> Verdict {
    let header = |name: &str| {
        let mut found = request.headers.iter().filter(|each| each.name.eq_ignore_ascii_case(name));
        let only = found.next().filter(|_| found.next().is_none())?;
        str::from_utf8(only.value).ok()
    };
    let refuse = |status, reason| Verdict::Respond(refusal(status, reason));
    let Some(host) = header("Host").filter(|host| is_literal(host)) else {
        return refuse(BAD_REQUEST, "The Host header must be an IP address or localhost");
    };
    if request.method != Some("GET") {
        return refuse("405 Method Not Allowed", "Only GET is served");
    }
    let target = request.path.unwrap_or_default();
    let path = target.split('?').next().unwrap_or_default().trim_start_matches('/');
    if !header("Upgrade").is_some_and(|to| to.eq_ignore_ascii_case("websocket")) {
        return match discovery(path, host, socket_path) {
            Some(body) => {
                Verdict::Respond(response("200 OK", "application/json", &body.to_string()))
            }
            None => refuse(NOT_FOUND, "There is no such page"),
        };
    }
    if !is_same_secret(path, socket_path) {
        return refuse(NOT_FOUND, "Wrong path");
    }
    let Some(key) = header("Sec-WebSocket-Key") else {
        return refuse(BAD_REQUEST, "The Sec-WebSocket-Key header is missing");
    };
    Verdict::Upgrade(format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        tungstenite::handshake::derive_accept_key(key.as_bytes())
    ))
}

pub(super) const BAD_REQUEST: &str = "400 Bad Request";
const NOT_FOUND: &str = "404 Not Found";

pub(super) fn refusal(status: &str, reason: &str) -> String {
    response(status, "text/plain", &format!("{reason}.\n"))
}

fn response(status: &str, content_type: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}; charset=UTF-8\r\n\
         Content-Length: {}\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
         Connection: close\r\n\r\n{body}",
        body.len()
    )
}

fn discovery(path: &str, host: &str, socket_path: &str) -> Option<Json> {
    let socket = format!("{host}/{socket_path}");
    Some(match path.trim_end_matches('/') {
        "json" | "json/list" => json!([{
            "id": socket_path,
            "type": "node",
            "title": "Seaglass",
            "description": "Seaglass",
            "url": "file://",
            "webSocketDebuggerUrl": format!("ws://{socket}"),
            "devtoolsFrontendUrl": front_end_url(&socket),
        }]),
        "json/version" => json!({
            "Browser": concat!("Seaglass/", env!("CARGO_PKG_VERSION")),
            "Protocol-Version": "1.3",
        }),
        "json/protocol" => super::methods::description(),
        _ => return None,
    })
}

fn is_literal(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    match name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(bracketed) => bracketed.parse::<Ipv6Addr>().is_ok(),
        None => name.eq_ignore_ascii_case("localhost") || name.parse::<Ipv4Addr>().is_ok(),
    }
}

/// It takes as long however much of a guess is right.
fn is_same_secret(guess: &str, secret: &str) -> bool {
    let differences = guess.bytes().zip(secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
    guess.len() == secret.len() && differences == 0
}
