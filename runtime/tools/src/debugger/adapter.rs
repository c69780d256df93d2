//! What a process needs that stands between an editor and a [`Server`](super::Server) of the Debug
//! Adapter Protocol, as one that launches programs does.

use std::io::{self, BufRead};
use std::net::SocketAddr;

pub use super::dap::capabilities;
pub use super::dap::message::{event, response, write_message};
use super::server::ADAPTER_BANNER;
use super::wire;

/// The largest message that a server takes.
pub const MOST_REQUEST_BYTES: usize = wire::MOST_MESSAGE_BYTES;

/// The body of a stream's next message, or nothing at its end.
pub fn read_message(input: &mut impl BufRead, most_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    wire::adapter::read_message_within(input, most_bytes).map_err(io::Error::other)
}

/// Where a server listens, if this is its [banner](super::Server::banner).
pub fn address_in_banner(line: &str) -> Option<SocketAddr> {
    line.strip_prefix(ADAPTER_BANNER)?.trim().parse().ok()
}
