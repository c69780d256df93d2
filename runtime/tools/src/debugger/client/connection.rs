//! The threads that accept connections and read from them, and the way back to a client.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use seaglass_engine::Interrupter;

use crate::debugger::wire::MOST_MESSAGE_BYTES;

/// Why a second client is turned away.
pub(crate) const OCCUPIED: &str = "Another debugger is attached";
/// How long the other side gets to hang up by itself.
pub(crate) const GRACE: Duration = Duration::from_secs(1);

const MOST_CONNECTIONS: usize = 32;
/// Past this many unanswered messages, a client has to wait.
const MOST_QUEUED: usize = 64;
/// How long a new connection may say nothing, and a client may refuse to read.
const PATIENCE: Duration = Duration::from_secs(10);

/// What the program's thread hears. One client has left before the next one joins.
pub(crate) enum Incoming {
    Joined(Arc<Peer>),
    Message(Vec<u8>),
    Left,
}

/// The other end of a connection.
pub(crate) struct Peer {
    stream: TcpStream,
    writing: Mutex<()>,
    messages_sent: AtomicU64,
}

impl Peer {
    /// Writes the bytes in one piece. A peer that does not take them is dropped, which its reader
    /// notices, so the program never waits long for it.
    pub(crate) fn send(&self, bytes: &[u8]) {
        let _turn = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        if (&self.stream).write_all(bytes).is_err() {
            self.hang_up();
        }
    }

    /// A number for the next message, from 1.
    pub(crate) fn next_number(&self) -> u64 {
        self.messages_sent.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub(crate) fn hang_up(&self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    /// Closing a socket with unread input resets it, and the peer would lose our last words.
    fn part(&self) -> io::Result<u64> {
        self.stream.shutdown(Shutdown::Write)?;
        self.stream.set_read_timeout(Some(GRACE))?;
        io::copy(&mut self.take(2 * MOST_MESSAGE_BYTES as u64), &mut io::sink())
    }
}

impl Read for &Peer {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.stream).read(buffer)
    }
}

impl Write for &Peer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads a connection to its end, in some protocol.
pub(crate) type Reader = Box<dyn Fn(&Reception, &Arc<Peer>) + Send + Sync>;

/// What all connections share.
pub(crate) struct Reception {
    read: Reader,
    inbox: SyncSender<Incoming>,
    interrupter: Interrupter,
    is_occupied: Mutex<bool>,
    on_vacancy: Condvar,
    is_closed: AtomicBool,
}

/// The right to be the client. Dropping it tells the session that the client has left.
pub(crate) struct Seat<'a>(&'a Reception);

impl Reception {
    /// Waits a moment, since a client that reconnects may be ahead of the news that it has left.
    pub(crate) fn seat(&self, peer: &Arc<Peer>) -> Option<Seat<'_>> {
        let is_occupied = self.is_occupied.lock().ok()?;
        let (mut is_occupied, _) =
            self.on_vacancy.wait_timeout_while(is_occupied, GRACE, |taken| *taken).ok()?;
        peer.stream.set_read_timeout(None).ok()?;
        if std::mem::replace(&mut *is_occupied, true) {
            return None;
        }
        drop(is_occupied);
        self.post(Incoming::Joined(Arc::clone(peer)));
        Some(Seat(self))
    }

    fn post(&self, incoming: Incoming) {
        if self.inbox.send(incoming).is_ok() {
            self.interrupter.interrupt();
        }
    }

    fn accept_all(self: Arc<Self>, listener: &TcpListener) {
        for stream in listener.incoming().take_while(|_| !self.is_closed.load(Ordering::SeqCst)) {
            match stream {
                // Each connection's thread holds one reference.
                Ok(_) if Arc::strong_count(&self) > MOST_CONNECTIONS => {}
                Ok(stream) => {
                    let reception = Arc::clone(&self);
                    let _ = thread::Builder::new().spawn(move || reception.serve(stream));
                }
                Err(_) => thread::sleep(GRACE),
            }
        }
    }

    fn serve(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let peer = Arc::new(Peer { stream, writing: Mutex::new(()), messages_sent: 0.into() });
        (self.read)(self, &peer);
        peer.part().map(drop)
    }
}

impl Seat<'_> {
    pub(crate) fn pass_on(&self, message: Vec<u8>) {
        self.0.post(Incoming::Message(message));
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.post(Incoming::Left);
        *self.0.is_occupied.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.0.on_vacancy.notify_one();
    }
}

/// Connections are accepted for as long as this exists.
pub(crate) struct Accepting {
    reception: Arc<Reception>,
    address: SocketAddr,
}

impl Accepting {
    pub(crate) fn start(
        listener: &TcpListener,
        read: Reader,
        interrupter: Interrupter,
    ) -> io::Result<(Self, Receiver<Incoming>)> {
        let (inbox, incoming) = mpsc::sync_channel(MOST_QUEUED);
        let reception = Arc::new(Reception {
            read,
            inbox,
            interrupter,
            is_occupied: Mutex::new(false),
            on_vacancy: Condvar::new(),
            is_closed: AtomicBool::new(false),
        });
        let (address, listener) = (listener.local_addr()?, listener.try_clone()?);
        let shared = Arc::clone(&reception);
        let thread = thread::Builder::new().name("debugger".to_owned());
        thread.spawn(move || shared.accept_all(&listener))?;
        Ok((Self { reception, address }, incoming))
    }
}

impl Drop for Accepting {
    /// Only a connection wakes a thread that waits for one.
    fn drop(&mut self) {
        self.reception.is_closed.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect_timeout(&self.address, GRACE);
    }
}
