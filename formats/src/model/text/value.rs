//! The text of each kind of value.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::number::write_float;
use super::{BoundedText, write_joined};
use crate::{Class, Method, SourcePosition, Value};

/// How much of a class, enum constant, field or method to spell out: a template's `/l`, `/m`, `/s`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Length {
    /// With the package and parameters: `a.b.List.add(I)`.
    #[default]
    Long,
    /// With the package: `a.b.List.add`.
    Medium,
    /// With neither: `List.add`.
    Short,
}

impl Value {
    /// The text that IGV shows, as `Display` gives it. A string is not copied.
    pub fn text(&self) -> Cow<'_, str> {
        self.text_at(Length::Long)
    }

    /// The text at the given length.
    pub fn text_at(&self, length: Length) -> Cow<'_, str> {
        match self {
            Self::String(text) => Cow::Borrowed(text),
            _ => BoundedText::collect(|out| write_value(out, self, length)).into(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text())
    }
}

pub(super) fn write_value<W: Write>(out: &mut W, value: &Value, length: Length) -> fmt::Result {
    match value {
        Value::Null => out.write_str("null"),
        Value::Bool(value) => write!(out, "{value}"),
        Value::Int(value) => write!(out, "{value}"),
        Value::Long(value) => write!(out, "{value}"),
        Value::Float(value) => write_float(out, *value),
        Value::Double(value) => write_float(out, *value),
        Value::String(text) => out.write_str(text),
        Value::Enum(constant) if length == Length::Short => out.write_str(constant.name()),
        Value::Enum(constant) => {
            write!(out, "{}.{}", constant.class.simple_name(), constant.name())
        }
        Value::Class(class) => out.write_str(class_name(class, length)),
        Value::Method(method) => write_method(out, method, length),
        Value::Field(field) => write!(out, "{}.{}", class_name(&field.class, length), field.name),
        Value::Signature(signature) => {
            write!(out, "Signature({}:[", signature.result)?;
            write_joined(out, ", ", &signature.parameters, |out, name| out.write_str(name))?;
            out.write_str("])")
        }
        Value::NodeClass(class) => out.write_str(class.name()),
        Value::Node(id, class) => write!(out, "{id} : {}", class.short_name()),
        Value::Position(position) => write_joined(out, "\n", position.frames(), write_frame),
        Value::Ints(values) => write_array(out, values, |out, value| write!(out, "{value}")),
        Value::Doubles(values) => write_array(out, values, |out, value| write_float(out, *value)),
        Value::List(values) => {
            write_array(out, values, |out, value| write_value(out, value, length))
        }
        Value::Graph(graph) => write!(out, "graph of {} nodes", graph.nodes().len()),
    }
}

fn class_name(class: &Class, length: Length) -> &str {
    if length == Length::Short { class.simple_name() } else { &class.name }
}

fn write_method<W: Write>(out: &mut W, method: &Method, length: Length) -> fmt::Result {
    write!(out, "{}.{}", class_name(&method.class, length), method.name)?;
    if length == Length::Long {
        out.write_char('(')?;
        write_joined(out, ", ", &method.signature.parameters, |out, name| out.write_str(name))?;
        out.write_char(')')?;
    }
    Ok(())
}

impl SourcePosition {
    /// This frame's line of the text that IGV shows for a stack: `a.B.c(B.java:7) [bci:3]`.
    pub fn frame_text(&self) -> String {
        BoundedText::collect(|out| write_frame(out, self))
    }
}

fn write_frame<W: Write>(out: &mut W, frame: &SourcePosition) -> fmt::Result {
    write_method(out, frame.method(), Length::Medium)?;
    for location in frame.locations().iter().filter(|location| !location.uri.is_empty()) {
        write!(out, "({}:{})", location.uri, location.line)?;
    }
    write!(out, " [bci:{}]", frame.bci())
}

fn write_array<W: Write, T>(
    out: &mut W,
    items: &[T],
    write_item: impl FnMut(&mut W, &T) -> fmt::Result,
) -> fmt::Result {
    out.write_char('[')?;
    write_joined(out, ", ", items, write_item)?;
    out.write_char(']')
}
