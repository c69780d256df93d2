//! The source that tools show builtins in, since they have none.

use std::sync::Arc;

use seaglass_engine::{Engine, Source};

/// An empty source, named as Truffle names it: `SL builtin`.
pub(crate) fn builtin_source(engine: &Engine) -> Arc<Source> {
    Source::new(format!("{} builtin", engine.language().id().to_uppercase()), None, "")
}
