//! What the tests of the binary share: running it, reading what it printed, and dumps to run it on.

#![allow(dead_code, reason = "each test binary uses a different part")]
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use seaglass_formats::{Graph, Group, Writer};

/// A path under `samples/`.
pub(crate) fn sample(name: &str) -> PathBuf {
    in_checkout("samples", name)
}

/// A path under `tests/fixtures/`.
pub(crate) fn fixture(name: &str) -> PathBuf {
    in_checkout("tests/fixtures", name)
}

/// Spelt as this platform does.
fn in_checkout(folder: &str, name: &str) -> PathBuf {
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name)).unwrap()
}

/// Output with `/` between the parts of its paths, in JSON too.
pub(crate) fn with_slashes(text: &str) -> String {
    if cfg!(windows) { text.replace(r"\\", "/").replace('\\', "/") } else { text.to_owned() }
}

/// GraalVM's tier 2 compilation of `primesNext`: two call trees and five phases.
pub(crate) fn real_dump() -> PathBuf {
    sample("graalvm/TruffleHotSpotCompilation-2614[root_primesNext].bgv.gz")
}

/// `PATH:REST`.
pub(crate) fn address(path: &Path, rest: &str) -> String {
    format!("{}:{rest}", path.display())
}

/// Writes a dump that has these graphs in one group.
pub(crate) fn write_dump(path: &Path, group: &str, graphs: &[Graph]) {
    let mut writer = Writer::new(File::create(path).unwrap()).unwrap();
    writer.begin_group(&Group::new(group)).unwrap();
    graphs.iter().for_each(|graph| writer.write_graph(graph).unwrap());
    writer.finish().unwrap();
}

/// The binary under test. `SEAGLASS_BINARY` can name another, such as a script that starts an emulator.
pub(crate) fn binary() -> String {
    std::env::var("SEAGLASS_BINARY").unwrap_or(env!("CARGO_BIN_EXE_seaglass").to_owned())
}

/// The binary, not yet started, with no colour settings from the environment and none of the user's notes.
pub(crate) fn command() -> Command {
    let mut command = Command::new(binary());
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.env("SEAGLASS_SETTINGS", Path::new(env!("CARGO_TARGET_TMPDIR")).join("settings.json"));
    command
}

/// Runs the binary to its end: `seaglass(&[&"list", &path])`.
pub(crate) fn seaglass(arguments: &[&dyn AsRef<OsStr>]) -> Outcome {
    Outcome::of(command().args(arguments))
}

/// How a run ended.
#[derive(Debug)]
pub(crate) struct Outcome {
    /// `None` if a signal ended it.
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Asserts exit status 0 and an empty stderr.
    #[track_caller]
    pub(crate) fn succeeds(self) -> Self {
        assert_eq!(self.stderr, "");
        self.exits(0)
    }

    /// Asserts exit status 2 and a message that holds `cause`.
    #[track_caller]
    pub(crate) fn fails_with(self, cause: &str) -> Self {
        assert!(self.stderr.contains(cause), "no {cause:?} in {self:#?}");
        self.exits(2)
    }

    /// What `--json` printed.
    pub(crate) fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
