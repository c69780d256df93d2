//! One debugging session, from `initialize` to `disconnect`.

use std::io;
use std::sync::mpsc::SyncSender;

use seaglass_tools::debugger::adapter::{address_in_banner, capabilities};
use serde::Deserialize;
use serde_json::{Value, json};

use super::editor::Editor;
use super::program::{Launch, Program};
use super::{News, Stream};

enum Stage {
    Connected,
    Initialized,
    /// The program is being loaded, for this request. It has said this so far.
    Loading(Value, String),
    Debugging,
    /// With no debugger.
    Running,
    Ended,
    Disconnected,
}

pub(super) struct Session {
    stage: Stage,
    editor: Editor,
    news: SyncSender<News>,
    /// The editor's request, for the program to hear too.
    initialize: Value,
    program: Option<Program>,
    /// Requests that were passed on, and that the program has yet to answer.
    unanswered: Vec<Value>,
    /// The program tells its failure to the debugger, and then again with its stack.
    last_warning: String,
}

impl Session {
    pub(super) fn new(news: SyncSender<News>) -> Self {
        let (editor, initialize, unanswered, last_warning) = Default::default();
        Self {
            stage: Stage::Connected,
            editor,
            news,
            initialize,
            program: None,
            unanswered,
            last_warning,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Disconnected)
    }

    pub(super) fn take_request(&mut self, request: Value) -> io::Result<()> {
        let is_request = request["type"] == "request" && request["seq"].is_i64();
        let command = request["command"].as_str().filter(|_| is_request);
        let answer = match (command, &self.stage) {
            (None, _) => {
                Err("A request needs to be JSON with the type 'request', a 'seq' and a 'command'")
            }
            (Some("disconnect"), _) => {
                (self.program, self.stage) = (None, Stage::Disconnected);
                Ok(json!({}))
            }
            (Some("initialize"), Stage::Connected) => {
                (self.initialize, self.stage) = (request.clone(), Stage::Initialized);
                let mut capabilities = capabilities();
                capabilities["supportTerminateDebuggee"] = false.into();
                Ok(capabilities)
            }
            (_, Stage::Connected) => Err("initialize has to come first"),
            (Some("initialize"), _) => Err("initialize has come before"),
            (Some("launch"), Stage::Initialized) => return self.launch(request),
            (Some("launch"), _) => Err("A program has been launched already"),
            (Some("attach"), _) => Err("To attach, connect to the port of `seaglass run --dap`"),
            (_, Stage::Debugging) => return self.pass_on(request),
            (Some("terminate"), _) => {
                self.program.iter_mut().for_each(Program::kill);
                Ok(json!({}))
            }
            (Some("threads"), _) => Ok(json!({ "threads": [] })),
            (
                Some("configurationDone" | "setExceptionBreakpoints"),
                Stage::Running | Stage::Ended,
            ) => Ok(json!({})),
            (_, Stage::Running) => Err("The program runs without the debugger"),
            (_, Stage::Ended) => Err("The program has ended"),
            _ => Err("No program has been launched yet"),
        };
        self.editor.respond(&request, answer.map_err(str::to_owned))
    }

    fn launch(&mut self, mut request: Value) -> io::Result<()> {
        if !request["arguments"]["program"].is_string() {
            return self
                .editor
                .respond(&request, Err("A launch request needs a 'program'".to_owned()));
        }
        let launch = Launch::deserialize(&request["arguments"])
            .map_err(|it| anyhow::anyhow!("in the launch request: {it}"));
        let launch =
            match launch.and_then(|launch| Ok((Program::start(&launch, &self.news)?, launch))) {
                Ok((program, launch)) => {
                    self.program = Some(program);
                    launch
                }
                Err(error) => return self.editor.respond(&request, Err(format!("{error:#}"))),
            };
        if launch.no_debug {
            self.stage = Stage::Running;
            self.editor.respond(&request, Ok(json!({})))?;
            return self.editor.emit("initialized", json!({}));
        }
        request["arguments"] = json!({ "stopOnEntry": launch.stop_on_entry });
        self.stage = Stage::Loading(request, String::new());
        Ok(())
    }

