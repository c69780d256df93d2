//! Takes the dumps that GraalVM sends with `-Dgraal.PrintGraph=Network`, or C2 and JRuby as XML, and
//! saves them.
//!
//! Each connection carries the bytes of one would-be file. C2 first waits for the byte `y`; nothing
//! else is sent back. The files go into a folder as they arrive, where a [`Follower`](super::Follower)
//! finds them.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::DumpFolder;
use crate::kind::{Kind, without_bom};
use crate::limits;

/// Further connections wait their turn. Graal opens about two for each compiler thread.
const MAX_CONNECTIONS: usize = 200;

/// How long to wait when no connection is there to accept.
const ACCEPT_INTERVAL: Duration = Duration::from_millis(20);

/// Receives dumps on a loopback port, until it is dropped.
pub struct Listener {
    address: SocketAddr,
    shared: Arc<Shared>,
    xml_address: Option<SocketAddr>,
    acceptors: Vec<JoinHandle<()>>,
}

#[derive(Clone, Copy)]
enum Protocol {
    Bgv,
    Xml,
}

struct Shared {
    folder: DumpFolder,
    state: Mutex<State>,
    stopped: Condvar,
}

#[derive(Default)]
struct State {
    is_stopping: bool,
    /// How many connections there have been.
    accepted: u64,
    connections: HashMap<u64, Arc<TcpStream>>,
    problems: Vec<String>,
}

impl Listener {
    /// The port that Graal sends to unless it is told otherwise.
    pub const DEFAULT_PORT: u16 = 4445;

    /// The port that C2 and JRuby send XML to.
    pub const DEFAULT_XML_PORT: u16 = 4444;

    /// Listens on `127.0.0.1`. With port 0, the system picks a free one.
    pub fn bind(port: u16, folder: DumpFolder) -> io::Result<Self> {
        let shared = Arc::new(Shared { folder, state: Mutex::default(), stopped: Condvar::new() });
        let (address, acceptor) = shared.serve(port, Protocol::Bgv)?;
        Ok(Self { address, shared, xml_address: None, acceptors: vec![acceptor] })
    }

    /// Also takes IGV's XML, on another port of `127.0.0.1`.
    pub fn bind_xml(&mut self, port: u16) -> io::Result<SocketAddr> {
        let (address, acceptor) = self.shared.serve(port, Protocol::Xml)?;
        self.acceptors.push(acceptor);
        Ok(*self.xml_address.insert(address))
    }

    /// Where it takes XML, if it does.
    pub fn xml_address(&self) -> Option<SocketAddr> {
        self.xml_address
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where it saves.
    pub fn folder(&self) -> &Path {
        self.shared.folder.path()
    }

    /// How many connections are open.
    pub fn connections(&self) -> usize {
        self.shared.state().connections.len()
    }

    /// What has gone wrong since the last call, such as a full disk, ready to show.
    pub fn take_problems(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.state().problems)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.shared.state().is_stopping = true;
        self.shared.stopped.notify_all();
        for acceptor in self.acceptors.drain(..) {
            // A panic there has been printed already.
            _ = acceptor.join();
        }
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(
        self: &Arc<Self>,
        port: u16,
        protocol: Protocol,
    ) -> io::Result<(SocketAddr, JoinHandle<()>)> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        socket.set_nonblocking(true)?;
        let (address, shared) = (socket.local_addr()?, Arc::clone(self));
        Ok((address, thread::Builder::new().spawn(move || shared.accept_all(&socket, protocol))?))
    }

    fn accept_all(&self, socket: &TcpListener, protocol: Protocol) {
        thread::scope(|scope| {
            while let Some((number, stream)) = self.accept(socket) {
                let receive = move || self.close(number, self.save(&stream, number, protocol));
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, receive) {
                    self.close(number, Err(error));
                }
            }
            for stream in self.state().connections.values() {
                // This wakes the thread that reads it, and fails only if that has no need.
                _ = stream.shutdown(Shutdown::Both);
            }
        });
    }

    /// Waits for a connection, or for the listener to be dropped.
    fn accept(&self, socket: &TcpListener) -> Option<(u64, Arc<TcpStream>)> {
        let mut state = self.state();
        while !state.is_stopping {
            if state.connections.len() < MAX_CONNECTIONS
                && let Ok((stream, _)) = socket.accept()
            {
                let (number, stream) = (state.accepted, Arc::new(stream));
                state.accepted += 1;
                state.connections.insert(number, Arc::clone(&stream));
                return Some((number, stream));
            }
            state = self.stopped.wait_timeout(state, ACCEPT_INTERVAL).ok()?.0;
        }
        None
    }

    fn save(&self, mut stream: &TcpStream, number: u64, protocol: Protocol) -> io::Result<()> {
        stream.set_nonblocking(false)?;
        if let Protocol::Xml = protocol {
            // JRuby does not wait for it, and may have sent all and gone.
            _ = stream.write_all(b"y");
        }
        let mut start = Vec::new();
        stream.take(Kind::SIGNATURE_BYTES as u64).read_to_end(&mut start)?;
        let ending = match protocol {
            _ if start.is_empty() => return Ok(()),
            Protocol::Bgv if Kind::of(&start) == Kind::Bgv => "bgv",
            Protocol::Bgv => return Err(io::Error::other("it did not send BGV")),
            Protocol::Xml if without_bom(&start).starts_with(b"<") => "xml",
            Protocol::Xml => return Err(io::Error::other("it did not send XML")),
        };
        let stem = format!("connection-{number:04}");
        let (_, mut file) = self.folder.create_with_ending(&stem, ending)?;
        file.write_all(&start)?;
        match (io::copy(&mut stream, &mut file), protocol) {
            // That is how a connection ends whose sender never read the greeting.
            (Err(error), Protocol::Xml) if error.kind() == io::ErrorKind::ConnectionReset => Ok(()),
            (copied, _) => copied.map(drop),
        }
    }

    fn close(&self, number: u64, outcome: io::Result<()>) {
        let mut state = self.state();
        state.connections.remove(&number);
        if let Err(error) = outcome
            && state.problems.len() < limits::WARNINGS
        {
            state.problems.push(format!("connection {number} was not saved in full: {error}"));
        }
    }
}
