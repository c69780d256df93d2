//! The Debug Adapter Protocol: a client's way from `initialize` to `disconnect`, and its events.

mod breakpoints;
pub(super) mod message;
pub(super) mod socket;
mod sources;
mod variables;

use std::sync::Arc;

use serde_json::{Value as Json, json};

use self::sources::Conventions;
use super::client::Printer;
use super::client::connection::Peer;
use super::client::inspection::Inspection;
use super::client::request::{self, Answer, Parameters, Refusal};
use super::client::{Client, Order};
use super::{Debugger, Notice, Reason, Resume};

/// A program has one thread.
const THREAD_ID: u32 = 1;

pub(super) struct Adapter {
    peer: Arc<Peer>,
    stage: Stage,
    conventions: Conventions,
    inspection: Inspection,
    breakpoints: breakpoints::Sets,
    /// The launch entry's `stopOnEntry`.
    halts_on_entry: Option<bool>,
    /// What the request that is being answered means for the program.
    order: Option<Order>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Connected,
    Initialized,
    Configured,
    Disconnected,
}

impl Adapter {
    pub(super) fn new(peer: Arc<Peer>) -> Self {
        Self {
            peer,
            stage: Stage::Connected,
            conventions: Conventions::default(),
            inspection: Inspection::default(),
            breakpoints: breakpoints::Sets::default(),
            halts_on_entry: None,
            order: None,
        }
    }

    fn emit(&self, event: &str, body: Json) {
        socket::emit(&self.peer, event, body);
    }

    fn answer(&mut self, debugger: &Debugger<'_>, request: &Json) -> Answer {
        let is_request = request["type"] == "request" && request["seq"].is_i64();
        let (true, Some(command)) = (is_request, request["command"].as_str()) else {
            return Err(Refusal::not_a_request("the type 'request', a 'seq' and a 'command'"));
        };
        let arguments = &request["arguments"];
        match command {
            "initialize" => self.initialize(arguments),
            "disconnect" => self.disconnect(arguments),
            _ if self.stage == Stage::Connected => {
                Err(Refusal::new("initialize has to come first"))
            }
            "attach" | "launch" => {
                self.halts_on_entry = arguments.optional("stopOnEntry")?;
                Ok(json!({}))
            }
            "configurationDone" => self.finish_configuration(debugger),
            "terminate" => self.give(Order::Resume(Resume::Terminate)),
            "threads" => Ok(json!({ "threads": [{ "id": THREAD_ID, "name": "main" }] })),

            "continue" => self.resume(Resume::Continue),
            "next" => self.resume(Resume::StepOver),
            "stepIn" => self.resume(Resume::StepIn),
            "stepOut" => self.resume(Resume::StepOut),
            "pause" => {
                if !self.inspection.is_halted() {
                    debugger.pause();
                }
                Ok(json!({}))
            }

            "setBreakpoints" => self.set_line_breakpoints(debugger, arguments),
            "setFunctionBreakpoints" => self.set_function_breakpoints(debugger, arguments),
            "setExceptionBreakpoints" => breakpoints::set_error_filters(debugger, arguments),
            "breakpointLocations" => self.breakpoint_locations(debugger, arguments),
            "loadedSources" => Ok(self.loaded_sources(debugger)),
            "source" => sources::content(debugger, arguments),

            "stackTrace" => self.stack_trace(debugger, arguments),
            "scopes" => self.scopes(debugger, arguments),
            "variables" => self.variables(debugger, arguments),
            "setVariable" => self.set_variable(debugger, arguments),
            "evaluate" => self.evaluate(debugger, arguments),
            "exceptionInfo" => self.exception_info(),
            _ => Err(Refusal::unknown(command)),
        }
    }

    fn initialize(&mut self, arguments: &Json) -> Answer {
        if self.stage != Stage::Connected {
            return Err(Refusal::new("initialize has come before"));
        }
        self.conventions = Conventions::from_arguments(arguments)?;
        self.stage = Stage::Initialized;
        Ok(capabilities())
    }

    fn finish_configuration(&mut self, debugger: &Debugger<'_>) -> Answer {
        if self.stage != Stage::Initialized {
            return Err(Refusal::new("configurationDone has come before"));
        }
        self.stage = Stage::Configured;
        debugger.set_muted(false);
        self.give(Order::Start { halts: self.halts_on_entry })
    }

