//! The dumps that the tests read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use seaglass_analysis::compilation::Compilation;
use seaglass_formats::{Dump, dump_files};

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
