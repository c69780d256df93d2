//! The Chrome DevTools protocol: a client's state, and the events that it is sent.
//!
//! Lines and columns count from 0 here, and every id is a string.

mod breakpoints;
pub(super) mod discovery;
mod methods;
mod profiler;
mod scripts;
pub(super) mod socket;
mod values;

use std::sync::Arc;
use std::time::SystemTime;

use serde_json::{Value as Json, json};
use tungstenite::protocol::frame::coding::CloseCode;

use super::client::Printer;
use super::client::connection::Peer;
use super::client::inspection::Inspection;
use super::client::request::{self, Answer, Parameters, Refusal};
use super::client::{Client, Order};
use super::{Debugger, Notice, Position, Reason};

/// The one execution context.
const CONTEXT_ID: u32 = 1;
/// Every pause carries its whole stack, so a deep one is cut.
const MOST_FRAMES: usize = 500;

pub(super) struct DevTools {
    peer: Arc<Peer>,
    inspection: Inspection,
    /// What the request that is being answered means for the program.
    order: Option<Order>,
    is_debugger_enabled: bool,
    is_runtime_enabled: bool,
    switches: breakpoints::Switches,
    profiling: profiler::Profiling,
    has_exited: bool,
}

impl DevTools {
    pub(super) fn new(peer: Arc<Peer>) -> Self {
        Self {
            peer,
            inspection: Inspection::default(),
            order: None,
            is_debugger_enabled: false,
            is_runtime_enabled: false,
            switches: breakpoints::Switches::default(),
            profiling: profiler::Profiling::default(),
            has_exited: false,
        }
    }

    fn emit(&self, method: &str, parameters: Json) {
        emit(&self.peer, method, parameters);
    }

    fn answer(&mut self, debugger: &Debugger<'_>, request: &Json) -> Answer {
        let (true, Some(name)) = (request["id"].is_i64(), request["method"].as_str()) else {
            return Err(Refusal::not_a_request("an integer 'id' and a string 'method'"));
        };
        let method = methods::find(name).ok_or_else(|| Refusal::unknown(name))?;
        method(self, debugger, &request["params"])
    }
}

impl Client for DevTools {
    fn receive(&mut self, debugger: &Debugger<'_>, message: &[u8]) -> Option<Order> {
        if self.has_exited {
            return None;
        }
        let (id, answer) = match request::parse(message) {
            Ok(request) => (request["id"].as_i64().into(), self.answer(debugger, &request)),
            Err(refusal) => (Json::Null, Err(refusal)),
        };
        match answer {
            Ok(result) => socket::send(&self.peer, &json!({ "id": id, "result": result })),
            Err(refusal) => socket::send_refusal(&self.peer, &id, &refusal),
        }
        self.order.take()
    }

    fn report_halt(&mut self, debugger: &Debugger<'_>, reason: Reason) -> bool {
        if !self.is_debugger_enabled {
            return false;
        }
        let mut paused = json!({ "reason": "other", "hitBreakpoints": [] });
        match &reason {
            Reason::Breakpoints(ids) => {
                paused["hitBreakpoints"] = ids.iter().map(|id| id.0.to_string()).collect();
            }
            Reason::Error(message) => {
                paused["reason"] = "exception".into();
                paused["data"] = values::error_object(message);
                paused["data"]["uncaught"] = true.into();
            }
            _ => {}
        }
        self.inspection.reset(Some(reason));
        self.profiling.note_halted(true);
        let frames = debugger.stack(MOST_FRAMES);
        paused["callFrames"] = frames.iter().map(|each| self.call_frame(debugger, each)).collect();
        self.emit("Debugger.paused", paused);
        true
    }

    fn report_resumption(&mut self) {
        self.inspection.reset(None);
        self.profiling.note_halted(false);
        self.emit("Debugger.resumed", json!({}));
    }

    fn report_notice(&mut self, debugger: &Debugger<'_>, notice: Notice) {
        match notice {
            Notice::Loaded(source) if self.is_debugger_enabled => self.announce(debugger, &source),
            Notice::Loaded(_) => {}
            Notice::Resolved(id, place) => {
                let location =
                    scripts::location(debugger, &place.source, Position::start_of(&place));
                let resolved = json!({ "breakpointId": id.0.to_string(), "location": location });
                self.emit("Debugger.breakpointResolved", resolved);
            }
            Notice::Logged(text) => print(&self.peer, "log", &text),
            Notice::Warning(text) => print(&self.peer, "warning", &text),
        }
    }

    fn report_exit(&mut self, _: i32) {
        self.has_exited = true;
        socket::close(&self.peer, CloseCode::Away);
    }

    fn printer(&self) -> Option<Printer> {
        let peer = self.is_runtime_enabled.then(|| Arc::clone(&self.peer))?;
        Some(Box::new(move |text| print(&peer, "log", text.strip_suffix('\n').unwrap_or(text))))
    }
}

fn emit(peer: &Peer, method: &str, parameters: Json) {
    socket::send(peer, &json!({ "method": method, "params": parameters }));
}

fn print(peer: &Peer, level: &str, text: &str) {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let call = json!({
        "type": level,
        "args": [{ "type": "string", "value": text }],
        "executionContextId": CONTEXT_ID,
        "timestamp": now.as_secs_f64() * 1e3,
    });
    emit(peer, "Runtime.consoleAPICalled", call);
}

/// The number in one of our ids.
fn id_in(parameters: &Json, name: &str) -> Result<usize, Refusal> {
    let id: &str = parameters.required(name)?;
    id.parse().map_err(|_| Refusal::invalid(name, "no such id was given out"))
}

/// The answer to a request that has no result.
fn done() -> Answer {
    Ok(json!({}))
}
