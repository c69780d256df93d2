//! The HTTP request with which a DevTools client begins, and the checks before an upgrade.
//!
//! A web page can reach a loopback port, but it can read no answer unless it has pointed a name of
//! its own at that port. So the `Host` must be an IP address or `localhost`, and is never looked
//! up. That keeps the path secret, and without the path there is no WebSocket.

use std::io::Read;
use std::net::{Ipv4Addr, Ipv6Addr};

use super::{MOST_HEADER_BYTES, MOST_HEADERS};

const BAD_REQUEST: &str = "400 Bad Request";
pub(crate) const NOT_FOUND: &str = "404 Not Found";

/// What a request comes to.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Refuse {
        status: &'static str,
        reason: String,
    },
    /// It asks for the page at `path`, and calls this server `host`.
    Page {
        host: String,
        path: String,
    },
    /// It may speak WebSocket, and has already sent `early_bytes` of that.
    Upgrade {
        key: String,
        early_bytes: Vec<u8>,
    },
}

/// `None` if the peer gives up before its request is whole.
pub(crate) fn read_request(mut input: impl Read, socket_path: &str) -> Option<Verdict> {
    let mut buffer = vec![0; MOST_HEADER_BYTES];
    let mut filled = 0;
    let reason = loop {
        filled += input.read(&mut buffer[filled..]).ok().filter(|&count| count > 0)?;
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&buffer[..filled]) {
            Ok(httparse::Status::Complete(end)) => {
                return Some(judge(&request, &buffer[end..filled], socket_path));
            }
            Ok(httparse::Status::Partial) if filled < MOST_HEADER_BYTES => {}
            Ok(httparse::Status::Partial) => break "The request is too large".to_owned(),
            Err(error) => break format!("This is no HTTP request: {error}"),
        }
    };
    Some(Verdict::Refuse { status: BAD_REQUEST, reason })
}

fn judge(request: &httparse::Request<'_, '_>, early_bytes: &[u8], socket_path: &str) -> Verdict {
    let header = |name: &str| {
        let mut found = request.headers.iter().filter(|each| each.name.eq_ignore_ascii_case(name));
        let only = found.next().filter(|_| found.next().is_none())?;
        str::from_utf8(only.value).ok()
    };
    let refuse = |status, reason: &str| Verdict::Refuse { status, reason: reason.to_owned() };
    let Some(host) = header("Host").filter(|host| is_literal(host)) else {
        return refuse(BAD_REQUEST, "The Host header must be an IP address or localhost");
    };
    if request.method != Some("GET") {
        return refuse("405 Method Not Allowed", "Only GET is served");
    }
    let target = request.path.unwrap_or_default();
    let path = target.split('?').next().unwrap_or_default().trim_start_matches('/');
    if !header("Upgrade").is_some_and(|to| to.eq_ignore_ascii_case("websocket")) {
        return Verdict::Page { host: host.to_owned(), path: path.to_owned() };
    }
    if !is_same_secret(path, socket_path) {
        return refuse(NOT_FOUND, "Wrong path");
    }
    match header("Sec-WebSocket-Key") {
        Some(key) => Verdict::Upgrade { key: key.to_owned(), early_bytes: early_bytes.to_vec() },
        None => refuse(BAD_REQUEST, "The Sec-WebSocket-Key header is missing"),
    }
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
