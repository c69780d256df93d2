//! The kinds of instrument, traps, probe listeners and the life of a tool.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use seaglass_engine::instrument::{AdvancedListener, Event, Exited, Probe, SimpleListener, Trap};
use seaglass_engine::{Engine, GuestError, Kinds, Tags, Value};
use seaglass_tools::coverage::{Coverage, Filter};

use crate::harness::{
    EAGER, INTERPRETED, Transcript, in_engine, load, probe, run_with, setup, text_of,
};

struct Narrator(&'static str, Transcript);

impl SimpleListener for Narrator {
    fn entered(&self, probe: &Probe) {
        self.1.say(format_args!("{} enters {}", self.0, text_of(probe)));
    }

    fn exited(&self, _: &Probe, how: Exited<'_>) {
        self.1.say(format_args!("{} leaves: {how:?}", self.0));
    }
}

impl AdvancedListener for Narrator {
    fn evaluated(&self, _: Event<'_>, value: Value) {
        self.1.say(format_args!("{} is {value:?}", self.0));
    }

    fn failed(&self, _: Event<'_>, error: GuestError) {
        assert!(!error.to_string().is_empty());
        self.1.say(format_args!("{} failed", self.0));
    }
}

#[test]
fn the_newest_instrument_is_told_first() {
    let said = run_with(INTERPRETED, "function main() { 6 * 7; }", |engine, transcript| {
        for name in ["old", "new"] {
            let listener = Rc::new(Narrator(name, transcript.clone()));
            probe(engine, Tags::STATEMENT, "6 * 7").attach_simple(engine, listener);
        }
    });
    assert_eq!(
        said,
        "new enters 6 * 7\nold enters 6 * 7\nnew leaves: Value(42)\nold leaves: Value(42)\n"
    );
}

#[test]
fn an_advanced_instrument_keeps_its_failures_from_the_program() {
    let said =
        run_with(INTERPRETED, "function main() { x = 6; println(x); }", |engine, transcript| {
            let main = engine.definition(engine.function("main")).unwrap();
            for expression in ["x +", "x / 0", "x == 6", "x * 7"] {
                let listener = Rc::new(Narrator(expression, transcript.clone()));
                let place = probe(engine, Tags::STATEMENT, "println(x)");
                place.attach_advanced(engine, &main, expression, Kinds::INTEGER, listener);
            }
        });
    assert_eq!(said, "x * 7 is 42\nx == 6 failed\nx / 0 failed\nx + failed\n6\n");
}

#[test]
fn traps_fire_in_present_and_future_code_until_cleared() {
    let program = r#"function main() { eval("sl", "function f() { 1; }"); f(); 2; 3; }"#;
    let said = run_with(INTERPRETED, program, |engine, transcript| {
        for trap in [Trap::Before, Trap::After] {
            let transcript = transcript.clone();
            let callback = move |event: Event<'_>| {
                transcript.say(format_args!("{trap:?} {}", &text_of(event.probe)[..1]));
                if text_of(event.probe) == "2" {
                    event.engine.clear_trap(trap);
                }
                Ok(())
            };
            engine.set_trap(trap, Tags::STATEMENT, callback).unwrap();
            engine.set_trap(trap, Tags::CALL, |_| Ok(())).unwrap_err();
        }
    });
    assert_eq!(
        said,
        "Before e\nAfter e\nBefore f\nBefore 1\nAfter 1\nAfter f\nBefore 2\nAfter 2\n"
    );
}

#[test]
fn a_probe_listener_hears_of_new_code_until_it_is_cancelled() {
    let program = r#"function main() { defineFunction("function f() { 1; }"); }"#;
    let said = run_with(INTERPRETED, program, |engine, transcript| {
        let transcript = transcript.clone();
        let subscription = engine.follow_probes(move |_, probe| {
            if probe.tags().contains(Tags::STATEMENT) {
                transcript.say(&probe.function().name);
            }
        });
        seaglass_sl::run_main(engine).unwrap();
        subscription.cancel(engine);
    });
    assert_eq!(said, "main\nf\n");
}