    fn disconnect(&mut self, arguments: &Json) -> Answer {
        let terminates = arguments.optional("terminateDebuggee")? == Some(true);
        self.stage = Stage::Disconnected;
        if terminates { self.give(Order::Resume(Resume::Terminate)) } else { Ok(json!({})) }
    }

    fn resume(&mut self, how: Resume) -> Answer {
        self.inspection.reason()?;
        self.give(Order::Resume(how))
    }

    fn give(&mut self, order: Order) -> Answer {
        self.order = Some(order);
        Ok(json!({}))
    }

    fn exception_info(&self) -> Answer {
        let Reason::Error(message) = self.inspection.reason()? else {
            return Err(Refusal::new("The program is not paused on an error"));
        };
        Ok(json!({ "exceptionId": "Error", "description": message, "breakMode": "unhandled" }))
    }
}

impl Client for Adapter {
    fn receive(&mut self, debugger: &Debugger<'_>, message: &[u8]) -> Option<Order> {
        let stage_before = self.stage;
        match request::parse(message) {
            Ok(request) => {
                let answer = self.answer(debugger, &request);
                socket::respond(&self.peer, &request, answer);
            }
            Err(refusal) => socket::respond(&self.peer, &Json::Null, Err(refusal)),
        }
        // These have to follow the response.
        match self.stage {
            Stage::Initialized if stage_before == Stage::Connected => {
                self.emit("initialized", json!({}));
            }
            Stage::Disconnected => self.peer.hang_up(),
            _ => {}
        }
        self.order.take()
    }

    fn report_halt(&mut self, _: &Debugger<'_>, reason: Reason) -> bool {
        let mut stopped = json!({ "threadId": THREAD_ID, "allThreadsStopped": true });
        stopped["reason"] = Json::from(match &reason {
            Reason::Entry => "entry",
            Reason::Pause => "pause",
            Reason::Step | Reason::Returned(_) => "step",
            Reason::Requested => "debugger_statement",
            Reason::Breakpoints(ids) => {
                stopped["hitBreakpointIds"] = ids.iter().map(|id| id.0).collect();
                if self.breakpoints.are_on_functions(ids) {
                    "function breakpoint"
                } else {
                    "breakpoint"
                }
            }
            Reason::Error(message) => {
                stopped["text"] = message.as_str().into();
                "exception"
            }
        });
        self.inspection.reset(Some(reason));
        self.emit("stopped", stopped);
        true
    }

    fn report_resumption(&mut self) {
        self.inspection.reset(None);
        self.emit("continued", json!({ "threadId": THREAD_ID, "allThreadsContinued": true }));
    }

    fn report_notice(&mut self, debugger: &Debugger<'_>, notice: Notice) {
        match notice {
            _ if self.stage == Stage::Connected => {}
            Notice::Loaded(source) => {
                let source = self.conventions.describe(debugger, &source);
                self.emit("loadedSource", json!({ "reason": "new", "source": source }));
            }
            Notice::Resolved(id, _) => {
                let breakpoint = self.describe_breakpoint(debugger, id);
                self.emit("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
            }
            Notice::Logged(text) => print(&self.peer, "console", &(text + "\n")),
            Notice::Warning(text) => print(&self.peer, "stderr", &(text + "\n")),
        }
    }

    fn report_exit(&mut self, status: i32) {
        self.emit("exited", json!({ "exitCode": status }));
        self.emit("terminated", json!({}));
    }

    fn printer(&self) -> Option<Printer> {
        let peer = (self.stage != Stage::Connected).then(|| Arc::clone(&self.peer))?;
        Some(Box::new(move |text| print(&peer, "stdout", text)))
    }
}

fn print(peer: &Peer, category: &str, text: &str) {
    socket::emit(peer, "output", json!({ "category": category, "output": text }));
}

/// The body of the answer to `initialize`.
pub fn capabilities() -> Json {
    json!({
        "supportsBreakpointLocationsRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsConfigurationDoneRequest": true,
        "supportsDelayedStackTraceLoading": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsFunctionBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLoadedSourcesRequest": true,
        "supportsLogPoints": true,
        "supportsSetVariable": true,
        "supportsTerminateRequest": true,
        "supportTerminateDebuggee": true,
        "exceptionBreakpointFilters": [
            { "filter": "uncaught", "label": "Errors", "default": true },
        ],
    })
}
