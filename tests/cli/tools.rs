//! `run` with coverage, the node counter, Insight and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Stdio};

use tempfile::TempDir;

use crate::common::{Outcome, command, sample, seaglass};

fn run(flags: &[&str], program: &Path) -> Outcome {
    Outcome::of(command().arg("run").args(flags).arg(program))
}

/// What follows the sample's own output.
fn report(flags: &[&str]) -> String {
    let stdout = run(flags, &sample("squares.sl")).succeeds().stdout;
    stdout.strip_prefix("total 5\n").unwrap().to_owned()
}

fn file(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn the_histogram_has_graalvms_layout() {
    let path = sample("squares.sl").display().to_string();
    let header =
        format!(" {:1$} |  Statements |    Lines |    Roots ", "Path", path.chars().count());
    let rule = "-".repeat(header.len());
    let expected = format!(
        "{rule}\nCode coverage histogram.\n  Shows what percent of each element was covered during \
         execution\n{rule}\n{header}\n{rule}\n {path} |      80.00% |   77.78% |   66.67% \n{rule}\n"
    );
    assert_eq!(report(&["--coverage"]), expected);
}

#[test]
fn a_line_that_partly_ran_is_covered_only_if_lines_are_lenient() {
    let strict = report(&["--coverage", "--coverage.Output=detailed"]);
    for line in
        ["+   return n * n;", "-   return a + 1;", "p   if (total > 100)", "  function main"]
    {
        assert!(strict.contains(&format!("\n{line}")), "{strict}");
    }
    let lenient = report(&["--coverage.Output=detailed", "--coverage.StrictLines=false"]);
    assert!(lenient.contains("\n+   if (total > 100)") && lenient.contains("88.89%"), "{lenient}");
}

#[test]
fn lcov_has_the_same_counts_in_compiled_code() {
    let expected = format!(
        "TN:\nSF:{}\nFN:3,square\nFN:7,unused\nFN:11,main\nFNDA:3,square\nFNDA:0,unused\nFNDA:1,main\n\
         FNF:3\nFNH:2\nDA:4,3\nDA:8,0\nDA:12,1\nDA:13,1\nDA:14,4\nDA:15,3\nDA:16,3\nDA:18,0\nDA:19,1\n\
         LF:9\nLH:7\nend_of_record\n",
        sample("squares.sl").display()
    );
    for engine in ["--engine.Compilation=false", "--engine.CompileImmediately"] {
        assert_eq!(report(&["--coverage.Output=lcov", "--coverage.Count", engine]), expected);
    }
    assert!(report(&["--coverage.Output=lcov"]).contains("DA:14,1\n"));
}

#[test]
fn json_has_the_functions_that_pass_the_filters() {
    let json = |flags: &[&str]| -> serde_json::Value {
        serde_json::from_str(&report(&[flags, &["--coverage.Output=json"]].concat())).unwrap()
    };
    let sources = json(&[
        "--coverage.FilterRootName=sq?are,x*",
        "--coverage.FilterLanguage=sl",
        "--coverage.Count",
    ]);
    let [root] = &sources[0]["roots"].as_array().unwrap()[..] else { panic!("{sources}") };
    let expected = serde_json::json!([{ "covered": true, "count": 3, "source_section": {
        "characters": "return n * n", "start_line": 4, "end_line": 4, "start_column": 3, "end_column": 14,
        "char_index": 110, "char_end_index": 122, "char_length": 12 } }]);
    assert_eq!((&root["name"], &root["sections"]), (&"square".into(), &expected));
    assert_eq!(json(&["--coverage.FilterFile=*.js"]), serde_json::json!([]));
    let all = json(&["--coverage.TrackInternal"]);
    assert!(all.as_array().unwrap().iter().any(|source| source["name"] == "SL builtin"), "{all}");
}

#[test]
fn a_failing_program_is_still_reported_on() {
    let folder = TempDir::new().unwrap();
    let (program, out) =
        (file(&folder, "a.sl", "function main() {\n1 / 0;\n2; }"), folder.path().join("a.info"));
    let flags = ["--coverage.Output=lcov", &format!("--coverage.OutputFile={}", out.display())];
    assert_eq!(
        run(&flags, &program).exits(1).stdout,
        format!("Printing output to {}\n", out.display())
    );
    assert!(fs::read_to_string(out).unwrap().contains("DA:2,1\nDA:3,0\n"));
}

#[cfg(unix)]
#[test]
fn the_report_is_written_through_a_link() {
    let folder = TempDir::new().unwrap();
    let (real, link) = (file(&folder, "real", ""), folder.path().join("link"));
    std::os::unix::fs::symlink(&real, &link).unwrap();
    report(&[&format!("--coverage.OutputFile={}", link.display())]);
    assert!(link.is_symlink() && fs::read_to_string(real).unwrap().contains("80.00%"));
}

#[test]
fn bad_options_are_refused_before_the_program_runs() {
    for (flags, cause) in [
        (&["--coverage.Output=xml"][..], "Output can be one of: histogram detailed json lcov"),
        (&["--coverage.OutputFile=no/such/folder"], "cannot write"),
        (&["--coverage.OutputFile=."], "it is a folder"),
        (&["--insight=missing.js"], "insight: cannot read missing.js"),
        (&["--insight=hooks.py"], "No language to process the file"),
        (&["--watch", "--coverage"], "--watch does not go with"),
    ] {
        let outcome = run(flags, &sample("squares.sl")).exits(1);
        assert!(outcome.stderr.contains(cause) && outcome.stdout.is_empty(), "{outcome:#?}");
    }
}

#[test]
fn nodes_are_counted_by_type() {
    let calls = "\n\"CALL\"-tagged execution counts by node type:\n           4 : seaglass_sl::nodes::invoke::Invoke\n";
    assert_eq!(report(&["--count-nodes=call"]), calls);
    let all = report(&["--count-nodes"]);
    assert!(all.starts_with("\nExecution counts by node type:\n"));
    assert!(all.lines().nth(2).unwrap().ends_with("::ReadLocal"), "{all}");
}

#[test]
fn the_count_of_roots_does_not_depend_on_how_calls_are_dispatched() {
    let folder = TempDir::new().unwrap();
    let program =
        file(&folder, "atom.enso", "type Box\n    Of content\n\nmain = (Box.Of 1).content\n");
    let [interpreted, compiled] = ["--engine.Compilation=false", "--engine.CompileImmediately"]
        .map(|mode| {
            let flags = ["--count-nodes=root", "--engine.BackgroundCompilation=false", mode];
            run(&flags, &program).succeeds().stdout
        });
    assert!(interpreted.contains("FunctionRoot"), "{interpreted}");
    assert_eq!(compiled, interpreted);
}

#[test]
fn the_sample_scripts_work() {
    for (script, expected) in [
        ("trace-calls.js", "  square(n=2)\n  = 4\ntotal 5\n= null\n"),
        ("hot-functions.js", "total 5\n           3 square\n"),
        ("watch-variable.js", "squares.sl:15: total = 1\nsquares.sl:15: total = 5\n"),
    ] {
        let flag = format!("--insight={}", sample("insight").join(script).display());
        let stdout = run(&[&flag], &sample("squares.sl")).succeeds().stdout;
        assert!(stdout.contains(expected), "{stdout}");
    }
}

/// Dumps a run with this script, and returns the file of the last compilation of `hot`.
fn last_dump(folder: &TempDir, name: &str, script: &str, flags: &[&str]) -> PathBuf {
    let program = "function hot(n) { return n + 1; }
                   function main() { i = 0; while (i < 50) { i = hot(i); } }";
    let (dumps, script) = (folder.path().join(name), file(folder, "hooks.js", script));
    let (dump_path, insight) =
        (format!("--dump-path={}", dumps.display()), format!("--insight={}", script.display()));
    let engine = ["--engine.BackgroundCompilation=false", "--engine.CompilationThreshold=5"];
    run(
        &[&[&*dump_path, &*insight], &engine[..], flags].concat(),
        &file(folder, "hot.sl", program),
    )
    .exits(0);
    let files = fs::read_dir(dumps).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "bgv")).max().unwrap()
}

