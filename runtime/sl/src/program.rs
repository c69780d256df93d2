//! Loading and running a program.

use std::sync::Arc;

use seaglass_engine::{Engine, GuestError, Source, Value};

use crate::{SimpleLanguage, builtins, code};

/// Defines the builtins and the program's functions, and runs nothing.
pub fn load(engine: &Engine, source: &Arc<Source>) -> Result<(), GuestError> {
    builtins::install(engine);
    code::define_functions(engine, source)?;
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
