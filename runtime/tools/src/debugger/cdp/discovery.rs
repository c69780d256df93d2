//! How a client finds the WebSocket: its secret path, and the pages that list it.

use std::io;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

const SECRET_BYTES: usize = 32;
/// What cannot stand for itself in the path of a URL.
const UNSAFE_IN_PATH: &AsciiSet =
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

pub(super) fn page(path: &str, host: &str, socket_path: &str) -> Option<Json> {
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
