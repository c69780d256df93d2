//! The debugger on Enso: frames, captured variables, thunks that stay thunks, and stepping.

use std::io::Write;
use std::rc::Rc;

use seaglass_engine::Engine;
use seaglass_tools::debugger::{
    Breakpoint, Debugger, Frontend, Location, Notice, Position, Reason, Resume,
};

use crate::harness::{EAGER, INTERPRETED, Shared, run_with};

const PROGRAM: &str = "\
type Cell
    Of name ~content

loud n =
    IO.println 'computed'
    n

inspect cell ~later items =
    scale = 10
    items.map item->
        scaled = item * scale
        scaled + cell.name.length

main =
    cell = Cell.Of 'ab' (loud 1)
    IO.println (inspect cell (loud 2) (0.up_to 30).to_vector).last
";

struct Script<OnHalt> {
    on_halt: OnHalt,
    halts: Shared,
}

impl<OnHalt: Fn(&Debugger<'_>) -> Resume> Frontend for Script<OnHalt> {
    fn halted(&self, debugger: &Debugger<'_>, _: Reason) -> Resume {
        let frame = &debugger.stack(1)[0];
        writeln!(self.halts.clone(), "{}:{}", frame.name, frame.place.line()).unwrap();
        (self.on_halt)(debugger)
    }

    fn noticed(&self, _: &Debugger<'_>, _: Notice) {}
}

/// Gives the places where it halted, and the output.
fn debug(
    options: &str,
    line: usize,
    condition: &str,
    on_halt: impl Fn(&Debugger<'_>) -> Resume + Send + 'static,
) -> [String; 2] {
    let halts = Shared::default();
    let work = |engine: &Engine| {
        let debugger = Debugger::install(engine, Rc::new(Script { on_halt, halts: halts.clone() }));
        let location =
            Location::line(|source| source.name() == "test.enso", Position { line, column: 1 });
        let mut breakpoint = Breakpoint::at(location);
        breakpoint.condition = Some(condition.to_owned());
        debugger.add_breakpoint(breakpoint);
        seaglass_enso::run_main(engine)
    };
    let behaviour = run_with(PROGRAM, options, work).behaviour;
    assert_eq!(behaviour.error, None);
    [halts.text(), behaviour.output]
}

fn variables(debugger: &Debugger<'_>, depth: usize) -> Vec<String> {
    let engine = debugger.engine();
    let scopes = debugger.scopes(depth).unwrap();
    let all = scopes.iter().flat_map(|scope| debugger.variables(scope).unwrap());
    let mut shown: Vec<_> = all
        .map(|(name, value)| format!("{name} = {}", engine.language().display(engine, value)))
        .collect();
    shown.sort();
    shown
}

fn evaluated(debugger: &Debugger<'_>, expression: &str) -> String {
    let engine = debugger.engine();
    debugger
        .evaluate(Some(0), expression)
        .map_or_else(|error| error.to_string(), |value| engine.language().display(engine, value))
}

#[test]
fn it_shows_captures_atoms_vectors_and_thunks_and_forces_nothing() {
    for options in [INTERPRETED, EAGER] {
        let [halts, output] = debug(options, 12, "item == 25", |debugger| {
            let cell = "cell = (Of 'ab' <unevaluated>)";
            assert_eq!(variables(debugger, 0), [cell, "item = 25", "scale = 10", "scaled = 250"]);
            let caller = debugger
                .stack(10)
                .into_iter()
                .find(|frame| &*frame.name == "test.inspect")
                .unwrap();
            let items = "items = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …]";
            assert_eq!(
                variables(debugger, caller.depth),
                [cell, items, "later = <unevaluated>", "scale = 10"]
            );
            assert_eq!(evaluated(debugger, "[1, 2].map (* scale) + [scaled]"), "[10, 20, 250]");
            assert_eq!(
                evaluated(debugger, "item.size"),
                "Method `size` of type Integer could not be found."
            );
            assert!(evaluated(debugger, "items").contains("could not be found"));
            Resume::Continue
        });
        assert_eq!([&*halts, &*output], ["test.inspect<lambda-1>:12\n", "292\n"]);
    }
}

#[test]
fn a_step_goes_through_the_library_to_the_programs_next_statement() {
    let [halts, _] =
        debug(INTERPRETED, 9, "True", |debugger| match debugger.stack(1)[0].place.line() {
            12 => Resume::Continue,
            _ => Resume::StepIn,
        });
    assert_eq!(
        halts,
        "test.inspect:9\ntest.inspect:10\ntest.inspect<lambda-1>:11\ntest.inspect<lambda-1>:12\n"
    );
}
