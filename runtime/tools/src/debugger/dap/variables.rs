//! The stack, scopes, variables and expressions. A frame's id is its depth plus one.

use seaglass_engine::{Engine, Kinds, Value};
use serde_json::{Value as Json, json};

use super::Adapter;
use crate::debugger::Debugger;
use crate::debugger::client::inspection::{self, Holder};
use crate::debugger::client::request::{Answer, Parameters, Refusal};
use crate::values;

/// How many frames a client gets that does not ask for them page by page.
const MOST_FRAMES_AT_ONCE: usize = 1000;

fn quoted_if_text(value: Value, text: String) -> String {
    if value.is(Kinds::TEXT) { format!("\"{text}\"") } else { text }
}

/// An object shows its first properties, as in `Object {x: 1, y: 2}`.
fn show(engine: &Engine, value: Value) -> String {
    let text = quoted_if_text(value, inspection::display(engine, value));
    let Some(members) = value.as_object().and_then(|_| inspection::summary(engine, value)) else {
        return text;
    };
    let properties = members.shown.into_iter().map(|(name, value)| {
        format!("{name}: {}", quoted_if_text(value, inspection::glimpse(engine, value)))
    });
    let parts: Vec<String> = properties.chain((members.omitted > 0).then(|| "…".into())).collect();
    format!("{text} {{{}}}", parts.join(", "))
}

impl Adapter {
    /// `key` is what the response calls the value's text.
    fn describe_value(&mut self, engine: &Engine, key: &str, value: Value) -> Json {
        let parts = values::parts(engine, value, 0);
        let reference = parts.map_or(0, |_| self.inspection.keep_value(engine, value));
        json!({
            key: show(engine, value),
            "type": values::type_name(engine, value),
            "variablesReference": reference,
        })
    }

    fn depth_in(&self, arguments: &Json) -> Result<usize, Refusal> {
        self.inspection.reason()?;
        let depth = arguments.required::<usize>("frameId")?.checked_sub(1);
        depth.ok_or_else(|| Refusal::new("There is no such frame"))
    }

    pub(super) fn stack_trace(&self, debugger: &Debugger<'_>, page: &Json) -> Answer {
        self.inspection.reason()?;
        let start: usize = page.optional("startFrame")?.unwrap_or(0);
        let levels = page.optional("levels")?.filter(|&levels: &usize| levels > 0);
        let stack = debugger.stack(usize::MAX);
        let frames = stack.iter().skip(start).take(levels.unwrap_or(MOST_FRAMES_AT_ONCE));
        let described = frames.map(|frame| {
            let source = self.conventions.describe(debugger, &frame.place.source);
            let described = json!({ "id": frame.depth + 1, "name": *frame.name, "source": source });
            self.conventions.place(described, self.inspection.position_of(frame))
        });
        Ok(json!({ "stackFrames": described.collect::<Json>(), "totalFrames": stack.len() }))
    }

    pub(super) fn scopes(&mut self, debugger: &Debugger<'_>, arguments: &Json) -> Answer {
        let engine = debugger.engine();
        let depth = self.depth_in(arguments)?;
        let mut holders = Vec::new();
        for scope in debugger.scopes(depth)? {
            holders.push((if scope.is_block() { "Block" } else { "Local" }, Holder::Scope(scope)));
        }
        if let Some(value) = self.inspection.returned_to(depth) {
            let wrapper = engine.heap().new_empty_object();
            wrapper.set_named(engine.heap(), "value", value)?;
            holders.push(("Returned", Holder::Value(engine.heap().root(wrapper.value()))));
        }
        holders.push(("Global", Holder::Globals));
        let described = holders.into_iter().map(|(name, holder)| {
            let is_global = matches!(holder, Holder::Globals);
            let reference = self.inspection.keep(holder);
            json!({ "name": name, "variablesReference": reference, "expensive": is_global })
        });
        Ok(json!({ "scopes": described.collect::<Json>() }))
    }

    pub(super) fn variables(&mut self, debugger: &Debugger<'_>, of: &Json) -> Answer {
        let members =
            self.inspection.holder(of.required("variablesReference")?)?.members(debugger)?;
        let described = members.shown.into_iter().map(|(name, value)| {
            let mut variable = self.describe_value(debugger.engine(), "value", value);
            variable["name"] = name.into();
            variable
        });
        let omitted = (members.omitted > 0).then(|| {
            let text = format!("{} more", members.omitted);
            json!({ "name": "…", "value": text, "variablesReference": 0 })
        });
        Ok(json!({ "variables": described.chain(omitted).collect::<Json>() }))
    }

    /// The new value is an expression: in the variable's frame, or for a property in the innermost.
    pub(super) fn set_variable(&mut self, debugger: &Debugger<'_>, wish: &Json) -> Answer {
        let holder = self.inspection.holder(wish.required("variablesReference")?)?;
        let depth = match holder {
            Holder::Scope(scope) => Some(scope.depth()),
            _ => self.inspection.is_halted().then_some(0),
        };
        let name = wish.required("name")?;
        let value = debugger.evaluate(depth, wish.required("value")?)?;
        holder.assign(debugger, name, value)?;
        Ok(self.describe_value(debugger.engine(), "value", value))
    }

    pub(super) fn evaluate(&mut self, debugger: &Debugger<'_>, wish: &Json) -> Answer {
        let depth = wish.optional::<usize>("frameId")?.map(|_| self.depth_in(wish)).transpose()?;
        let value = debugger.evaluate(depth, wish.required("expression")?)?;
        Ok(self.describe_value(debugger.engine(), "result", value))
    }
}
