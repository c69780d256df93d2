//! Guest values in JavaScript, and back.
//!
//! Numbers, strings, booleans and null are copied. Anything else is reached through a proxy, and is
//! rooted until JavaScript's collector has freed that.

use std::fmt::Display;

use rquickjs::{Coerced, Ctx, Exception, IntoJs, Result, Type};
use seaglass_engine::{Engine, Kinds, Value};

use super::Session;

/// A JavaScript number holds every integer up to this size. Larger ones become a `BigInt`.
const LARGEST_EXACT: u64 = (1 << f64::MANTISSA_DIGITS) - 1;

/// Throws an error of the guest's side in JavaScript.
pub(super) fn throw(ctx: &Ctx<'_>, error: impl Display) -> rquickjs::Error {
    Exception::throw_message(ctx, &error.to_string())
}

impl Session {
    pub(super) fn to_script<'js>(
        &self,
        engine: &Engine,
        ctx: &Ctx<'js>,
        value: Value,
    ) -> Result<rquickjs::Value<'js>> {
        let heap = engine.heap();
        if let Some(exact) = value.as_small().filter(|small| small.unsigned_abs() <= LARGEST_EXACT)
        {
            return Ok(rquickjs::Value::new_number(ctx.clone(), exact as f64));
        }
        if let Some(integer) = heap.integer(value) {
            return self.call_api(ctx, "bigInt", (integer.to_string(),));
        }
        match value.kind() {
            _ if let Some(float) = value.as_float() => {
                Ok(rquickjs::Value::new_float(ctx.clone(), float))
            }
            Kinds::NULL => Ok(rquickjs::Value::new_null(ctx.clone())),
            Kinds::BOOLEAN => (value == Value::TRUE).into_js(ctx),
            Kinds::TEXT => heap.text(value).map_err(|full| throw(ctx, full))?.into_js(ctx),
            kind => {
                self.held.borrow_mut().entry(value.bits()).or_insert_with(|| heap.root(value));
                // An address or an index has fewer bits than a number has room for.
                self.call_api(ctx, "proxyFor", (value.bits() as f64, kind == Kinds::FUNCTION))
            }
        }
    }

    pub(super) fn to_guest(&self, engine: &Engine, value: rquickjs::Value<'_>) -> Result<Value> {
        let (ctx, heap) = (value.ctx(), engine.heap());
        let text = || value.get::<Coerced<String>>().map(|Coerced(text)| text);
        let integer = |digits: String| match heap.parse_integer(&digits) {
            Some(integer) => integer.map_err(|full| throw(ctx, full)),
            None => Err(Exception::throw_type(ctx, &format!("{digits} is not an integer"))),
        };
        if let Some(small) = value.as_int() {
            return Ok(Value::wrapping_small(small.into()));
        }
        match value.type_of() {
            Type::Undefined | Type::Null => Ok(Value::NULL),
            Type::Bool => Ok(Value::boolean(value.as_bool() == Some(true))),
            Type::String => heap.new_text(&text()?).map_err(|full| throw(ctx, full)),
            Type::BigInt => integer(text()?),
            Type::Float => match value.as_float() {
                Some(whole) if whole.fract() == 0.0 => integer(format!("{whole:.0}")),
                Some(float) if engine.language().has_floats() => Ok(heap.new_float(float)),
                _ => integer(text()?),
            },
            _ => self.held_value(ctx, self.call_api(ctx, "handleOf", (value.clone(),))?),
        }
    }

    pub(super) fn held_value(&self, ctx: &Ctx<'_>, handle: f64) -> Result<Value> {
        let value = self.held.borrow().get(&(handle as u64)).map(|root| root.get());
        value.ok_or_else(|| throw(ctx, "this value of the program is gone"))
    }
}
