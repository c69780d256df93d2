//! `run` on Enso: choosing the language, errors, the tools, and what loops compile to.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tempfile::TempDir;

use crate::common::{Outcome, command, sample, seaglass};
use crate::tools::{Watcher, save_by_renaming};

const SQUARES: &str = "\
square n = n * n

unused n = n + 1

main =
    total = 0.up_to 3 . fold 0 sum-> i->
        next = sum + square i
        next
    if total > 100 then
        IO.println 'large'
    IO.println total
";

struct Workplace(TempDir);

impl Workplace {
    fn with(name: &str, text: &str) -> Self {
        let workplace = Self(TempDir::new().unwrap());
        fs::write(workplace.path(name), text).unwrap();
        workplace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, line: &str) -> Outcome {
        Outcome::of(command().current_dir(self.0.path()).args(line.split(' ')))
    }
}

fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn the_ending_or_an_option_chooses_the_language() {
    let place = Workplace::with("Answer.ENSO", "main = 6 * 7");
    fs::copy(place.path("Answer.ENSO"), place.path("answer.txt")).unwrap();
    for line in [
        "run Answer.ENSO",
        "--run Answer.ENSO",
        "--run=Answer.ENSO",
        "run --language=enso answer.txt",
    ] {
        assert_eq!(place.run(line).succeeds().stdout, "42\n");
    }
    assert!(place.run("run answer.txt").exits(1).stderr.contains("parsing script"));
    let input = fs::File::open(place.path("answer.txt")).unwrap();
    assert_eq!(
        Outcome::of(command().args(["run", "--language", "enso"]).stdin(input)).succeeds().stdout,
        "42\n"
    );
}

#[test]
fn the_guides_command_line_dumps_the_sieve_under_ensos_names() {
    let text = fs::read_to_string(sample("sieve.enso")).unwrap();
    let place =
        Workplace::with("sieve.enso", &text.replace("99999", "999").replace("up_to 20", "up_to 1"));
    let outcome =
        place.run("--dump-graphs --run sieve.enso --engine.BackgroundCompilation=false").exits(0);
    assert!(outcome.stdout.contains("prime is 7919"), "{outcome:?}");
    let dumps = place.path("graal_dumps");
    let names = file_names(&dumps.join(&file_names(&dumps)[0]));
    let is_next = |name: &String| {
        name.starts_with("TruffleHotSpotCompilation-") && name.ends_with("[Primes.next].bgv")
    };
    assert!(names.iter().any(is_next), "{names:?}");

    // These calls are in the library, so their lines are not the program's.
    let report = place.run("report graal_dumps --json").exits(0).stdout;
    assert!(report.contains("Hole.new") && report.contains("Meta.enso:11"), "{report}");
}

#[test]
fn a_panic_shows_the_programs_line_and_the_whole_stack() {
    let place = Workplace::with(
        "late.enso",
        "check n =\n    Panic.throw 'too late'\n    n\n\nmain = check 1 + 1\n",
    );
    let stderr = place.run("run late.enso").exits(1).stderr;
    let start = "Execution finished with an error: too late\n  2 |     Panic.throw 'too late'\n    |     ^^^^^^^^^^^^^^^^^^^^^^\n";
    let end = "  at late.check (late.enso:2:5)\n  at late.main (late.enso:5:8)\n";
    assert!(stderr.starts_with(start) && stderr.ends_with(end), "{stderr}");
}

#[test]
fn coverage_counts_the_programs_lines_and_not_the_librarys() {
    let place = Workplace::with("squares.enso", SQUARES);
    for engine in ["Compilation=false", "CompileImmediately"] {
        let line =
            format!("run --coverage.Output=lcov --coverage.Count --engine.{engine} squares.enso");
        let report = place.run(&line).succeeds().stdout;
        assert_eq!(report.matches("SF:").count(), 1, "{report}");
        for count in [
            "FNDA:3,squares.square",
            "FNDA:0,squares.unused",
            "FNDA:3,squares.main<lambda-1>",
            "FNF:4",
            "DA:1,3",
            "DA:3,0",
            "DA:9,1",
            "DA:10,0",
        ] {
            assert!(report.lines().any(|line| line == count), "no {count} in {report}");
        }
    }
}

