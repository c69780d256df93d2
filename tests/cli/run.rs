//! `seaglass run`: programs, errors, options and dumps.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::common::{Outcome, address, command, sample, seaglass};

const HOT: &str = "function get(o) {\n  // é😀\n  return o.value;\n}
function main() {\n  o = new(); o.value = 2; sum = 0;\n  while (sum < 100) { sum = sum + get(o); }\n  return sum;\n}\n";
const SOON: [&str; 2] =
    ["--engine.CompilationThreshold=10", "--engine.BackgroundCompilation=false"];

/// Runs `program` as `test.sl`, in a folder that lives as long as the result.
fn run(program: impl AsRef<[u8]>, options: &[&str]) -> (Outcome, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (run_in(folder.path(), program, options), folder)
}

fn run_in(folder: &Path, program: impl AsRef<[u8]>, options: &[&str]) -> Outcome {
    fs::write(folder.join("test.sl"), program).unwrap();
    Outcome::of(command().current_dir(folder).arg("run").args(options).arg("test.sl"))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn a_program_can_come_from_standard_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    fs::write(&path, "function main() { return 6 * 7; }").unwrap();
    let outcome = Outcome::of(command().arg("run").stdin(fs::File::open(path).unwrap())).succeeds();
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("42\n", ""));
}

#[test]
fn an_error_shows_its_line_and_the_guest_stack() {
    let (outcome, _) =
        run("function f(x) {\n\treturn x - 1;\n}\nfunction main() { f(\"\u{1b}[2J\"); }", &[]);
    let expected = "Type error at test.sl line 2 col 9: operation \"-\" not defined for String \"\\u{1b}[2J\", Number 1
  2 |     return x - 1;
    |            ^^^^^
  at f (test.sl:2:9)
  at main (test.sl:4:19)
";
    assert_eq!(outcome.exits(1).stderr, expected);
}

#[test]
fn what_cannot_be_seen_in_a_program_is_named() {
    for (body, cause) in
        [("/* x", "never closed"), ("a /* x", "never closed"), ("\u{a0}", "'\\u{a0}'")]
    {
        let stderr = run(format!("function main() {{ {body} }}"), &[]).0.exits(1).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn a_report_does_not_replace_the_program() {
    let (outcome, folder) = run(HOT, &["--coverage.OutputFile=./test.sl"]);
    assert!(outcome.exits(1).stderr.contains("one of the inputs"));
    assert_eq!(fs::read_to_string(folder.path().join("test.sl")).unwrap(), HOT);
}

#[test]
fn a_misspelt_option_suggests_the_right_one() {
    let (outcome, _) = run(HOT, &["--engine.TraceCompilaton"]);
    assert!(outcome.exits(2).stderr.contains("'--engine.TraceCompilation'"));
    assert!(run(HOT, &["--engine.HeapLimit=lots"]).0.exits(2).stderr.contains("a whole number"));
}

#[test]
fn a_dump_leads_to_both_sources_with_no_checkout_and_no_program() {
    let (outcome, folder) = run(HOT, &[&SOON[..], &["--dump-graphs"]].concat());
    let [dumps] = &entries(&folder.path().join("graal_dumps"))[..] else {
        panic!("one folder for a run")
    };
    assert!(outcome.exits(0).stderr.contains(dumps.file_name().unwrap().to_str().unwrap()));
    fs::remove_file(folder.path().join("test.sl")).unwrap();

    let file = dumps.join("TruffleHotSpotCompilation-1[get].bgv");
    let graphs = seaglass(&[&"list", &"--json", &file]).succeeds().stdout;
    for expected in ["AST", "Call Tree", "After TruffleTier", "Before lowering", "After low tier"] {
        assert!(graphs.contains(expected), "{expected}");
    }
    let found = seaglass(&[
        &"search",
        &"--json",
        &"LoadField#Object.value",
        &address(&file, "Before lowering"),
    ]);
    let node = &found.succeeds().json_lines()[0];
    let at = address(&file, &format!("{}:{}", node["index"], node["id"]));
    let frames = seaglass(&[&"stack", &"--json", &at]).succeeds().json_lines();
    let innermost =
        |language: &str| frames.iter().find(|frame| frame["language"] == language).unwrap();
    assert!(innermost("Rust")["text"].as_str().unwrap().contains("m.load_field("));
    assert!(innermost("sl")["text"].as_str().unwrap().contains("return o.value;"));
    for language in ["Rust", "sl"] {
        assert!(
            Path::new(innermost(language)["path"].as_str().unwrap())
                .starts_with(dumps.join("sources"))
        );
    }
}

#[test]
fn a_node_of_a_syntax_tree_or_a_call_tree_has_only_its_guest_line() {
    let options = ["--engine.CompileOnly=main", "--engine.OSRCompilationThreshold=20"];
    let (outcome, folder) = run(HOT, &[&SOON[..], &options, &["--dump-path=dumps"]].concat());
    outcome.exits(0);
    let files = entries(&folder.path().join("dumps"));
    let file = files.iter().find(|it| it.extension().is_some_and(|it| it == "bgv")).unwrap();
    for graph in ["0", "After Inline"] {
        let found = seaglass(&[&"search", &"--json", &"line:7", &address(file, graph)]);
        let node = &found.succeeds().json_lines()[0];
        let at = address(file, &format!("{}:{}", node["index"], node["id"]));
        let stack = seaglass(&[&"stack", &"--json", &at]).succeeds();
        let languages: Vec<_> =
            stack.json_lines().iter().map(|it| it["language"].clone()).collect();
        assert_eq!((languages, &*stack.stderr), (vec!["sl".into()], ""), "{graph}");
    }
}

#[test]
fn a_program_that_never_gets_hot_says_why_it_has_no_graphs() {
    let hint = |options: &[&str]| run(HOT, options).0.exits(0).stderr.contains("no graphs");
    assert!(hint(&["--dump-graphs"]));
    assert!(!hint(&["--dump-graphs", "--engine.CompileImmediately"]) && !hint(&[]));
}

#[test]
fn a_second_run_into_one_folder_overwrites_nothing() {
    let options = [&SOON[..], &["--dump-path", "dumps"]].concat();
    let (_, folder) = run(HOT, &options);
    let dumps = folder.path().join("dumps");
    let first = dumps.join("TruffleHotSpotCompilation-1[get].bgv");
    let before = fs::read(&first).unwrap();
    run_in(folder.path(), format!("// changed\n{HOT}"), &options).exits(0);
    assert!(fs::read(&first).unwrap() == before);
    assert!(dumps.join("TruffleHotSpotCompilation-2[get].bgv").exists(), "it numbers on");
    assert_eq!(fs::read_to_string(dumps.join("sources/test.sl")).unwrap(), HOT);
    assert!(fs::read_to_string(dumps.join("sources/test-1.sl")).unwrap().starts_with("// changed"));
}

#[test]
fn runs_at_the_same_time_into_one_folder_get_distinct_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let program = "function hot() {} function main() { println(1); readln(); hot(); }";
    fs::write(folder.path().join("test.sl"), program).unwrap();
    let options = ["--engine.CompileImmediately", "--engine.CompileOnly=hot", "--dump-path=dumps"];
    let runs = [(); 3].map(|()| {
        let mut run = command();
        run.current_dir(folder.path()).arg("run").args(options).arg("test.sl");
        let mut run =
            run.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // It has looked at the folder, and waits.
        run.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
        run
    });
    runs.into_iter().for_each(|mut run| assert!(run.wait().unwrap().success()));
    for number in 1..=3 {
        let name = format!("dumps/TruffleHotSpotCompilation-{number}[hot].bgv");
        assert!(folder.path().join(&name).exists(), "{name}");
    }
}

#[test]
fn a_folder_that_cannot_be_written_costs_one_warning() {
    // A file stands where a folder is needed: first the dump folder, then `sources` in it.
    for (blocker, path) in [("blocked", "blocked"), ("sources", ".")] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(blocker), "").unwrap();
        let outcome =
            run_in(folder.path(), HOT, &["--engine.CompileImmediately", "--dump-path", path])
                .exits(0);
        assert_eq!((&*outcome.stdout, outcome.stderr.matches("warning").count()), ("100\n", 1));
    }
}

