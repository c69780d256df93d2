//! Frames, scopes and guest values as the protocol's remote objects, and the way back.

use seaglass_engine::{BigInteger, Engine, Kinds, Value};
use serde_json::{Value as Json, json};

use super::{DevTools, done, id_in, scripts};
use crate::debugger::client::inspection::{self, Holder};
use crate::debugger::client::request::{Answer, Parameters, Refusal};
use crate::debugger::client::url;
use crate::debugger::{Debugger, Position, StackFrame};
use crate::values::{self, Parts};

/// Past this, a JavaScript client would round an integer.
const MOST_EXACT: u64 = 1 << 53;
/// The words that DevTools expects, and then keeps quiet about.
const SIDE_EFFECT: &str = "EvalError: Possible side-effect in debug-evaluate";
/// What DevTools calls on an object when a property is edited, without its spaces.
const PROPERTY_SETTER: &str = "function(a,b){this[a]=b;}";

pub(super) fn error_object(message: &str) -> Json {
    json!({ "type": "object", "subtype": "error", "className": "Error", "description": message })
}

fn thrown(message: &str) -> Json {
    let details = json!({
        "exceptionId": 1,
        "text": "Uncaught",
        "lineNumber": 0,
        "columnNumber": 0,
        "exception": error_object(message),
    });
    json!({ "result": error_object(message), "exceptionDetails": details })
}

fn type_of(value: Value) -> &'static str {
    match value.kind() {
        Kinds::SMALL | Kinds::BIG => "number",
        _ if value.as_float().is_some() => "number",
        Kinds::TEXT => "string",
        Kinds::BOOLEAN => "boolean",
        Kinds::FUNCTION => "function",
        Kinds::SYMBOL => "symbol",
        _ => "object",
    }
}

fn preview(engine: &Engine, value: Value, members: &Parts) -> Json {
    let property = |(name, value): &(String, Value)| json!({ "name": name, "type": type_of(*value), "value": inspection::glimpse(engine, *value) });
    json!({
        "type": "object",
        "description": inspection::glimpse(engine, value),
        "overflow": members.omitted > 0,
        "properties": members.shown.iter().map(property).collect::<Json>(),
    })
}

/// DevTools evaluates what is being typed, so only a name, or a path of names, is harmless.
fn is_harmless(expression: &str) -> bool {
    expression.trim().chars().all(|each| each.is_alphanumeric() || "_$.".contains(each))
}

impl DevTools {
    fn remote_object(&mut self, engine: &Engine, value: Value) -> Json {
        let text = inspection::display(engine, value);
        let mut remote = json!({ "type": type_of(value), "description": text });
        match value.kind() {
            Kinds::SMALL if value.untagged().unsigned_abs() <= MOST_EXACT => {
                remote["value"] = value.untagged().into();
            }
            Kinds::SMALL | Kinds::BIG => {
                remote["value"] = text.parse::<f64>().ok().into();
                remote["unserializableValue"] = text.into();
            }
            _ if let Some(float) = value.as_float() => match float {
                f64::INFINITY => remote["unserializableValue"] = "Infinity".into(),
                f64::NEG_INFINITY => remote["unserializableValue"] = "-Infinity".into(),
                _ if float.is_nan() => remote["unserializableValue"] = "NaN".into(),
                _ => remote["value"] = float.into(),
            },
            Kinds::TEXT => remote["value"] = text.into(),
            Kinds::BOOLEAN => remote["value"] = (value == Value::TRUE).into(),
            Kinds::NULL => (remote["subtype"], remote["value"]) = ("null".into(), Json::Null),
            _ => {
                remote["className"] = values::type_name(engine, value).into();
                remote["objectId"] = self.inspection.keep_value(engine, value).to_string().into();
            }
        }
        if let Some(members) = inspection::summary(engine, value) {
            remote["preview"] = preview(engine, value, &members);
        }
        if let Some(definition) = engine.definition(value) {
            let signature = definition.signature();
            let parameters = signature.variables[..signature.parameters].iter();
            let names: Vec<&str> = parameters.map(|parameter| &*parameter.name).collect();
            remote["description"] =
                format!("function {}({})", signature.name, names.join(", ")).into();
        }
        remote
    }

    /// The value behind the `objectId` of some parameters.
    pub(super) fn value_in(&self, parameters: &Json) -> Result<Value, Refusal> {
        match self.inspection.holder(id_in(parameters, "objectId")?)? {
            Holder::Value(root) => Ok(root.get()),
            _ => Err(Refusal::invalid("objectId", "a scope is no value")),
        }
    }

