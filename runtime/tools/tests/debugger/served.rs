//! Runs a program behind a server on a free loopback port, and tests what both protocols share.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use seaglass_engine::{Engine, GuestError, Source};
use seaglass_sl::SimpleLanguage;
use seaglass_tools::debugger::{Address, Dialect, Server, Start, exposure_warning};

use crate::harness::{Shared, setup};

/// No such file exists, and none is needed.
pub(crate) const PATH: &str = "/programs/my tést.sl";
/// How long a test waits before it fails rather than hang.
const PATIENCE: Duration = Duration::from_secs(60);

/// It neither calls nor allocates, and only ends if `going` is changed.
pub(crate) const ENDLESS: &str =
    "function main() { going = 1; i = 0; while (going == 1) { i = 1 - i; } println(\"end\"); }";

pub(crate) struct Served {
    address: SocketAddr,
    output: Shared,
    trace: Shared,
    program: JoinHandle<Result<(), GuestError>>,
}

impl Served {
    pub(crate) fn start(program: &str, dialect: Dialect, start: Start) -> Self {
        let server = Server::bind(([127, 0, 0, 1], 0).into(), dialect).unwrap();
        let source = Source::new("test.sl", Some(PathBuf::from(PATH)), program);
        let address = server.address();
        let output = Shared::default();
        let trace = Shared::default();
        let setup = setup(&trace);
        let mirror = server.mirror(output.clone());
        let program = thread::spawn(move || {
            let run = |engine: &Engine| {
                seaglass_sl::load(engine, &source)?;
                server.attach(engine, start).unwrap().run(|| seaglass_sl::run_main(engine))
            };
            Engine::run(setup, || SimpleLanguage::new(io::empty(), mirror), run).unwrap()
        });
        Self { address, output, trace, program }
    }

    pub(crate) fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// All that the server says to these bytes before it closes the connection.
    pub(crate) fn reply_to(&self, request: &str) -> String {
        let (mut stream, mut reply) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    pub(crate) fn await_compilation(&self) {
        let started = Instant::now();
        while !self.trace.text().contains("opt done") {
            assert!(started.elapsed() < PATIENCE, "nothing was compiled");
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// What the program printed, and its exit status if it asked for one.
    pub(crate) fn finish(self) -> (String, Option<i32>) {
        let outcome = self.program.join().unwrap();
        (self.output.text(), outcome.err().and_then(|error| error.exit_status()))
    }
}

#[test]
fn only_an_explicit_host_is_not_loopback_and_that_is_warned_of() {
    let resolved = |text: &str| text.parse::<Address>().unwrap().resolve(9229).unwrap();
    for (text, address) in [
        ("", "127.0.0.1:9229"),
        ("0", "127.0.0.1:0"),
        (":80", "127.0.0.1:80"),
        ("LocalHost:80", "127.0.0.1:80"),
        ("[::1]:80", "[::1]:80"),
    ] {
        assert_eq!(resolved(text).to_string(), address);
        assert_eq!(exposure_warning(resolved(text)), None);
    }
    assert!(exposure_warning(resolved("0.0.0.0:80")).unwrap().contains("not loopback"));
    for nonsense in ["65536", "-1", "host", "host:", "::1:80", "1.2.3.4"] {
        assert!(nonsense.parse::<Address>().is_err(), "{nonsense}");
    }
}
