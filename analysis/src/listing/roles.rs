//! What each node is to a listing, which nodes it needs, and how often each value is used.

use seaglass_formats::{EdgeKind, Graph};

use super::phrase::{Phrase, Phraser};
use crate::dialect::{self, Code, Form, Kind, Op, Role};
use crate::flow::Flow;

/// A damaged graph may have casts in a ring.
const MOST_CASTS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    /// State, structure, and what only holds other nodes in place.
    Silent,
    /// It has the value of the node at this index.
    Cast(usize),
    /// A constant, which is written wherever it is used.
    Constant,
    /// It always has a name and no line of its own: a parameter, a phi, an exception, a new object.
    Variable,
    /// It can be worked out anywhere.
    Pure,
    /// A condition or an address, which is written out at each use as the machine would work it out.
    Repeated,
    /// It keeps its place among the effects, but may be written inside the next of them.
    Read,
    /// It has a line of its own.
    Effect,
}

pub(super) struct Roles<'a> {
    pub(super) graph: &'a Graph,
    pub(super) flow: &'a Flow,
    pub(super) sorts: Vec<Sort>,
    /// Of the nodes that are needed.
    pub(super) phrases: Vec<Option<Phrase>>,
    /// The values that each needed node uses, with no casts. An end uses what it gives to phis.
    pub(super) operands: Vec<Vec<usize>>,
    pub(super) uses: Vec<u32>,
    /// For each end, the phis that are needed and what it gives them.
    pub(super) moves: Vec<Vec<(usize, usize)>>,
}

impl<'a> Roles<'a> {
    pub(super) fn new(graph: &'a Graph, flow: &'a Flow) -> Self {
        let count = graph.nodes().len();
        let mut roles = Self {
            graph,
            flow,
            sorts: (0..count).map(|node| sort_of(graph, flow, node)).collect(),
            phrases: (0..count).map(|_| None).collect(),
            operands: vec![Vec::new(); count],
            uses: vec![0; count],
            moves: vec![Vec::new(); count],
        };
        let is_root = |&node: &usize| {
            matches!(roles.sorts[node], Sort::Read | Sort::Effect)
                && (flow.position(node).is_some()
                    || flow.kind(node) == Kind::Guard
                    || flow.op(node) == Op::FloatingWrite)
        };
        let mut pending: Vec<usize> = (0..count).filter(is_root).collect();
        let mut is_met = vec![false; count];
        pending.iter().for_each(|&node| is_met[node] = true);
        while let Some(node) = pending.pop() {
            for operand in roles.take_in(node) {
                roles.uses[operand] += 1;
                if !std::mem::replace(&mut is_met[operand], true) {
                    pending.push(operand);
                }
            }
        }
        roles.count_repeated_uses();
        roles
    }

    /// The node whose value a node has.
    pub(super) fn resolve(&self, node: usize) -> usize {
        self.casts_from(node).last().unwrap_or(node)
    }

    /// The node, and all that it is a cast of.
    pub(super) fn casts_from(&self, node: usize) -> impl Iterator<Item = usize> {
        let inner = |&node: &usize| {
            if let Sort::Cast(inner) = self.sorts[node] { Some(inner) } else { None }
        };
        std::iter::successors(Some(node), inner).take(MOST_CASTS)
    }

    /// Whether it may change what a read gives.
    pub(super) fn may_write(&self, node: usize) -> bool {
        self.sorts[node] == Sort::Effect
            && !matches!(self.flow.kind(node), Kind::Guard | Kind::Branch | Kind::Deopt)
    }

    pub(super) fn linked(&self, node: usize, role: Role) -> Option<usize> {
        self.graph.index_of(dialect::of(self.graph).linked(&self.graph.nodes()[node], role)?)
    }

