//! What each of C2's nodes is, told from its name, its category and its neighbours.

use seaglass_formats::{Graph, Node, NodeClass, NodeId, xml};

use super::spec;
use crate::dialect::{Kind, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Start,
    /// A projection of control, or a region with one way in.
    Begin,
    Jump,
    Merge,
    Loop,
    Branch,
    Switch,
    Catch,
    Return,
    Throw,
    Trap,
    Call,
    Allocate,
    Barrier,
    /// Any other node that control passes through.
    Fixed,
    Phi,
    Parameter,
    Constant,
    /// A call's result or its memory, or a cast.
    Pi,
    /// Any other node that has its operand's value, such as a move between registers.
    Copy,
    /// A `Bool` over a comparison of signed integers or of pointers.
    Test,
    UnsignedTest,
    Load,
    Store,
    MergeMem,
    Arithmetic,
    Bookkeeping,
    /// One of JRuby's.
    Instruction,
    FirstInstruction,
}

const SORTS: [(&str, Sort, Kind, Op); 29] = [
    ("start", Sort::Start, Kind::Control, Op::Start),
    ("begin", Sort::Begin, Kind::Control, Op::Begin),
    ("jump", Sort::Jump, Kind::Control, Op::End),
    ("merge", Sort::Merge, Kind::Control, Op::Merge),
    ("loop", Sort::Loop, Kind::Loop, Op::LoopBegin),
    ("branch", Sort::Branch, Kind::Branch, Op::Other),
    ("switch", Sort::Switch, Kind::Branch, Op::Other),
    ("catch", Sort::Catch, Kind::Control, Op::Other),
    ("return", Sort::Return, Kind::Control, Op::Return),
    ("throw", Sort::Throw, Kind::Control, Op::Unwind),
    ("trap", Sort::Trap, Kind::Deopt, Op::Other),
    ("call", Sort::Call, Kind::Call, Op::Other),
    ("allocate", Sort::Allocate, Kind::Allocation, Op::Other),
    ("barrier", Sort::Barrier, Kind::Memory, Op::Other),
    ("fixed", Sort::Fixed, Kind::Other, Op::Other),
    ("phi", Sort::Phi, Kind::Phi, Op::Phi),
    ("parameter", Sort::Parameter, Kind::Input, Op::Parameter),
    ("constant", Sort::Constant, Kind::Input, Op::Constant),
    ("pi", Sort::Pi, Kind::Other, Op::Pi),
    ("copy", Sort::Copy, Kind::Other, Op::Cast),
    ("test", Sort::Test, Kind::Arithmetic, Op::Other),
    ("unsignedTest", Sort::UnsignedTest, Kind::Arithmetic, Op::Other),
    ("load", Sort::Load, Kind::Memory, Op::Other),
    ("store", Sort::Store, Kind::Memory, Op::FloatingWrite),
    ("mergeMem", Sort::MergeMem, Kind::Other, Op::Other),
    ("arithmetic", Sort::Arithmetic, Kind::Arithmetic, Op::Other),
    ("bookkeeping", Sort::Bookkeeping, Kind::Other, Op::Bookkeeping),
    ("instruction", Sort::Instruction, Kind::Other, Op::Other),
    ("firstInstruction", Sort::FirstInstruction, Kind::Other, Op::Start),
];

/// The input that a call's own values start at, and the projection of its result.
pub(super) const FIRST_VALUE: usize = 5;

impl Sort {
    pub(super) fn kind_and_op(self) -> (Kind, Op) {
        let (_, _, kind, op) = SORTS[self as usize];
        (kind, op)
    }

    pub(super) fn of(node: &Node) -> Option<Self> {
        Class::of(node.class()).map(|class| class.sort)
    }

    pub(super) fn is_control(self) -> bool {
        self as usize <= Self::Fixed as usize
    }
}

/// What the name of a restated class holds: `igv.xml.branch.If.jmpCon`.
pub(super) struct Class<'a> {
    pub(super) sort: Sort,
    /// The operation, which is the same before and after matching.
    pub(super) ideal: &'a str,
    pub(super) name: &'a str,
}

