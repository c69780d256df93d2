//! The listening socket, and the session of its one client, in either protocol.
//!
//! Threads of `client::connection` read messages, queue them and interrupt the engine.
//! The `session` answers them on the program's thread, where alone guest values may be touched.

mod address;
mod session;

use std::io::{self, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};

use seaglass_engine::Engine;

pub use self::address::{Address, InvalidAddress, exposure_warning};
pub use self::session::Session;
use super::cdp;
use super::client::Printer;

pub(super) const ADAPTER_BANNER: &str = "Debug adapter listening on ";

/// The protocol that a server speaks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Dialect {
    /// The Chrome DevTools protocol, on a WebSocket whose path only a client should know.
    DevTools {
        /// The path, without its first slash, and percent-encoded.
        path: String,
    },
    /// The Debug Adapter Protocol, on plain TCP.
    Adapter,
}

impl Dialect {
    /// The DevTools protocol at this path, or at a random one.
    pub fn dev_tools(path: Option<&str>) -> io::Result<Self> {
        Ok(Self::DevTools { path: cdp::discovery::socket_path(path)? })
    }

    /// The port on which its clients look first.
    pub fn default_port(&self) -> u16 {
        match self {
            Self::DevTools { .. } => 9229,
            Self::Adapter => 4711,
        }
    }
}

/// When the program starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// Without waiting for a client.
    AtOnce,
    /// When a client is ready.
    WhenAttached,
    /// When a client is ready, and then it halts at its first statement.
    Suspended,
}

/// Where the program's output is copied to, while there is a client that wants it.
#[derive(Clone, Default)]
struct Console(Arc<Mutex<Option<Printer>>>);

impl Console {
    fn redirect(&self, printer: Option<Printer>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = printer;
    }

    fn print(&self, bytes: &[u8]) {
        if let Some(print) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            print(&String::from_utf8_lossy(bytes));
        }
    }
}

/// A socket on which debugging clients can connect, one at a time.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    dialect: Dialect,
    console: Console,
}

impl Server {
    /// Takes the port. Clients are kept waiting until [`Server::attach`].
    pub fn bind(address: SocketAddr, dialect: Dialect) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        Ok(Self { address: listener.local_addr()?, listener, dialect, console: Console::default() })
    }

    /// Where it listens, with the port that was picked if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The lines that tell a user how to connect.
    pub fn banner(&self) -> String {
        match &self.dialect {
            Dialect::DevTools { path } => {
                let socket = format!("{}/{path}", self.address);
                let page = cdp::discovery::front_end_url(&socket);
                format!("Debugger listening on ws://{socket}\nFor example, in Chrome open: {page}")
            }
            Dialect::Adapter => format!("{ADAPTER_BANNER}{}", self.address),
        }
    }

    /// Wraps the program's output, so that the client's console shows it too.
    pub fn mirror<W: Write>(&self, output: W) -> impl Write + use<W> {
        Mirror { output, console: self.console.clone() }
    }

    /// Installs a debugger for this server's clients, and returns when the program may start.
    pub fn attach<'engine>(
        &self,
        engine: &'engine Engine,
        start: Start,
    ) -> io::Result<Session<'engine>> {
        Session::open(self, engine, start)
    }
}

struct Mirror<W> {
    output: W,
    console: Console,
}

impl<W: Write> Write for Mirror<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write_all(bytes)?;
        self.console.print(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
