//! Tests of the commands that answer questions.

mod asm;
mod bytecode;
mod caveats;
mod code;
mod compilations;
#[path = "../../../analysis/tests/analysis/constructed.rs"]
mod constructed;
mod deopts;
mod diff;
mod findings;
// Other systems allow no such file names.
#[cfg(unix)]
mod odd_names;
#[cfg(feature = "runtime")]
mod own_dumps;
#[cfg(feature = "runtime")]
mod own_listings;
mod phases;
mod report;
mod search;
mod sources;
mod stacks;

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use seaglass_analysis::compilation::Compilation;
use seaglass_formats::{Dump, dump_files};
use serde_json::Value;

use crate::common::{Outcome, command};

/// Runs a command with `--json`, with no JDK for it to find.
fn ask(arguments: &[&dyn AsRef<OsStr>]) -> Outcome {
    Outcome::of(
        command().args(arguments).arg("--json").env_remove("JAVA_HOME").env_remove("GRAALVM_HOME"),
    )
}

/// The lines of JSON from a command that must exit with 0.
fn rows(arguments: &[&dyn AsRef<OsStr>]) -> Vec<Value> {
    ask(arguments).exits(0).json_lines()
}

/// Some members of each row, joined by spaces.
fn columns(rows: &[Value], keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let cells = |row: &Value| keys.iter().map(|&key| text(&row[key])).collect::<Vec<_>>().join(" ");
    rows.iter().map(cells).collect()
}

fn compilations_in(path: &Path) -> Vec<Compilation> {
    let open = |file| Arc::new(Dump::open(file).unwrap());
    Compilation::find_all(&dump_files(path).into_iter().map(open).collect::<Vec<_>>())
}
