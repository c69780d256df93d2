//! Compiled code must tell instruments exactly what the interpreter tells them, whatever they do.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use seaglass_engine::instrument::{
    AdvancedListener, Attached, Event, Exited, Listener, Probe, Reaction,
};
use seaglass_engine::{Engine, GuestError, Kinds, Tags, Value};
use seaglass_tools::node_counter::NodeCounter;

use crate::harness::{COMPILED, INTERPRETED, Transcript, assert_same, run_with, text_of};

/// Loops with every exit, recursion, a removable object, a split call, an overflow, a
/// redefinition, and an error at the end.
const PROGRAM: &str = r#"
function add(a, b) { return a + b; }
function pair(n) { p = new(); p.x = n; p.y = add(n, 1); return p.x * p.y; }
function depth(n) { if (n < 1) { return 0; } return depth(n - 1) + 1; }
function first(limit) {
  k = 0;
  while (1 == 1) {
    k = k + 1;
    if (k == 1) { continue; }
    if (k > limit && k > 2) { break; }
    if (k == 4 || limit < 0) { return k; }
  }
  return 0;
}
function main() {
  i = 0;
  total = 0;
  while (i < 12) {
    total = total + pair(i) + depth(2) + first(i);
    if (i == 7) { println(add("i", i)); total = add(total, 4611686018427387900); }
    if (i == 9) { defineFunction("function depth(n) { return n; }"); }
    i = i + 1;
  }
  println(total);
  pair(new());
}"#;

/// Says what it hears. `meddle` gets the number of each event, and can do anything.
struct Tracer<F> {
    transcript: Transcript,
    events: Cell<u64>,
    meddle: F,
}

impl<F: Fn(Event<'_>, u64) -> Reaction> Tracer<F> {
    fn new(transcript: &Transcript, meddle: F) -> Rc<Self> {
        Rc::new(Self { transcript: transcript.clone(), events: Cell::new(0), meddle })
    }

    fn hear(&self, event: Event<'_>, what: &str) -> Reaction {
        let at = event.with_frame(|frame| frame.section().map(|section| section.span));
        assert_eq!(at, event.probe.section().map(|section| section.span));
        self.transcript.say(format_args!("{} {what}", text_of(event.probe)));
        self.events.update(|count| count + 1);
        (self.meddle)(event, self.events.get())
    }
}

impl<F: Fn(Event<'_>, u64) -> Reaction> Listener for Tracer<F> {
    fn entered(&self, event: Event<'_>) -> Reaction {
        self.hear(event, "entered")
    }

    fn exited(&self, event: Event<'_>, how: Exited<'_>) -> Reaction {
        self.hear(event, &format!("{how:?}"))
    }
}

impl<F: Fn(Event<'_>, u64) -> Reaction> AdvancedListener for Tracer<F> {
    fn evaluated(&self, event: Event<'_>, value: Value) {
        self.hear(event, &format!("evaluated {value:?}")).unwrap();
    }

    fn failed(&self, event: Event<'_>, _: GuestError) {
        self.hear(event, "failed").unwrap();
    }
}

fn listen_to(
    engine: &Engine,
    wanted: impl Fn(&Probe) -> bool + 'static,
    listener: Rc<dyn Listener>,
) {
    engine.bind(move |engine, probe| {
        wanted(probe).then(|| probe.attach_listener(engine, listener.clone()))
    });
}

fn tagged(tags: Tags) -> impl Fn(&Probe) -> bool {
    move |probe| probe.tags().intersects(tags)
}

/// Returns the transcript, which is the same however the program is run.
fn check(prepare: impl Fn(&Engine, &Transcript) + Sync) -> String {
    let expected = run_with(INTERPRETED, PROGRAM, &prepare);
    for options in COMPILED {
        assert_same(&run_with(options, PROGRAM, &prepare), &expected, options);
    }
    expected
}

#[test]
fn every_node_is_entered_and_left_once() {
    let trace = check(|engine, transcript| {
        listen_to(engine, |_| true, Tracer::new(transcript, |_, _| Ok(None)));
    });
    let endings = ["Value(", "Void", "Left", "Failed("].map(|how| trace.matches(how).count());
    assert!(endings.iter().all(|&count| count > 0));
    assert_eq!(trace.matches(" entered").count(), endings.iter().sum::<usize>());
}

