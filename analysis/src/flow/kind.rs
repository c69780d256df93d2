//! What a node is, told from its class. Only the class's own name and the last parts of its
//! package count, so `org.graalvm.compiler` and `jdk.graal.compiler` are alike.

use seaglass_formats::{Node, NodeClass};

/// That of the nodes which our own runtime has and Graal has not.
const OWN_PACKAGE: &str = "seaglass.nodes.";

/// What a node does, as far as a reader of the graph cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// Start, return, merge and the other nodes that only pass control on.
    Control,
    /// An `If` or a switch.
    Branch,
    /// The beginning, a back edge or an exit of a loop.
    Loop,
    /// A call that was not inlined, or a call into the runtime.
    Call,
    /// A real allocation. Virtual objects are [`Kind::Virtual`].
    Allocation,
    /// Boxing that may allocate.
    Box,
    /// A check that deoptimises when it fails.
    Guard,
    /// An unconditional deoptimisation.
    Deopt,
    /// A load, a store, a barrier or a lock.
    Memory,
    /// Arithmetic, a comparison or a conversion.
    Arithmetic,
    /// A phi, or a proxy for a value that leaves a loop.
    Phi,
    /// A constant or a parameter.
    Input,
    /// What deoptimisation needs to rebuild the interpreter's frames.
    State,
    /// An object that escape analysis took apart.
    Virtual,
    /// Anything else, and every node of an AST or a call tree.
    Other,
}

impl Kind {
    /// Every kind, in the order of a legend.
    pub const ALL: &[Kind] = &[
        Kind::Control,
        Kind::Branch,
        Kind::Loop,
        Kind::Call,
        Kind::Allocation,
        Kind::Box,
        Kind::Guard,
        Kind::Deopt,
        Kind::Memory,
        Kind::Arithmetic,
        Kind::Phi,
        Kind::Input,
        Kind::State,
        Kind::Virtual,
        Kind::Other,
    ];

    /// The kind of one node. [`Flow::kind`](super::Flow::kind) is quicker for many.
    pub fn of(node: &Node) -> Kind {
        classify(node.class()).0
    }

    /// Its name in lower case, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Control => "control",
            Kind::Branch => "branch",
            Kind::Loop => "loop",
            Kind::Call => "call",
            Kind::Allocation => "allocation",
            Kind::Box => "box",
            Kind::Guard => "guard",
            Kind::Deopt => "deopt",
            Kind::Memory => "memory",
            Kind::Arithmetic => "arithmetic",
            Kind::Phi => "phi",
            Kind::Input => "input",
            Kind::State => "state",
            Kind::Virtual => "virtual",
            Kind::Other => "other",
        }
    }
}

/// The classes that shape control flow, or that a simplification looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Start,
    Begin,
    End,
    Merge,
    LoopBegin,
    LoopEnd,
    LoopExit,
    Return,
    Unwind,
    Phi,
    Proxy,
    Pi,
    /// Our own runtime's change between a machine word and a guest value.
    Tag,
    Constant,
    Parameter,
    LoadIndexed,
    Commit,
    AllocatedObject,
    CallTarget,
    Fence,
    Other,
}

pub(super) fn classify(class: &NodeClass) -> (Kind, Op) {
    // An interpreter may have an `IfNode` or an `InvokeNode` of its own.
    if ["{p#label}", "{p#directCallTarget}"].iter().any(|start| class.template().starts_with(start))
    {
        return (Kind::Other, Op::Other);
    }
    let simple = class.simple_name();
    let inner = simple.rsplit('$').next().unwrap_or(simple);
    let name = inner.strip_suffix("Node").unwrap_or(inner);
    if class.name().contains(OWN_PACKAGE) && matches!(name, "Tag" | "Untag" | "TagObject") {
        return (Kind::Arithmetic, Op::Tag);
    }
    by_exact_name(name).unwrap_or_else(|| (by_likeness(name, class), Op::Other))
}