#[test]
fn dumps_show_instruments_only_while_they_are_attached() {
    let folder = TempDir::new().unwrap();
    let nodes = |dump: &Path| -> Vec<String> {
        let hits = seaglass(&[&"search", &"*", &dump, &"--json"]).succeeds().json_lines();
        hits.iter().map(|hit| format!("{} {} {}", hit["index"], hit["id"], hit["name"])).collect()
    };
    let hook = |until: u32, name: &str| {
        format!(
            "insight.on('enter', function hook(ctx, frame) {{ if (frame.n == {until}) insight.off('enter', hook); }},
                        {{ roots: true, rootNameFilter: '{name}' }})"
        )
    };
    let plain = nodes(&last_dump(&folder, "plain", "", &[]));
    assert_eq!(nodes(&last_dump(&folder, "unmatched", &hook(99, "cold"), &[])), plain);
    assert_eq!(nodes(&last_dump(&folder, "disposed", &hook(20, "hot"), &[])), plain);

    let attached = last_dump(&folder, "attached", &hook(99, "hot"), &["--coverage"]);
    for query in ["ForeignCall", "name=Count"] {
        let hit = &seaglass(&[&"search", &query, &attached, &"--json"]).succeeds().json_lines()[0];
        let address = format!("{}:{}:{}", attached.display(), hit["index"], hit["id"]);
        let stack = seaglass(&[&"stack", &address]).succeeds().stdout;
        assert!(stack.contains("probes.rs") && stack.contains("hot.sl"), "{stack}");
    }
}

