//! The methods that set, remove and mute breakpoints.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use regex::Regex;
use seaglass_engine::Source;
use serde_json::{Value as Json, json};

use super::scripts::{self, position_in, script_in};
use super::{DevTools, done, id_in};
use crate::debugger::client::request::{Answer, Parameters, Refusal};
use crate::debugger::client::url;
use crate::debugger::{Breakpoint, BreakpointId, Debugger, Location, LogMessage, Position, Resume};

/// DevTools dresses conditions and log points up as JavaScript.
const CONDITION_TRAILER: &str = "//# sourceURL=";
const LOG_POINT_MARK: &str = "/** DEVTOOLS_LOGPOINT */";
const LOG_CALL: &str = "console.log(";
const NEVER_PAUSE: &str = "false";

#[derive(Default)]
pub(super) struct Switches {
    are_breakpoints_off: bool,
    skips_all_pauses: bool,
    pauses_on_errors: bool,
}

fn with_condition(location: Location, parameters: &Json) -> Result<Breakpoint, Refusal> {
    let mut breakpoint = Breakpoint::at(location);
    let text = parameters.text("condition")?.unwrap_or_default();
    let text = text.rsplit_once(CONDITION_TRAILER).map_or(text, |(condition, _)| condition);
    let text = text.trim_start_matches(LOG_POINT_MARK).trim();
    match text.strip_prefix(LOG_CALL).and_then(|rest| rest.strip_suffix(')')) {
        Some(arguments) => breakpoint.log_message = Some(LogMessage::from_arguments(arguments)),
        None if text == NEVER_PAUSE => breakpoint.is_enabled = false,
        None => breakpoint.condition = (!text.is_empty()).then(|| text.to_owned()),
    }
    Ok(breakpoint)
}

/// Clients differ in what they percent-encode, and some give a plain path.
fn names_of(source: &Source) -> impl Iterator<Item = String> {
    let url = url(source);
    let decoded = percent_decode_str(&url).decode_utf8_lossy().into_owned();
    [url, decoded].into_iter().chain(source.path().map(|path| path.to_string_lossy().into_owned()))
}

fn location_by_url(parameters: &Json) -> Result<Location, Refusal> {
    let pattern = match parameters.optional::<&str>("url")? {
        Some(url) => format!("^{}$", regex::escape(url)),
        None => parameters.required("urlRegex")?,
    };
    let pattern = Regex::new(&pattern).map_err(|error| Refusal::invalid("urlRegex", error))?;
    let is_meant = move |source: &Arc<Source>| names_of(source).any(|name| pattern.is_match(&name));
    Ok(Location::line(is_meant, position_in(parameters)?))
}

fn location_by_script(debugger: &Debugger<'_>, parameters: &Json) -> Result<Location, Refusal> {
    let location = &parameters["location"];
    let script = script_in(debugger, location)?;
    Ok(Location::line(move |source| Arc::ptr_eq(source, &script), position_in(location)?))
}

impl DevTools {
    pub(super) fn require_debugger(&self) -> Result<(), Refusal> {
        let refusal = || Refusal::new("Debugger.enable has to come first");
        self.is_debugger_enabled.then_some(()).ok_or_else(refusal)
    }

    /// Returns its id, and the locations that it has found.
    fn add(
        &self,
        debugger: &Debugger<'_>,
        location: Location,
        parameters: &Json,
    ) -> Result<(BreakpointId, Vec<Json>), Refusal> {
        self.require_debugger()?;
        let id = debugger.add_breakpoint(with_condition(location, parameters)?);
        let places = debugger.places(id).into_iter();
        let found =
            places.map(|at| scripts::location(debugger, &at.source, Position::start_of(&at)));
        Ok((id, found.collect()))
    }

    pub(super) fn set_breakpoint_by_url(&mut self, debugger: &Debugger<'_>, wish: &Json) -> Answer {
        let (id, locations) = self.add(debugger, location_by_url(wish)?, wish)?;
        Ok(json!({ "breakpointId": id.0.to_string(), "locations": locations }))
    }

    pub(super) fn set_breakpoint(&mut self, debugger: &Debugger<'_>, wish: &Json) -> Answer {
        let (id, locations) = self.add(debugger, location_by_script(debugger, wish)?, wish)?;
        let Some(actual) = locations.first() else {
            debugger.remove_breakpoint(id);
            return Err(Refusal::new("There is no statement at this line"));
        };
        Ok(json!({ "breakpointId": id.0.to_string(), "actualLocation": actual }))
    }

    pub(super) fn set_breakpoint_on_function_call(
        &mut self,
        debugger: &Debugger<'_>,
        wish: &Json,
    ) -> Answer {
        let name = debugger.engine().function_name(self.value_in(wish)?);
        let name = name.ok_or_else(|| Refusal::invalid("objectId", "it is no function"))?;
        let (id, _) = self.add(debugger, Location::function(&*name), wish)?;
        Ok(json!({ "breakpointId": id.0.to_string() }))
    }

    pub(super) fn remove_breakpoint(&mut self, debugger: &Debugger<'_>, which: &Json) -> Answer {
        debugger.remove_breakpoint(BreakpointId(id_in(which, "breakpointId")? as u64));
        done()
    }

    pub(super) fn continue_to_location(&mut self, debugger: &Debugger<'_>, wish: &Json) -> Answer {
        self.resume(Resume::RunTo(location_by_script(debugger, wish)?))
    }

    pub(super) fn set_breakpoints_active(&mut self, debugger: &Debugger<'_>, to: &Json) -> Answer {
        self.switches.are_breakpoints_off = !to.required::<bool>("active")?;
        self.apply_switches(debugger);
        done()
    }

    pub(super) fn set_skip_all_pauses(&mut self, debugger: &Debugger<'_>, to: &Json) -> Answer {
        self.switches.skips_all_pauses = to.required("skip")?;
        self.apply_switches(debugger);
        done()
    }

    /// No guest error is ever caught.
    pub(super) fn set_pause_on_exceptions(&mut self, debugger: &Debugger<'_>, to: &Json) -> Answer {
        self.switches.pauses_on_errors = match to.required("state")? {
            "all" | "uncaught" => true,
            "none" | "caught" => false,
            _ => return Err(Refusal::invalid("state", "expected none, caught, uncaught or all")),
        };
        self.apply_switches(debugger);
        done()
    }

    pub(super) fn apply_switches(&self, debugger: &Debugger<'_>) {
        let Switches { are_breakpoints_off, skips_all_pauses, pauses_on_errors } = self.switches;
        let may_pause = self.is_debugger_enabled && !skips_all_pauses;
        debugger.set_muted(!may_pause || are_breakpoints_off);
        debugger.set_halting_on_errors(may_pause && pauses_on_errors);
    }
}
