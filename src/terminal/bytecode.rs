//! A guest's bytecode index in JSON, the same for every command.

use seaglass_analysis::stack::BytecodeIndex;
use serde_json::{Value, json};

/// An object, or null.
pub(crate) fn bytecode_json(index: Option<&BytecodeIndex>) -> Value {
    index.map_or(Value::Null, |index| {
        json!({
            "index": index.index,
            "exact": index.is_exact,
            "function": index.function.as_deref(),
            "inferred": true,
        })
    })
}