/// A `run --watch` that is ended when this is dropped.
pub(crate) struct Watcher {
    process: Child,
    log: Lines<BufReader<ChildStderr>>,
}

impl Watcher {
    /// The process has its standard error piped.
    pub(crate) fn of(mut process: Child) -> Self {
        Self { log: BufReader::new(process.stderr.take().unwrap()).lines(), process }
    }

    pub(crate) fn log_until(&mut self, end: &str) -> String {
        let lines = self.log.by_ref().map(Result::unwrap);
        lines.take_while(|line| !line.contains(end)).map(|line| line + "\n").collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Windows refuses for the moment in which the watcher looks at the file.
pub(crate) fn save_by_renaming(program: &Path, text: &str) {
    let draft = program.with_file_name("draft");
    fs::write(&draft, text).unwrap();
    assert!((0..1000).any(|_| fs::rename(&draft, program).is_ok()));
}

#[test]
fn watch_runs_at_each_save_through_syntax_errors_and_endless_loops() {
    let folder = TempDir::new().unwrap();
    let text = fs::read_to_string(sample("live.sl")).unwrap().replace("10000000", "1000");
    let program = file(&folder, "live.sl", &text);
    let save = |text: String| save_by_renaming(&program, &text);
    let mut watching = command();
    watching.args(["run", "--watch"]).arg(&program).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = watching.spawn().unwrap();
    let mut printed = BufReader::new(process.stdout.take().unwrap());
    let mut watcher = Watcher::of(process);

    assert!(watcher.log_until("waiting").contains("0 reused, 4 computed"));
    save(text.replace("divisor = 100", "divisor = = 100"));
    assert!(watcher.log_until("waiting").contains("the cache is kept"));
    save(text.replace("divisor = 100;", "println(\"spinning\"); while (1 == 1) {}"));
    assert!(printed.by_ref().lines().any(|line| line.unwrap() == "spinning"));
    save(text.replace("divisor = 100", "divisor = 1000"));
    assert!(watcher.log_until("waiting").contains("stopped, because the file was saved"));
    let log = watcher.log_until("waiting");
    assert!(
        log.contains("reused   primes (line 29)") && log.contains("2 reused, 2 computed"),
        "{log}"
    );
    assert_eq!(printed.lines().next().unwrap().unwrap(), "168 primes up to 1000: 168 in 1000");
}