    fn pass_on(&mut self, request: Value) -> io::Result<()> {
        if !self.program.as_mut().is_some_and(|program| program.send(&request)) {
            return self.editor.respond(&request, Err("The program has ended".to_owned()));
        }
        self.unanswered.push(request);
        Ok(())
    }

    /// The program's output and its end are taken from its process, which has all of them.
    pub(super) fn take_answer(&mut self, answer: Value) -> io::Result<()> {
        let body = &answer["body"];
        match (answer["event"].as_str(), body["category"].as_str()) {
            (None, _) if answer["command"] == "initialize" || !answer.is_object() => return Ok(()),
            (None, _) => self.unanswered.retain(|request| request["seq"] != answer["request_seq"]),
            (Some("output"), Some("stdout")) | (Some("exited"), _) => return Ok(()),
            (Some("output"), Some("stderr")) => {
                self.last_warning = body["output"].as_str().unwrap_or_default().into()
            }
            (Some("terminated"), _) => {
                self.program.iter_mut().for_each(Program::hang_up);
                return Ok(());
            }
            _ => {}
        }
        self.editor.send(answer)
    }

    pub(super) fn take_text(&mut self, stream: Stream, text: &str) -> io::Result<()> {
        if let (Stage::Loading(_, said), Stream::Errors) = (&mut self.stage, stream) {
            said.push_str(text);
            return self.connect_if_listening();
        }
        let (category, text) = match stream {
            Stream::Output => ("stdout", text),
            Stream::Errors => ("stderr", without_start(text, &mut self.last_warning)),
        };
        if text.is_empty() {
            Ok(())
        } else {
            self.editor.emit("output", json!({ "category": category, "output": text }))
        }
    }

    fn connect_if_listening(&mut self) -> io::Result<()> {
        let (Stage::Loading(request, said), Some(program)) = (&mut self.stage, &mut self.program)
        else {
            return Ok(());
        };
        let Some(address) = said.lines().last().and_then(address_in_banner) else { return Ok(()) };
        said.truncate(said.trim_end().rfind('\n').map_or(0, |end| end + 1));
        if let Err(error) = program.connect(address, &self.news) {
            *said = format!("cannot reach the program at {address}: {error}");
            program.kill();
            return Ok(());
        }
        program.send(&self.initialize);
        let (request, said) = (request.take(), std::mem::take(said));
        self.stage = Stage::Debugging;
        self.take_text(Stream::Errors, &said)?;
        self.pass_on(request)
    }

    pub(super) fn take_closing(&mut self) -> io::Result<()> {
        let Some(status) = self.program.as_mut().map(Program::take_closing).transpose()?.flatten()
        else {
            return Ok(());
        };
        self.program = None;
        if let Stage::Loading(request, said) = std::mem::replace(&mut self.stage, Stage::Ended) {
            self.stage = Stage::Initialized;
            self.take_text(Stream::Errors, &said)?;
            let why = Some(said.trim().trim_start_matches("error: ")).filter(|why| !why.is_empty());
            return self.editor.respond(
                &request,
                Err(why.unwrap_or("The program ended before it began").to_owned()),
            );
        }
        for request in std::mem::take(&mut self.unanswered) {
            self.editor.respond(&request, Err("The program has ended".to_owned()))?;
        }
        self.editor.emit("exited", json!({ "exitCode": status }))?;
        self.editor.emit("terminated", json!({}))
    }
}

/// The text less what it repeats of the start of `said`, which loses that too.
fn without_start<'a>(text: &'a str, said: &mut String) -> &'a str {
    let lines = text.split_inclusive('\n').zip(said.split_inclusive('\n'));
    let repeated = lines.take_while(|(own, other)| own == other).map(|(own, _)| own.len()).sum();
    said.drain(..repeated);
    &text[repeated..]
}
