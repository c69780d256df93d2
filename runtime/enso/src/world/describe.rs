//! Values as text, without running any of the program or evaluating any thunk. This is what tools
//! show, and what `to_text` gives for a value that has no parts and is no function.

use std::fmt::Write;

use seaglass_engine::{Engine, Kinds, Value};

use super::{MISSING, Sort, World};
use crate::program::{ConstructorId, Role, TypeId};

/// How much of a value with parts is shown.
const MOST_LEVELS: usize = 3;
const MOST_PARTS: usize = 10;
const MOST_CHARACTERS: usize = 80;

/// As Java writes it: the shortest digits that read back, with an exponent if it is very large or small.
fn float_text(float: f64) -> String {
    if float.is_infinite() {
        return if float > 0.0 { "Infinity" } else { "-Infinity" }.to_owned();
    }
    if float.is_nan() || float == 0.0 || (1e-3..1e7).contains(&float.abs()) {
        return format!("{float:?}");
    }
    let text = format!("{float:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}

/// As it would be written in single quotes.
pub(crate) fn quoted(text: &str) -> String {
    let mut quoted = String::from('\'');
    for character in text.chars() {
        match "\\'\n\t\r\0\x07\x08\x0c\x0b\x1b".find(character) {
            Some(index) => quoted.extend(['\\', char::from(b"\\'ntr0abfve"[index])]),
            None => quoted.push(character),
        }
    }
    quoted + "'"
}

impl World {
    pub(crate) fn as_text<'heap>(&self, engine: &'heap Engine, value: Value) -> Option<&'heap str> {
        value.is(Kinds::TEXT).then(|| engine.heap().text(value).ok())?
    }

    /// A constructor with one of the commonest names is shown with its type.
    pub(crate) fn shown_name(&self, id: ConstructorId) -> String {
        let constructor = &self.program[id];
        match &*constructor.name {
            name @ ("Value" | "Error" | "Warning") => {
                format!("{}.{name}", self.program[constructor.owner].name)
            }
            name => name.to_owned(),
        }
    }

    /// The name of its type. That of a type is its own name.
    pub(crate) fn type_name(&self, value: Value) -> String {
        match self.sort_of(value) {
            Sort::Type(id) => self.program[id].name.to_string(),
            Sort::Eigentype(id) => format!("{}.type", self.program[id].name),
            sort => self.program[self.type_of(&sort)].name.to_string(),
        }
    }

    /// One line. A text is itself, unless it is a part of something.
    pub(crate) fn describe(&self, engine: &Engine, value: Value) -> String {
        self.as_text(engine, value)
            .map_or_else(|| self.describe_as_part(engine, value), str::to_owned)
    }

    pub(super) fn describe_as_part(&self, engine: &Engine, value: Value) -> String {
        let mut text = String::new();
        self.describe_part(engine, value, 0, &mut text);
        text
    }

    fn describe_part(&self, engine: &Engine, value: Value, level: usize, out: &mut String) {
        let mut parts =
            |open: &str, all: &mut dyn Iterator<Item = Value>, separator: &str, close: &str| {
                out.push_str(open);
                for (index, part) in all.enumerate() {
                    out.push_str(if index == 0 { "" } else { separator });
                    if index == MOST_PARTS || level == MOST_LEVELS {
                        out.push('…');
                        break;
                    }
                    self.describe_part(engine, part, level + 1, out);
                }
                out.push_str(close);
            };
        let record = value.as_record();
        let members =
            &mut record.iter().flat_map(|record| (0..record.length()).map(|slot| record.get(slot)));
        match self.sort_of(value) {
            Sort::Atom(id) if !self.program.fields(id).is_empty() => {
                parts(&format!("({} ", self.shown_name(id)), members, " ", ")");
            }
            Sort::Instance(TypeId::ERROR) => parts("(Error: ", members, "", ")"),
            Sort::Instance(TypeId::REF) => parts("(Ref ", members, "", ")"),
            _ if let Some(vector) = value.as_vector() => parts("[", &mut vector.iter(), ", ", "]"),
            _ if let Some(text) = self.as_text(engine, value) => {
                let end = text.floor_char_boundary(MOST_CHARACTERS);
                let _ = write!(
                    out,
                    "{}{}",
                    quoted(&text[..end]),
                    if end < text.len() { "…" } else { "" }
                );
            }
            sort => out.push_str(&self.describe_whole(engine, value, &sort)),
        }
    }

    fn describe_whole(&self, engine: &Engine, value: Value, sort: &Sort) -> String {
        match sort {
            Sort::Atom(id) => self.shown_name(*id),
            Sort::Function(schema) => match &schema.code.role {
                Role::Autoscope(name) => format!("..{name}"),
                _ if schema.code.is_thunk() => "<unevaluated>".to_owned(),
                _ => format!("{}[{}]", schema.code.name, schema.code.section),
            },
            Sort::Instance(TypeId::BOOLEAN) => {
                if value == Value::TRUE { "True" } else { "False" }.to_owned()
            }
            Sort::Instance(TypeId::HOLE) => "Meta.atom_with_hole".to_owned(),
            _ if value == MISSING => "<default>".to_owned(),
            _ if let Some(float) = value.as_float() => float_text(float),
            _ if let Some(digits) = engine.heap().with_integer(value, ToString::to_string) => {
                digits
            }
            _ => self.type_name(value),
        }
    }
}
