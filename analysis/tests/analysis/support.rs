//! The dumps that the tests read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::run::Run;
use seaglass_formats::{Dump, Progress, dump_files};

/// A path under `samples/`.
pub(crate) fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples").join(name)
}

/// A path under `tests/fixtures/`.
pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures").join(name)
}

/// GraalVM's tier 2 compilation of `primesNext`: two call trees and five phases.
pub(crate) fn real_dump() -> PathBuf {
    sample("graalvm/TruffleHotSpotCompilation-2614[root_primesNext].bgv.gz")
}

pub(crate) fn compilations_in(path: &Path) -> Vec<Compilation> {
    let open = |file| Arc::new(Dump::open(file).unwrap());
    Compilation::find_all(&dump_files(path).into_iter().map(open).collect::<Vec<_>>())
}

/// The run that some texts make up, each as a file of its own.
pub(crate) fn run_of(texts: &[&str], dumps: &[PathBuf]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (position, text) in texts.iter().enumerate() {
        std::fs::write(folder.path().join(position.to_string()), text).unwrap();
    }
    Run::open(dumps.iter().map(PathBuf::as_path).chain([folder.path()]), &Progress::default())
}

/// A trace from short lines such as `done 7 f 2 a.js:3`: the event, the call target's number, its
/// name, its tier, its place, and then any reason. They are a second apart.
pub(crate) fn trace(lines: &[&str]) -> String {
    let line = |(second, short): (usize, &&str)| {
        let [event, id, name, tier, place, reason @ ..] = &short.split(' ').collect::<Vec<_>>()[..]
        else {
            panic!("{short}")
        };
        let tier = if *tier == "-" { String::new() } else { format!("|Tier {tier}") };
        let size = if *event == "done" { "|Time 100(50+50)ms|CodeSize 1000" } else { "" };
        let reason =
            if reason.is_empty() { String::new() } else { format!("|Reason {}", reason.join(" ")) };
        format!(
            "[engine] opt {event} id={id} {name} {tier}{size}|Timestamp {second}000000000|Src {place}{reason}\n"
        )
    };
    lines.iter().enumerate().map(line).collect()
}

/// A profile in which each function, of a name, a path and a first line, has samples by tier.
pub(crate) fn profile(functions: &[(&str, &str, u32, [u32; 3])]) -> String {
    let call = |(name, path, line, samples): &(&str, &str, u32, [u32; 3])| {
        let section = format!(r#"{{"path":"{path}","start_line":{line},"end_line":{}}}"#, line + 5);
        format!(
            r#"{{"root_name":"{name}","source_section":{section},"self_tier_count":{samples:?}}}"#
        )
    };
    let calls: Vec<String> = functions.iter().map(call).collect();
    format!(r#"{{"contexts":[{{"profile":[{{"samples":[{}]}}]}}]}}"#, calls.join(","))
}
