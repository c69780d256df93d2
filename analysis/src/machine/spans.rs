//! What the comments say of each stretch of the code: its block, its LIR and its nodes.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Error, LirBlock, NodeId};

use super::MachineCode;
use super::decode::{Control, Piece};
use crate::dialect::{Dialect, Note};

/// Code from an offset until the next span.
#[derive(Clone, Default)]
pub(super) struct Span<'a> {
    pub(super) start: usize,
    pub(super) block: Option<Arc<str>>,
    /// What code outside the blocks is for.
    pub(super) purpose: &'a str,
    pub(super) operation: Option<&'a str>,
    pub(super) nodes: Vec<NodeId>,
}

impl<'a> Span<'a> {
    fn outside(start: usize, purpose: &'a str) -> Self {
        Self { start, purpose, ..Self::default() }
    }
}

/// The blocks of the stage that has both nodes and LIR, by their names.
pub(super) struct Generated(FxHashMap<String, LirBlock>, &'static dyn Dialect);

impl Generated {
    /// At higher dump levels, a stage with LIR alone comes before it.
    pub(super) fn read(code: &MachineCode) -> Result<Self, Error> {
        let mut blocks = Vec::new();
        for position in 0..code.unit().stages().count().min(2) {
            blocks = code.file().stage(code.unit(), position)?.blocks;
            blocks.retain(|block| !block.nodes.is_empty());
            if !blocks.is_empty() {
                break;
            }
        }
        Ok(Self(blocks.into_iter().map(|it| (it.name.clone(), it)).collect(), code.dialect()))
    }

    /// The nodes of each of a block's operations. A block is only asked about once.
    pub(super) fn infer(&mut self, block: &str, operations: &[&str]) -> Vec<Vec<NodeId>> {
        match self.0.remove(block) {
            Some(generated) => self.1.infer_nodes(&generated, operations),
            None => vec![Vec::new(); operations.len()],
        }
    }
}

/// In order, and the first starts at 0. Of several at one offset, all but the last are empty.
pub(super) fn read<'a>(notes: &[(usize, Note<'a>)], mut generated: Generated) -> Vec<Span<'a>> {
    let has_blocks = notes.iter().any(|(_, note)| matches!(note, Note::Block(_)));
    let mut spans = vec![Span::outside(0, if has_blocks { "prologue" } else { "" })];
    for (start, note) in notes {
        let Span { block, purpose, .. } = &spans[spans.len() - 1];
        let within = Span { block: block.clone(), ..Span::outside(*start, purpose) };
        spans.push(match note {
            Note::Block(name) => Span { block: Some((*name).into()), ..Span::outside(*start, "") },
            Note::Outside(purpose) => Span::outside(*start, purpose),
            Note::Operation(text) => Span { operation: Some(text), ..within },
            Note::Nodes(nodes) => Span { nodes: nodes.clone(), ..within },
            _ => continue,
        });
    }
    for block in spans.chunk_by_mut(|one, next| one.block == next.block) {
        let Some(name) = block[0].block.clone() else { continue };
        let operations: Vec<_> = block.iter().filter_map(|span| span.operation).collect();
        let with_operations = block.iter_mut().filter(|span| span.operation.is_some());
        for (span, nodes) in with_operations.zip(generated.infer(&name, &operations)) {
            span.nodes = nodes;
        }
    }
    spans
}

/// Nothing is known from the last comment of a file that is cut.
pub(super) fn end_at_cut(spans: &mut Vec<Span<'_>>) {
    let start = spans.last().map_or(0, |last| last.start);
    spans.push(Span::outside(start, "the file is cut short before it tells of this"));
}

/// Stubs follow the last block with no comment. That block has no next one to fall into, so it ends
/// with the first instruction of its last operation that control does not pass.
pub(super) fn end_last_block(spans: &mut Vec<Span<'_>>, pieces: &[Piece], dialect: &dyn Dialect) {
    let Some(&Span { start, operation: Some(operation), .. }) = spans.last() else { return };
    let last = if dialect.ends_in_call(operation) { Control::Call } else { Control::Away };
    let mut rest = pieces.iter().skip_while(|piece| piece.bytes.start < start);
    if rest.any(|piece| piece.control == Some(last)) {
        let stub = rest.find(|piece| piece.control != Some(Control::Nop));
        spans.extend(stub.map(|stub| Span::outside(stub.bytes.start, "out of line")));
    }
}
