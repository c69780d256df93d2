//! SL's error messages, word for word as the reference has them.

use std::sync::Arc;

use seaglass_engine::{Engine, GuestError, Section, Source, Value};

use crate::syntax::SyntaxError;
use crate::values::{Style, Type, describe};

/// An operation has met values that it is not defined for. A builtin's error names no place.
#[cold]
pub(crate) fn type_error(engine: &Engine, operation: &str, values: &[Value]) -> GuestError {
    let show = |&value: &Value| {
        let text = describe(engine, value, Style::Printed);
        match Type::of(value) {
            None | Some(Type::Null) => text,
            Some(Type::String) => format!("String \"{text}\""),
            Some(other) => format!("{} {text}", other.name()),
        }
    };
    let values: Vec<String> = values.iter().map(show).collect();
    let problem = format!("operation \"{operation}\" not defined for {}", values.join(", "));
    GuestError::naming_its_place(move |place| match place {
        Some(at) => format!(
            "Type error at {} line {} col {}: {problem}",
            at.source.name(),
            at.line(),
            at.column()
        ),
        None => format!("Type error: {problem}"),
    })
}

#[cold]
pub(crate) fn not_boolean(engine: &Engine, value: [Value; 1]) -> GuestError {
    type_error(engine, "toBoolean", &value)
}

#[cold]
pub(crate) fn undefined_function(engine: &Engine, [callee]: [Value; 1]) -> GuestError {
    GuestError::new(format!("Undefined function: {}", describe(engine, callee, Style::Raw)))
}

#[cold]
pub(crate) fn undefined_property(engine: &Engine, [key]: [Value; 1]) -> GuestError {
    GuestError::new(format!("Undefined property: {}", describe(engine, key, Style::Joined)))
}

#[cold]
pub(crate) fn unassigned_variable(name: &str) -> GuestError {
    GuestError::new(format!("Unassigned variable: {name}"))
}

#[cold]
pub(crate) fn division_by_zero() -> GuestError {
    GuestError::new("Division by zero")
}

pub(crate) fn syntax(source: &Arc<Source>, error: &SyntaxError) -> GuestError {
    let at = Section { source: Arc::clone(source), span: error.span.clone().into() };
    let (line, column) = (at.line(), at.column());
    let mut message =
        format!("Error(s) parsing script:\n-- line {line} col {column}: {}", error.message);
    // The reference reads the start of an unclosed comment as two operators, and blames either.
    let (before, after) = source.text().split_at(error.span.start);
    if after.starts_with("/*") || before.ends_with('/') && after.starts_with('*') {
        message.push_str("\n-- the comment that starts there is never closed");
    }
    GuestError::new(message).at(at)
}