#[test]
fn counters_and_listeners_on_one_probe_each_fire_once() {
    let totals = std::sync::Mutex::new(Vec::new());
    for options in [INTERPRETED].into_iter().chain(COMPILED) {
        run_with(options, PROGRAM, |engine, transcript| {
            listen_to(engine, tagged(Tags::CALL), Tracer::new(transcript, |_, _| Ok(None)));
            let counter = engine.install_tool(NodeCounter::new(None));
            listen_to(engine, tagged(Tags::ROOT), Tracer::new(transcript, |_, _| Ok(None)));
            seaglass_sl::run_main(engine).unwrap_err();
            totals.lock().unwrap().push(counter.dispose(engine).counts());
        });
    }
    let totals = totals.into_inner().unwrap();
    assert!(totals[0].len() > 10);
    assert!(totals.iter().all(|counts| *counts == totals[0]), "{totals:#?}");
}

#[test]
fn a_listener_can_replace_values_on_entry_and_on_exit() {
    let trace = check(|engine, transcript| {
        let replace =
            |_: Event<'_>, number: u64| Ok(Value::small(3).filter(|_| number.is_multiple_of(7)));
        let is_sum = |probe: &Probe| ["a + b", "pair(i)", "depth(n - 1)"].contains(&text_of(probe));
        listen_to(engine, is_sum, Tracer::new(transcript, replace));
    });
    assert!(trace.contains("Skipped"));
}

#[test]
fn a_listener_can_fail_the_program_on_entry_and_on_exit() {
    for fatal in [601, 602, 603] {
        let trace = check(|engine, transcript| {
            let fail = move |_: Event<'_>, number| match number == fatal {
                true => Err(GuestError::new("enough")),
                false => Ok(None),
            };
            listen_to(engine, tagged(Tags::ROOT | Tags::STATEMENT), Tracer::new(transcript, fail));
        });
        assert!(trace.ends_with("main() { Failed(enough)\nerror: enough\n"), "{trace}");
    }
}

#[test]
fn a_listener_reads_all_frames_and_writes_its_own() {
    let trace = check(|engine, transcript| {
        let said = transcript.clone();
        let meddle = move |event: Event<'_>, number: u64| {
            if number.is_multiple_of(5) {
                let variables =
                    |frame: seaglass_engine::FrameRef<'_>| [0, 1].map(|slot| frame.get(slot));
                let stack: Vec<_> =
                    event.engine.with_frames(|frames| frames.map(variables).collect());
                said.say(format_args!("{stack:?}"));
            }
            if number.is_multiple_of(3) && text_of(event.probe) == "p.x = n" {
                event.with_frame(|frame| frame.set(0, Value::wrapping_small(100)));
            }
            Ok(None)
        };
        listen_to(engine, tagged(Tags::STATEMENT), Tracer::new(transcript, meddle));
    });
    assert!(trace.contains("p.y = add(n, 1) Value(101)"));
}

#[test]
fn instruments_come_and_go_within_events() {
    for (period, stride) in [(37, 7), (101, 3)] {
        let trace = check(|engine, transcript| {
            let probes = engine.probes(Tags::all());
            let guest = Tracer::new(transcript, |_, _| Ok(None));
            let attached = RefCell::new(Vec::<Attached>::new());
            let meddle = move |event: Event<'_>, number: u64| {
                if number.is_multiple_of(period) {
                    attached.take().into_iter().for_each(|each| each.dispose(event.engine));
                    let chosen = probes.iter().skip(number as usize % stride).step_by(stride);
                    let attach =
                        |probe: &Rc<Probe>| probe.attach_listener(event.engine, guest.clone());
                    attached.replace(chosen.chain([event.probe]).map(attach).collect());
                }
                Ok(None)
            };
            listen_to(engine, tagged(Tags::STATEMENT), Tracer::new(transcript, meddle));
        });
        assert!(trace.contains("\nk entered"), "an expression was among those chosen");
    }
}

#[test]
fn inline_expressions_run_once_and_their_failures_stay_with_the_listener() {
    let trace = check(|engine, transcript| {
        let listener = Tracer::new(transcript, |_, _| Ok(None));
        for (name, expression) in [("first", "add(100 / (limit - 8), println(k))"), ("pair", "p.x")]
        {
            let function = engine.definition(engine.function(name)).unwrap();
            for probe in
                function.probes().iter().filter(|probe| probe.tags().contains(Tags::STATEMENT))
            {
                probe.attach_advanced(
                    engine,
                    &function,
                    expression,
                    Kinds::SMALL,
                    listener.clone(),
                );
            }
        }
    });
    assert!(trace.contains("k = k + 1 evaluated 101") && trace.contains("k = k + 1 failed"));
    let plain = run_with(INTERPRETED, PROGRAM, |_, _| ());
    assert!(plain.lines().all(|line| trace.lines().any(|traced| traced == line)));
}
