//! What `seaglass record` needs to know of compilers and of source files. It serves only that
//! command, and is no part of the stable API.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use seaglass_formats::{Dump, Progress, dump_files, map_in_order};

use crate::compilation::Compilation;
use crate::dialect;
pub use crate::dialect::{EachVm, Plan, Wishes, names};
pub use crate::source::copies::Copies;
use crate::source::frame::Frame;

/// What to add to a command so that it records itself. `program` is the file that will run, and
/// `folder` is an absolute path with no quotes in it.
pub fn plan(program: &Path, arguments: &[OsString], wishes: &Wishes, folder: &str) -> Plan {
    dialect::ALL[0].plan(program, arguments, wishes, folder)
}

/// How many compilations were still waiting when a trace ended, if it tells.
pub fn left_in_queue(trace: &Path) -> Option<usize> {
    const LAST_BYTES: u64 = 1 << 16;
    let (mut file, mut end) = (File::open(trace).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(LAST_BYTES))).ok()?;
    file.read_to_end(&mut end).ok()?;
    dialect::ALL[0].last_queue_size(&String::from_utf8_lossy(&end))
}

/// Copies the program's files that the dumps in a folder cite. A dump that cannot be read cites none.
pub fn copy_cited_sources(folder: &Path, copies: &mut Copies, progress: &Progress) {
    let cited = |file: &PathBuf| {
        let dumps = Vec::from_iter(Dump::open(file).ok().map(Arc::new));
        Compilation::find_all(&dumps).iter().flat_map(cited_by).collect::<Vec<_>>()
    };
    let files = dump_files(folder);
    progress.expect(files.len() as u64);
    map_in_order(&files, cited, |file, frames| {
        progress.advance(1);
        frames.iter().for_each(|frame| copies.add_cited(file, frame));
        if progress.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
}

/// A frame in each file: the guest's files, or if Java was compiled, the classes'.
fn cited_by(compilation: &Compilation) -> Vec<Frame> {
    let is_guest = compilation.producer().compiled_guest();
    let first = compilation.phases().first().and_then(|graph| graph.load().ok());
    let frames = first.iter().flat_map(|analysis| analysis.stacks().distinct_frames());
    let mut frames: Vec<_> = frames.filter(|frame| frame.is_guest() == is_guest).cloned().collect();
    frames.sort_by(|left, right| left.source().cmp(right.source()));
    frames.dedup_by(|left, right| left.source() == right.source());
    frames
}
