//! `[host:]port`, as the command line gives it.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

/// Where to listen. Without a host it is loopback, and without a port the protocol's usual one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    host: Option<String>,
    port: Option<u16>,
}

/// A text that is no [`Address`].
#[derive(Debug, thiserror::Error)]
#[error("expected PORT, HOST:PORT or [IPV6]:PORT, with a port from 0 to 65535")]
#[non_exhaustive]
pub struct InvalidAddress;

impl Address {
    /// Looks the host up, if it is a name other than `localhost`.
    pub fn resolve(&self, default_port: u16) -> io::Result<SocketAddr> {
        let port = self.port.unwrap_or(default_port);
        let Some(host) = &self.host else { return Ok((Ipv4Addr::LOCALHOST, port).into()) };
        let mut found = (host.as_str(), port).to_socket_addrs()?;
        found.next().ok_or_else(|| io::Error::other(format!("{host} has no address")))
    }
}

impl FromStr for Address {
    type Err = InvalidAddress;

    fn from_str(text: &str) -> Result<Self, InvalidAddress> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let (host, port) = text.rsplit_once(':').unwrap_or(("", text));
        let host = match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(bracketed) => bracketed,
            None if host.contains(':') => return Err(InvalidAddress),
            None => host,
        };
        let is_default = host.is_empty() || host.eq_ignore_ascii_case("localhost");
        let port = port.parse().map_err(|_| InvalidAddress)?;
        Ok(Self { host: (!is_default).then(|| host.to_owned()), port: Some(port) })
    }
}

/// What to tell a user who is about to listen on this address, if other machines can reach it.
pub fn exposure_warning(address: SocketAddr) -> Option<String> {
    (!address.ip().to_canonical().is_loopback()).then(|| {
        format!(
            "the debugger listens on {address}, which is not loopback: whoever can reach it can \
             read and control the program, and nothing is encrypted"
        )
    })
}
