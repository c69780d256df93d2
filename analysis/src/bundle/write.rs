//! The files of a bundle, and writing them.

use std::io::{self, Write};
use std::path::{Component, Path};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{Bundle, Dump, Error, ExportFormat, Exporter, Log, Progress, StoredFile};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{Choice, Packing};
use crate::notebook;
use crate::run::{Function, Run};
use crate::source::COPIES_FOLDER;

/// Twice as fast on dumps as the default, for a tenth more bytes.
const COMPRESSION_LEVEL: i64 = 4;

/// A file of the run, and how much of it is taken.
#[derive(Debug, Clone)]
pub(super) struct Packed {
    pub(super) file: StoredFile,
    share: Share,
}

#[derive(Debug, Clone)]
enum Share {
    All,
    /// By their positions.
    Graphs(Arc<Dump>, Vec<usize>),
    /// By their first lines.
    Events(Arc<Log>, FxHashSet<u64>),
}

pub(super) fn files(run: &Run, choice: &Choice) -> Vec<Packed> {
    let mut graphs = FxHashMap::<&Path, Vec<usize>>::default();
    for graph in choice.compilations.iter().flat_map(|it| it.graphs()) {
        graphs.entry(graph.dump().path()).or_default().push(graph.index());
    }
    let dumps = run.files().dumps().filter_map(|dump| {
        let mut chosen = graphs.remove(dump.path()).or(choice.is_whole.then(Vec::new))?;
        chosen.sort_unstable();
        let is_all = choice.is_whole || chosen.len() == dump.graphs().len();
        let share = if is_all { Share::All } else { Share::Graphs(Arc::clone(dump), chosen) };
        Some(Packed { file: (&**dump).into(), share })
    });

    let own_code =
        choice.compilations.iter().filter_map(|it| Some(it.machine_code()?.file().path()));
    let own_code: FxHashSet<_> = own_code.collect();
    let code =
        run.files().code_files().filter(|it| choice.is_whole || own_code.contains(it.path()));
    let code = code.map(|code| Packed { file: (&**code).into(), share: Share::All });

    let logs = run.files().logs().filter_map(|log| {
        let file = (&**log).into();
        if choice.is_whole || log.trace().is_empty() {
            return Some(Packed { file, share: Share::All });
        }
        let events = choice.functions.iter().flat_map(Function::events);
        let lines: FxHashSet<_> =
            events.filter(|it| it.path() == log.path()).map(|it| it.line()).collect();
        let is_of_use = !lines.is_empty() || !log.profiles().is_empty();
        is_of_use.then(|| Packed { file, share: Share::Events(Arc::clone(log), lines) })
    });
    dumps.chain(code).chain(logs).collect()
}

impl Packing {
    /// Writes the zip file.
    pub fn write(&self, output: impl Write, progress: &Progress) -> Result<(), Error> {
        progress.expect(self.files.iter().map(|it| it.file.size()).sum());
        let output = Watched { output, progress };
        let mut archive =
            Archive { zip: ZipWriter::new_stream(output), names: FxHashSet::default() };
        archive.add(Bundle::MANIFEST, Bundle::manifest(self.part.as_ref()).as_bytes())?;
        if !self.notes.is_empty() {
            archive.add(notebook::BUNDLED, notebook::bundled(&self.notes).as_bytes())?;
        }
        for packed in &self.files {
            archive.add_file(self.name_of(packed.file.path()), packed)?;
            progress.advance(packed.file.size());
        }
        for source in &self.sources {
            let bytes =
                source.place.read().map_err(|error| Error::Write(io::Error::other(error)))?;
            for (folder, name) in &source.names {
                let Some(inner) = name.suffixes().next() else { continue };
                let parts =
                    [self.name_of(folder), COPIES_FOLDER.to_owned(), slashed(&inner, |it| it)];
                let entry = parts.join("/");
                let entry = entry.trim_start_matches('/');
                if !archive.names.contains(entry) {
                    archive.add(entry, &bytes)?;
                }
            }
        }
        archive.zip.finish().map(drop).map_err(|error| Error::Write(error.into()))
    }

    /// What lies in a folder named like that of the copies would not be taken for a trace.
    fn name_of(&self, path: &Path) -> String {
        let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
        let inner = path.strip_prefix(&self.base).unwrap_or(&path);
        slashed(inner, |part| if part == COPIES_FOLDER { format!("_{part}") } else { part })
    }
}

/// A name that stays inside the folder that the bundle is unpacked in, on any system.
fn slashed(path: &Path, rename: impl Fn(String) -> String) -> String {
    let parts = path.components().filter_map(|part| match part {
        Component::Normal(name) => Some(rename(name.to_string_lossy().replace('\\', "_"))),
        Component::ParentDir => Some("__".to_owned()),
        _ => None,
    });
    parts.collect::<Vec<_>>().join("/")
}

struct Archive<W: Write> {
    zip: ZipWriter<zip::write::StreamWriter<W>>,
    names: FxHashSet<String>,
}

impl<W: Write> Archive<W> {
    fn start(&mut self, mut name: String, size: u64, is_compressed: bool) -> Result<(), Error> {
        while !self.names.insert(name.clone()) {
            name.insert(name.rfind('/').map_or(0, |slash| slash + 1), '_');
        }
        let options = SimpleFileOptions::default().large_file(size >= u64::from(u32::MAX / 4));
        let options = match is_compressed {
            true => options.compression_method(CompressionMethod::Stored),
            false => options.compression_level(Some(COMPRESSION_LEVEL)),
        };
        self.zip.start_file(name, options).map_err(|error| Error::Write(error.into()))
    }

    fn add(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.start(name.to_owned(), bytes.len() as u64, false)?;
        self.zip.write_all(bytes).map_err(Error::Write)
    }

    fn add_file(&mut self, name: String, Packed { file, share }: &Packed) -> Result<(), Error> {
        if let Share::All = share {
            self.start(name, file.size(), file.is_compressed())?;
            return file.copy_to(&mut self.zip);
        }
        // How much a compressed file unpacks to is not known.
        let size = if file.is_compressed() { u64::MAX } else { file.size() };
        self.start(name.strip_suffix(".gz").unwrap_or(&name).to_owned(), size, false)?;
        let mut output = io::BufWriter::new(&mut self.zip);
        match share {
            Share::All => {}
            Share::Events(log, lines) => {
                log.write_keeping(|line| lines.contains(&line), &mut output)?
            }
            Share::Graphs(dump, graphs) => {
                let (mut exporter, mut reader) =
                    (Exporter::new(&mut output, ExportFormat::Bgv)?, dump.reader());
                graphs
                    .iter()
                    .try_for_each(|&index| exporter.add(dump, index, &reader.graph(index)?))?;
                exporter.finish()?;
            }
        }
        output.flush().map_err(Error::Write)
    }
}

/// An output that takes no more once the work is cancelled.
struct Watched<'a, W> {
    output: W,
    progress: &'a Progress,
}

impl<W: Write> Write for Watched<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() {
            return Err(io::Error::other(Error::Cancelled));
        }
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
