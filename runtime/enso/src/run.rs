//! Loading and running a program.

use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::{Definition, Engine, GuestError, Source};

use crate::program::{Code, Global, Origin};
use crate::world::{MISSING, World};
use crate::{Enso, resolve, translate};

/// Finds the first compile error, if there is one. It needs no engine.
pub fn check(source: &Arc<Source>) -> Result<(), GuestError> {
    let program = resolve::program(source)?;
    // So the tests find a fault in a part of the library that none of them runs.
    if cfg!(debug_assertions) {
        program.all_methods().for_each(|id| _ = program.code(id));
    }
    Ok(())
}

/// Compiles the file and defines its functions, and runs nothing. An engine takes one program.
pub fn load(engine: &Engine, source: &Arc<Source>) -> Result<(), GuestError> {
    let world = World::new(engine, resolve::program(source)?, translate::define)?;
    if engine.language_as::<Enso>().world.set(world).is_err() {
        return Err(GuestError::new("This engine already has an Enso program."));
    }
    let world = World::of(engine);
    for id in world.program.all_methods().filter(|&id| world.program[id].origin == Origin::User) {
        world.function(engine, world.program.code(id));
    }
    engine.budget().exempt_present_use();
    Ok(())
}

fn main_code(engine: &Engine) -> Option<&Rc<Code>> {
    let program = &engine.language_as::<Enso>().world.get()?.program;
    let &Global::Method(main) = program.user_names.get("main")? else { return None };
    Some(program.code(main))
}

/// The code of `main`, once a program that has one is loaded.
pub fn main_definition(engine: &Engine) -> Option<Rc<Definition>> {
    let main = main_code(engine)?;
    engine.definition(World::of(engine).function(engine, main))
}

/// Calls `main`, and prints its result unless that is `Nothing`.
///
/// A call of `System.exit` ends it with an error that has an exit status.
pub fn run_main(engine: &Engine) -> Result<(), GuestError> {
    let main = main_code(engine).ok_or_else(|| GuestError::new("The program has no `main`."))?;
    if let Some(required) = main.formals.iter().find(|formal| !formal.has_default) {
        let message =
            format!("`main` is given no arguments, so `{}` needs a default.", required.name);
        return Err(GuestError::new(message).at(main.section.clone()));
    }
    let world = World::of(engine);
    let outcome = engine.call(world.function(engine, main), &vec![MISSING; main.formals.len()]);
    let printed = outcome
        .and_then(|result| engine.call(world.library_function(engine, "print_result"), &[result]));
    printed.map(drop).map_err(|error| match world.explain(engine, error) {
        error if error.payload(engine).is_none() => error,
        panic => {
            let message = format!("Execution finished with an error: {panic}");
            panic.with_message(message)
        }
    })
}

/// [`load`], then [`run_main`].
pub fn run(engine: &Engine, source: &Arc<Source>) -> Result<(), GuestError> {
    load(engine, source)?;
    run_main(engine)
}
