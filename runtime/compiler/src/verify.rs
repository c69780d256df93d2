//! Checks the invariants that the phases rely on, so that a fault shows in the phase that made it.

use cranelift_entity::{EntitySet, SecondaryMap};
use seaglass_heap::ShapeId;

use crate::Cfg;
use crate::ir::{Arithmetic, BlockId, Graph, NodeId, Op, Stamp, infer};

type Verdict<T = ()> = Result<T, String>;

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

/// Says what is wrong with the graph, if anything is.
pub(crate) fn verify(graph: &Graph) -> Verdict {
    let reachable = graph.reachable();
    reachable.iter().try_for_each(|block| check_edges(graph, block, &reachable))?;
    graph.live_nodes().into_iter().try_for_each(|node| check_operands(graph, node))?;

    let cfg = Cfg::new(graph);
    let mut places = Places { graph, cfg: &cfg, known: SecondaryMap::new() };
    for &block in &cfg.order {
        for (step, node) in graph[block].nodes().enumerate() {
            ensure!(graph.resolve(node) == node, "{node} is replaced, but still in {block}");
            ensure!(places.known[node].is_none(), "{node} is in two places");
            places.known[node] = Some(Place { block, step });
        }
    }
    for &block in &cfg.order {
        for node in graph[block].steps() {
            let place = places.of(node)?;
            graph.operands(node).into_iter().try_for_each(|input| places.check(input, place))?;
            graph.state(node).map_or(Ok(()), |state| check_virtual_objects(graph, state))?;
        }
        for (phi, index) in graph.outgoing_phis(block) {
            places.check(graph.input(phi, index), Place { block, step: usize::MAX })?;
        }
    }
    Ok(())
}

fn check_edges(graph: &Graph, id: BlockId, reachable: &EntitySet<BlockId>) -> Verdict {
    let block = &graph[id];
    let successors = match graph[block.end()].op {
        Op::If(_) => 2,
        Op::Switch(ref cases) => cases.keys.len() + 1,
        Op::Jump => 1,
        Op::Return | Op::Deoptimize { .. } | Op::Unwind | Op::Refuted(_) => 0,
        ref other => return Err(format!("{id} ends with {other}")),
    };
    ensure!(block.successors.len() == successors, "{id} should have {successors} successors");
    for &next in &block.successors {
        let entering = &graph[next].predecessors;
        ensure!(entering.contains(&id), "{next} does not know that {id} leads to it");
        ensure!(
            successors == 1 || entering.len() == 1,
            "{id} branches straight to the merge {next}"
        );
    }
    for &before in &block.predecessors {
        ensure!(reachable.contains(before), "{id} is entered from the unreachable {before}");
        ensure!(graph[before].successors.contains(&id), "{before} does not lead to {id}");
    }
    for &phi in &block.phis {
        ensure!(graph.inputs(phi).len() == block.predecessors.len(), "{phi} does not match {id}");
    }
    ensure!(
        block.body.iter().all(|&node| !graph[node].op.is_floating()),
        "{id} has a floating node"
    );
    Ok(())
}

/// Checks that tagged values, machine words and conditions are not mixed up.
fn check_operands(graph: &Graph, node: NodeId) -> Verdict {
    let sort = |node: NodeId| match graph[node].stamp {
        Stamp::Value(_) | Stamp::Shaped(_) => 'v',
        Stamp::Float => 'f',
        Stamp::Integer(_) => 'i',
        Stamp::Condition(_) => 'c',
        Stamp::Void => '-',
    };
    let (op, inputs) = (&graph[node].op, graph.inputs(node));
    let found: String = inputs.iter().map(|&input| sort(input)).collect();
    let array = if found.starts_with('v') { "v" } else { "i" };
    let expected = match op {
        Op::Phi => sort(node).to_string().repeat(inputs.len()),
        Op::Conditional => format!("c{0}{0}", sort(node)),
        Op::NewInstance(shape) if shape.id() == ShapeId::FLOAT => "f".into(),
        Op::FloatFunction(_) | Op::ToInteger => "f".into(),
        Op::FloatArithmetic(_) | Op::FloatCompare(_) => "ff".into(),
        Op::HasShape { .. } | Op::HasShapeAmong { .. } | Op::IsFamily { .. } => "v".into(),
        Op::LoadMember(_) | Op::UnboxFloat => "v".into(),
        Op::StoreMember(_) => "vv".into(),
        Op::ToFloat => "i".into(),
        Op::NewInstance(shape) if shape.id().is_vector() => "v".repeat(inputs.len()),
        Op::NewInstance(shape) => "v".repeat(shape.id().field_count()),
        _ if op.callee().is_some() => "v".repeat(inputs.len()),
        Op::LoadFieldAt(_) => "vi".into(),
        Op::StoreFieldAt(_) => "viv".into(),
        Op::If(_) | Op::Guard { .. } => "c".into(),
        Op::Return | Op::Untag | Op::IsKind(_) | Op::EnsureVirtualized => "v".into(),
        Op::LoadShape | Op::LoadField(_) | Op::LoadElements => "v".into(),
        Op::BothSmall | Op::Identical | Op::StoreField(_) | Op::AddField(_) => "vv".into(),
        Op::Tag | Op::TagObject | Op::InRange(_) | Op::Count => "i".into(),
        // A write barrier masks a tagged object down to its block, and an index is added to a vector.
        Op::Arithmetic(Arithmetic::And | Arithmetic::Add) if found == "vi" || found == "iv" => {
            found.clone()
        }
        Op::Arithmetic(_) | Op::Compare(_) | Op::Divide(_) => "ii".into(),
        Op::ProductFits => "ii".into(),
        Op::ArrayLength | Op::Switch(_) => array.into(),
        Op::LoadIndexed => format!("{array}i"),
        Op::StoreIndexed => format!("{array}iv"),
        _ => found.clone(),
    };
    ensure!(found == expected, "{node} ({op}) takes inputs of the sorts {expected}, not {found}");

    // A pure node can gain users anywhere, so it must not keep what held only for its old ones.
    if op.is_pure() && !inputs.is_empty() {
        let (stamp, implied) = (graph[node].stamp, infer::stamp(op, &graph.stamps(&inputs)));
        ensure!(stamp.allows(implied), "{node} ({op}) is {stamp}, but its inputs allow {implied}");
    }

    let needs_state = matches!(op, Op::Guard { .. } | Op::Safepoint | Op::Deoptimize { .. });
    ensure!(!needs_state || graph.state(node).is_some(), "{node} ({op}) has no frame state");
    let uses_virtual = inputs.iter().any(|&input| graph[input].op == Op::VirtualInstance);
    ensure!(op.is_state() || !uses_virtual, "{node} ({op}) uses an object that was removed");
    Ok(())
}

