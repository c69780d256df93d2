//! What a client is looking at during one halt: the things that it can open, each by a number.

use seaglass_engine::{Engine, Key, Root, Value};

use super::request::Refusal;
use crate::debugger::{Debugger, Position, Reason, Scope, StackFrame};
use crate::values::{self, Parts};

/// How many properties of one object a client is sent.
const MOST_PROPERTIES: usize = 10_000;
/// How many characters of one value a client is sent.
const MOST_CHARACTERS: usize = 1 << 20;

/// Something that has named values in it.
pub(crate) enum Holder {
    Scope(Scope),
    /// The functions, which cannot be assigned.
    Globals,
    Value(Root),
}

#[derive(Default)]
pub(crate) struct Inspection {
    /// `None` while the program runs.
    reason: Option<Reason>,
    holders: Vec<Holder>,
    /// How many numbers earlier halts have used. A stale one must not come to mean something else.
    expired: usize,
}

impl Inspection {
    /// Starts afresh, at a halt or at the end of one.
    pub(crate) fn reset(&mut self, reason: Option<Reason>) {
        self.reason = reason;
        self.expired += std::mem::take(&mut self.holders).len();
    }

    pub(crate) fn is_halted(&self) -> bool {
        self.reason.is_some()
    }

    /// Why the program is halted. It is an error to ask while it runs.
    pub(crate) fn reason(&self) -> Result<&Reason, Refusal> {
        self.reason.as_ref().ok_or_else(|| Refusal::new("The program is not paused"))
    }

    /// What the call has returned that a frame is just after.
    pub(crate) fn returned_to(&self, depth: usize) -> Option<Value> {
        match self.reason {
            Some(Reason::Returned(value)) if depth == 0 => Some(value),
            _ => None,
        }
    }

    /// The start of a frame's node, or the last character of a call that has returned.
    pub(crate) fn position_of(&self, frame: &StackFrame) -> Position {
        if self.returned_to(frame.depth).is_none() {
            return Position::start_of(&frame.place);
        }
        let end = Position::end_of(&frame.place);
        Position { column: end.column - 1, ..end }
    }

    /// Gives out a number, from 1.
    pub(crate) fn keep(&mut self, holder: Holder) -> usize {
        self.holders.push(holder);
        self.expired + self.holders.len()
    }

    pub(crate) fn keep_value(&mut self, engine: &Engine, value: Value) -> usize {
        self.keep(Holder::Value(engine.heap().root(value)))
    }

    pub(crate) fn holder(&self, number: usize) -> Result<&Holder, Refusal> {
        let holder = number.checked_sub(self.expired + 1).and_then(|index| self.holders.get(index));
        holder.ok_or_else(|| Refusal::new("There is no such object, or the program has moved on"))
    }
}

impl Holder {
    pub(crate) fn members(&self, debugger: &Debugger<'_>) -> Result<Parts, Refusal> {
        let engine = debugger.engine();
        let shown = match self {
            Self::Scope(scope) => debugger.variables(scope)?,
            Self::Globals => {
                let named = engine.named_functions().into_iter();
                named.map(|(name, function)| (name.to_string(), function)).collect()
            }
            Self::Value(root) => {
                return Ok(values::parts(engine, root.get(), MOST_PROPERTIES).unwrap_or_default());
            }
        };
        Ok(Parts { shown, omitted: 0 })
    }

    pub(crate) fn is_writable(&self) -> bool {
        match self {
            Self::Scope(_) => true,
            Self::Globals => false,
            Self::Value(root) => root.get().as_object().is_some(),
        }
    }

    pub(crate) fn assign(
        &self,
        debugger: &Debugger<'_>,
        name: &str,
        value: Value,
    ) -> Result<(), Refusal> {
        match self {
            Self::Scope(scope) => Ok(debugger.set_variable(scope, name, value)?),
            Self::Value(root) if let Some(object) = root.get().as_object() => {
                Ok(object.set(debugger.engine().heap(), Key::from_text(name), value)?)
            }
            _ => Err(Refusal::new(format!("{name} cannot be assigned"))),
        }
    }
}

/// A value as the program would print it, cut short if it is huge.
pub(crate) fn display(engine: &Engine, value: Value) -> String {
    shortened(values::text(engine, value), MOST_CHARACTERS)
}

/// A value as one part of an object's summary.
pub(crate) fn glimpse(engine: &Engine, value: Value) -> String {
    const GLIMPSE_CHARACTERS: usize = 40;
    shortened(values::text(engine, value), GLIMPSE_CHARACTERS)
}

/// The parts that a value's summary shows, if it has any.
pub(crate) fn summary(engine: &Engine, value: Value) -> Option<Parts> {
    const SUMMARY_PROPERTIES: usize = 5;
    values::parts(engine, value, SUMMARY_PROPERTIES)
}

fn shortened(mut text: String, most: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(most) {
        text.replace_range(end.., "…");
    }
    text
}