impl<'a> Class<'a> {
    pub(super) fn of(class: &'a NodeClass) -> Option<Self> {
        let (sort, rest) = class.name().strip_prefix(xml::PACKAGE)?.split_once('.')?;
        let (ideal, name) = rest.split_once('.')?;
        Some(Self { sort: SORTS.iter().find(|it| it.0 == sort)?.1, ideal, name })
    }

    pub(super) fn full_name(&self) -> String {
        format!("{}{}.{}.{}", xml::PACKAGE, SORTS[self.sort as usize].0, self.ideal, self.name)
    }

    pub(super) fn is_matched(&self) -> bool {
        self.ideal != self.name
    }
}

/// The operation of a node as it was read.
pub(super) fn ideal(node: &Node) -> &str {
    let is_word = |name: &&str| *name != "Node" && name.chars().all(char::is_alphanumeric);
    node.properties().get_str("idealOpcode").filter(is_word).unwrap_or(node.class().simple_name())
}

/// Very old files have no categories, but their types tell the same.
pub(super) fn category(node: &Node) -> &str {
    let text = |key| node.properties().get_str(key);
    text("category").unwrap_or_else(|| match text("type").unwrap_or_default() {
        own @ ("control" | "memory") => own,
        _ => "",
    })
}

pub(super) fn is_top(node: &Node) -> bool {
    node.class().simple_name() == "Con"
}

pub(super) fn is_region(node: &Node) -> bool {
    ideal(node) == "Region" || ideal(node).ends_with("Loop")
}

/// Tells the sorts of a graph as it was read.
pub(super) struct Sorter<'a> {
    graph: &'a Graph,
    is_control: Vec<bool>,
}

