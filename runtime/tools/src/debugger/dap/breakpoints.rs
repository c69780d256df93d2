//! Breakpoints. A request replaces all those of one source, or all those on functions.

use serde_json::{Value as Json, json};

use super::Adapter;
use super::sources::SourceName;
use crate::debugger::client::request::{Answer, Parameters, Refusal};
use crate::debugger::{Breakpoint, BreakpointId, Debugger, Location, LogMessage, Position};

/// Each breakpoint with what the client wrote for it.
type Set = Vec<(Json, BreakpointId)>;

#[derive(Default)]
pub(super) struct Sets {
    on_lines: Vec<(SourceName, Set)>,
    on_functions: Set,
}

impl Sets {
    pub(super) fn are_on_functions(&self, ids: &[BreakpointId]) -> bool {
        self.on_functions.iter().any(|(_, id)| ids.contains(id))
    }
}

fn breakpoint_for(location: Location, wish: &Json) -> Result<Breakpoint, Refusal> {
    let mut breakpoint = Breakpoint::at(location);
    breakpoint.condition = wish.text("condition")?.map(str::to_owned);
    breakpoint.log_message = wish.text("logMessage")?.map(LogMessage::from_template);
    if let Some(text) = wish.text("hitCondition")? {
        breakpoint.hit_condition =
            text.parse().map_err(|error| Refusal::invalid("hitCondition", error))?;
    }
    Ok(breakpoint)
}

/// No guest error is ever caught, so `all` and `uncaught` are the same.
pub(super) fn set_error_filters(debugger: &Debugger<'_>, arguments: &Json) -> Answer {
    let filters: Vec<&str> = arguments.required("filters")?;
    debugger.set_halting_on_errors(filters.iter().any(|&each| matches!(each, "all" | "uncaught")));
    Ok(json!({}))
}

impl Adapter {
    pub(super) fn set_line_breakpoints(
        &mut self,
        debugger: &Debugger<'_>,
        wishes: &Json,
    ) -> Answer {
        let name = SourceName::read(debugger, wishes)?;
        let wishes = wishes.optional("breakpoints")?.unwrap_or_default();
        let sets = &mut self.breakpoints.on_lines;
        let old = sets.extract_if(.., |(own, _)| *own == name).flat_map(|(_, set)| set).collect();
        let (new, answer) = self.replace(debugger, old, wishes, |wish| {
            let name = name.clone();
            Ok(Location::line(
                move |source| name.means(source),
                self.conventions.position_in(wish)?,
            ))
        });
        self.breakpoints.on_lines.push((name, new));
        Ok(answer)
    }

    pub(super) fn set_function_breakpoints(
        &mut self,
        debugger: &Debugger<'_>,
        wishes: &Json,
    ) -> Answer {
        let wishes = wishes.required("breakpoints")?;
        let old = std::mem::take(&mut self.breakpoints.on_functions);
        let (new, answer) = self.replace(debugger, old, wishes, |wish| {
            Ok(Location::function(wish.required::<&str>("name")?.trim()))
        });
        self.breakpoints.on_functions = new;
        Ok(answer)
    }

    /// A breakpoint that is asked for again keeps its hit count. One that makes no sense is
    /// reported as unverified, and does not spoil the others.
    fn replace(
        &self,
        debugger: &Debugger<'_>,
        mut old: Set,
        wishes: Vec<Json>,
        locate: impl Fn(&Json) -> Result<Location, Refusal>,
    ) -> (Set, Json) {
        let (mut new, mut described) = (Set::new(), Vec::new());
        for wish in wishes {
            let id = match old.iter().position(|(earlier, _)| *earlier == wish) {
                Some(index) => Ok(old.swap_remove(index).1),
                None => locate(&wish)
                    .and_then(|location| breakpoint_for(location, &wish))
                    .map(|breakpoint| debugger.add_breakpoint(breakpoint)),
            };
            described.push(match id {
                Ok(id) => {
                    new.push((wish, id));
                    self.describe_breakpoint(debugger, id)
                }
                Err(refusal) => json!({ "verified": false, "message": refusal.message }),
            });
        }
        old.into_iter().for_each(|(_, id)| debugger.remove_breakpoint(id));
        (new, json!({ "breakpoints": described }))
    }

    pub(super) fn describe_breakpoint(&self, debugger: &Debugger<'_>, id: BreakpointId) -> Json {
        if !debugger.is_resolved(id) {
            return json!({ "id": id.0, "verified": false, "message": "No loaded code is there" });
        }
        let mut described = json!({ "id": id.0, "verified": true });
        let Some(place) = debugger.places(id).pop() else { return described };
        described["source"] = self.conventions.describe(debugger, &place.source);
        self.conventions.place(described, Position::start_of(&place))
    }
}
