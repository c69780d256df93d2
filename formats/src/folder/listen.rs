//! Takes the dumps that GraalVM sends with `-Dgraal.PrintGraph=Network`, and saves them.
//!
//! Each connection carries the bytes of one would-be file, and nothing is sent back. The files go
//! into a folder as they arrive, where a [`Follower`](super::Follower) finds them.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::DumpFolder;
use crate::kind::Kind;
use crate::limits;

/// Further connections wait their turn. Graal opens about two for each compiler thread.
const MAX_CONNECTIONS: usize = 200;

/// How long to wait when no connection is there to accept.
const ACCEPT_INTERVAL: Duration = Duration::from_millis(20);

/// Receives dumps on a loopback port, until it is dropped.
pub struct Listener {
    address: SocketAddr,
    shared: Arc<Shared>,
    acceptor: Option<JoinHandle<()>>,
}

struct Shared {
    folder: DumpFolder,
    state: Mutex<State>,
    stopped: Condvar,
}

#[derive(Default)]
struct State {
    is_stopping: bool,
    connections: HashMap<u64, Arc<TcpStream>>,
    problems: Vec<String>,
}

impl Listener {
    /// The port that Graal sends to unless it is told otherwise.
    pub const DEFAULT_PORT: u16 = 4445;

    /// Listens on `127.0.0.1`. With port 0, the system picks a free one.
    pub fn bind(port: u16, folder: DumpFolder) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        let shared = Arc::new(Shared { folder, state: Mutex::default(), stopped: Condvar::new() });
        let theirs = Arc::clone(&shared);
        let acceptor = thread::Builder::new().spawn(move || theirs.accept_all(&socket))?;
        Ok(Self { address, shared, acceptor: Some(acceptor) })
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
        if let Some(acceptor) = self.acceptor.take() {
            // A panic there has been printed already.
            _ = acceptor.join();
        }
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn accept_all(&self, socket: &TcpListener) {
        thread::scope(|scope| {
            for number in 0.. {
                let Some(stream) = self.accept(socket, number) else { break };
                let receive = move || self.close(number, self.save(&stream, number));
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
    fn accept(&self, socket: &TcpListener, number: u64) -> Option<Arc<TcpStream>> {
        let mut state = self.state();
        while !state.is_stopping {
            if state.connections.len() < MAX_CONNECTIONS
                && let Ok((stream, _)) = socket.accept()
            {
                let stream = Arc::new(stream);
                state.connections.insert(number, Arc::clone(&stream));
                return Some(stream);
            }
            state = self.stopped.wait_timeout(state, ACCEPT_INTERVAL).ok()?.0;
        }
        None
    }

    fn save(&self, mut stream: &TcpStream, number: u64) -> io::Result<()> {
        stream.set_nonblocking(false)?;
        let mut start = Vec::new();
        stream.take(Kind::SIGNATURE_BYTES as u64).read_to_end(&mut start)?;
        if start.is_empty() {
            return Ok(());
        }
        if Kind::of(&start) != Kind::Bgv {
            return Err(io::Error::other("it did not send BGV"));
        }
        let (_, mut file) = self.folder.create_file(&format!("connection-{number:04}"))?;
        file.write_all(&start)?;
        io::copy(&mut stream, &mut file).map(drop)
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