impl<'a> Sorter<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let exits =
            ["Return", "Halt", "Rethrow", "TailCall", "TailJump", "ForwardException", "Goto"];
        let is_plainly = |node: &Node| category(node) == "control" || exits.contains(&ideal(node));
        let mut is_control: Vec<bool> = graph.nodes().iter().map(is_plainly).collect();
        // A call or a safepoint is a tuple, and only its users show that control passes through it.
        let mut pending: Vec<usize> =
            (0..is_control.len()).filter(|&node| is_control[node]).collect();
        while let Some(node) = pending.pop() {
            let node = &graph.nodes()[node];
            let ways_in =
                node.ids_at(xml::INPUTS).iter().take(if is_region(node) { usize::MAX } else { 1 });
            for before in ways_in.filter_map(|&id| graph.index_of(id)) {
                let it = &graph.nodes()[before];
                let may_be = !matches!(category(it), "data" | "memory")
                    && !is_top(it)
                    && ideal(it) != "Root";
                pending.extend(
                    (may_be && !std::mem::replace(&mut is_control[before], true)).then_some(before),
                );
            }
        }
        Self { graph, is_control }
    }

    fn is_control(&self, id: NodeId) -> bool {
        self.graph.index_of(id).is_some_and(|node| self.is_control[node])
    }

    fn input(&self, node: &Node, number: usize) -> Option<&'a Node> {
        self.graph.node(*node.ids_at(xml::INPUTS).get(number)?)
    }

    fn projections(&self, node: &Node) -> impl Iterator<Item = &'a Node> {
        let id = node.id();
        let users = self.graph.users(id).filter(move |edge| edge.index == 0 && edge.to != id);
        users.filter_map(|edge| self.graph.node(edge.to))
    }

    fn ways_in(&self, region: &Node) -> usize {
        let inputs = region.ids_at(xml::INPUTS).iter().skip(1);
        inputs.filter(|&&id| self.is_control(id)).count()
    }

    /// A trap never returns, so what follows it is no control flow.
    fn follows_trap(&self, node: &Node) -> bool {
        let steps = if ideal(node) == "Halt" { 2 } else { 1 };
        std::iter::successors(self.input(node, 0), |it| self.input(it, 0))
            .take(steps)
            .any(spec::is_trap)
    }

    pub(super) fn sort(&self, index: usize) -> Sort {
        let node = &self.graph.nodes()[index];
        let is_alone =
            node.inputs().next().is_none() && self.graph.users(node.id()).next().is_none();
        let is_plumbing =
            matches!(node.properties().get_str("type"), Some("abIO" | "return_address"));
        match ideal(node) {
            "Root" => Sort::Bookkeeping,
            _ if is_top(node) || is_plumbing || (is_alone && self.is_control[index]) => {
                Sort::Bookkeeping
            }
            "Proj" | "MachProj" | "Halt" if self.follows_trap(node) => Sort::Bookkeeping,
            _ if self.is_control[index] => self.of_control(node),
            "Parm" | "Proj" | "MachProj" | "SCMemProj" => self.of_projection(node),
            _ => self.of_data(node),
        }
    }

    fn of_control(&self, node: &Node) -> Sort {
        let onward: Vec<&str> =
            self.projections(node).filter(|it| self.is_control(it.id())).map(ideal).collect();
        match ideal(node) {
            "Start" | "StartOSR" => Sort::Start,
            _ if is_region(node) && self.ways_in(node) < 2 => Sort::Begin,
            "Region" => Sort::Merge,
            _ if is_region(node) => Sort::Loop,
            "Parm" | "IfTrue" | "IfFalse" => Sort::Begin,
            name if name.ends_with("Proj") => Sort::Begin,
            "Goto" => Sort::Jump,
            "Catch" => Sort::Catch,
            "Return" => Sort::Return,
            "Rethrow" | "ForwardException" | "TailJump" => Sort::Throw,
            "Allocate" | "AllocateArray" => Sort::Allocate,
            _ if spec::is_trap(node) => Sort::Trap,
            name if name.starts_with("Call") => Sort::Call,
            _ if onward.contains(&"IfTrue") && onward.contains(&"IfFalse") => Sort::Branch,
            _ if onward.len() > 1 => Sort::Switch,
            "Lock" | "Unlock" | "Initialize" | "ArrayCopy" => Sort::Barrier,
            name if name.starts_with("MemBar") || name.ends_with("Fence") => Sort::Barrier,
            _ => Sort::Fixed,
        }
    }

    fn of_projection(&self, node: &Node) -> Sort {
        let (source, part) = (self.input(node, 0), spec::part(node));
        let is_used = self.graph.users(node.id()).next().is_some();
        match source.map(ideal) {
            Some("Start" | "StartOSR") if part >= Some(FIRST_VALUE) => Sort::Parameter,
            Some("Start" | "StartOSR") => Sort::Bookkeeping,
            // It only says which register its source overwrites.
            _ if ideal(node) == "MachProj" && !is_used => Sort::Bookkeeping,
            _ if category(node) == "memory" => Sort::Pi,
            _ if source.is_some_and(|it| self.is_control(it.id())) => Sort::Pi,
            _ => Sort::Arithmetic,
        }
    }

    fn of_data(&self, node: &Node) -> Sort {
        let reads = self.input(node, 1).is_some_and(|it| category(it) == "memory");
        let writes = || {
            category(node) == "memory" || self.projections(node).any(|it| ideal(it) == "SCMemProj")
        };
        let is_constant =
            |name: &str| name.strip_prefix("Con").is_some_and(|it| it.len() == 1 || it == "NKlass");
        match ideal(node) {
            "Phi" if self.input(node, 0).is_some_and(|it| self.ways_in(it) == 1) => Sort::Copy,
            "Phi" => Sort::Phi,
            "MergeMem" => Sort::MergeMem,
            name if is_constant(name) => Sort::Constant,
            name if name.ends_with("SpillCopy") => Sort::Copy,
            "EncodeP" | "DecodeN" | "EncodePKlass" | "DecodeNKlass" => Sort::Copy,
            "CheckCastPP" | "CastPP" | "CastII" | "CastLL" | "CastFF" | "CastDD" | "CastVV" => {
                Sort::Pi
            }
            "Bool" => match self.input(node, 1).map(ideal) {
                Some("CmpI" | "CmpL" | "CmpP" | "CmpN") => Sort::Test,
                Some("CmpU" | "CmpUL") => Sort::UnsignedTest,
                _ => Sort::Arithmetic,
            },
            _ if reads && writes() => Sort::Store,
            _ if reads => Sort::Load,
            _ => Sort::Arithmetic,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_sorts() {
        assert!(SORTS.iter().enumerate().all(|(place, (_, sort, ..))| *sort as usize == place));
    }
}
