//! What a node is, told from its class, and what an edge is for, told from its port.
//!
//! Only the class's own name and the last parts of its package count, so `org.graalvm.compiler`
//! and `jdk.graal.compiler` are alike.

use seaglass_formats::{Edge, Graph, Node, NodeClass, NodeId};

use super::Graal;
use crate::dialect::{Kind, NodeWords, Op, Role};

/// That of the nodes which our own runtime has and Graal has not.
const OWN_PACKAGE: &str = "seaglass.nodes.";

impl NodeWords for Graal {
    fn classify(&self, class: &NodeClass) -> (Kind, Op) {
        classify(class)
    }

    fn role(&self, edge: &Edge<'_>) -> Role {
        role_of_port(edge.port.name())
    }

    fn ids_at<'a>(&self, node: &'a Node, role: Role) -> &'a [NodeId] {
        node.ports().find(|(port, _)| role_of_port(port.name()) == role).map_or(&[], |(_, ids)| ids)
    }

    fn passed_on(&self, node: &Node) -> Option<NodeId> {
        ["object", "value", "address"].into_iter().find_map(|port| node.linked(port))
    }

    fn back_edge_number(&self, end: &Node) -> Option<i64> {
        end.property("endIndex")?.as_i64()
    }

    fn is_lowered(&self, graph: &Graph) -> bool {
        graph.properties().get_str("StageFlags").is_some_and(|flags| flags.contains("LOWERING"))
            && graph.nodes().iter().any(|node| bare_name(node.class()).ends_with("Address"))
    }
}

fn role_of_port(name: &str) -> Role {
    match name {
        "next" => Role::Next,
        "trueSuccessor" => Role::WhenTrue,
        "falseSuccessor" => Role::WhenFalse,
        "exceptionEdge" => Role::Exception,
        "overflowSuccessor" => Role::Overflow,
        "successors" => Role::Cases,
        "children" => Role::Children,
        "ends" => Role::Ends,
        "loopBegin" => Role::LoopHeader,
        "merge" => Role::Merge,
        "loopExit" => Role::LoopExit,
        "condition" => Role::Condition,
        "callTarget" => Role::CallTarget,
        "arguments" => Role::Arguments,
        "stateAfter" => Role::StateAfter,
        "object" => Role::Object,
        "array" => Role::Array,
        "index" => Role::Index,
        "value" | "newValue" => Role::Value,
        "values" => Role::Values,
        "commit" => Role::Commit,
        "virtualObject" => Role::VirtualObject,
        "virtualObjects" => Role::VirtualObjects,
        _ => Role::Other,
    }
}

pub(super) fn is_in_ast(class: &NodeClass) -> bool {
    class.template().starts_with("{p#label}")
}

pub(super) fn is_in_call_tree(class: &NodeClass) -> bool {
    class.template().starts_with("{p#directCallTarget}")
}

/// `AllocatingBox` for `BoxNode$AllocatingBoxNode`.
pub(super) fn bare_name(class: &NodeClass) -> &str {
    let simple = class.simple_name();
    let inner = simple.rsplit('$').next().unwrap_or(simple);
    inner.strip_suffix("Node").unwrap_or(inner)
}

fn classify(class: &NodeClass) -> (Kind, Op) {
    // An interpreter may have an `IfNode` or an `InvokeNode` of its own.
    if is_in_ast(class) || is_in_call_tree(class) {
        return (Kind::Other, Op::Other);
    }
    let name = bare_name(class);
    if class.name().contains(OWN_PACKAGE) && matches!(name, "Tag" | "Untag" | "TagObject") {
        return (Kind::Arithmetic, Op::Tag);
    }
    by_exact_name(name).unwrap_or_else(|| by_likeness(name, class))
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
        "FixedValueAnchor" | "TrustedBoxedValue" => (Kind::Other, Op::Cast),
        "LogicConstant" => (Kind::Input, Op::Truth),
        "Unbox" => (Kind::Memory, Op::Unbox),
        "Constant" => (Kind::Input, Op::Constant),
        "Parameter" => (Kind::Input, Op::Parameter),
        "LoadIndexed" => (Kind::Memory, Op::LoadIndexed),
        "CommitAllocation" => (Kind::Allocation, Op::Commit),
        "AllocatedObject" => (Kind::Virtual, Op::AllocatedObject),
        "ReachabilityFence" => (Kind::Other, Op::Fence),
        _ if name.ends_with("CallTarget") => (Kind::Other, Op::CallTarget),
        _ if name.ends_with("Compression") => (Kind::Arithmetic, Op::Cast),
        _ if name.ends_with("Address") => (Kind::Arithmetic, Op::Other),
        _ => return None,
    })
}

const MEMORY_WORDS: [&str; 14] = [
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
    "VirtualFrameGet",
    "VirtualFrameSet",
];

fn by_likeness(name: &str, class: &NodeClass) -> (Kind, Op) {
    let in_package = |part: &str| class.name().contains(part);
    let is_pure_operation = class.successors().is_empty() && !class.inputs().is_empty();
    let kind = match name {
        "If" => Kind::Branch,
        "ExceptionObject" | "EntryMarker" => Kind::Control,
        "Box" | "AllocatingBox" => Kind::Box,
        // It only chooses between `Boolean.TRUE` and `Boolean.FALSE`.
        "PureBox" => Kind::Arithmetic,
        "Guard" | "FixedGuard" | "NullCheck" => Kind::Guard,
        "Deoptimize" | "DynamicDeoptimize" | "DeoptimizeCaller" => Kind::Deopt,
        "FrameState" | "VirtualObjectState" | "MaterializedObjectState" => Kind::State,
        "VirtualInstance" | "VirtualArray" | "VirtualBoxing" | "NewFrame" => Kind::Virtual,
        "OSRLocal" => Kind::Input,
        "Shortcut" if in_package(OWN_PACKAGE) => Kind::Memory,
        "InstanceOf" | "InstanceOfDynamic" | "LogicNegation" | "ShortCircuitOr" => Kind::Arithmetic,
        "ReadRegister" | "WriteRegister" | "MonitorId" => Kind::Other,
        _ if name.starts_with("Invoke") || name.contains("ForeignCall") => Kind::Call,
        _ if allocates(name) => Kind::Allocation,
        _ if is_macro(name, class) => return (Kind::Call, Op::Macro),
        _ if name.ends_with("Switch") => Kind::Branch,
        _ if in_package(".calc.") || in_package(".arithmetic.") => Kind::Arithmetic,
        _ if in_package(OWN_PACKAGE) && is_pure_operation => Kind::Arithmetic,
        _ if MEMORY_WORDS.iter().any(|word| name.contains(word)) => Kind::Memory,
        _ => Kind::Other,
    };
    (kind, Op::Other)
}

fn allocates(name: &str) -> bool {
    let words = ["NewInstance", "NewArray", "NewMultiArray", "ObjectClone", "CopyOf"];
    words.iter().any(|word| name.contains(word)) && !name.starts_with("Validate")
}

/// Graal has dozens of macro nodes, for method handles, the Vector API and more. A dump gives no
/// superclass, but each keeps the arguments of the call that it stands for.
fn is_macro(name: &str, class: &NodeClass) -> bool {
    let takes_arguments = class.inputs().iter().any(|port| port.name() == "arguments");
    let is_fixed = !class.successors().is_empty();
    takes_arguments
        && is_fixed
        && name != "BytecodeException"
        && !class.name().contains(OWN_PACKAGE)
}
