//! Puts the instructions of some code together with what its comments and its samples say.

use std::collections::BTreeSet;
use std::sync::Arc;

use seaglass_formats::{Error, HexCode};

use super::decode::{self, Control, Piece};
use super::labels::{self, Draft};
use super::spans::{self, Generated, Span};
use super::{Assembly, Line, LineKind, MachineCode, arrows};
use crate::dialect::{Dialect, Note};

pub(super) fn read(handle: &MachineCode) -> Result<Assembly, Error> {
    let (file, unit, dialect) = (&handle.file(), handle.unit(), handle.dialect());
    let code = file.code(unit)?;
    let notes: Vec<_> =
        code.comments.iter().filter_map(|(at, text)| Some((*at, dialect.note(text)?))).collect();
    let mut spans = spans::read(&notes, Generated::read(handle)?);
    let starts: BTreeSet<usize> = spans.iter().map(|span| span.start).collect();
    let pieces = decode::pieces(&code, &starts).ok_or_else(|| Error::NotFound {
        path: file.path().to_owned(),
        reason: format!("only x86-64 and AArch64 can be disassembled, and not {}", code.platform),
    })?;
    if code.is_cut {
        spans::end_at_cut(&mut spans);
    } else {
        spans::end_last_block(&mut spans, &pieces, dialect);
    }
    let mut drafts = drafts(pieces, &spans, dialect);
    annotate(&mut drafts, &notes);

    let HexCode { bytes, flaws, address, .. } = code.clone();
    let in_file = |flaw| format!("{}: {flaw}", file.path().display());
    let mut warnings: Vec<_> = flaws.iter().map(in_file).collect();
    let samples = file.samples(unit).map_err(|error| warnings.push(error.to_string()));
    let samples = samples.ok().flatten().unwrap_or_default();
    for &(offset, hits) in &samples.hits {
        if let Some(position) = labels::holding(&drafts, offset) {
            drafts[position].line.samples += hits;
        }
    }
    let mut lines = labels::insert(drafts, address);
    arrows::draw(&mut lines);
    Ok(Assembly { lines, bytes, warnings, samples: samples.total })
}

fn drafts<'a>(pieces: Vec<Piece>, spans: &[Span<'a>], dialect: &dyn Dialect) -> Vec<Draft<'a>> {
    let (mut current, mut operation) = (None, None);
    let draft = |piece: Piece| {
        let position = spans.partition_point(|span| span.start <= piece.bytes.start) - 1;
        let span = &spans[position];
        if current.replace(position) != Some(position) {
            operation = span.operation.map(|text| Arc::from(dialect.brief_operation(text)));
        }
        let line = Line {
            kind: if piece.control.is_some() { LineKind::Instruction } else { LineKind::Data },
            bytes: piece.bytes,
            text: piece.text,
            block: span.block.clone(),
            operation: operation.clone(),
            nodes: span.nodes.clone(),
            is_inferred: span.operation.is_some(),
            ..Line::default()
        };
        let Piece { control, target, reference, .. } = piece;
        let reference = reference.map(|(address, _)| address);
        Draft { line, purpose: span.purpose, control, target, reference }
    };
    pieces.into_iter().map(draft).collect()
}

fn annotate(drafts: &mut [Draft<'_>], notes: &[(usize, Note<'_>)]) {
    // The first draft that no search for a call has passed.
    let mut unsearched = 0;
    for (offset, note) in notes {
        let Some(position) = labels::holding(drafts, *offset) else { continue };
        match note {
            Note::Remark(remark) => drafts[position].line.add_remark(remark),
            Note::Operand(name) => name_operand(&mut drafts[position], name),
            Note::NextCall(name) => {
                let mut later = position.max(unsearched)..drafts.len();
                let call = later.find(|&it| drafts[it].control == Some(Control::Call));
                unsearched = later.start;
                call.into_iter().for_each(|call| name_operand(&mut drafts[call], name));
            }
            _ => {}
        }
    }
}

/// The name takes the place of an address, which until the code is installed is only a stand-in.
fn name_operand(draft: &mut Draft<'_>, name: &str) {
    draft.reference = None;
    if draft.target.take().is_some() {
        draft.line.text.push_str(name);
    } else if draft.control == Some(Control::Call) {
        draft.line.text = format!("{} <{name}>", draft.line.text);
    } else {
        draft.line.add_remark(name);
    }
}