    /// The guest value for what the protocol calls a call argument.
    fn argument(&self, engine: &Engine, argument: &Json) -> Result<Value, Refusal> {
        let integer = |digits: &str| -> Result<Value, Refusal> {
            let parsed = digits.trim_end_matches('n').parse::<BigInteger>();
            let parsed =
                parsed.map_err(|_| Refusal::new(format!("{digits} is no exact integer")))?;
            Ok(engine.heap().new_integer(parsed)?)
        };
        if argument.get("objectId").is_some() {
            return self.value_in(argument);
        }
        let number = |digits: &str| {
            integer(digits).or_else(|refusal| {
                let float = digits.parse().ok().filter(|_| engine.language().has_floats());
                float.map(|float| engine.heap().new_float(float)).ok_or(refusal)
            })
        };
        if let Some(digits) = argument.optional("unserializableValue")? {
            return number(digits);
        }
        match argument.get("value") {
            Some(Json::Null) => Ok(Value::NULL),
            Some(Json::Bool(truth)) => Ok(Value::boolean(*truth)),
            Some(Json::Number(digits)) => number(&digits.to_string()),
            Some(Json::String(text)) => Ok(engine.heap().new_text(text)?),
            _ => Err(Refusal::new("Expected an integer, a string, a boolean, null or an objectId")),
        }
    }

    pub(super) fn call_frame(&mut self, debugger: &Debugger<'_>, frame: &StackFrame) -> Json {
        let scopes = debugger.scopes(frame.depth).unwrap_or_default().into_iter();
        let kinds = scopes
            .map(|scope| (if scope.is_block() { "block" } else { "local" }, Holder::Scope(scope)));
        let chain = kinds.chain([("global", Holder::Globals)]).map(|(kind, holder)| {
            let id = self.inspection.keep(holder).to_string();
            let object = json!({
                "type": "object", "className": "Object", "description": "Object", "objectId": id,
            });
            json!({ "type": kind, "object": object })
        });
        let chain: Json = chain.collect();
        let location = |position| scripts::location(debugger, &frame.place.source, position);
        let mut described = json!({
            "callFrameId": frame.depth.to_string(),
            "functionName": *frame.name,
            "functionLocation": location(Position::start_of(&frame.function)),
            "location": location(self.inspection.position_of(frame)),
            "url": url(&frame.place.source),
            "scopeChain": chain,
            "this": { "type": "undefined" },
        });
        if let Some(value) = self.inspection.returned_to(frame.depth) {
            described["returnValue"] = self.remote_object(debugger.engine(), value);
        }
        described
    }

    pub(super) fn properties(&mut self, debugger: &Debugger<'_>, of: &Json) -> Answer {
        let holder = self.inspection.holder(id_in(of, "objectId")?)?;
        if of.optional("accessorPropertiesOnly")? == Some(true) {
            return Ok(json!({ "result": [] }));
        }
        let is_writable = holder.is_writable();
        let members = holder.members(debugger)?;
        let described = members.shown.into_iter().map(|(name, value)| {
            json!({
                "name": name,
                "value": self.remote_object(debugger.engine(), value),
                "writable": is_writable,
                "configurable": false,
                "enumerable": true,
                "isOwn": true,
            })
        });
        let omitted = (members.omitted > 0).then(
            || json!({ "name": "[[Not shown]]", "value": { "type": "number", "value": members.omitted } }),
        );
        Ok(
            json!({ "result": described.collect::<Json>(), "internalProperties": omitted.as_slice() }),
        )
    }

    fn frame_in(&self, parameters: &Json) -> Result<usize, Refusal> {
        self.inspection.reason()?;
        id_in(parameters, "callFrameId")
    }

    pub(super) fn evaluate_on_call_frame(
        &mut self,
        debugger: &Debugger<'_>,
        wish: &Json,
    ) -> Answer {
        self.evaluate(debugger, Some(self.frame_in(wish)?), wish)
    }

    pub(super) fn evaluate_globally(&mut self, debugger: &Debugger<'_>, wish: &Json) -> Answer {
        self.evaluate(debugger, None, wish)
    }

    fn evaluate(&mut self, debugger: &Debugger<'_>, depth: Option<usize>, wish: &Json) -> Answer {
        let expression = wish.required("expression")?;
        if wish.optional("throwOnSideEffect")? == Some(true) && !is_harmless(expression) {
            return Ok(thrown(SIDE_EFFECT));
        }
        Ok(match debugger.evaluate(depth, expression) {
            Ok(value) => json!({ "result": self.remote_object(debugger.engine(), value) }),
            Err(error) => thrown(&error.to_string()),
        })
    }

    pub(super) fn set_variable_value(&mut self, debugger: &Debugger<'_>, wish: &Json) -> Answer {
        let scopes = debugger.scopes(self.frame_in(wish)?)?;
        let scope = scopes.get(wish.required::<usize>("scopeNumber")?);
        let scope = scope.ok_or_else(|| Refusal::new("Only locals can be assigned"))?;
        let value = self.argument(debugger.engine(), &wish["newValue"])?;
        debugger.set_variable(scope, wish.required("variableName")?, value)?;
        done()
    }

    pub(super) fn call_function_on(&mut self, debugger: &Debugger<'_>, call: &Json) -> Answer {
        let function: &str = call.required("functionDeclaration")?;
        if function.split_whitespace().collect::<String>() != PROPERTY_SETTER {
            return Ok(thrown("This program runs no JavaScript"));
        }
        let holder = id_in(call, "objectId")?;
        let arguments = &call["arguments"];
        let value = self.argument(debugger.engine(), &arguments[1])?;
        self.inspection.holder(holder)?.assign(debugger, arguments[0].required("value")?, value)?;
        Ok(json!({ "result": { "type": "undefined" } }))
    }
}
