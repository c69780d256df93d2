//! A graph as text, for tests and for the verifier's messages.
//!
//! Each fixed node has a line. Floating nodes are written out where they are used, and frame
//! states are left out. Values and blocks are numbered as they come, so that the text depends on
//! the graph alone and not on how it came to be.

use std::fmt;

use rustc_hash::FxHashMap;

use super::{BlockId, Graph, NodeId, Op, Stamp};

/// How many levels of a floating expression are written out.
const MOST_DEPTH: usize = 8;

struct Printer<'graph> {
    graph: &'graph Graph,
    values: FxHashMap<NodeId, usize>,
    blocks: FxHashMap<BlockId, usize>,
}

impl Printer<'_> {
    fn operand(&self, node: NodeId, depth: usize) -> String {
        match self.values.get(&node) {
            Some(number) => format!("v{number}"),
            None if depth == MOST_DEPTH => "...".to_owned(),
            None => self.expression(node, depth + 1),
        }
    }

    fn expression(&self, node: NodeId, depth: usize) -> String {
        let inputs = self.graph.inputs(node);
        let operands: Vec<String> =
            inputs.iter().map(|&input| self.operand(input, depth)).collect();
        let name = &self.graph[node].op;
        if operands.is_empty() {
            name.to_string()
        } else {
            format!("{name}({})", operands.join(", "))
        }
    }

    fn block_list(&self, blocks: &[BlockId]) -> String {
        let names = blocks.iter().map(|block| match self.blocks.get(block) {
            Some(number) => format!(" b{number}"),
            None => " unreachable".to_owned(),
        });
        names.collect()
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = self.reverse_postorder();
        let fixed = order.iter().flat_map(|&block| self[block].nodes());
        let printer = Printer {
            graph: self,
            values: fixed.filter(|&node| self[node].stamp != Stamp::Void).zip(0..).collect(),
            blocks: order.iter().copied().zip(0..).collect(),
        };
        for (number, &id) in order.iter().enumerate() {
            let block = &self[id];
            let predecessors = printer.block_list(&block.predecessors);
            match block.predecessors.len() {
                0 | 1 => writeln!(out, "b{number}:")?,
                _ if self.is_loop_header(id) => writeln!(out, "b{number}: loop of{predecessors}")?,
                _ => writeln!(out, "b{number}: merge of{predecessors}")?,
            }
            for node in block.nodes().skip(1) {
                let value = printer.values.get(&node).map(|number| format!("v{number} = "));
                let next = if node == block.end() { &block.successors[..] } else { &[] };
                let text = printer.expression(node, 0);
                let next = printer.block_list(next);
                writeln!(out, "  {}{text}{next}", value.unwrap_or_default())?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Op {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::If(_) => out.write_str("If"),
            Self::Switch(cases) => write!(out, "Switch{:?}", cases.keys),
            Self::Deoptimize { reason, .. } => write!(out, "Deoptimize[{reason:?}]"),
            Self::Constant(value) => write!(out, "'{value:?}'"),
            Self::Integer(integer) => write!(out, "{integer}"),
            Self::Shape(shape) => write!(out, "{shape:?}"),
            Self::Address(name, _) => write!(out, "&{name}"),
            Self::Parameter(index) => write!(out, "p{index}"),
            Self::Arithmetic(arithmetic) => write!(out, "{arithmetic:?}"),
            Self::Truth(truth) => write!(out, "{truth}"),
            Self::IsKind(kinds) => write!(out, "Is[{kinds}]"),
            Self::Compare(comparison) => write!(out, "{comparison:?}"),
            Self::InRange(super::Range::SMALL) => out.write_str("FitsSmall"),
            Self::InRange(range) => write!(out, "InRange{range}"),
            Self::FrameState { .. } => out.write_str("FrameState"),
            Self::Guard { expected: true, .. } => out.write_str("Guard"),
            Self::Guard { expected: false, .. } => out.write_str("GuardNot"),
            Self::Divide(division) => write!(out, "Divide[{division:?}]"),
            Self::NewInstance(shape) if shape.id().is_fixed() => write!(out, "New[{shape:?}]"),
            Self::NewInstance(shape) => write!(out, "NewInstance{shape:?}"),
            Self::Float(bits) => write!(out, "{:?}", f64::from_bits(*bits)),
            Self::FloatArithmetic(arithmetic) => write!(out, "Float{arithmetic:?}"),
            Self::FloatFunction(function) => write!(out, "{function:?}"),
            Self::FloatCompare(comparison) => write!(out, "Float{comparison:?}"),
            Self::HasShape { name, .. } | Self::HasShapeAmong { name, .. } => {
                write!(out, "HasShape[{name}]")
            }
            Self::IsFamily { name, .. } => write!(out, "IsFamily[{name}]"),
            Self::LoadMember(member) => write!(out, "LoadMember[{}]", member.name()),
            Self::StoreMember(member) => write!(out, "StoreMember[{}]", member.name()),
            Self::AddField(shape) => write!(out, "AddField{shape:?}"),
            Self::LoadField(field) => write!(out, "LoadField[{}]", field.name),
            Self::StoreField(field) => write!(out, "StoreField[{}]", field.name),
            Self::LoadFieldAt(name) => write!(out, "LoadFieldAt[{name}]"),
            Self::StoreFieldAt(name) => write!(out, "StoreFieldAt[{name}]"),
            Self::Call(callee) => write!(out, "Call[{}]", callee.name),
            Self::RareCall(callee) => write!(out, "RareCall[{}]", callee.name),
            Self::ShortcutCall { callee, .. } => write!(out, "ShortcutCall[{}]", callee.name),
            Self::CachedCall(callee) => write!(out, "CachedCall[{}]", callee.name),
            Self::IndirectCall(_) => out.write_str("IndirectCall"),
            Self::Read(access) => write!(out, "Read[{}]", access.location),
            Self::Write(access) => write!(out, "Write[{}]", access.location),
            Self::Check { belief, .. } => write!(out, "Check[{belief}]"),
            Self::Refuted(belief) => write!(out, "Refuted[{belief}]"),
            plain => write!(out, "{plain:?}"),
        }
    }
}
