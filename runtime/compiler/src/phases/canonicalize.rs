//! Canonicalisation: applies the rewrites of `simplify` and value numbering to every floating
//! node, and then to the control flow:
//!
//! - a guard that always holds goes, and one that never holds ends its block;
//! - a branch on a constant becomes a jump, and what only it reached is dropped;
//! - a load of a final member of a record that is made here is the value that it was made with;
//! - a phi with one distinct input is that input;
//! - a block that only one jump leads to joins the block of that jump.
//!
//! Each of these can enable the others, so they repeat until nothing changes.

use cranelift_entity::EntitySet;

use super::check_beliefs::Folds;
use super::thread_jumps;
use crate::ir::{BlockId, Graph, NodeId, Op};
use crate::ir::{infer, simplify};

pub(crate) fn run(graph: &mut Graph) {
    graph.prune_unreachable();
    while sweep(graph) || thread_jumps::run(graph) {}
}

/// Brings floating nodes up to date, each once, after its inputs.
#[derive(Default)]
pub(super) struct Refresher {
    done: EntitySet<NodeId>,
}

impl Refresher {
    pub(super) fn refresh(&mut self, graph: &mut Graph, node: NodeId) -> NodeId {
        let node = graph.resolve(node);
        if self.done.contains(node) || !graph[node].op.is_floating() {
            return node;
        }
        self.done.insert(node);
        self.refresh_operands(graph, node);
        if graph[node].op.is_pure() { graph.revisit(node) } else { node }
    }

    /// Replaces a phi or a fixed node.
    fn replace(&mut self, graph: &mut Graph, old: NodeId, new: NodeId) {
        self.done.insert(old);
        graph.replace(old, new);
    }

    pub(super) fn refresh_operands(&mut self, graph: &mut Graph, node: NodeId) {
        for index in 0..graph.original_inputs(node).len() {
            self.refresh(graph, graph.original_inputs(node)[index]);
        }
        if let Some(state) = graph.state(node) {
            self.refresh(graph, state);
        }
    }
}

/// One pass over the graph. Says whether another could find more.
fn sweep(graph: &mut Graph) -> bool {
    let mut refresher = Refresher::default();
    let mut reached = EntitySet::new();
    let mut changed = false;
    let order = graph.reverse_postorder();
    changed |= simplify_loop_phis(graph, &order, &mut refresher);
    for block in order {
        // Dead code is cut off at once, or each merge below it would need a pass of its own.
        if block != graph.entry() && !graph[block].predecessors.iter().any(|&b| reached.contains(b))
        {
            graph.detach(block);
            continue;
        }
        reached.insert(block);
        changed |= simplify_phis(graph, block, &mut refresher);
        let mut folds = Folds::in_block(block);
        changed |= simplify_body(graph, block, &mut refresher, &mut folds);
        let end = graph[block].end();
        refresher.refresh_operands(graph, end);
        folds.check(graph, end, .., &refresher.done);
        turn_round(graph, block, end);
        if let Op::If(_) = graph[end].op
            && let Some(outcome) = graph[graph.input(end, 0)].stamp.truth()
        {
            graph.fold_branch(block, outcome);
            changed = true;
        }
        for (phi, index) in graph.outgoing_phis(block) {
            let input = graph.input(phi, index);
            changed |= refresher.refresh(graph, input) != input;
            folds.check(graph, phi, index..=index, &refresher.done);
        }
    }
    changed | graph.prune_unreachable() | join_blocks(graph)
}

/// Inner loops first, or a variable that a nest of loops leaves alone would need a pass for each.
fn simplify_loop_phis(graph: &mut Graph, order: &[BlockId], refresher: &mut Refresher) -> bool {
    let mut headers = order.to_vec();
    headers.retain(|&block| !graph[block].phis.is_empty() && graph.is_loop_header(block));
    let phis: Vec<NodeId> =
        headers.iter().flat_map(|&header| &graph[header].phis).copied().collect();
    let changed = headers
        .iter()
        .rev()
        .fold(false, |changed, &header| changed | simplify_phis(graph, header, refresher));
    // Going backwards has chained each to the phi of the loop before it. This cuts the chains short.
    phis.into_iter().for_each(|phi| graph.replace(phi, graph.resolve(phi)));
    changed
}

