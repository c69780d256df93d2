//! Which node each instruction was made for.
//!
//! Cranelift hands a number back for each stretch of code. That is the node's place in the schedule.

use std::ops::Range;

use cranelift_codegen::{Final, MachBufferFinalized};

use crate::Schedule;
use crate::ir::{BlockId, Cases, Graph, NodeId, Op, PositionId};
use crate::phases::lower::Lowered;

/// The instructions of one node. The register allocator's moves count with those before them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span {
    /// Their offsets.
    pub bytes: Range<u32>,
    /// The node, in the last graph.
    pub node: NodeId,
    /// Its block.
    pub block: BlockId,
    /// The node that lowering has replaced with this one and others.
    pub lowered_from: Option<NodeId>,
}

/// The table of a switch, which ends that node's [`Span`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JumpTable {
    /// Its offsets.
    pub bytes: Range<u32>,
    /// The key of its first entry. The rest count up.
    pub first_key: i64,
}

impl JumpTable {
    const ENTRY_BYTES: u32 = 4;

    fn ending(span: &Span, cases: &Cases) -> Self {
        let keys = cases.span();
        // Only for this processor does Cranelift add an entry for all other keys.
        let entries = keys.clone().count() as u32 + u32::from(cfg!(target_arch = "x86_64"));
        let start = span.bytes.end.saturating_sub(entries * Self::ENTRY_BYTES);
        Self { bytes: start..span.bytes.end, first_key: *keys.start() }
    }
}

/// The tables from offsets in the code.
#[derive(Default)]
pub(super) struct Tables {
    pub(super) spans: Vec<Span>,
    pub(super) jump_tables: Vec<JumpTable>,
    pub(super) hand_over: Option<Range<u32>>,
    pub(super) origins: Vec<(u32, PositionId)>,
    /// For each site that is a call, an offset within the instruction.
    pub(super) calls: Vec<Option<u32>>,
}

impl Tables {
    pub(super) fn read(
        code: &MachBufferFinalized<Final>,
        graph: &Graph,
        schedule: &Schedule,
        lowered: &Lowered,
        sites: &[super::Site],
    ) -> Self {
        // A node with no position counts for the same function as the one before it.
        let (mut scheduled, mut position) = (Vec::new(), None);
        for &block in schedule.cfg.blocks() {
            for &node in schedule.nodes(block) {
                position = graph[node].position.or(position);
                scheduled.push((node, block, position));
            }
        }
        let mut tables = Self::default();
        for located in code.get_srclocs_sorted().iter().filter(|it| !it.loc.is_default()) {
            let bytes = located.start..located.end;
            let Some(&(node, block, position)) = scheduled.get(located.loc.bits() as usize) else {
                tables.hand_over =
                    Some(tables.hand_over.map_or(bytes.start, |it| it.start)..bytes.end);
                continue;
            };
            tables.origins.extend(position.map(|position| (bytes.start, position)));
            tables.spans.push(Span { bytes, node, block, lowered_from: lowered.origin_of(node) });
        }
        tables.origins.dedup_by_key(|&mut (_, position)| position);

        for spans in tables.spans.chunk_by(|a, b| a.node == b.node) {
            if let Op::Switch(cases) = &graph[spans[0].node].op {
                tables.jump_tables.push(JumpTable::ending(&spans[spans.len() - 1], cases));
            }
        }

        let mut calls = rustc_hash::FxHashMap::default();
        for offset in code.call_sites().map(|call| call.ret_addr - 1) {
            let span = tables.spans.get(tables.spans.partition_point(|it| it.bytes.end <= offset));
            let is_call =
                |it: &&Span| it.bytes.contains(&offset) && graph[it.node].op.callee().is_some();
            calls.extend(span.filter(is_call).map(|span| (span.node, offset)));
        }
        let call_of = |site: &super::Site| calls.get(&site.node).filter(|_| site.reason.is_none());
        tables.calls = sites.iter().map(|site| call_of(site).copied()).collect();
        tables
    }
}
