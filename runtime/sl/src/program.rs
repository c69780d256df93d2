//! Loading and running a program.

use std::sync::Arc;

use seaglass_engine::{Engine, GuestError, Source, Value};

use crate::{SimpleLanguage, builtins, errors, syntax, translate};

/// Trees take many times the room of their text, and lie outside the heap and its limit.
const MOST_CODE_BYTES: usize = 32 << 20;
/// Even the shortest function takes as much room as this much text does.
const LEAST_FUNCTION_BYTES: usize = 64;
/// About the most that a token takes, as syntax and then as nodes.
const TOKEN_BYTES: usize = 400;

/// Defines the builtins and the program's functions, and runs nothing.
pub fn load(engine: &Engine, source: &Arc<Source>) -> Result<(), GuestError> {
    builtins::install(engine);
    define_functions(engine, source)?;
    engine.budget().exempt_present_use();
    Ok(())
}

/// Calls `main`, prints its result unless that is null, and then runs the shutdown hooks.
///
/// The first error wins. A call of `exit` ends it with an error that has an exit status.
pub fn run_main(engine: &Engine) -> Result<(), GuestError> {
    let main = engine.function("main");
    if engine.definition(main).is_none() {
        return Err(GuestError::new("No function main() defined in SL source file."));
    }
    let outcome = engine.call(main, &[]).and_then(|result| match result {
        Value::NULL => Ok(()),
        result => builtins::print_line(engine, [result]).map(drop),
    });
    // Taken first, so that a hook which registers itself does not run for ever.
    let hooks = SimpleLanguage::of(engine).shutdown_hooks.take();
    outcome.and(hooks.into_iter().try_for_each(|hook| engine.call(hook, &[]).map(drop)))
}

/// [`load`], then [`run_main`].
pub fn run(engine: &Engine, source: &Arc<Source>) -> Result<(), GuestError> {
    load(engine, source)?;
    run_main(engine)
}

/// Like `define_functions`, for code that the running program supplies.
pub(crate) fn add_code(engine: &Engine, name: &str, text: &str) -> Result<bool, GuestError> {
    check_size(text.len())?;
    let check_room = |tokens: usize| engine.budget().check_room(text.len() + tokens * TOKEN_BYTES);
    check_room(text.len()).or_else(|_| check_room(syntax::count_tokens(text)))?;
    define_functions(engine, &Source::new(name, None, text))
}

/// Says whether one of the source's functions is `main`. After a syntax error none is defined.
fn define_functions(engine: &Engine, source: &Arc<Source>) -> Result<bool, GuestError> {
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
