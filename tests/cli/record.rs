//! `seaglass record`, on our own runtime and on shell scripts that stand in for a GraalVM.
//! `.ci/graalvm` tries it on a real one.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::common::{Outcome, command};

const SHOWS_ARGUMENTS: &str = r#"printf '%s\n' "$@""#;

/// A folder to work in.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        Self(tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    /// Another process writes it, since a file that this one has open while it forks cannot run.
    fn script(&self, name: &str, body: &str) -> &Self {
        self.write(&format!("{name}.text"), &format!("#!/bin/sh\n{body}\n"));
        let mut install = Command::new("install");
        let status = install.current_dir(&self.0).arg(format!("{name}.text")).arg(name).status();
        assert!(status.unwrap().success());
        self
    }

    /// A GraalVM in `vm/` with one program.
    fn graalvm(version: &str, program: &str, body: &str) -> Self {
        let bench = Self::new();
        bench.write("vm/release", &format!("GRAALVM_VERSION=\"{version}\"\n"));
        bench.write("vm/tools/profiler/profiler.jar", "").write("vm/lib/server/libjvm.so", "");
        bench.script(&format!("vm/bin/{program}"), &format!("# VERBOSE_GRAALVM_LAUNCHERS\n{body}"));
        bench
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = command();
        command.current_dir(&self.0).arg("record").args(arguments);
        for name in ["JAVA_HOME", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "CLASSPATH"] {
            command.env_remove(name);
        }
        command
    }

    /// Records in `run/`.
    fn record(&self, arguments: &[&str]) -> Outcome {
        _ = fs::remove_dir_all(self.path("run"));
        Outcome::of(&mut self.command(&[&["--out", "run"], arguments].concat()))
    }

    /// Sends the signal once the command has printed a line: to the job as Ctrl-C does, or to
    /// Seaglass alone.
    fn interrupted(&self, arguments: &[&str], signal: &str, is_to_job: bool) -> ExitStatus {
        let mut command = self.command(&[&["--out", "run"], arguments].concat());
        command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        let kill = format!("kill -{signal} {}{}", if is_to_job { "-" } else { "" }, child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        child.wait().unwrap()
    }
}