#[test]
fn insight_sees_reads_and_writes_and_can_change_a_variable() {
    let place = Workplace::with("squares.enso", SQUARES);
    let script = "
        insight.on('return', (ctx, frame) => print(`${ctx.line}: ${ctx.attributes.writeVariableName} = ${ctx.returnValue(frame)}`),
            { writes: true, rootNameFilter: 'squares.main' });
        insight.on('return', (ctx, frame) => print(`${ctx.line}: ${ctx.attributes.readVariableName} is ${ctx.returnValue(frame)}`),
            { reads: true, rootNameFilter: 'squares.main' });
        insight.on('enter', (ctx, frame) => { frame.n = frame.n + 0.5 }, { roots: true, rootNameFilter: 'squares.square' });";
    fs::write(place.path("hooks.js"), script).unwrap();
    let stdout = place.run("run --insight=hooks.js squares.enso").succeeds().stdout;
    assert_eq!(stdout, "6: total = 8.75\n9: total is 8.75\n11: total is 8.75\n8.75\n");
}

#[test]
fn the_sampler_names_the_function_that_takes_the_time() {
    let text = "spin end = if System.nano_time > end then Nothing else @Tail_Call spin end\nmain = spin System.nano_time+200000000";
    let report = Workplace::with("busy.enso", text)
        .run("run --cpusampler --cpusampler.Period=1 busy.enso")
        .exits(0)
        .stdout;
    assert!(report.contains("busy.spin"), "{report}");
}

#[test]
fn watch_reuses_values_and_gives_each_run_its_own_dumps() {
    let text = "sum n total = if n == 0 then total else @Tail_Call sum n-1 total+n\nmain =\n    long = sum 5000 0\n    short = sum 4000 0\n    [long, short]\n";
    let place = Workplace::with("live.enso", text);
    let mut watching = command();
    let flags =
        "run --watch --dump-path dumps --engine.BackgroundCompilation=false live.enso".split(' ');
    watching.current_dir(place.0.path()).args(flags).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = watching.spawn().unwrap();
    let printed = BufReader::new(process.stdout.take().unwrap());
    let mut watcher = Watcher::of(process);

    assert!(watcher.log_until("waiting").contains("0 reused, 2 computed"));
    save_by_renaming(&place.path("live.enso"), &text.replace("4000", "3000"));
    assert!(watcher.log_until("waiting").contains("1 reused, 1 computed"));
    let printed: Vec<_> = printed.lines().take(2).map(Result::unwrap).collect();
    assert_eq!(printed, ["[12502500, 8002000]", "[12502500, 4501500]"]);
    for (run, count) in [("run-1", "4000"), ("run-2", "3000")] {
        let folder = place.path("dumps").join(run);
        assert!(fs::read_to_string(folder.join("sources/live.enso")).unwrap().contains(count));
        seaglass(&[&"search", &"function:sum is:loop", &folder]).exits(0);
    }
}

#[test]
fn a_fold_a_tail_recursive_sum_and_a_float_loop_neither_call_nor_allocate() {
    let text = "\
folded n k = 0.up_to n . fold 0 (total-> i-> total + i * k)

summed n total = if n == 0 then total else @Tail_Call summed n-1 total+n

integrated n =
    step = 1 / n
    go i area = if i == n then area else
        x = (i + 0.5) * step
        @Tail_Call go i+1 (area + step * (1 - x * x).sqrt)
    go 0 0.0

main = 0.up_to 1200 . fold 0 (total-> round-> total + folded 20 round + summed 20 0 + integrated 20)
";
    let place = Workplace::with("loops.enso", text);
    // Or they would be inlined into the loop of `main`, and never compiled by themselves.
    let only = "--engine.CompileOnly=folded,summed,integrated";
    place
        .run(&format!(
            "run --dump-path dumps --engine.BackgroundCompilation=false {only} loops.enso"
        ))
        .exits(0);
    for function in ["folded", "summed", "integrated"] {
        let search = |nodes: &str| {
            let query = format!(
                "function:loops.{function} compilation:latest phase:optimized in:loop {nodes}"
            );
            seaglass(&[&"search", &query, &place.path("dumps")])
        };
        search("is:arithmetic").exits(0);
        search("(is:allocation or is:call)").exits(1);
    }
}
