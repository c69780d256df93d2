//! Programs that are too deep, too large or damaged, and those that must not run out of anything.

use seaglass_engine::{Engine, GuestError, Options, Setup};
use seaglass_enso::Enso;

use crate::conformance::programs;
use crate::harness::{INTERPRETED, run, source};

/// On an engine's thread, whose stack the limits are made for.
fn check(text: &str) -> Result<(), GuestError> {
    let setup = Setup::new(Options::default());
    Engine::run(setup, Enso::on_standard_streams, |_| seaglass_enso::check(&source(text))).unwrap()
}

fn nested(depth: usize) -> [String; 7] {
    let blocks: String =
        (1..=depth).map(|level| format!("{}if True then\n", " ".repeat(level))).collect();
    [
        format!("main = {}1{}", "(".repeat(depth), ")".repeat(depth)),
        format!("main = {}1{}", "[".repeat(depth), "]".repeat(depth)),
        format!("main = {}1{}", "identity (".repeat(depth), ")".repeat(depth)),
        format!("main = 1{}", " + 1".repeat(depth)),
        format!("main = 1{}", ".abs".repeat(depth)),
        format!("main = {}1", "if False then 0 else ".repeat(depth)),
        format!("main =\n{blocks}{}1", " ".repeat(depth + 1)),
    ]
}

#[test]
fn deep_code_runs_and_deeper_code_is_refused() {
    for text in nested(400) {
        assert_eq!(run(&text, INTERPRETED).behaviour.error, None, "{}", &text[..40]);
    }
    for text in nested(1500) {
        assert!(
            check(&text).unwrap_err().to_string().contains("nests too deeply"),
            "{}",
            &text[..40]
        );
    }
}

#[test]
fn each_limit_of_size_is_named() {
    let names = |count: usize| (0..count).map(|number| format!("x{number}")).collect::<Vec<_>>();
    let many = names(1000);
    for (text, limit) in [
        (format!("f {} = 1", names(300).join(" ")), "at most 250 parameters"),
        (format!("main = identity{}", " 1".repeat(251)), "at most 250 arguments"),
        (format!("main = {}", "9".repeat(200_000)), "at most 100000 digits"),
        (
            format!("main =\n {} = 1\n _-> [{}]", many.join(" = 1\n "), many.join(", ")),
            "at most 900 outer variables",
        ),
        (format!("main = 1{}", "\n".repeat(3 << 20)), "at most 2 MB"),
    ] {
        let error = check(&text).unwrap_err().to_string();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn what_would_exhaust_memory_or_the_stack_is_an_error() {
    for (body, cause) in [
        ("Panic.catch Any (1 + main) _->0", "Stack overflow"),
        ("2 ^ (10 ^ 12)", "Resource exhausted"),
        ("Vector.fill (10 ^ 11) 0", "Resource exhausted"),
        ("Vector.fill (10 ^ 30) 0", "Resource exhausted"),
        ("'ab'.repeat (10 ^ 10)", "Resource exhausted"),
    ] {
        let error = run(&format!("main = {body}"), "").behaviour.error.unwrap();
        assert!(error.contains(cause), "{body}: {error}");
    }
}

#[test]
fn a_long_lazy_stream_is_freed_once_nothing_holds_it() {
    let text = "\
type Stream
    Next head ~rest

counting n = Stream.Next n (counting n+1)

skip stream n = if n == 0 then stream.head else @Tail_Call skip stream.rest n-1

main = 0.up_to 20 . fold 0 total-> _-> total + skip (counting 0) 100000
";
    assert_eq!(run(text, "HeapLimit=16").behaviour.output, "2000000\n");
}

/// Each takes more steps than the stack has room for calls.
#[test]
fn tail_calls_and_long_lists_take_no_stack() {
    let text = "\
unless condition ~action = if condition then 'done' else action

ping n = unless n==0 (@Tail_Call pong n-1)

pong n -> Text = ping n

main =
    long = 0.up_to 210000 . fold List.Nil (list-> _-> List.Cons 7 list)
    [ping 210000, (long.map (+ 1)).last]
";
    assert_eq!(run(text, "").behaviour.output, "[done, 8]\n");
}

#[test]
fn a_damaged_program_compiles_or_has_an_error_inside_its_text() {
    let mut random = fastrand::Rng::with_seed(1);
    let programs = programs();
    let pieces = [
        "(", ")", "[", "]", "->", " = ", "_", "~", ".", "..", "\n", "\n  ", " ", "'", "\\", ":",
        "é", "case ", " of", "@",
    ];
    for _ in 0..150 {
        let mut text = programs[random.usize(..programs.len())].1.clone();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..6));
            text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
        }
        if let Err(error) = seaglass_enso::check(&source(&text)) {
            let at = error.stack()[0].section.as_ref().unwrap();
            assert!(text.get(at.span.start..at.span.end).is_some(), "{error}\n{text}");
        }
    }
}
