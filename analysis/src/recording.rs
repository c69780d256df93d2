//! What `seaglass record` needs to know of compilers and of source files. It serves only that
//! command, and is no part of the stable API.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use seaglass_formats::{Dump, Happening, Log, Progress, dump_files, map_in_order};

use crate::compilations::Compilation;
use crate::dialect;
pub use crate::dialect::{EachVm, Plan, Wishes, names};
pub use crate::source::copies::Copies;
use crate::source::frame::Frame;

/// What to add to a command so that it records itself. `program` is the file that will run, and
/// `folder` is an absolute path with no quotes in it.
pub fn plan(program: &Path, arguments: &[OsString], wishes: &Wishes, folder: &str) -> Plan {
    dialect::ALL[0].plan(program, arguments, wishes, folder)
}

/// What a trace tells of how far a recording can be trusted.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct TraceOutline {
    /// Whether the program ended while compilations were queued or under way.
    pub is_behind: bool,
    /// Whether it ran several engines, each of which writes its profile over the last one's.
    pub has_several_engines: bool,
}

impl TraceOutline {
    /// One that cannot be read tells nothing.
    pub fn of(file: &Path) -> Self {
        let Ok(log) = Log::open(file, &Progress::default()) else { return Self::default() };
        let topics = log.trace().topics();
        // Counting would not do, since a compilation that is cancelled may be said to end twice.
        let mut waiting = FxHashSet::default();
        for topic in log.trace().events().map(|event| &topics[event.topic()]) {
            let target = (topic.engine, topic.target);
            match topic.happening {
                Happening::Queued => _ = waiting.insert(target),
                Happening::Done | Happening::Failed | Happening::Dequeued => {
                    waiting.remove(&target);
                }
                _ => {}
            }
        }
        let mut engines = topics.iter().filter_map(|topic| topic.engine);
        Self {
            is_behind: !waiting.is_empty(),
            has_several_engines: engines.next().is_some_and(|first| engines.any(|it| it != first)),
        }
    }
}

/// The last things that a VM would have printed, had they not been sent to its log.
pub fn messages(log: &Path) -> Vec<String> {
    let lines = File::open(log).into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
    let mut lines =
        lines.map_while(Result::ok).map(|line| String::from_utf8_lossy(&line).into_owned());
    dialect::ALL[0].messages(&mut lines)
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
