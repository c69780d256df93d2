//! The process that runs the program, and the threads that read from it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::SyncSender;

use anyhow::{Context, ensure};
use seaglass_tools::debugger::adapter::write_message;
use serde::Deserialize;
use serde_json::Value;

use super::{News, Stream, relay};
use crate::platform;
use crate::run::Lifeline;

/// Of one event with the program's output.
const MOST_TEXT_BYTES: usize = 64 << 10;
/// An answer may list thousands of long values.
const MOST_ANSWER_BYTES: usize = 1 << 30;

/// The arguments of a launch request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Launch {
    program: PathBuf,
    cwd: Option<PathBuf>,
    /// Those of `seaglass run`.
    #[serde(default)]
    options: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// A file that is the program's standard input.
    input: Option<PathBuf>,
    #[serde(default)]
    pub(super) stop_on_entry: bool,
    #[serde(default)]
    pub(super) no_debug: bool,
}

/// Dropping it ends the process.
pub(super) struct Program {
    process: Child,
    connection: Option<TcpStream>,
    /// How many of its streams are still being read.
    open_streams: usize,
    _lifeline: Option<Lifeline>,
}

impl Program {
    pub(super) fn start(launch: &Launch, news: &SyncSender<News>) -> anyhow::Result<Self> {
        let folder = launch.cwd.clone().unwrap_or_else(|| ".".into());
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let input = launch.input.as_ref().map(|name| {
            let path = folder.join(name);
            ensure!(path.is_file(), "there is no file {} to be the input", path.display());
            File::open(&path).with_context(|| format!("cannot read {}", path.display()))
        });
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("run").args((!launch.no_debug).then_some("--dap=0")).args(&launch.options);
        command.arg("--").arg(&launch.program).current_dir(folder).envs(&launch.env);
        command.stdin(input.transpose()?.map_or(Stdio::null(), Stdio::from));
        // With nowhere to put its file, debugging still works.
        let _lifeline = Lifeline::tie(&mut command).ok();
        let process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let process = process.context("cannot start the program")?;
        let mut program = Self { process, connection: None, open_streams: 0, _lifeline };
        if let Some((output, errors)) =
            program.process.stdout.take().zip(program.process.stderr.take())
        {
            program.read(news, move |news| relay_text(output, Stream::Output, news))?;
            program.read(news, move |news| relay_text(errors, Stream::Errors, news))?;
        }
        Ok(program)
    }

    fn read(
        &mut self,
        news: &SyncSender<News>,
        work: impl FnOnce(&SyncSender<News>) -> io::Result<()> + Send + 'static,
    ) -> io::Result<()> {
        let news = news.clone();
        std::thread::Builder::new().spawn(move || {
            // A stream that fails has ended too.
            _ = work(&news);
            _ = news.send(News::Closed);
        })?;
        self.open_streams += 1;
        Ok(())
    }

    pub(super) fn connect(
        &mut self,
        address: SocketAddr,
        news: &SyncSender<News>,
    ) -> io::Result<()> {
        let connection = TcpStream::connect(address)?;
        connection.set_nodelay(true)?;
        let mut answers = BufReader::new(connection.try_clone()?);
        self.connection = Some(connection);
        self.read(news, move |news| relay(&mut answers, MOST_ANSWER_BYTES, news, News::Answer))
    }

    /// Whether it was passed on.
    pub(super) fn send(&mut self, request: &Value) -> bool {
        self.connection
            .as_mut()
            .is_some_and(|connection| write_message(connection, request).is_ok())
    }

    /// The program waits for this once it has ended.
    pub(super) fn hang_up(&mut self) {
        self.connection.take().inspect(|connection| _ = connection.shutdown(Shutdown::Both));
    }

    pub(super) fn kill(&mut self) {
        _ = self.process.kill();
    }

    /// Notes that a stream has ended. After the last, gives the exit status.
    pub(super) fn take_closing(&mut self) -> io::Result<Option<i32>> {
        self.open_streams -= 1;
        let status = (self.open_streams == 0).then(|| self.process.wait()).transpose()?;
        Ok(status.map(|it| {
            it.code().or(platform::signal_of(it).map(|signal| 128 + signal)).unwrap_or(1)
        }))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.kill();
        _ = self.process.wait();
    }
}

/// Whole lines, and as many at once as have come.
fn relay_text(input: impl Read, stream: Stream, news: &SyncSender<News>) -> io::Result<()> {
    let (mut input, mut bytes) = (BufReader::new(input), Vec::new());
    while (&mut input).take(MOST_TEXT_BYTES as u64).read_until(b'\n', &mut bytes)? > 0 {
        if bytes.len() < MOST_TEXT_BYTES && input.buffer().contains(&b'\n') {
            continue;
        }
        // A line that is cut may be cut within a character.
        let error = str::from_utf8(&bytes).err().filter(|error| error.error_len().is_none());
        let rest = bytes.split_off(error.map_or(bytes.len(), |error| error.valid_up_to()));
        let text = String::from_utf8_lossy(&std::mem::replace(&mut bytes, rest)).into_owned();
        news.send(News::Printed(stream, text)).map_err(io::Error::other)?;
    }
    Ok(())
}