fn json(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

#[track_caller]
fn assert_has(outcome: &Outcome, wanted: &[&str], unwanted: &[&str]) {
    for word in wanted {
        assert!(outcome.stdout.lines().any(|line| line == *word), "no {word} in {outcome:#?}");
    }
    for part in unwanted {
        assert!(!outcome.stdout.contains(part), "{part} is in {outcome:#?}");
    }
}

#[test]
fn options_are_spelt_for_the_release_and_the_kind_of_command() {
    let java = |version| Bench::graalvm(version, "java", SHOWS_ARGUMENTS).record(&["vm/bin/java"]);
    let old = ["-Dgraal.Dump=Truffle:1", "-Dpolyglot.engine.NodeSourcePositions=true"];
    let new = ["-Djdk.graal.Dump=Truffle:1", "-Dpolyglot.compiler.NodeSourcePositions=true"];
    assert_has(&java("23.0.0"), &old, &new);
    assert_has(&java("23.1.2"), &[old[0], new[1]], &[new[0], old[1]]);
    assert_has(&java("25.0.1"), &new, &old);

    let launcher = Bench::graalvm("25.0.1", "js", SHOWS_ARGUMENTS);
    let on_jvm = ["--vm.Djdk.graal.Dump=Truffle:1", "--vm.XX:+UnlockDiagnosticVMOptions"];
    assert_has(&launcher.record(&["vm/bin/js", "a.js"]), &on_jvm, &[]);
    launcher.write("vm/lib/libjsvm.so", "");
    let native = ["--cpusampler", "--vm.XX:+TraceDeoptimization"];
    assert_has(&launcher.record(&["vm/bin/js", "a.js"]), &native, &["Unlock", "LogFile"]);
    assert_has(&launcher.record(&["vm/bin/js", "--jvm", "a.js"]), &on_jvm, &[]);
}

#[test]
fn wishes_become_options_and_the_command_s_own_are_kept() {
    let bench = Bench::graalvm("25.0.1", "java", SHOWS_ARGUMENTS);
    let wishes = ["--function", "Item.tax", "--function=f", "--level=2", "--machine-code"];
    let outcome = bench.record(&[&wishes[..], &["--no-sampler", "vm/bin/java"]].concat());
    let options = ["Dump=Truffle:2", "MethodFilter=*Item?tax*,*f*", "PrintBackendCFG=true"];
    let options = options.map(|option| format!("-Djdk.graal.{option}"));
    assert_has(&outcome, &options.each_ref().map(String::as_str), &["cpusampler"]);
    assert_has(&bench.record(&["--level=0", "vm/bin/java"]), &[], &["Dump"]);
    assert_has(&bench.record(&["--java", "vm/bin/java"]), &["-Djdk.graal.Dump=:1"], &["polyglot"]);

    let outcome = bench.record(&["vm/bin/java", "-Dgraal.DumpPath=mine", "Main"]);
    assert_has(&outcome, &["-Dgraal.DumpPath=mine"], &["jdk.graal.DumpPath"]);
    assert!(outcome.stderr.contains("the command's own DumpPath option was kept"), "{outcome:#?}");
}

#[test]
fn the_program_keeps_its_arguments_streams_and_status() {
    let body = format!("cat; echo complaint >&2; {SHOWS_ARGUMENTS} | tail -n 4; exit 42");
    let bench = Bench::graalvm("25.0.1", "graalpy", &body);
    bench.write("input", "typed\r\n");
    let words = ["--out", "run", "--", "vm/bin/graalpy", "a b.py", "$(id);*", "", "--out"];
    let input = fs::File::open(bench.path("input")).unwrap();
    let outcome = Outcome::of(bench.command(&words).stdin(input)).exits(42);
    assert_eq!(outcome.stdout, "typed\r\na b.py\n$(id);*\n\n--out\n");
    assert!(outcome.stderr.contains("\ncomplaint\n") && outcome.stderr.contains("--cpusampler "));
    assert!(outcome.stderr.contains("no compilation was recorded"), "{outcome:#?}");
    let manifest = json(&bench.path("run/run.json"));
    assert_eq!((&manifest["version"], &manifest["exit_code"]), (&1.into(), &42.into()));
}

#[test]
fn what_the_vm_prints_for_the_recording_is_kept_out_of_the_program_s_streams() {
    let body = r#"for word; do case $word in --cpusampler.OutputFile=*) file=${word#*=};; esac; done
        printf '[Deoptimization initiated\n    debugId: 7\n]\nown\n' >&2
        echo '{}' > "$file"; printf 'result\nPrinting output to %s\n' "$file""#;
    let bench = Bench::graalvm("25.0.1", "graalpy", body);
    bench.write("vm/lib/libpythonvm.so", "");
    let odd = "é 100% \"$x\"";
    let outcome = Outcome::of(&mut bench.command(&["--out", odd, "vm/bin/graalpy"])).exits(0);
    assert_eq!(outcome.stdout, "result\n");
    assert!(outcome.stderr.contains("\nown\n") && !outcome.stderr.contains("debugId"));
    let read = |name: &str| fs::read_to_string(bench.path(odd).join(name)).unwrap();
    assert_eq!(read("deopt.log"), "[Deoptimization initiated\n    debugId: 7\n]\n");
    assert_eq!(read("cpusampler.json"), "{}\n");
}

#[test]
fn each_vm_of_a_script_gets_a_folder_and_idle_ones_lose_theirs() {
    // It waits for the next folder, as a real VM takes long enough for.
    let vm = r#"options=${JAVA_TOOL_OPTIONS##*VMOptionsFile=}; options=${options%% *}
        log=$(sed 's/.*log.file=\([^ ]*\).*/\1/' "$options"); folder=${log%/*}
        echo started > "$folder/deopt-pid$$.log"; [ -z "$1" ] || echo "$1" > "$log"
        while grep -qF "$log" "$options"; do sleep 0.01; done"#;
    let bench = Bench::new();
    bench.script("vm", vm).script("one", "./vm; ./vm only").script("two", "./vm a; ./vm; ./vm b");
    let trace = |folder: &str| fs::read_to_string(bench.path(folder).join("trace.log")).unwrap();
    bench.record(&["./one"]).exits(0);
    assert_eq!(trace("run"), "only\n");
    assert!(!bench.path("run/vm-1").exists());
    bench.record(&["./two"]).exits(0);
    assert_eq!([trace("run/vm-1"), trace("run/vm-3")], ["a\n", "b\n"]);
    assert!(!bench.path("run/vm-2").exists());
}

/// Has a stand-in for `java` write these in the folder.
fn writing(files: &[(&str, &str)], status: u8) -> Outcome {
    let writes =
        files.iter().map(|(name, text)| format!("cat > run/{name} <<'END'\n{text}\nEND\n"));
    let body = format!("{}exit {status}", writes.collect::<String>());
    Bench::graalvm("25.0.1", "java", &body).record(&["vm/bin/java"]).exits(status.into())
}

#[test]
fn a_vm_that_cannot_start_still_says_why() {
    let log = "<name>\nJava\n</name>\n<tty>\n<writer thread='1'/>\nNo option &lt;Nope&gt;\n</tty>";
    let said = writing(&[("deopt-pid1.log", log)], 1).stderr;
    assert!(said.contains("\nNo option <Nope>\nwarning: no compilation"), "{said}");
    assert!(!said.contains("\nJava") && !said.contains("--java"), "{said}");
}

#[test]
fn a_compiler_that_was_behind_and_a_profile_of_one_engine_among_several_are_pointed_out() {
    let said = |events: &[&str]| {
        let lines: Vec<_> =
            events.iter().map(|it| format!("[engine] opt {it}  id=1 f|Tier 1|Src n/a\n")).collect();
        let said = writing(&[("trace.log", &lines.concat()), ("cpusampler.json", "{}")], 0).stderr;
        ["had caught up", "several engines"].map(|words| said.contains(words))
    };
    assert_eq!(said(&["queued engine=2", "start  engine=2", "done   engine=2"]), [false, false]);
    assert_eq!(said(&["queued engine=2", "start  engine=2"]), [true, false]);
    assert_eq!(said(&["queued", "start ", "unque.", "unque.", "queued"]), [true, false]);
    assert_eq!(said(&["queued engine=1", "unque. engine=1", "inval. engine=2"]), [false, true]);
}

#[test]
fn a_jdk_with_no_graal_runs_the_program_as_it_is_and_that_is_said() {
    let bench = Bench::new();
    bench.write("jdk/release", "JAVA_VERSION=\"21\"\n").script("jdk/bin/java", SHOWS_ARGUMENTS);
    let outcome = bench.record(&["jdk/bin/java", "Main"]).exits(0);
    assert_eq!(outcome.stdout, "Main\n");
    assert!(outcome.stderr.contains("this JDK has no Graal compiler"), "{outcome:#?}");
}

#[test]
fn what_cannot_be_recorded_is_refused_and_nothing_is_lost() {
    let bench = Bench::new();
    bench.write("text", "").write("full/kept", "mine");
    assert!(bench.record(&["./absent"]).exits(127).stderr.contains("there is no command"));
    assert!(bench.record(&["./text"]).exits(126).stderr.contains("is not executable"));
    bench.record(&["--level=0", "--machine-code", "true"]).fails_with("needs dumps");
    Outcome::of(&mut bench.command(&["--out", "full", "true"])).fails_with("is not empty");
    assert!(!bench.path("run").exists() && bench.path("full/kept").exists());
}

#[test]
fn a_signal_to_seaglass_alone_reaches_the_program() {
    let bench = Bench::new();
    bench.script("waits", "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done");
    assert_eq!(bench.interrupted(&["./waits"], "TERM", false).code(), Some(9));
}

#[cfg(feature = "runtime")]
mod own_runtime {
    use super::*;
    use crate::sampler::BUSY;

    const RUN: [&str; 4] = ["seaglass", "run", "--engine.CompileImmediately", "my tést.sl"];

    fn outermost_call(bench: &Bench) -> Value {
        json(&bench.path("run/cpusampler.json"))["contexts"][0]["profile"][0]["samples"][0].take()
    }

    #[test]
    fn a_run_leaves_dumps_a_trace_a_profile_and_its_source() {
        let bench = Bench::new();
        bench.write(RUN[3], BUSY);
        let outcome = bench.record(&[&["--function", "main"], &RUN[..]].concat()).exits(0);
        assert_eq!(outcome.stdout, "done\n");
        assert!(outcome.stderr.contains("the trace, the profile"), "{outcome:#?}");
        assert_eq!(outermost_call(&bench)["root_name"], "main");
        let trace = fs::read_to_string(bench.path("run/trace.log")).unwrap();
        for event in ["opt queued", "opt start", "opt done"] {
            assert!(trace.lines().any(|it| it.contains(event) && it.contains("|UTC 2")), "{trace}");
        }

        fs::remove_file(bench.path(RUN[3])).unwrap();
        let ask =
            |words: &[&str]| Outcome::of(command().current_dir(&bench.0).args(words)).exits(0);
        let compilations = ask(&["compilations", "run", "--json"]).json_lines();
        assert!(compilations.iter().all(|it| it["function"].as_str().unwrap().contains("main")));
        let call = &ask(&["findings", "run", "--kind", "call", "--json"]).json_lines()[0];
        let node = format!("{}:{}:{}", call["file"].as_str().unwrap(), call["index"], call["id"]);
        assert!(ask(&["stack", &node]).stdout.contains("nanoTime()"));
    }

    #[test]
    fn a_program_may_be_given_as_to_enso_s_launcher() {
        let bench = Bench::new();
        bench.write(RUN[3], BUSY).record(&["--", "seaglass", "--run", RUN[3]]).exits(0);
        assert_eq!(outermost_call(&bench)["root_name"], "main");
    }

    /// `SIGTERM` takes the way of Ctrl-C, which a test that runs in the background cannot receive.
    #[test]
    fn an_interrupted_loop_leaves_its_profile() {
        let bench = Bench::new();
        bench.write(RUN[3], &BUSY.replace("(\"done\");", "(1); while (0 < 1) {}"));
        assert_eq!(bench.interrupted(&RUN, "TERM", true).signal(), Some(15));
        assert_eq!(outermost_call(&bench)["root_name"], "main");
        assert_eq!(json(&bench.path("run/run.json"))["signal"], 15);
    }
}
