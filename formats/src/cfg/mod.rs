//! `.cfg` files: the text in which a compiler's back end writes its blocks, its LIR and its code.
//!
//! A file is a row of sections, each from `begin_X` to `end_X`. One pass finds where they lie, and
//! a section is read when it is asked for.

mod hex_code;
mod samples;
mod scan;
mod stage;
mod write;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::hex_code::{CodeTable, HexCode};
pub use self::samples::CodeSamples;
pub use self::stage::{HirNode, LirBlock, LirOperation, Stage};
pub use self::write::{write_code, write_code_samples};
use crate::bundle::is_file;
use crate::kind::Kind;
use crate::source::{Source, Stored};
use crate::{Error, Progress, WarningKind};

/// The version of what Seaglass adds to the format: the `samples` section, and its own comments.
const OWN_VERSION: u32 = 1;

/// What a file holds of one compilation.
#[derive(Clone, Debug, Default)]
pub struct CodeUnit {
    name: String,
    stages: Vec<Section>,
    codes: Vec<Section>,
    samples: Option<Section>,
}

#[derive(Clone, Debug, Default)]
struct Section {
    name: String,
    bytes: Range<u64>,
    is_whole: bool,
}

impl CodeUnit {
    /// The compilation's identifier, such as `HotSpotCompilation-155[Main.work(List)]`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of its whole stages that have LIR, in order.
    pub fn stages(&self) -> impl Iterator<Item = &str> {
        self.stages.iter().map(|stage| stage.name.as_str())
    }

    /// Whether the file gets as far as its machine code.
    pub fn has_code(&self) -> bool {
        !self.codes.is_empty()
    }

    /// Whether a sampler found the program in its code.
    pub fn has_samples(&self) -> bool {
        self.samples.is_some()
    }
}

/// One `.cfg` file, plain or gzip, as it was when it was opened. It holds an index and no open file.
pub struct CodeFile {
    pub(crate) source: Arc<Source>,
    units: Vec<CodeUnit>,
    flaws: Vec<(WarningKind, String)>,
}

impl CodeFile {
    /// Scans a file. A damaged one opens with its whole sections and [`warnings`](Self::warnings).
    pub fn open(path: impl AsRef<Path>, progress: &Progress) -> Result<Self, Error> {
        let stored = Stored::open_any(path.as_ref())?;
        progress.expect(stored.len());
        Self::scan(Source::new(stored)?, progress)
    }

