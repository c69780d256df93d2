//! What the release promised: its flags, its JSON keys and the files that it wrote.
//!
//! `fixtures/release` came from the release's own binary, or from the first that had the feature.
//! Add to it, and change nothing.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Outcome, address, command, seaglass};

const DUMP: &str = "dump/TruffleHotSpotCompilation-1[keep].bgv";
const INTERPRETER_SOURCE: &str = "dump/sources/runtime/sl/src/nodes/write_property.rs";
/// Keys whose text says which other keys there are.
const TAGS: [&str; 2] = ["kind", "event"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release").join(name)
}

/// A folder with the files that the pinned command lines name.
struct Workplace(TempDir);

impl Workplace {
    fn new() -> Self {
        let workplace = Self(tempfile::tempdir().unwrap());
        let folder = workplace.0.path();
        fs::create_dir_all(folder.join(INTERPRETER_SOURCE).parent().unwrap()).unwrap();
        for name in
            [DUMP, INTERPRETER_SOURCE, "dump/sources/keep.sl", "not-inlined.bgv.gz", "noted.zip"]
        {
            fs::copy(fixture(name), folder.join(name)).unwrap();
        }
        fs::copy(fixture(DUMP), folder.join("keep.bgv")).unwrap();
        fs::copy(fixture("dump/sources/keep.sl"), folder.join("keep.sl")).unwrap();
        fs::write(folder.join("empty.sl"), "function main() {}").unwrap();
        fs::write(folder.join("empty.js"), "").unwrap();
        workplace.run("samples").exits(0);
        workplace
    }

    fn run(&self, line: &str) -> Outcome {
        Outcome::of(command().current_dir(self.0.path()).args(line.split(' ')))
    }

    /// What a command prints as JSON, or writes to `out.json`.
    fn json(&self, line: &str) -> Vec<Value> {
        let outcome = self.run(line);
        assert!(matches!(outcome.status, Some(0 | 1)), "{line}: {outcome:#?}");
        if line.contains("out.json") {
            vec![read_json(&self.0.path().join("out.json"))]
        } else {
            outcome.json_lines()
        }
    }
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The lines of a fixture, without comments and blank lines.
fn pinned(name: &str) -> Vec<String> {
    let text = fs::read_to_string(fixture(name)).unwrap();
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(Into::into).collect()
}

/// `a{b,c}d` stands for `abd` and `acd`.
fn expanded(line: &str) -> Vec<String> {
    let Some((before, rest)) = line.split_once('{') else { return vec![line.to_owned()] };
    let (choices, after) = rest.split_once('}').unwrap();
    choices.split(',').map(|choice| format!("{before}{choice}{after}")).collect()
}

/// Whether `now` has every key of `released`, with a value of the same type.
fn has_keys_of(now: &Value, released: &Value) -> bool {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => released.iter().all(|(key, released)| {
            now.get(key).is_some_and(|now| {
                if TAGS.contains(&key.as_str()) {
                    now == released
                } else {
                    has_keys_of(now, released)
                }
            })
        }),
        (Value::Array(now), Value::Array(released)) => {
            released.iter().all(|released| now.iter().any(|now| has_keys_of(now, released)))
        }
        _ => released.is_null() || std::mem::discriminant(now) == std::mem::discriminant(released),
    }
}

/// `now` without the keys that were added since `released`.
fn without_additions(now: &Value, released: &Value) -> Value {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => now
            .iter()
            .filter_map(|(key, now)| {
                Some((key.clone(), without_additions(now, released.get(key)?)))
            })
            .collect(),
        (Value::Array(now), Value::Array(released)) if now.len() == released.len() => now
            .iter()
            .zip(released)
            .map(|(now, released)| without_additions(now, released))
            .collect(),
        _ => now.clone(),
    }
}

#[test]
fn every_released_flag_and_value_is_still_taken() {
    let workplace = Workplace::new();
    for line in pinned("flags.txt").iter().flat_map(|line| expanded(line)) {
        let with_status = line.split_once(' ').and_then(|(n, rest)| Some((n.parse().ok()?, rest)));
        let (status, line) = with_status.unwrap_or((0, &line));
        let outcome = workplace.run(line);
        assert_eq!(outcome.status, Some(status), "seaglass {line}: {}", outcome.stderr);
    }
}

#[test]
fn every_released_json_key_is_still_there() {
    let workplace = Workplace::new();
    let lines = pinned("json.txt");
    for case in lines.chunk_by(|_, next| !next.starts_with('$')) {
        let line = case[0].trim_start_matches("$ ");
        let now = workplace.json(line);
        assert!(case.len() > 1, "nothing is pinned for {line}");
        for released in &case[1..] {
            let released: Value = serde_json::from_str(released).unwrap();
            assert!(
                now.iter().any(|now| has_keys_of(now, &released)),
                "seaglass {line} no longer has a line with the keys and types of {released}"
            );
        }
    }
}

#[test]
fn a_released_dump_reads_as_it_did() {
    let mut now = Workplace::new().json("export dump:20 --out out.json");
    let file = &mut now[0]["graphs"][0]["file"];
    *file = crate::common::with_slashes(file.as_str().unwrap()).into();
    let released = read_json(&fixture("export.json"));
    assert_eq!(without_additions(&now[0], &released), released);
}

#[test]
fn a_released_dump_leads_to_the_sources_beside_it() {
    let store = address(&fixture(DUMP), "before lowering:44");
    let stack = seaglass(&[&"stack", &store]).succeeds().stdout;
    assert!(stack.contains("holder.last = wrap(count);"), "{stack}");
    assert!(stack.contains("m.store_field("), "{stack}");
}

#[test]
fn a_bundle_of_the_first_version_keeps_its_sources_and_notes() {
    let notes = seaglass(&[&"notes", &"--json", &fixture("noted.zip")]).succeeds().json_lines();
    let places: Vec<_> = notes
        .iter()
        .map(|it| format!("{} {} {}", it["kind"], it["standing"], it["guest_line"]))
        .collect();
    assert_eq!(places, [r#""node" "here" 9"#, r#""line" "here" 9"#, r#""function" "here" 7"#]);
    let stack = seaglass(&[&"stack", &notes[0]["address"].as_str().unwrap()]).succeeds().stdout;
    assert!(stack.contains("holder.last = wrap(count);"), "{stack}");
}

#[test]
fn a_released_export_keeps_its_compilations_and_decisions() {
    let export = fixture("not-inlined.bgv.gz");
    let rows = seaglass(&[&"compilations", &"--json", &export]).succeeds().json_lines();
    let rows: Vec<_> =
        rows.iter().map(|row| format!("{} {}", row["function"], row["tier"])).collect();
    assert_eq!(rows, [r#""keep" 2"#, r#""wrap" 2"#]);

    let calls =
        seaglass(&[&"findings", &"--json", &"--kind=call", &export]).succeeds().json_lines();
    let call = calls.iter().find(|call| call["id"] == 29).unwrap();
    assert_eq!((&call["what"], &call["decision"]["state"]), (&"wrap".into(), &"Cutoff".into()));
}