fn by_exact_name(name: &str) -> Option<(Kind, Op)> {
    Some(match name {
        "Start" | "OSRStart" | "StubStart" => (Kind::Control, Op::Start),
        "Begin" | "KillingBegin" | "MultiKillingBegin" => (Kind::Control, Op::Begin),
        "End" => (Kind::Control, Op::End),
        "Merge" => (Kind::Control, Op::Merge),
        "Return" => (Kind::Control, Op::Return),
        "Unwind" | "DeadEnd" | "LoweredDeadEnd" => (Kind::Control, Op::Unwind),
        "LoopBegin" => (Kind::Loop, Op::LoopBegin),
        "LoopEnd" => (Kind::Loop, Op::LoopEnd),
        "LoopExit" => (Kind::Loop, Op::LoopExit),
        "Phi" | "ValuePhi" | "GuardPhi" | "MemoryPhi" => (Kind::Phi, Op::Phi),
        "ValueProxy" | "GuardProxy" | "MemoryProxy" => (Kind::Phi, Op::Proxy),
        "Pi" | "PiArray" => (Kind::Other, Op::Pi),
        "Constant" => (Kind::Input, Op::Constant),
        "Parameter" => (Kind::Input, Op::Parameter),
        "LoadIndexed" => (Kind::Memory, Op::LoadIndexed),
        "CommitAllocation" => (Kind::Allocation, Op::Commit),
        "AllocatedObject" => (Kind::Virtual, Op::AllocatedObject),
        "ReachabilityFence" => (Kind::Other, Op::Fence),
        _ if name.ends_with("CallTarget") => (Kind::Other, Op::CallTarget),
        _ => return None,
    })
}

const MEMORY_WORDS: [&str; 15] = [
    "Load",
    "Store",
    "Read",
    "Write",
    "CompareAndSwap",
    "Membar",
    "Barrier",
    "Monitor",
    "ArrayLength",
    "ArrayCopy",
    "ZeroMemory",
    "Prefetch",
    "Unbox",
    "VirtualFrameGet",
    "VirtualFrameSet",
];

fn by_likeness(name: &str, class: &NodeClass) -> Kind {
    let in_package = |part: &str| class.name().contains(part);
    let is_pure_operation = class.successors().is_empty() && !class.inputs().is_empty();
    match name {
        "If" => Kind::Branch,
        "ExceptionObject" | "EntryMarker" => Kind::Control,
        "Box" | "AllocatingBox" | "PureBox" => Kind::Box,
        "Guard" | "FixedGuard" | "NullCheck" => Kind::Guard,
        "Deoptimize" | "DynamicDeoptimize" | "DeoptimizeCaller" => Kind::Deopt,
        "FrameState" | "VirtualObjectState" | "MaterializedObjectState" => Kind::State,
        "VirtualInstance" | "VirtualArray" | "VirtualBoxing" | "NewFrame" => Kind::Virtual,
        "LogicConstant" | "OSRLocal" => Kind::Input,
        "InstanceOf" | "InstanceOfDynamic" | "LogicNegation" | "ShortCircuitOr" => Kind::Arithmetic,
        "ReadRegister" | "WriteRegister" | "MonitorId" => Kind::Other,
        _ if name.starts_with("Invoke") || name.contains("ForeignCall") => Kind::Call,
        _ if allocates(name) => Kind::Allocation,
        _ if name.ends_with("Switch") => Kind::Branch,
        _ if in_package(".calc.") || in_package(".arithmetic.") => Kind::Arithmetic,
        _ if name.ends_with("Address") || name.ends_with("Compression") => Kind::Arithmetic,
        _ if in_package(OWN_PACKAGE) && is_pure_operation => Kind::Arithmetic,
        _ if MEMORY_WORDS.iter().any(|word| name.contains(word)) => Kind::Memory,
        _ => Kind::Other,
    }
}

fn allocates(name: &str) -> bool {
    ["NewInstance", "NewArray", "NewMultiArray"].iter().any(|word| name.contains(word))
        && !name.starts_with("Validate")
}
