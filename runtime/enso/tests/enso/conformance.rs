//! The programs in `tests/conformance`. `NAME.out` is the output, and `NAME.exit` the status.
//! The results follow from Enso's sources and tests; they do not come from a run of Enso.

use std::fs;
use std::path::Path;

use crate::harness::{AT_ONCE, EAGER, INTERPRETED, run};

/// Each program's name, text, output and status.
pub(crate) fn programs() -> Vec<(String, String, String, i32)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "enso"));
    paths.sort();
    assert!(paths.len() >= 40);
    let read = |path: &Path| {
        let beside = |ending| fs::read_to_string(path.with_extension(ending)).unwrap_or_default();
        (
            path.display().to_string(),
            beside("enso"),
            beside("out"),
            beside("exit").trim().parse().unwrap_or(0),
        )
    };
    paths.iter().map(|path| read(path)).collect()
}

fn check_programs(options: &str) {
    for (name, text, output, status) in programs() {
        let run = run(&text, options);
        assert_eq!(run.behaviour.error, None, "{name}");
        assert_eq!((run.behaviour.output, run.behaviour.status), (output, status), "{name}");
        assert_eq!(run.log, "", "{name}");
    }
}

#[test]
fn interpreted() {
    check_programs(INTERPRETED);
}

#[test]
fn compiled_at_once() {
    check_programs(AT_ONCE);
}

#[test]
fn with_guards_forced_to_fail() {
    check_programs(&format!("{EAGER} ForceGuardFailures=20"));
}

#[test]
fn with_the_compilers_beliefs_checked() {
    check_programs(&format!("{EAGER} VerifyBeliefs HeldVariables=4"));
}

#[test]
fn with_a_collection_at_every_allocation() {
    check_programs(&format!("{EAGER} CollectAlways"));
}

#[test]
fn as_windows_saves_them_and_with_tabs() {
    for (name, text, output, _) in programs()
        .into_iter()
        .filter(|(name, ..)| name.contains("layout") || name.contains("text_l"))
    {
        let saved = format!("\u{feff}{}", text.replace("\n    ", "\n\t").replace('\n', "\r\n"));
        assert_eq!(run(saved.trim_end(), INTERPRETED).behaviour.output, output, "{name}");
    }
}