/// Checks that a state says how to rebuild each removed object that it mentions.
fn check_virtual_objects(graph: &Graph, state: NodeId) -> Verdict {
    let (mut mentioned, mut described) = (Vec::new(), Vec::new());
    let mut pending = vec![state];
    while let Some(node) = pending.pop() {
        match graph[node].op {
            Op::VirtualInstance => mentioned.push(node),
            Op::VirtualState(_) => described.push(graph.input(node, 0)),
            _ => {}
        }
        pending.extend(graph.operands(node).into_iter().filter(|_| graph[node].op.is_state()));
    }
    let missing = mentioned.iter().find(|object| !described.contains(object));
    missing.map_or(Ok(()), |object| Err(format!("{state} does not describe {object}")))
}

#[derive(Clone, Copy)]
struct Place {
    block: BlockId,
    step: usize,
}

/// Where each node's value first exists.
struct Places<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    known: SecondaryMap<NodeId, Option<Place>>,
}

impl Places<'_> {
    /// A floating node exists as soon as its last input does.
    fn of(&mut self, node: NodeId) -> Verdict<Place> {
        if let Some(place) = self.known[node] {
            return Ok(place);
        }
        let op = &self.graph[node].op;
        ensure!(op.is_floating(), "{node} ({op}) is used, but is in no block");
        let mut last = Place { block: self.graph.entry(), step: 0 };
        for input in self.graph.operands(node) {
            let place = self.of(input)?;
            if self.precedes(last, place) {
                last = place;
            } else {
                let comparable = self.cfg.dominates(place.block, last.block);
                ensure!(comparable, "the inputs of {node} ({op}) never exist together");
            }
        }
        self.known[node] = Some(last);
        Ok(last)
    }

    fn precedes(&self, a: Place, b: Place) -> bool {
        if a.block == b.block { a.step < b.step } else { self.cfg.dominates(a.block, b.block) }
    }

    fn check(&mut self, input: NodeId, used_at: Place) -> Verdict {
        let made_at = self.of(input)?;
        ensure!(
            self.precedes(made_at, used_at),
            "{input} does not reach its use in {}",
            used_at.block
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Probability;

    /// `if p0 is null { load = p0.shape } else {}`, with the merge left for the test to finish.
    fn diamond() -> (Graph, BlockId, NodeId) {
        let mut graph = Graph::new(1);
        let parameter = graph.pure(Op::Parameter(0), &[]);
        let test = graph.pure(Op::IsKind(seaglass_heap::Kinds::NULL), &[parameter]);
        let arms = graph.branch(graph.entry(), test, Probability::RARE);
        let load = graph.append(arms[0], Op::LoadShape, &[parameter]);
        let merge = graph.new_block();
        arms.into_iter().for_each(|arm| graph.jump(arm, merge));
        (graph, merge, load)
    }

    #[test]
    fn a_value_from_one_arm_does_not_reach_the_merge() {
        let (mut graph, merge, load) = diamond();
        let tagged = graph.pure(Op::Tag, &[load]);
        graph.finish(merge, Op::Return, &[tagged]);
        assert!(verify(&graph).unwrap_err().contains("does not reach its use"));
    }

    #[test]
    fn a_shared_node_knows_no_more_than_its_inputs_imply() {
        let mut graph = Graph::new(1);
        let parameter = graph.pure(Op::Parameter(0), &[]);
        let integer = graph.pure(Op::Untag, &[parameter]);
        let tagged = graph.pure(Op::Tag, &[integer]);
        graph.finish(graph.entry(), Op::Return, &[tagged]);
        graph[integer].stamp = Stamp::Integer(crate::Range::unsigned(8));
        assert!(verify(&graph).unwrap_err().contains("but its inputs allow"));
    }

    #[test]
    fn a_machine_word_is_not_a_value() {
        let (mut graph, merge, load) = diamond();
        let zero = graph.integer(0);
        let phi = graph.merge_values(merge, &[load, zero]);
        graph.finish(merge, Op::Return, &[phi]);
        assert!(verify(&graph).unwrap_err().contains("sorts v, not i"));
        let tagged = graph.pure(Op::Tag, &[phi]);
        graph.finish(merge, Op::Return, &[tagged]);
        assert_eq!(verify(&graph), Ok(()));
    }
}