#[test]
fn the_sieve_is_compiled_and_finds_its_prime() {
    let sieve =
        fs::read_to_string(sample("sieve.sl")).unwrap().replace("round <= 20", "round <= 1");
    let outcome = run(sieve, &["--engine.TraceCompilation", SOON[1]]).0.exits(0);
    assert!(outcome.stdout.contains("prime is 1299709"));
    assert!(
        outcome.stderr.lines().any(|line| line.contains("opt done") && line.contains("primesNext"))
    );
}

#[test]
fn a_dump_shows_what_a_switch_of_the_code_generator_decides() {
    let program = "function rest() {}
        function join(a, b) { rest(); rest(); return a + b; }
        function main() { i = 0; while (i < 20) { join(\"a\", i); i = i + 1; } }";
    for (switch, query) in [
        ("DirectRuntimeCalls", "directEntry=true"),
        ("RecordSharing", "is:call stateWords>0 stateStores<1"),
    ] {
        for is_on in [true, false] {
            let option = format!("--engine.{switch}={is_on}");
            let options = [
                &option,
                "--engine.Inlining=false",
                "--engine.CompileOnly=join",
                "--dump-path=dumps",
            ];
            let (outcome, folder) = run(program, &[&SOON[..], &options].concat());
            outcome.exits(0);
            let dump = folder.path().join("dumps/TruffleHotSpotCompilation-1[join].bgv");
            let graph = address(&dump, "After low tier");
            let found = seaglass(&[&"search", &"--json", &query, &graph]);
            assert_eq!(!found.stdout.is_empty(), is_on, "{option}: {found:?}");
            let shown = seaglass(&[&"show", &dump]).exits(0).stdout;
            assert!(
                shown.contains("CompileOnly=join") && shown.contains(switch) != is_on,
                "{shown}"
            );
        }
    }
}

#[test]
fn each_case_of_a_switch_has_its_own_copy_of_what_they_share() {
    let cases: String =
        (0..8).map(|key| format!("if (op == {key}) {{ return n * 7 + {key}; }}")).collect();
    let program = format!(
        "function f(op, n) {{ if (n < 0 || n > 999 || op < 0) {{ return 0; }} {cases} return 0; }}
        function main() {{ i = 0; while (i < 300) {{ f(i - i / 9 * 9, i); i = i + 1; }} }}"
    );
    let products = [false, true].map(|is_on| {
        let switch = format!("--engine.Rematerialization={is_on}");
        let options = [&switch, SOON[1], "--engine.CompilationThreshold=100", "--dump-path=dumps"];
        let (outcome, folder) = run(&program, &options);
        outcome.exits(0);
        let dump = folder.path().join("dumps/TruffleHotSpotCompilation-1[f].bgv");
        let graph = address(&dump, "After low tier");
        seaglass(&[&"search", &"--json", &"class=MulNode", &graph]).json_lines().len()
    });
    assert_eq!(products, [1, 8]);
}