    /// Scans bytes in memory. `name` stands for the path in messages.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: Vec<u8>) -> Result<Self, Error> {
        let name = name.into();
        let stored = Stored::in_memory(name.clone(), bytes).map_err(Error::io(&name))?;
        Self::scan(Source::new(stored)?, &Progress::default())
    }

    pub(crate) fn scan(source: Arc<Source>, progress: &Progress) -> Result<Self, Error> {
        let (units, flaws) = scan::index(&source, progress)?;
        let file = Self { source, units, flaws };
        if file.units.is_empty() && file.flaws.is_empty() {
            return Err(file.unreadable("it is not a .cfg file: no compilation begins in it"));
        }
        Ok(file)
    }

    /// Whether a file starts as a `.cfg` does, or is named like one.
    pub fn is_at(path: &Path) -> bool {
        let kind = || Stored::open(path).and_then(Source::new).and_then(|source| source.kind());
        is_file(path) && (is_named_like_code(path) || matches!(kind(), Ok(Kind::ControlFlow)))
    }

    /// The `.cfg` file that has the name of a dump, if there is one.
    pub fn beside(dump: &Path) -> Option<PathBuf> {
        sibling(dump, "cfg").filter(|found| found != dump)
    }

    /// The dump that has its name, if there is one.
    pub fn dump_beside(&self) -> Option<PathBuf> {
        sibling(self.path(), "bgv").filter(|found| found != self.path())
    }

    /// Whether it has the name of this dump, and lies beside it.
    pub fn is_beside(&self, dump: &Path) -> bool {
        stem_of(self.path()) == stem_of(dump)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// The compilations in it. A compiler writes one to a file.
    pub fn units(&self) -> &[CodeUnit] {
        &self.units
    }

    /// What is amiss in the file, each in a sentence that names it.
    pub fn warnings(&self) -> Vec<(WarningKind, String)> {
        let of_packing = self.source.flaws().into_iter().map(|flaw| (flaw.kind, flaw.message));
        (of_packing.chain(self.flaws.iter().cloned()))
            .map(|(kind, message)| (kind, format!("{}: {message}", self.path().display())))
            .collect()
    }

    /// Reads one of a unit's [`stages`](CodeUnit::stages), by its position.
    pub fn stage(&self, unit: &CodeUnit, position: usize) -> Result<Stage, Error> {
        let section = unit.stages.get(position);
        let section = section.ok_or_else(|| self.unreadable(format!("no stage {position}")))?;
        Ok(Stage::parse(&self.text_of(section)?))
    }

    /// Reads a unit's code: as it was installed, or failing that as it was generated.
    pub fn code(&self, unit: &CodeUnit) -> Result<HexCode, Error> {
        let (whole, cut): (Vec<_>, Vec<_>) = unit.codes.iter().rev().partition(|it| it.is_whole);
        let mut faults = Vec::new();
        for section in whole.into_iter().chain(cut) {
            match HexCode::parse(&self.text_of(section)?, section.is_whole) {
                Ok(None) => {}
                Ok(Some(mut code)) => {
                    code.flaws.append(&mut faults);
                    return Ok(code);
                }
                Err(why) => faults.push(format!("the code at byte {} {why}", section.bytes.start)),
            }
        }
        Err(self.unreadable(faults.pop().unwrap_or_else(|| {
            "it has no bytes of machine code: its compilation failed or is still running, \
             or the compiler has written an outside disassembler's text in their place"
                .to_owned()
        })))
    }

    /// Reads where a sampler found the program in a unit's code.
    pub fn samples(&self, unit: &CodeUnit) -> Result<Option<CodeSamples>, Error> {
        let Some(section) = &unit.samples else { return Ok(None) };
        let samples = CodeSamples::parse(&self.text_of(section)?);
        samples.map(Some).ok_or_else(|| self.unreadable("its samples are damaged"))
    }

    fn text_of(&self, section: &Section) -> Result<String, Error> {
        let Range { start, end } = section.bytes;
        let mut handle = self.source.stored.reopen()?;
        let size = self.source.chunk_bytes() as u64;
        let (mut bytes, mut chunk) = (Vec::with_capacity((end - start) as usize), Vec::new());
        for index in start / size..end.div_ceil(size) {
            let read = self.source.read_chunk(&mut *handle, index as usize, &mut chunk);
            read.map_err(Error::io(self.path()))?;
            let [from, to] =
                [start, end].map(|at| (at.saturating_sub(index * size) as usize).min(chunk.len()));
            bytes.extend_from_slice(&chunk[from..to]);
        }
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }

    fn unreadable(&self, reason: impl Into<String>) -> Error {
        Error::NotFound { path: self.path().to_owned(), reason: reason.into() }
    }
}

impl fmt::Debug for CodeFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("CodeFile").field(&self.path()).finish()
    }
}

pub(crate) fn is_named_like_code(path: &Path) -> bool {
    unpacked(path).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cfg"))
}

fn unpacked(path: &Path) -> PathBuf {
    let is_packed = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    if is_packed { path.with_extension("") } else { path.to_owned() }
}

fn stem_of(path: &Path) -> PathBuf {
    unpacked(path).with_extension("")
}

fn sibling(path: &Path, ending: &str) -> Option<PathBuf> {
    let plain = stem_of(path).with_added_extension(ending);
    let packed = plain.with_added_extension("gz");
    [plain, packed].into_iter().find(|path| is_file(path))
}
