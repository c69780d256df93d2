//! Dumps sent over loopback connections become files.

use std::fs;
use std::io::{ErrorKind, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use seaglass_formats::{DumpFolder, Listener, dump_files};

use crate::support::{phase, written};

pub(crate) fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn many_connections_at_once_are_saved_as_they_arrive() {
    let folder = tempfile::tempdir().unwrap();
    let listener = Listener::bind(0, DumpFolder::at(folder.path()).unwrap()).unwrap();
    assert!(listener.address().ip().is_loopback());
    let streams: Vec<_> = (0..60).map(|number| written(&[phase(number, 3)])).collect();
    let mut connections: Vec<_> =
        streams.iter().map(|_| TcpStream::connect(listener.address()).unwrap()).collect();
    for (connection, bytes) in connections.iter_mut().zip(&streams).rev() {
        connection.write_all(bytes).unwrap();
    }
    let saved = || dump_files(folder.path()).into_iter().map(|path| fs::read(path).unwrap());
    wait_until(|| saved().eq(streams.iter().cloned()));
    assert_eq!(listener.connections(), streams.len());
    // This must not wait for the connections, which are still open.
    drop(listener);
}

#[test]
fn a_connection_past_the_limit_waits_its_turn() {
    const LIMIT: usize = 200;
    let folder = tempfile::tempdir().unwrap();
    let listener = Listener::bind(0, DumpFolder::at(folder.path()).unwrap()).unwrap();
    let mut idle = Vec::new();
    for count in 1..=LIMIT {
        idle.push(TcpStream::connect(listener.address()).unwrap());
        // The system holds only so many that have not been accepted.
        if count % 50 == 0 {
            wait_until(|| listener.connections() == count);
        }
    }
    TcpStream::connect(listener.address()).unwrap().write_all(&written(&[phase(0, 3)])).unwrap();
    std::thread::sleep(Duration::from_millis(100));
    assert_eq!((listener.connections(), dump_files(folder.path()).len()), (LIMIT, 0));
    idle.pop();
    wait_until(|| dump_files(folder.path()).len() == 1);
}

#[test]
fn what_is_not_bgv_is_reported_and_not_saved() {
    let folder = tempfile::tempdir().unwrap();
    let dumps = DumpFolder::at(folder.path()).unwrap();
    let listener = Listener::bind(0, dumps.clone()).unwrap();
    TcpStream::connect(listener.address()).unwrap().write_all(b"GET / HTTP/1.1\r\n").unwrap();
    wait_until(|| {
        listener.take_problems().iter().any(|problem| problem.contains("did not send BGV"))
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    let second = Listener::bind(listener.address().port(), dumps);
    assert!(second.is_err_and(|error| error.kind() == ErrorKind::AddrInUse));
}
