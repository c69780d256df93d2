//! One pass over a file, which notes where its outermost sections begin and end.

use super::{CodeUnit, OWN_VERSION, Section};
use crate::source::Source;
use crate::{Error, Progress, WarningKind, limits};

type Flaws = Vec<(WarningKind, String)>;

/// The outermost sections. The rest are indented.
const SECTIONS: [&str; 6] = ["compilation", "cfg", "nmethod", "samples", "bytecodes", "intervals"];

pub(super) fn index(source: &Source, progress: &Progress) -> Result<(Vec<CodeUnit>, Flaws), Error> {
    let mut handle = source.stored.reopen()?;
    let mut scan = Scan::default();
    // The start of a line that began in an earlier chunk.
    let mut carried = Vec::new();
    let (mut chunk, mut reported, mut offset) = (Vec::new(), 0, 0);
    for position in 0.. {
        if progress.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let read = source.read_chunk(&mut *handle, position, &mut chunk);
        let reached = read.map_err(Error::io(source.path()))?.max(reported);
        progress.advance(reached - std::mem::replace(&mut reported, reached));
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &chunk) {
            let mut line = &chunk[start..end];
            if start == 0 {
                carry(&mut carried, line);
                line = &carried;
            }
            start = end + 1;
            scan.take(line, offset + start as u64);
        }
        if start > 0 {
            carried.clear();
        }
        carry(&mut carried, &chunk[start..]);
        offset += chunk.len() as u64;
        if chunk.len() < source.chunk_bytes() || scan.is_full() {
            break;
        }
    }
    progress.advance(source.stored.len().saturating_sub(reported));
    Ok(scan.finish(&carried, offset))
}

fn carry(carried: &mut Vec<u8>, more: &[u8]) {
    let room = limits::INDEXED_NAME_BYTES.saturating_sub(carried.len());
    carried.extend_from_slice(&more[..more.len().min(room)]);
}

#[derive(Default)]
struct Scan {
    units: Vec<CodeUnit>,
    flaws: Flaws,
    open: Option<Open>,
    lines: u64,
    sections: usize,
    /// Whether the present compilation is in a version that is not known.
    is_skipping: bool,
}

struct Open {
    kind: &'static str,
    line: u64,
    start: u64,
    name: Option<String>,
    version: Option<String>,
    has_lir: bool,
}

impl Scan {
    fn is_full(&self) -> bool {
        self.sections > limits::RECORDS
    }

    /// `end` is where the next line starts.
    fn take(&mut self, line: &[u8], end: u64) {
        self.lines += 1;
        let line = if self.lines == 1 { crate::kind::without_bom(line) } else { line };
        let section = |word: &[u8]| {
            let name = line.strip_prefix(word)?.trim_ascii_end();
            SECTIONS.into_iter().find(|known| known.as_bytes() == name)
        };
        if let Some(kind) = section(b"begin_") {
            self.abandon(WarningKind::Damaged, "has no end", end);
            self.sections += 1;
            let line = self.lines;
            self.open =
                Some(Open { kind, line, start: end, name: None, version: None, has_lir: false });
        } else if let Some(kind) = section(b"end_") {
            match self.open.take_if(|open| open.kind == kind) {
                Some(open) => self.keep(open, end, true),
                None => {
                    let message = format!("the {kind} section that ends here has no beginning");
                    self.complain(WarningKind::Damaged, self.lines, &message);
                    self.open = None;
                }
            }
        } else if let Some(open) = &mut self.open {
            open.take(line);
        }
    }

    fn abandon(&mut self, kind: WarningKind, why: &str, end: u64) {
        let Some(open) = self.open.take() else { return };
        let name = open.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        self.complain(kind, open.line, &format!("the {} section{name} {why}", open.kind));
        // The bytes come first in it, and are of use without all their comments.
        if open.kind == "nmethod" {
            self.keep(open, end, false);
        }
    }

    fn keep(&mut self, open: Open, end: u64, is_whole: bool) {
        let name = open.name.unwrap_or_default();
        if open.kind == "compilation" {
            return self.begin_unit(name, open.version, open.line);
        }
        if end - open.start > limits::CODE_SECTION_BYTES {
            let most = limits::CODE_SECTION_BYTES >> 20;
            let message = format!("this section is left out: one may have {most} MiB");
            return self.complain(WarningKind::Damaged, open.line, &message);
        }
        if self.is_skipping {
            return;
        }
        if self.units.is_empty() {
            self.units.push(CodeUnit::default());
        }
        let Some(unit) = self.units.last_mut() else { return };
        let section = Section { name, bytes: open.start..end, is_whole };
        match open.kind {
            "cfg" if open.has_lir => unit.stages.push(section),
            "nmethod" => unit.codes.push(section),
            "samples" => unit.samples = Some(section),
            _ => {}
        }
    }

    /// A compilation is announced again whenever the compiler comes back to it.
    fn begin_unit(&mut self, name: String, version: Option<String>, line: u64) {
        let unknown = version.filter(|version| version.parse() != Ok(OWN_VERSION));
        self.is_skipping = unknown.is_some();
        if let Some(version) = unknown {
            let message =
                format!("{name} is left out: it has version {version}, and not {OWN_VERSION}");
            self.complain(WarningKind::Damaged, line, &message);
        } else if self.units.last().is_none_or(|last| last.name != name) {
            self.units.push(CodeUnit { name, ..CodeUnit::default() });
        }
    }

    fn complain(&mut self, kind: WarningKind, line: u64, message: &str) {
        if self.flaws.len() < limits::WARNINGS {
            self.flaws.push((kind, format!("line {line}: {message}")));
        }
    }

    fn finish(mut self, last_line: &[u8], end: u64) -> (Vec<CodeUnit>, Flaws) {
        if self.is_full() {
            let message =
                format!("the rest is left out: a file may have {} sections", limits::RECORDS);
            self.flaws.push((WarningKind::Damaged, message));
            return (self.units, self.flaws);
        }
        let was_between = self.open.is_none();
        self.take(last_line, end);
        let is_stub = was_between && self.open.is_none() && !last_line.trim_ascii().is_empty();
        if is_stub && !self.units.is_empty() {
            self.complain(WarningKind::CutShort, self.lines, "this line is cut short");
        }
        self.abandon(WarningKind::CutShort, "is cut short", end);
        (self.units, self.flaws)
    }
}

impl Open {
    fn take(&mut self, line: &[u8]) {
        let text = |bytes: &[u8]| {
            let bytes = &bytes[..bytes.len().min(limits::INDEXED_NAME_BYTES)];
            let text = String::from_utf8_lossy(bytes);
            let text = text.trim();
            let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            quoted.unwrap_or(text).trim().to_owned()
        };
        if let Some(name) = line.strip_prefix(b"  name ").filter(|_| self.name.is_none()) {
            self.name = Some(text(name));
        } else if let Some(version) = line.strip_prefix(b"  seaglass ") {
            self.version = Some(text(version));
        } else if !self.has_lir {
            self.has_lir = line.trim_ascii_start().starts_with(b"nr ");
        }
    }
}
