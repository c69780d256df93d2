//! Questions about calls, and about the call tree in which an inliner records its decisions.

use seaglass_formats::{Graph, Node, NodeId};

pub(crate) trait CallWords {
    /// What a call in the IR goes to.
    fn callee(&self, graph: &Graph, call: &Node) -> Callee;

    /// What a call into an interpreter is probably for, by its callee's name or its stated reason.
    fn errand(&self, words: &str) -> Option<Errand>;

    /// Whether a call makes or throws an error.
    fn raises(&self, call: &Node) -> bool;

    /// What a node of a call tree says.
    fn call_facts<'a>(&self, row: &'a Node) -> CallFacts<'a>;

    /// Whether the call tree of this phase was dumped after the inliner had decided.
    fn has_decisions(&self, phase: &str) -> bool;
}

pub(crate) struct Callee {
    pub name: String,
    pub kind: CallKind,
    /// What the call's own arguments call the guest function. It may be no name at all.
    pub guest_function: Option<String>,
    /// Whether it jumps straight into the callee's machine code. A second call then stands beside
    /// it, for a callee that has none.
    pub is_shortcut: bool,
    /// Why the compiler had to call into its runtime, if it says.
    pub reason: Option<String>,
}

/// What sort of code a call goes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CallKind {
    /// A guest function.
    Guest,
    /// A guest function that is not known when compiling.
    IndirectGuest,
    /// A method of an interpreter that is known when compiling.
    Interpreter,
    /// The same in a program that is no interpreter.
    Direct,
    /// A method that depends on its receiver.
    Virtual,
    /// An address that is worked out when the code runs.
    Computed,
    /// A method that the compiler may yet replace with code of its own.
    Macro,
    /// The first tier's request to be compiled again, in the last.
    NextTier,
    /// The engine's own work round a guest call, such as profiling its arguments.
    Bookkeeping,
    /// A helper in the virtual machine.
    Runtime,
}

impl CallKind {
    pub(crate) fn is_guest(self) -> bool {
        matches!(self, Self::Guest | Self::IndirectGuest)
    }
}

/// Work that compiled code commonly leaves to its interpreter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Errand {
    Error,
    /// Making a class or a method.
    Definition,
    /// Finding a property by its name.
    Lookup,
    BigNumber,
    Growth,
    Text,
    /// Reading the time, as a loop does that measures itself.
    Clock,
}

/// One call of a call tree.
#[derive(Default)]
pub(crate) struct CallFacts<'a> {
    /// The state as the dump spells it.
    pub state_name: Option<&'a str>,
    pub state: Option<CallState>,
    pub recursion_depth: Option<i64>,
    pub frequency: Option<f64>,
    /// The callee's number of nodes, if it was explored.
    pub size: Option<i64>,
    pub reason: Option<&'a str>,
    /// The call's node in its caller's IR.
    pub invoke: Option<NodeId>,
    /// The callee's IR.
    pub ir: Option<&'a Graph>,
}

/// What an inliner decided about a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CallState {
    /// The callee's code became part of the compilation.
    Inlined,
    /// The inliner looked inside the callee, and left it a call.
    Expanded,
    /// The inliner never looked inside the callee.
    Cutoff,
    /// The callee is not known when compiling.
    Indirect,
    /// The callee could not be compiled.
    BailedOut,
    /// The call was optimised away.
    Removed,
}

impl CallState {
    /// That of a node of a call tree, or of a call in a syntax tree.
    pub fn of(node: &Node) -> Option<Self> {
        super::of(node).call_facts(node).state
    }
}
