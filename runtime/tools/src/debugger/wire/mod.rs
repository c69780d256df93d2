//! The bytes that anyone who can reach the port may send, up to where they are whole messages.
//!
//! It depends on nothing else in the crate, so the fuzzer builds it without an engine.

pub(crate) mod adapter;
pub(crate) mod http;

/// The largest message that a client may send.
pub(crate) const MOST_MESSAGE_BYTES: usize = 4 << 20;
/// The largest HTTP request head, or block of headers before a message.
const MOST_HEADER_BYTES: usize = 16 << 10;
const MOST_HEADERS: usize = 64;
