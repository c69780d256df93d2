//! The programs in `tests/conformance`, with the results of the reference implementation.
//! `NAME.out` is the output, `NAME.err` how the error begins, `NAME.exit` the status, `NAME.in` the input.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{AT_ONCE, EAGER, INTERPRETED, Program};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance")
}

fn check_programs(options: &str) {
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let programs: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "sl")).collect();
    assert!(programs.len() > 100);
    for path in programs {
        let beside = |extension: &str| {
            fs::read_to_string(path.with_extension(extension)).unwrap_or_default()
        };
        let name = path.file_name().unwrap().to_str().unwrap();
        let text = beside("sl");
        let input = beside("in");
        let run = Program { name, input: &input, ..Program::new(&text) }.run(options);
        let error = run.behaviour.error.unwrap_or_default();
        assert_eq!(run.behaviour.output, beside("out"), "{name}");
        assert!(error.starts_with(beside("err").trim_end_matches('\n')), "{name}: {error}");
        assert_eq!(
            run.behaviour.status,
            beside("exit").trim().parse().unwrap_or(0),
            "{name}: {error}"
        );
        assert_eq!(run.log, "", "{name}");
    }
}

#[test]
fn interpreted() {
    check_programs(INTERPRETED);
}

#[test]
fn compiled_when_hot_in_the_background() {
    check_programs("BackgroundCompilation");
}

#[test]
fn compiled_at_once() {
    check_programs(AT_ONCE);
}

#[test]
fn with_guards_forced_to_fail() {
    check_programs(&format!("{AT_ONCE} ForceGuardFailures=3"));
    check_programs(&format!("{EAGER} ForceGuardFailures=20"));
}

#[test]
fn with_variables_kept_in_memory() {
    check_programs(&format!("{EAGER} HeldVariables=2 ForceGuardFailures=40"));
}

#[test]
fn with_the_compilers_beliefs_checked() {
    check_programs(&format!("{AT_ONCE} VerifyBeliefs"));
    check_programs(&format!("{EAGER} VerifyBeliefs"));
}

#[test]
fn with_a_collection_at_every_allocation() {
    check_programs(&format!("{INTERPRETED} CollectAlways"));
    check_programs(&format!("{AT_ONCE} CollectAlways"));
}

#[test]
fn every_operator_on_every_pair_of_types() {
    let matrix = fs::read_to_string(folder().join("operator-matrix.tsv")).unwrap();
    assert_eq!(matrix.lines().count(), 972);
    for row in matrix.lines() {
        let [expression, kind, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let text = format!("function main() {{ println({expression}); }}\nfunction nothing() {{}}");
        for options in [INTERPRETED, AT_ONCE] {
            let behaviour =
                Program { name: "cell.sl", ..Program::new(&text) }.run(options).behaviour;
            let found = behaviour
                .error
                .map_or(("ok", behaviour.output.trim_end().to_owned()), |error| ("error", error));
            assert_eq!(found, (kind, expected.to_owned()), "{expression} with {options}");
        }
    }
}