#[test]
fn split_copies_share_their_probes() {
    let program = "
        function one() { return 1; }
        function two() { return 2; }
        function three() { return 3; }
        function apply(f) { return f(); }
        function main() { i = 0; while (i < 20) { apply(one); apply(two); apply(three); i = i + 1; } }";
    run_with(EAGER, program, |engine, _| {
        let count = Rc::new(Cell::new(0));
        let trees = Rc::new(RefCell::new(BTreeSet::new()));
        probe(engine, Tags::CALL, "f()").attach_counter(engine, Rc::clone(&count));
        let seen = Rc::clone(&trees);
        let note_tree = move |event: Event<'_>| {
            seen.borrow_mut().insert(event.with_frame(|frame| frame.tree_name().to_owned()));
            Ok(())
        };
        engine.set_trap(Trap::Before, Tags::ROOT, note_tree).unwrap();
        seaglass_sl::run_main(engine).unwrap();
        assert!(trees.borrow().iter().any(|tree| tree.starts_with("apply <split-")), "{trees:?}");
        assert_eq!(count.get(), 60);
    });
}

#[test]
fn attaching_and_disposing_in_a_compiled_loop_take_effect_at_once() {
    let program = "function main() { i = 0; while (i < 100) { i = i + 1; } }";
    let said = run_with(EAGER, program, |engine, transcript| {
        let count = Rc::new(Cell::new(0));
        let rounds = Cell::new(0);
        let attached = Cell::new(None);
        let sum = probe(engine, Tags::EXPRESSION, "i + 1");
        let transcript = transcript.clone();
        let each_round = move |event: Event<'_>| {
            rounds.update(|round| round + u32::from(text_of(event.probe) == "i < 100"));
            match (rounds.get(), text_of(event.probe)) {
                (30, "i < 100") => {
                    attached.set(Some(sum.attach_counter(event.engine, Rc::clone(&count))))
                }
                (70, "i < 100") => attached.take().unwrap().dispose(event.engine),
                (100, "i < 100") => {}
                _ => return Ok(()),
            }
            transcript.say(format_args!(
                "{} {}",
                count.get(),
                event.with_frame(|frame| frame.is_compiled())
            ));
            Ok(())
        };
        engine.set_trap(Trap::Before, Tags::STATEMENT, each_round).unwrap();
    });
    assert_eq!(said, "0 true\n40 true\n40 true\n");
}

#[test]
fn a_tool_is_disabled_enabled_reset_and_disposed() {
    let calls = |coverage: &Coverage| -> Vec<(String, u64)> {
        let report = coverage.report();
        let functions = report.sources().iter().flat_map(|source| &source.functions);
        functions.map(|function| (function.name.to_string(), function.root.count)).collect()
    };
    let counts = |late: u64, main: u64| [("main".to_owned(), main), ("late".to_owned(), late)];
    let program = r#"function main() { defineFunction("function late() {}"); late(); }"#;
    run_with(EAGER, program, |engine: &Engine, _| {
        let run = |times| (0..times).for_each(|_| seaglass_sl::run_main(engine).unwrap());
        let mut installed = engine.install_tool(Coverage::new(Filter::default()));
        installed.disable(engine);
        run(5);
        assert_eq!(calls(installed.tool()), counts(0, 0));
        installed.enable(engine);
        installed.enable(engine);
        run(5);
        installed.disable(engine);
        run(5);
        assert_eq!((calls(installed.tool()), installed.is_enabled()), (counts(5, 5).into(), false));
        installed.enable(engine);
        installed.reset();
        run(2);
        let coverage = installed.dispose(engine);
        run(5);
        assert_eq!(calls(&coverage), counts(2, 2));
    });
}

#[test]
fn a_panic_that_is_caught_leaves_no_frame_behind() {
    in_engine(setup(INTERPRETED), |engine, _| {
        load(engine, "function main() { 1; }");
        let unwind = |_: Event<'_>| std::panic::resume_unwind(Box::new(()));
        engine.set_trap(Trap::Before, Tags::STATEMENT, unwind).unwrap();
        let run = std::panic::AssertUnwindSafe(|| seaglass_sl::run_main(engine));
        assert!(std::panic::catch_unwind(run).is_err());
        assert_eq!(engine.with_frames(|frames| frames.count()), 0);
    });
}
