//! What builtins share: reading their operands, and making their results.

use seaglass_engine::{BigInteger, Engine, Exhausted, GuestError, Heap, Kinds, Value, Vector};

use crate::program::TypeId;
use crate::world::{World, is_error};

pub(super) type Answer<T = Value> = Result<T, Stop>;

/// Why a builtin ends early.
pub(super) enum Stop {
    /// It is the result. An operand that is a dataflow error ends a builtin in this way.
    DataflowError(Value),
    Panic(GuestError),
}

impl From<GuestError> for Stop {
    fn from(error: GuestError) -> Self {
        Self::Panic(error)
    }
}

impl From<Exhausted> for Stop {
    fn from(limit: Exhausted) -> Self {
        Self::Panic(limit.into())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) engine: &'a Engine,
    pub(super) heap: &'a Heap,
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn run<const N: usize>(
        engine: &'a Engine,
        operands: [Value; N],
        builtin: impl FnOnce(Self, [Value; N]) -> Answer,
    ) -> Result<Value, GuestError> {
        match builtin(Self { engine, heap: engine.heap() }, operands) {
            Ok(value) | Err(Stop::DataflowError(value)) => Ok(value),
            Err(Stop::Panic(error)) => Err(error),
        }
    }

    pub(super) fn world(self) -> &'a World {
        World::of(self.engine)
    }

    #[cold]
    pub(super) fn mismatch(self, expected: TypeId, actual: Value) -> Stop {
        match is_error(actual) {
            true => Stop::DataflowError(actual),
            false => self.world().type_error(self.engine, &[expected], actual, "an operand").into(),
        }
    }

    /// A dataflow error whose payload is of a type of the library.
    #[cold]
    pub(super) fn error(self, name: &str, fields: &[Value]) -> Stop {
        Stop::DataflowError(self.world().dataflow_error(self.engine, name, fields))
    }

    #[cold]
    pub(super) fn arithmetic_error(self, message: &str) -> Stop {
        self.new_text(message)
            .map_or_else(|stop| stop, |text| self.error("Arithmetic_Error", &[text]))
    }

    #[inline]
    pub(super) fn checked(self, value: Value, kinds: Kinds, expected: TypeId) -> Answer {
        if value.is(kinds) { Ok(value) } else { Err(self.mismatch(expected, value)) }
    }

    pub(super) fn text(self, value: Value) -> Answer<&'a str> {
        Ok(self.heap.text(self.checked(value, Kinds::TEXT, TypeId::TEXT)?)?)
    }

    pub(super) fn vector(self, value: Value) -> Answer<Vector> {
        value.as_vector().ok_or_else(|| self.mismatch(TypeId::VECTOR, value))
    }

    /// An integer that is too large for a word is as good as the largest word here.
    pub(super) fn count(self, value: Value) -> Answer<i64> {
        let clamped = |big: &BigInteger| {
            if *big > BigInteger::ZERO { Value::MAX_SMALL } else { Value::MIN_SMALL }
        };
        let count = value.as_small().or_else(|| self.heap.with_integer(value, clamped));
        count.ok_or_else(|| self.mismatch(TypeId::INTEGER, value))
    }

    /// Any number, as a float.
    pub(super) fn as_float(self, value: Value) -> Option<f64> {
        value
            .as_float()
            .or_else(|| self.heap.with_integer(value, |integer| integer.to_f64().value()))
    }

    pub(super) fn float(self, value: Value) -> Answer<f64> {
        self.as_float(value).ok_or_else(|| self.mismatch(TypeId::NUMBER, value))
    }

    pub(super) fn new_text(self, content: &str) -> Answer {
        Ok(self.heap.new_text(content)?)
    }

    pub(super) fn new_vector(self, length: usize, items: impl Iterator<Item = Answer>) -> Answer {
        let vector = self.heap.new_vector(&self.world().vector_shape, length)?;
        for (index, item) in items.enumerate() {
            vector.set(index, item?);
        }
        Ok(vector.value())
    }
}
