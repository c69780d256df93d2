//! SL's types, and the three ways in which it shows a value.

use std::borrow::Cow;

use seaglass_engine::{Engine, Exhausted, Kinds, Value};

/// What `typeOf` returns. As a value it is a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    String,
    Boolean,
    Null,
    Function,
    Object,
}

impl Type {
    const ALL: [(Self, &str, Kinds); 6] = [
        (Self::Number, "Number", Kinds::INTEGER),
        (Self::String, "String", Kinds::TEXT),
        (Self::Boolean, "Boolean", Kinds::BOOLEAN),
        (Self::Null, "NULL", Kinds::NULL),
        (Self::Function, "Function", Kinds::FUNCTION),
        (Self::Object, "Object", Kinds::OBJECT),
    ];

    /// The type that a value has. A type has none.
    pub(crate) fn of(value: Value) -> Option<Self> {
        Self::ALL.into_iter().find(|&(_, _, kinds)| value.is(kinds)).map(|(found, ..)| found)
    }

    /// The type that a value is.
    pub(crate) fn from_value(value: Value) -> Option<Self> {
        Some(Self::ALL.get(value.as_symbol()? as usize)?.0)
    }

    pub(crate) fn to_value(self) -> Value {
        Value::symbol(self as u32)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// Only objects and types look different in these.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    /// By `println` and in type errors.
    Printed,
    /// Joined to a string, or used as a key.
    Joined,
    /// By `stacktrace()`, and as a function that is undefined.
    Raw,
}

pub(crate) fn text(engine: &Engine, value: Value, style: Style) -> Result<Cow<'_, str>, Exhausted> {
    let heap = engine.heap();
    if let Some(digits) = heap.with_integer(value, ToString::to_string) {
        return Ok(digits.into());
    }
    Ok(match (value.kind(), Type::from_value(value), style) {
        (Kinds::TEXT, ..) => heap.text(value)?.into(),
        (Kinds::BOOLEAN, ..) => (value == Value::TRUE).to_string().into(),
        (Kinds::FUNCTION, ..) => engine.function_name(value).unwrap_or_default().to_string().into(),
        (Kinds::OBJECT | Kinds::SYMBOL, _, Style::Joined) => "[foreign object]".into(),
        (Kinds::OBJECT, _, Style::Printed) => "Object".into(),
        // The reference shows a Java identity hash. An address serves, since objects never move.
        (Kinds::OBJECT, _, Style::Raw) => {
            format!("com.oracle.truffle.sl.runtime.SLObject@{:x}", (value.bits() >> 6) as u32)
                .into()
        }
        (_, Some(named), Style::Raw) => format!("SLType[{}]", named.name()).into(),
        (_, Some(named), _) => named.name().into(),
        _ => "NULL".into(),
    })
}

/// The text of a value for a message, which must not itself fail.
pub(crate) fn describe(engine: &Engine, value: Value, style: Style) -> String {
    text(engine, value, style).map_or_else(|limit| format!("<{limit}>"), Cow::into_owned)
}

/// A value as a string in the heap, the way `+` joins it.
#[inline(always)]
pub(crate) fn to_string_value(engine: &Engine, value: Value) -> Result<Value, Exhausted> {
    match value.as_small() {
        Some(integer) => engine.heap().new_decimal_text(integer),
        None if value.is(Kinds::TEXT) => Ok(value),
        None => spelt_out(engine, value),
    }
}

/// The same by way of its text, for any value.
#[cold]
pub(crate) fn spelt_out(engine: &Engine, value: Value) -> Result<Value, Exhausted> {
    engine.heap().new_text(&text(engine, value, Style::Joined)?)
}
