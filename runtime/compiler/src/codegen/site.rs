//! How to get from the words of a record back to interpreter frames.

use rustc_hash::FxHashMap;
use seaglass_heap::{Shape, Value};

use super::Refutation;
use crate::ir::{Graph, NodeId, Op, PointId, PositionId, Reason, Stamp};

/// Where one guest value is to be had.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// It is this.
    Constant(Value),
    /// It is the record's value with this index.
    Word(usize),
    /// It is the integer that the record's value with this index holds untagged.
    Integer(usize),
    /// It is the site's removed object with this index.
    Object(usize),
}

/// One interpreter frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct FrameLayout {
    /// Where it resumes.
    pub point: PointId,
    /// The values of its frame state.
    pub values: Vec<Source>,
}

/// A call or a deoptimisation in compiled code.
#[derive(Debug)]
#[non_exhaustive]
pub struct Site {
    /// The guard or the call, by its id in the dumps.
    pub node: NodeId,
    /// Where that came from.
    pub position: Option<PositionId>,
    /// Why the code leaves, or `None` for a call.
    pub reason: Option<Reason>,
    /// The compiled function's frame, then those of the functions inlined here. A call that can
    /// neither fail nor look at the stack has none.
    pub frames: Vec<FrameLayout>,
    /// The objects that escape analysis removed, each with its fields. The one field of a box is a
    /// word with the bits of its float.
    pub objects: Vec<(Shape, Vec<Source>)>,
    /// Set where the code has found a belief to be wrong. There are no frames to go on in.
    pub refutation: Option<Refutation>,
}

/// The site of a call or a way out, and the nodes whose values go into the record.
pub(super) fn describe(graph: &Graph, node: NodeId) -> (Site, Vec<NodeId>) {
    let (reason, guard) = match graph[node].op {
        Op::Deoptimize { reason, guard } => (Some(reason), guard),
        _ => (None, None),
    };
    let mut site = Site {
        node: guard.unwrap_or(node),
        position: graph[node].position,
        reason,
        frames: Vec::new(),
        objects: Vec::new(),
        refutation: None,
    };
    if let Op::Refuted(belief) = graph[node].op.clone() {
        let recorded = graph.inputs(node);
        let evidence = (graph.reserved_words as usize..).zip(graph.stamps(&recorded)).collect();
        site.node = belief.node;
        site.refutation = Some(Refutation { belief, evidence });
        return (site, recorded.to_vec());
    }

    let states: Vec<NodeId> =
        std::iter::successors(graph.state(node), |&s| graph.state(s)).collect();
    let Some(&innermost) = states.first() else { return (site, Vec::new()) };
    let mut virtual_states = graph.inputs(innermost);
    virtual_states.retain(|input| matches!(graph[*input].op, Op::VirtualState(_)));

    let objects = virtual_states.iter().enumerate();
    let mut sources: FxHashMap<NodeId, Source> =
        objects.map(|(index, &state)| (graph.input(state, 0), Source::Object(index))).collect();
    let mut recorded = Vec::new();
    let mut source = |&value: &NodeId| {
        *sources.entry(value).or_insert_with(|| match (&graph[value].op, graph[value].stamp) {
            (Op::Constant(constant), _) => Source::Constant(*constant),
            (_, stamp) => {
                recorded.push(value);
                let kind =
                    if let Stamp::Integer(_) = stamp { Source::Integer } else { Source::Word };
                kind(graph.reserved_words as usize + recorded.len() - 1)
            }
        })
    };

    for &state in states.iter().rev().chain(&virtual_states) {
        let inputs = graph.inputs(state);
        match graph[state].op.clone() {
            Op::FrameState { point, values } => {
                let values = inputs[..values as usize].iter().map(&mut source).collect();
                site.frames.push(FrameLayout { point, values });
            }
            Op::VirtualState(shape) => {
                site.objects.push((shape, inputs[1..].iter().map(&mut source).collect()))
            }
            other => unreachable!("{other} is no state"),
        }
    }
    (site, recorded)
}
