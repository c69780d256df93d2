//! Reading a request's parameters, and turning a request down.

use seaglass_engine::GuestError;
use serde::Deserialize;
use serde_json::Value as Json;

/// What a request comes to.
pub(crate) type Answer = Result<Json, Refusal>;

/// Why a request was not carried out. The codes are JSON-RPC's.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) code: i32,
    pub(crate) message: String,
}

impl Refusal {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { code: -32000, message: message.into() }
    }

    pub(crate) fn not_a_request(needs: &str) -> Self {
        Self { code: -32600, message: format!("A request needs {needs}") }
    }

    pub(crate) fn unknown(method: &str) -> Self {
        Self { code: -32601, message: format!("'{method}' wasn't found") }
    }

    pub(crate) fn invalid(parameter: &str, problem: impl std::fmt::Display) -> Self {
        Self { code: -32602, message: format!("Invalid parameter '{parameter}': {problem}") }
    }
}

impl From<GuestError> for Refusal {
    fn from(error: GuestError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<seaglass_engine::Exhausted> for Refusal {
    fn from(limit: seaglass_engine::Exhausted) -> Self {
        GuestError::from(limit).into()
    }
}

pub(crate) fn parse(message: &[u8]) -> Result<Json, Refusal> {
    serde_json::from_slice(message)
        .map_err(|error| Refusal { code: -32700, message: format!("Invalid JSON: {error}") })
}

/// The members of a JSON object, as the parameters of a request.
pub(crate) trait Parameters {
    fn optional<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<Option<T>, Refusal>;

    fn required<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<T, Refusal> {
        self.optional(name)?.ok_or_else(|| Refusal::invalid(name, "it is missing"))
    }

    /// Clients send an empty text for none.
    fn text(&self, name: &str) -> Result<Option<&str>, Refusal> {
        Ok(self.optional::<&str>(name)?.filter(|text| !text.trim().is_empty()))
    }
}

impl Parameters for Json {
    fn optional<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<Option<T>, Refusal> {
        Option::deserialize(&self[name]).map_err(|problem| Refusal::invalid(name, problem))
    }
}
