//! `export --out X.zip`, and the commands on what it writes.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::common::{Outcome, command, fixture, sample, with_slashes};

struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of a folder's files as `run`.
    fn with(original: &Path) -> Self {
        let desk = Self::new();
        fs::create_dir(desk.path("run")).unwrap();
        for entry in fs::read_dir(original).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), desk.path("run").join(entry.file_name())).unwrap();
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, line: &str) -> Outcome {
        Outcome::of(command().current_dir(self.0.path()).args(shlex::split(line).unwrap()))
    }

    /// What each command line prints for `run`, with `RUN` in place of that name.
    fn answers(&self, run: &str, lines: &[&str]) -> Vec<String> {
        let answer = |line: &&str| {
            let Outcome { stdout, stderr, .. } = self.run(&line.replace("RUN", run)).exits(0);
            assert!(!stdout.is_empty(), "{line}");
            with_slashes(&(stdout + &stderr)).replace(&format!("{run}/"), "RUN/")
        };
        lines.iter().map(answer).collect()
    }

    fn entries(&self, bundle: &str) -> Vec<String> {
        let archive = ZipArchive::new(File::open(self.path(bundle)).unwrap()).unwrap();
        archive.file_names().map(|name| name.unwrap().into_owned()).collect()
    }

    fn zip(&self, name: &str, entries: &[(&str, &[u8])]) {
        let mut zip = ZipWriter::new(File::create(self.path(name)).unwrap());
        for (name, bytes) in entries {
            zip.start_file(
                *name,
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )
            .unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap();
    }
}

#[test]
fn a_bundle_gives_its_runs_answers_once_the_run_is_gone() {
    let desk = Desk::with(&fixture("orders"));
    let lines = [
        "report RUN --all",
        "compilations RUN --json",
        "list RUN --json",
        "findings RUN/7011.bgv.gz --json",
        "search is:call RUN/6968.bgv.gz --json",
        "code RUN/7011.bgv.gz",
        "stack 'RUN/6968.bgv.gz:before lowering:8097' --language python",
    ];
    let before = desk.answers("run", &lines);
    assert!(before[6].contains("def total_tax(items):"), "{}", before[6]);
    let said = desk.run("export run --out run/inside.zip").exits(0).stdout;
    assert!(
        said.contains("the trace, the profile, 1 source\n") && said.contains("orders.py"),
        "{said}"
    );
    assert_eq!(
        desk.answers("run", &lines[2..3]),
        before[2..3],
        "a bundle in a folder is no part of it"
    );

    desk.run("export run/inside.zip --out again.zip").exits(0);
    fs::remove_dir_all(desk.path("run")).unwrap();
    assert_eq!(desk.answers("again.zip", &lines), before);
    assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 1);
    desk.run("export again.zip --out again.zip").fails_with("is one of the inputs");
    desk.run("show again.zip/missing.bgv:3").fails_with("again.zip/missing.bgv: entity not found");
    let mut edit = command();
    edit.current_dir(desk.0.path()).env("SEAGLASS_EDITOR", "true");
    Outcome::of(edit.args(["stack", "again.zip/6968.bgv.gz:before lowering:8097", "--edit"]))
        .fails_with("never unpacked");
}

#[test]
fn a_function_takes_its_own_events_and_the_others_do_not_pass_for_healthy() {
    let desk = Desk::with(&fixture("orders"));
    for function in ["scaled", "checksum"] {
        desk.run(&format!("export run --function {function} --out part.zip")).exits(0);
        let row =
            |run: &str| desk.run(&format!("report {run} --json --function {function}")).exits(0);
        let (whole, part) = (row("run"), row("part.zip"));
        assert!(
            whole.stdout.contains("recompiled")
                && part.stderr.contains(&format!("of only {function}"))
        );
        let plain = |text: &str, run: &str| {
            with_slashes(text).replace(run, "").replace("trace.log.gz", "trace.log")
        };
        assert_eq!(plain(&part.stdout, "part.zip/"), plain(&whole.stdout, "run/"));
    }
    let rows = desk.run("report part.zip --json").json_lines();
    let others = rows.iter().filter(|row| row["function"] != "checksum");
    assert!(
        others.clone().count() > 5
            && others
                .into_iter()
                .all(|row| row["compilations"] == 0 && row["problems"][0].is_null())
    );
    desk.run("export run --function nobody --out part.zip")
        .fails_with("no function is called nobody");
    desk.run("export run:nowhere --out part.zip").fails_with("no compilation has such a graph");
}