fn simplify_phis(graph: &mut Graph, block: BlockId, refresher: &mut Refresher) -> bool {
    let mut changed = false;
    let mut phis = std::mem::take(&mut graph[block].phis);
    phis.retain(|&phi| {
        let mut inputs = graph.inputs(phi);
        inputs.retain(|input| *input != phi);
        let Some(&first) = inputs.first() else { return true };
        // phi(x, x, itself)  =  x
        let same = inputs.iter().all(|&input| input == first).then_some(first);
        let stamp = graph[phi].stamp.intersection(infer::stamp(&Op::Phi, &graph.stamps(&inputs)));
        // Ranges could shrink a step at a time for very long, so only kinds ask for another pass.
        changed |= stamp.kinds() != graph[phi].stamp.kinds();
        graph[phi].stamp = stamp;
        let Some(simpler) = same.or_else(|| simplify::constant_for(graph, stamp)) else {
            return true;
        };
        refresher.replace(graph, phi, simpler);
        changed = true;
        false
    });
    graph[block].phis = phis;
    changed
}

/// Says whether the block has lost its successors.
fn simplify_body(
    graph: &mut Graph,
    block: BlockId,
    refresher: &mut Refresher,
    folds: &mut Folds,
) -> bool {
    for node in std::mem::take(&mut graph[block].body) {
        refresher.refresh_operands(graph, node);
        folds.check(graph, node, .., &refresher.done);
        turn_round(graph, block, node);
        graph.position = graph[node].position;
        match graph[node].op {
            Op::Guard { expected, reason } => match graph[graph.input(node, 0)].stamp.truth() {
                Some(outcome) if outcome == expected => continue,
                Some(_) => {
                    graph.detach(block);
                    let end =
                        graph.finish(block, Op::Deoptimize { reason, guard: Some(node) }, &[]);
                    graph.set_state(end, graph.state(node));
                    return true;
                }
                None => {}
            },
            Op::Divide(_) => {
                let quotient = infer::stamp(&graph[node].op, &graph.stamps(&graph.inputs(node)));
                if let Some(constant) = simplify::constant_for(graph, quotient) {
                    graph.believe_result(block, node, constant);
                    refresher.replace(graph, node, constant);
                    continue;
                }
            }
            Op::LoadMember(_) | Op::UnboxFloat => {
                if let Some(content) = graph.known_content(&graph[node].op, graph.input(node, 0)) {
                    refresher.replace(graph, node, content);
                    continue;
                }
            }
            _ => {}
        }
        graph[block].body.push(node);
    }
    false
}

/// Makes a branch or a guard on "not c" one on c.
fn turn_round(graph: &mut Graph, block: BlockId, node: NodeId) {
    let turned = match graph[node].op {
        Op::If(taken) => Op::If(taken.complement()),
        Op::Guard { expected, reason } => Op::Guard { expected: !expected, reason },
        _ => return,
    };
    if let Some(opposite) = simplify::opposite(graph, graph.input(node, 0)) {
        if let Op::If(_) = turned {
            graph[block].successors.reverse();
        }
        graph[node].op = turned;
        graph.inputs_mut(node)[0] = opposite;
    }
}

fn join_blocks(graph: &mut Graph) -> bool {
    let mut changed = false;
    for block in graph.reverse_postorder() {
        while let [next] = graph[block].successors[..]
            && graph[next].predecessors.len() == 1
        {
            for phi in std::mem::take(&mut graph[next].phis) {
                graph.replace(phi, graph.input(phi, 0));
                changed = true;
            }
            let body = std::mem::take(&mut graph[next].body);
            graph[block].body.extend(body);
            let end = graph.open(next);
            graph.close(block, end);
        }
    }
    changed
}