    pub(super) fn all_at(
        &self,
        node: usize,
        role: Role,
    ) -> impl Iterator<Item = Option<usize>> + use<'a> {
        let graph = self.graph;
        dialect::of(graph).ids_at(&graph.nodes()[node], role).iter().map(|&id| graph.index_of(id))
    }

    /// Notes that a node is needed, and gives the values that it uses.
    fn take_in(&mut self, node: usize) -> Vec<usize> {
        let used: Vec<usize> = match (self.flow.op(node), self.sorts[node]) {
            (Op::Phi, _) => return self.take_in_phi(node),
            (Op::Commit, _) => {
                let values = self.all_at(node, Role::Values).flatten();
                values.filter(|&value| self.sorts[value] != Sort::Silent).collect()
            }
            (_, Sort::Silent | Sort::Cast(_) | Sort::Variable) => Vec::new(),
            _ => self.phrases[node]
                .insert(Phraser::phrase(self.graph, self.flow, node, true))
                .operands()
                .collect(),
        };
        self.operands[node] = used.into_iter().map(|operand| self.resolve(operand)).collect();
        self.operands[node].clone()
    }

    fn take_in_phi(&mut self, phi: usize) -> Vec<usize> {
        let Some(merge) = self.linked(phi, Role::Merge) else { return Vec::new() };
        let (flow, nodes) = (self.flow, self.graph.nodes());
        let ways_in = flow.block(merge).map_or(&[][..], |block| &flow.blocks()[block].predecessors);
        let mut back_edges: Vec<usize> =
            ways_in.iter().map(|&way| flow.blocks()[way].last()).collect();
        back_edges.retain(|&end| flow.op(end) == Op::LoopEnd);
        back_edges.sort_by_key(|&end| dialect::of(self.graph).back_edge_number(&nodes[end]));
        let ends = self.all_at(merge, Role::Ends).chain(back_edges.into_iter().map(Some));
        let mut used = Vec::new();
        for (end, value) in ends.zip(self.all_at(phi, Role::Values)) {
            if let Some((end, value)) =
                end.zip(value).filter(|&(_, value)| self.resolve(value) != phi)
            {
                let resolved = self.resolve(value);
                self.moves[end].push((phi, value));
                self.operands[end].push(resolved);
                used.push(resolved);
            }
        }
        used
    }

    /// What is written out twice uses its operands twice.
    fn count_repeated_uses(&mut self) {
        let is_repeated =
            |roles: &Self, node: usize| roles.sorts[node] == Sort::Repeated && roles.uses[node] > 1;
        let mut pending: Vec<usize> =
            (0..self.uses.len()).filter(|&node| is_repeated(self, node)).collect();
        while let Some(node) = pending.pop() {
            for position in 0..self.operands[node].len() {
                let operand = self.operands[node][position];
                self.uses[operand] += 1;
                pending.extend(
                    (self.uses[operand] == 2 && is_repeated(self, operand)).then_some(operand),
                );
            }
        }
    }
}

fn sort_of(graph: &Graph, flow: &Flow, index: usize) -> Sort {
    let (dialect, node, is_fixed) =
        (dialect::of(graph), &graph.nodes()[index], flow.position(index).is_some());
    let cast =
        |id: Option<_>| id.and_then(|id| graph.index_of(id)).map_or(Sort::Silent, Sort::Cast);
    let has_input = |wanted| node.inputs().any(|edge| edge.kind() == wanted);
    match (flow.kind(index), flow.op(index)) {
        (_, Op::Return | Op::Unwind | Op::FloatingWrite)
        | (Kind::Guard | Kind::Deopt | Kind::Branch | Kind::Call, _) => Sort::Effect,
        (_, op) if op.is_cast() || op == Op::Tag => cast(dialect.passed_on(node)),
        (_, Op::Constant | Op::Truth) => Sort::Constant,
        (_, Op::Parameter | Op::Phi | Op::AllocatedObject) => Sort::Variable,
        (Kind::State, _) | (_, Op::CallTarget | Op::Bookkeeping) => Sort::Silent,
        (Kind::Virtual, _) if !is_fixed => Sort::Silent,
        (kind, op) => match (dialect.code(graph, node), kind) {
            (Some(Code::Caught), _) => Sort::Variable,
            (Some(Code::Silent), _) | (_, Kind::Control | Kind::Loop) => Sort::Silent,
            (Some(Code::Same(inner)), _) => cast(Some(inner)),
            (Some(Code::Address(_)), _) => Sort::Repeated,
            (None, _) if !is_fixed && is_condition(&dialect.form(node)) => Sort::Repeated,
            _ if !is_fixed => {
                if has_input(EdgeKind::Memory) {
                    Sort::Read
                } else {
                    Sort::Pure
                }
            }
            _ if node.successors().count() > 1 => Sort::Effect,
            (Some(Code::Access { stored: None, .. } | Code::StaticField(_)), _)
            | (_, Kind::Arithmetic | Kind::Box) => Sort::Read,
            _ if op == Op::Unbox
                || matches!(dialect.form(node), Form::Field(_) | Form::Element) =>
            {
                Sort::Read
            }
            _ if dialect.only_reads(node) => Sort::Read,
            _ => Sort::Effect,
        },
    }
}

fn is_condition(form: &Form) -> bool {
    matches!(
        form,
        Form::Is(_)
            | Form::Comparison { .. }
            | Form::Overflow { .. }
            | Form::Disjoint
            | Form::Either(_)
    )
}
