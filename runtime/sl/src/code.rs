//! Defining the functions of a text, within the limits on code.

use std::sync::Arc;

use seaglass_engine::{Engine, GuestError, Source};

use crate::{SimpleLanguage, errors, syntax, translate};

/// Trees take many times the room of their text, and lie outside the heap and its limit.
const MOST_CODE_BYTES: usize = 32 << 20;
/// Even the shortest function takes as much room as this much text does.
const LEAST_FUNCTION_BYTES: usize = 64;
/// About the most that a token takes, as syntax and then as nodes.
const TOKEN_BYTES: usize = 400;

/// Like `define_functions`, for code that the running program supplies.
pub(crate) fn add_code(engine: &Engine, name: &str, text: &str) -> Result<bool, GuestError> {
    check_size(text.len())?;
    let check_room = |tokens: usize| engine.budget().check_room(text.len() + tokens * TOKEN_BYTES);
    check_room(text.len()).or_else(|_| check_room(syntax::count_tokens(text)))?;
    define_functions(engine, &Source::new(name, None, text))
}

/// Says whether one of the source's functions is `main`. After a syntax error none is defined.
pub(crate) fn define_functions(engine: &Engine, source: &Arc<Source>) -> Result<bool, GuestError> {
    check_size(source.text().len())?;
    let functions = syntax::parse(source.text()).map_err(|error| errors::syntax(source, &error))?;
    let has_main = functions.iter().any(|function| function.name == "main");
    let code_bytes = &SimpleLanguage::of(engine).code_bytes;
    for function in functions {
        let replaced = engine.definition(engine.function(&function.name));
        let old = replaced.and_then(|old| Some(old.signature().section.as_ref()?.text().len()));
        let [added, freed] = [Some(function.span.len()), old]
            .map(|length| length.map_or(0, |length| length.max(LEAST_FUNCTION_BYTES)));
        let total = (code_bytes.get() + added).saturating_sub(freed);
        check_size(total)?;
        code_bytes.set(total);
        translate::define(engine, source, function);
    }
    Ok(has_main)
}

fn check_size(bytes: usize) -> Result<(), GuestError> {
    if bytes <= MOST_CODE_BYTES {
        return Ok(());
    }
    let most = MOST_CODE_BYTES >> 20;
    Err(GuestError::new(format!(
        "Resource exhausted: A program can have at most {most} MB of code"
    )))
}
