//! Infers which nodes an instruction of LIR came from. Graal does not say.
//!
//! It goes through a block's nodes in order, and emits LIR for each. So in the first stage a node is
//! found at the operation that writes its result, uses its address, or does what its class does, and
//! the operations before that prepare it. Later stages keep all but the moves in their order.

use rustc_hash::FxHashMap;
use seaglass_formats::{HirNode, LirBlock, NodeId};

use super::{Operation, places};

/// How many operations ahead a match is looked for, so that no block takes quadratic time.
const REACH: usize = 200;

/// Parts of the names of classes, each with parts of the codes of the operation that it ends in.
const LIKENESSES: &[(&[&str], &[&str])] = &[
    (&["Invoke", "ForeignCall"], &["CALL"]),
    (&["DeoptimizeNode"], &["DEOPT"]),
    (&["NullCheck"], &["NULLCHECK", "NULL_CHECK"]),
    (&["SafepointNode"], &["SAFEPOINT"]),
    (&["Membar"], &["MEMBAR"]),
    (&["Prefetch"], &["PREFETCH"]),
];

/// Parts of the names of fixed nodes' classes that have no code, or none unless it is like them.
const SILENT: [&str; 9] =
    ["Begin", "Merge", "Start", "LoopExit", "Anchor", "Membar", "Register", "Fence", "Infopoint"];

pub(super) fn infer(generated: &LirBlock, operations: &[&str]) -> Vec<Vec<NodeId>> {
    let first: Vec<_> = generated.operations.iter().map(|it| Operation::new(&it.text)).collect();
    let origins = of_first_stage(&generated.nodes, &first);
    if generated.operations.iter().map(|it| it.text.as_str()).eq(operations.iter().copied()) {
        return origins;
    }
    let later: Vec<_> = operations.iter().map(|text| Operation::new(text)).collect();
    let mut nodes = vec![Vec::new(); later.len()];
    let mut next = 0;
    for (position, operation) in later.iter().enumerate().filter(|(_, it)| !it.is_move()) {
        if let Some(found) = ahead(&first, next).find(|&it| first[it].code == operation.code) {
            nodes[position].clone_from(&origins[found]);
            next = found + 1;
        }
    }
    for position in (0..later.len()).rev().filter(|&it| later[it].is_move()) {
        if let Some(served) = served_by_move(&later, position) {
            nodes[position] = nodes[served].clone();
        }
    }
    nodes
}

fn ahead(operations: &[Operation<'_>], from: usize) -> std::ops::Range<usize> {
    from..operations.len().min(from + REACH)
}

/// The operation that uses what a move writes, or the jump whose phis it sets.
fn served_by_move(operations: &[Operation<'_>], position: usize) -> Option<usize> {
    let written = places(operations[position].outputs).next()?;
    for later in ahead(operations, position + 1) {
        let Operation { outputs, operands, code } = operations[later];
        if places(operands).any(|place| place == written) {
            return Some(later);
        }
        if places(outputs).any(|place| place == written) {
            return None;
        }
        if code == "JUMP" && operations[position..later].iter().all(|it| it.is_move()) {
            return Some(later);
        }
    }
    None
}

fn of_first_stage(nodes: &[HirNode], operations: &[Operation<'_>]) -> Vec<Vec<NodeId>> {
    let mut origins = vec![Vec::new(); operations.len()];
    let by_id: FxHashMap<NodeId, &HirNode> = nodes.iter().map(|node| (node.id, node)).collect();
    let mut last_writes = FxHashMap::default();
    for (position, operation) in operations.iter().enumerate().skip(1) {
        last_writes.extend(places(operation.outputs).map(|place| (place, position)));
    }
    // The first operation is the block's label.
    if let (Some(label), Some(begin)) = (origins.first_mut(), nodes.iter().find(|it| it.is_fixed)) {
        label.push(begin.id);
    }
    let (mut next, mut unfound) = (1, Vec::new());
    // Reads that the instruction which uses their value does too.
    let mut folded = Vec::new();
    for (position, node) in nodes.iter().enumerate() {
        let address = linked(node, "address:").and_then(|id| by_id.get(&id));
        let address = address.map(|it| it.result.as_str()).filter(|it| it.starts_with('['));
        let is_read = address.is_some() && simple_class(node).contains("Read");
        let stores_there = |operation: Operation<'_>| {
            operation.outputs.is_empty()
                && address.is_some_and(|it| operation.operands.contains(it))
        };
        let found = if position + 1 == nodes.len() {
            operations.len().checked_sub(1)
        } else if let Some(variable) = variable_of(node) {
            last_writes.get(variable).copied()
        } else if node.is_fixed && node.result.is_empty() && !is_read {
            ahead(operations, next)
                .find(|&at| stores_there(operations[at]) || is_like(node, operations[at]))
        } else {
            None
        };
        let Some(found) = found.filter(|&found| found >= next) else {
            if is_read {
                folded.extend(address.map(|address| (node.id, address, next)));
            } else if node.is_fixed
                && node.result.is_empty()
                && !SILENT.iter().any(|it| simple_class(node).contains(it))
            {
                unfound.push(node.id);
            }
            continue;
        };
        // What a node that was not found has emitted cannot be told from what prepares this one.
        unfound.truncate(3);
        unfound.push(node.id);
        origins[next..found].fill(std::mem::take(&mut unfound));
        origins[found] =
            [Some(node.id), linked(node, "condition:")].into_iter().flatten().collect();
        next = found + 1;
    }
    for (read, address, from) in folded {
        let mut later = ahead(operations, from);
        if let Some(user) = later.find(|&at| operations[at].operands.contains(address)) {
            origins[user].push(read);
        }
    }
    origins
}

/// Such as `v12`. An address, a constant or a fixed register is none.
fn variable_of(node: &HirNode) -> Option<&str> {
    let (name, _) = node.result.split_once('|')?;
    name.strip_prefix('v')?.parse::<u32>().is_ok().then_some(name)
}

fn linked(node: &HirNode, port: &str) -> Option<NodeId> {
    let mut words = node.edges.split(' ').skip_while(|&word| word != port);
    words.nth(1)?.get(1..)?.parse().ok()
}

fn simple_class(node: &HirNode) -> &str {
    node.class.rsplit('.').next().unwrap_or_default()
}

fn is_like(node: &HirNode, operation: Operation<'_>) -> bool {
    let has_any = |text: &str, parts: &[&str]| parts.iter().any(|part| text.contains(part));
    (LIKENESSES.iter()).any(|(classes, codes)| {
        has_any(simple_class(node), classes) && has_any(operation.code, codes)
    })
}
