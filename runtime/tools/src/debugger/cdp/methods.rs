//! The table of the methods that are served, and those that start, stop and step the program.

use serde_json::{Value as Json, json};

use super::{CONTEXT_ID, DevTools, done};
use crate::debugger::client::Order;
use crate::debugger::client::request::Answer;
use crate::debugger::{Debugger, Resume};

type Method = fn(&mut DevTools, &Debugger<'_>, &Json) -> Answer;

/// For what clients always send and wait for, and that has no bearing on a guest program.
const ACCEPTED: Method = |_, _, _| done();

const METHODS: &[(&str, Method)] = &[
    ("Debugger.continueToLocation", DevTools::continue_to_location),
    ("Debugger.disable", DevTools::disable_debugger),
    ("Debugger.enable", DevTools::enable_debugger),
    ("Debugger.evaluateOnCallFrame", DevTools::evaluate_on_call_frame),
    ("Debugger.getPossibleBreakpoints", DevTools::possible_breakpoints),
    ("Debugger.getScriptSource", DevTools::script_source),
    ("Debugger.pause", DevTools::pause),
    ("Debugger.removeBreakpoint", DevTools::remove_breakpoint),
    ("Debugger.resume", |client, _, _| client.resume(Resume::Continue)),
    ("Debugger.searchInContent", DevTools::search_in_content),
    ("Debugger.setAsyncCallStackDepth", ACCEPTED),
    ("Debugger.setBlackboxPatterns", ACCEPTED),
    ("Debugger.setBreakpoint", DevTools::set_breakpoint),
    ("Debugger.setBreakpointByUrl", DevTools::set_breakpoint_by_url),
    ("Debugger.setBreakpointOnFunctionCall", DevTools::set_breakpoint_on_function_call),
    ("Debugger.setBreakpointsActive", DevTools::set_breakpoints_active),
    ("Debugger.setPauseOnExceptions", DevTools::set_pause_on_exceptions),
    ("Debugger.setSkipAllPauses", DevTools::set_skip_all_pauses),
    ("Debugger.setVariableValue", DevTools::set_variable_value),
    ("Debugger.stepInto", |client, _, _| client.resume(Resume::StepIn)),
    ("Debugger.stepOut", |client, _, _| client.resume(Resume::StepOut)),
    ("Debugger.stepOver", |client, _, _| client.resume(Resume::StepOver)),
    ("Profiler.disable", DevTools::disable_profiler),
    ("Profiler.enable", ACCEPTED),
    ("Profiler.setSamplingInterval", DevTools::set_sampling_interval),
    ("Profiler.start", DevTools::start_profiler),
    ("Profiler.stop", DevTools::stop_profiler),
    ("Runtime.callFunctionOn", DevTools::call_function_on),
    ("Runtime.disable", DevTools::disable_runtime),
    ("Runtime.discardConsoleEntries", ACCEPTED),
    ("Runtime.enable", DevTools::enable_runtime),
    ("Runtime.evaluate", DevTools::evaluate_globally),
    ("Runtime.getProperties", DevTools::properties),
    // Objects are released when the program next halts or resumes.
    ("Runtime.releaseObject", ACCEPTED),
    ("Runtime.releaseObjectGroup", ACCEPTED),
    ("Runtime.runIfWaitingForDebugger", DevTools::run_if_waiting),
];

const EVENTS: &[&str] = &[
    "Debugger.breakpointResolved",
    "Debugger.paused",
    "Debugger.resumed",
    "Debugger.scriptParsed",
    "Runtime.consoleAPICalled",
    "Runtime.executionContextCreated",
];

pub(super) fn find(name: &str) -> Option<Method> {
    METHODS.iter().find(|(own, _)| *own == name).map(|&(_, method)| method)
}

/// What `/json/protocol` says. Client libraries make their functions from it.
pub(super) fn description() -> Json {
    let methods: Vec<&str> = METHODS.iter().map(|&(name, _)| name).collect();
    let domains = ["Debugger", "Profiler", "Runtime"].map(|domain| {
        let members = |names: &[&str]| -> Json {
            let own = names.iter().filter_map(|name| name.strip_prefix(domain)?.strip_prefix('.'));
            own.map(|name| json!({ "name": name })).collect()
        };
        json!({ "domain": domain, "commands": members(&methods), "events": members(EVENTS) })
    });
    json!({ "version": { "major": "1", "minor": "3" }, "domains": domains })
}

impl DevTools {
    fn enable_runtime(&mut self, _: &Debugger<'_>, _: &Json) -> Answer {
        if !std::mem::replace(&mut self.is_runtime_enabled, true) {
            let context = json!({ "id": CONTEXT_ID, "name": "Seaglass", "origin": "" });
            self.emit("Runtime.executionContextCreated", json!({ "context": context }));
        }
        done()
    }

    fn disable_runtime(&mut self, _: &Debugger<'_>, _: &Json) -> Answer {
        self.is_runtime_enabled = false;
        done()
    }

    fn enable_debugger(&mut self, debugger: &Debugger<'_>, _: &Json) -> Answer {
        if !std::mem::replace(&mut self.is_debugger_enabled, true) {
            debugger.sources().iter().for_each(|source| self.announce(debugger, source));
            self.apply_switches(debugger);
        }
        Ok(json!({ "debuggerId": "seaglass" }))
    }

    fn disable_debugger(&mut self, debugger: &Debugger<'_>, _: &Json) -> Answer {
        self.is_debugger_enabled = false;
        debugger.stand_down();
        if self.inspection.is_halted() { self.resume(Resume::Continue) } else { done() }
    }

    fn run_if_waiting(&mut self, _: &Debugger<'_>, _: &Json) -> Answer {
        self.order = Some(Order::Start { halts: None });
        done()
    }

    fn pause(&mut self, debugger: &Debugger<'_>, _: &Json) -> Answer {
        self.require_debugger()?;
        if !self.inspection.is_halted() {
            debugger.pause();
        }
        done()
    }

    pub(super) fn resume(&mut self, how: Resume) -> Answer {
        self.inspection.reason()?;
        self.order = Some(Order::Resume(how));
        done()
    }
}