#[test]
fn one_compilation_of_a_file_goes_whole_and_alone() {
    let desk = Desk::new();
    let both = fixture("release/not-inlined.bgv.gz");
    desk.run(&format!("export '{}:0' --out one.zip", both.display())).exits(0);
    let rows = desk.run("compilations one.zip --json").succeeds().json_lines();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["function"])), ["keep"]);
    assert!(desk.run("findings one.zip --kind call --json").stdout.contains("Cutoff"));
}

#[cfg(feature = "runtime")]
#[test]
fn a_dump_of_a_recording_brings_its_machine_code_and_its_trace() {
    let desk = Desk::new();
    fs::copy(fixture("release/dump/sources/keep.sl"), desk.path("keep.sl")).unwrap();
    desk.run("record --no-sampler --out run -- seaglass run --engine.BackgroundCompilation=false keep.sl").exits(0);
    let rows = desk.run("compilations run --json --filter keep").json_lines();
    let file = rows[0]["file"].as_str().unwrap();
    let said = desk
        .run(&format!("export '{file}' --without-source runtime/sl --out one.zip"))
        .exits(0)
        .stdout;
    assert!(
        said.contains("1 compilation, machine code, their part of the trace, 1 source\n"),
        "{said}"
    );
    let asm = format!("asm '{}' --json", file.replacen("run", "RUN", 1));
    let before = desk.answers("run", &[&asm]);
    fs::remove_dir_all(desk.path("run")).unwrap();
    assert_eq!(desk.answers("one.zip", &[&asm]), before);
    assert_eq!(
        desk.run("compilations one.zip --json").json_lines()[0]["code_size"],
        rows[0]["code_size"]
    );
}

#[test]
fn sources_can_be_left_out_and_a_misspelt_name_is_refused() {
    let desk = Desk::with(&sample("graalvm"));
    let has_source = |options: &str| {
        desk.run(&format!("export run --out a.zip {options}")).exits(0);
        desk.entries("a.zip").iter().any(|name| name.ends_with("sieve.sl"))
    };
    assert_eq!(
        ["", "--no-sources", "--without-source sieve.sl"].map(has_source),
        [true, false, false]
    );
    desk.run("export run --out b.zip --without-source seive.sl")
        .fails_with("no source of this bundle is seive.sl");
    assert!(desk.run("export run --out b.zip --dry-run").exits(0).stdout.contains("sieve.sl"));
    desk.run("export run --out b.bgv --no-sources").fails_with("ends in .zip");
    assert!(!desk.path("b.zip").exists());
}

#[test]
fn a_strangers_bundle_reaches_nothing_outside_itself() {
    let desk = Desk::new();
    let dump = fs::read(fixture("release/not-inlined.bgv.gz")).unwrap();
    let outside = desk.path("outside.bgv.gz");
    fs::write(&outside, &dump).unwrap();
    let names =
        ["../outside.bgv.gz", outside.to_str().unwrap(), "a/../../b.bgv.gz", "inside.bgv.gz"];
    let entries = names.map(|name| (name, &dump[..]));
    desk.zip(
        "odd.zip",
        &[&entries[..], &[("seaglass-bundle.json", br#"{"version": 1}"#)]].concat(),
    );
    let files = desk.run("show odd.zip --json").succeeds().json_lines();
    assert_eq!(
        Vec::from_iter(files.iter().map(|it| with_slashes(it["file"].as_str().unwrap()))),
        ["odd.zip/inside.bgv.gz"]
    );

    for (manifest, cause) in [(r#"{"version": 2}"#, "it has version 2"), ("{", "is damaged")] {
        desk.zip("bad.zip", &[entries[3], ("seaglass-bundle.json", manifest.as_bytes())]);
        for line in ["report bad.zip", "list bad.zip", "show bad.zip/inside.bgv.gz:0"] {
            desk.run(line).fails_with(cause);
        }
    }
    assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 3);
}

#[test]
fn a_page_lists_a_source_once_though_it_has_two_copies() {
    let desk = Desk::with(&fixture("orders"));
    // A function that the profile lacks has only the trace's name for its file, and no path.
    let profile = desk.path("run/cpusampler.json");
    fs::write(&profile, fs::read_to_string(&profile).unwrap().replace("scaled", "other")).unwrap();
    desk.run("export run --out run.zip").exits(0);
    let copies = desk.entries("run.zip").into_iter().filter(|name| name.ends_with("orders.py"));
    assert_eq!(copies.count(), 2);
    let said = desk.run("report run.zip --out page.html").exits(0).stdout;
    assert!(said.contains("lines of 1 source\n"), "{said}");
}
