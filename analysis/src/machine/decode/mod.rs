//! Cuts machine code into instructions and data.
//!
//! It goes from the first byte to the last. Data is what the compiler lists as a table, and what
//! an instruction loads from further on in the code.

mod aarch64;
mod x86;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use seaglass_formats::{CodeTable, HexCode};

/// Constants are aligned to less than this.
const MOST_PADDING: usize = 32;

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Next,
    Nop,
    Branch,
    Call,
    /// Never to the next instruction.
    Away,
}

/// An instruction, or a piece of data.
pub(super) struct Piece {
    pub(super) bytes: Range<usize>,
    /// Without its `target`, which comes last.
    pub(super) text: String,
    /// Nothing for data.
    pub(super) control: Option<Control>,
    /// Where it jumps or calls to, from the start of the code. That may be far outside.
    pub(super) target: Option<i64>,
    /// An address that it has from its own, and how many bytes it loads from there.
    pub(super) reference: Option<(i64, usize)>,
}

impl Piece {
    fn data(bytes: Range<usize>, text: String) -> Self {
        Self { bytes, text, control: None, target: None, reference: None }
    }
}

trait Processor {
    /// The size of the smallest instruction.
    fn unit(&self) -> usize;

    /// The instruction at an offset, if there is one that ends within `code`.
    fn decode(&mut self, code: &[u8], offset: usize) -> Option<Piece>;
}

enum Data<'a> {
    Table(&'a CodeTable),
    Constant(usize),
}

/// `starts` are offsets at which the compiler says that an instruction starts. There is no result
/// for a processor that is not known.
pub(super) fn pieces(code: &HexCode, starts: &BTreeSet<usize>) -> Option<Vec<Piece>> {
    let mut processor: Box<dyn Processor> = match code.platform.to_lowercase().as_str() {
        "amd64" | "x86_64" => Box::new(x86::X86::new()),
        "aarch64" => Box::new(aarch64::AArch64),
        _ => return None,
    };
    let tables = code.tables.iter().filter(|table| !table.bytes.is_empty());
    let mut data: BTreeMap<_, _> = tables.map(|it| (it.bytes.start, Data::Table(it))).collect();
    let mut pieces = Vec::<Piece>::new();
    let mut offset = 0;
    while offset < code.bytes.len() {
        let next_data = data.range(offset..).next();
        let next_start = starts.range(offset + 1..).next().copied().unwrap_or(code.bytes.len());
        let limit = next_data.map_or(next_start, |(&start, _)| start.min(next_start));
        match next_data {
            Some((&start, Data::Table(table))) if start == offset => {
                pieces.extend(entries(table, &code.bytes));
            }
            Some((&start, &Data::Constant(size))) if start == offset => {
                pieces.push(raw(&code.bytes, start..start + size));
            }
            Some((&start, _)) if is_padding(&code.bytes[offset..start], pieces.last()) => {
                pieces.push(Piece::data(offset..start, format!(".zero {}", start - offset)));
            }
            _ => {
                let piece = processor.decode(&code.bytes[..limit], offset);
                let unknown = offset..limit.min(offset + processor.unit());
                let piece = piece.unwrap_or_else(|| raw(&code.bytes, unknown));
                if let Some(constant) = constant_of(&piece, code.bytes.len(), starts) {
                    data.entry(constant.start).or_insert(Data::Constant(constant.len()));
                }
                pieces.push(piece);
            }
        }
        offset = pieces.last().map_or(code.bytes.len(), |piece| piece.bytes.end);
    }
    Some(pieces)
}

fn is_padding(bytes: &[u8], before: Option<&Piece>) -> bool {
    let is_reached = before.is_none_or(|it| it.control.is_some_and(|it| it != Control::Away));
    !is_reached && bytes.len() < MOST_PADDING && bytes.iter().all(|&byte| byte == 0)
}

/// Until code is installed, what it loads from outside itself seems to come right after the load.
fn constant_of(piece: &Piece, length: usize, starts: &BTreeSet<usize>) -> Option<Range<usize>> {
    let (start, size) = piece.reference?;
    let start = usize::try_from(start).ok().filter(|&start| start > piece.bytes.end)?;
    let bytes = start..start.checked_add(size).filter(|&end| size > 0 && end <= length)?;
    // A pool of constants may itself be announced.
    starts.range(start + 1..bytes.end).next().is_none().then_some(bytes)
}

fn entries<'a>(table: &'a CodeTable, code: &'a [u8]) -> impl Iterator<Item = Piece> + 'a {
    let starts = table.bytes.clone().step_by(table.entry_bytes);
    starts.zip(table.first_key..).map(|(start, position)| {
        let bytes = start..start + table.entry_bytes;
        let (key, distance) = code[bytes.clone()].split_at(table.key_bytes);
        // Without keys of its own, a table is indexed by a number that may be a hash of the key.
        let text = match key {
            [] => format!(".entry {position}, "),
            key => format!(".key {}, ", signed(key)),
        };
        let target = signed(distance).checked_add(table.bytes.start as i64);
        Piece { target, ..Piece::data(bytes, text) }
    })
}

fn signed(little_endian: &[u8]) -> i64 {
    let is_negative = little_endian.last().is_some_and(|&top| top >= 0x80);
    little_endian.iter().rfold(-i64::from(is_negative), |high, &byte| high << 8 | i64::from(byte))
}

fn raw(code: &[u8], bytes: Range<usize>) -> Piece {
    let text = match &code[bytes.clone()] {
        word @ [_, _, _, _] => format!(".long {:#010x}", signed(word) as u32),
        word @ [_, _, _, _, _, _, _, _] => format!(".quad {:#018x}", signed(word)),
        other => {
            let each: Vec<_> = other.iter().map(|byte| format!("{byte:#04x}")).collect();
            format!(".byte {}", each.join(", "))
        }
    };
    Piece::data(bytes, text)
}
