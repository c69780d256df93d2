//! Graal's invokes, Truffle's ways into a guest function, and its call trees.

use seaglass_formats::{Graph, Length, Node, Value};

use super::Graal;
use super::nodes::bare_name;
use super::stamp::Stamp;
use crate::dialect::{
    CallFacts, CallKind, CallState, CallWords, Callee, CompilationWords, Errand, NodeWords, Op,
    Role, ValueWords,
};

/// Each virtual machine has its own classes of call target, and all have this in their names.
const CALL_TARGET: &str = "OptimizedCallTarget";
/// The methods of a call target that enter its guest function.
const ENTRIES: [&str; 5] =
    ["callBoundary", "invokeCallBoundary", "doInvoke", "callDirect", INDIRECT_ENTRY];
const INDIRECT_ENTRY: &str = "callIndirect";

const STATES: [(&str, CallState); 6] = [
    ("Inlined", CallState::Inlined),
    ("Expanded", CallState::Expanded),
    ("Cutoff", CallState::Cutoff),
    ("Indirect", CallState::Indirect),
    ("BailedOut", CallState::BailedOut),
    ("Removed", CallState::Removed),
];

/// Parts of the names that GraalVM's languages use, and of our own runtime's reasons.
const ERRANDS: [(Errand, &[&str]); 7] = [
    (Errand::Clock, &["nanoTime", "currentTimeMillis", "DateNow", "timeSeconds"]),
    (
        Errand::Definition,
        &["__build_class__", "getSingletonClassForInstance", "MethodDefinitionNode.addMethod"],
    ),
    (Errand::Error, &["Exception", "StackTrace", "Raise"]),
    (
        Errand::Lookup,
        &[
            "ReadAttribute",
            "WriteAttribute",
            "DynamicObjectLibrary",
            ".getHelper",
            "too many shapes",
            "computed key",
        ],
    ),
    (Errand::BigNumber, &["BigInt", "BigDecimal", "Bignum", "overflow"]),
    (Errand::Growth, &["growth"]),
    (Errand::Text, &["TruffleString", "StringBuilder", "StringUtils", "String."]),
];

impl CallWords for Graal {
    fn errand(&self, words: &str) -> Option<Errand> {
        let fits = |(_, parts): &(Errand, &[&str])| parts.iter().any(|part| words.contains(part));
        ERRANDS.into_iter().find(fits).map(|(errand, _)| errand)
    }

    fn callee(&self, graph: &Graph, call: &Node) -> Callee {
        let target = self.linked(call, Role::CallTarget).and_then(|id| graph.node(id));
        let method = call.property("targetMethod").or_else(|| call.property("descriptorName"));
        let name = method.map_or_else(|| call.name(), |method| method.text_at(Length::Short));
        let name = name.trim_start_matches("Direct#");
        // A native image calls a guest function's code by its address, and that call has no method.
        let is_computed = name == "[unknown]"
            && target.is_some_and(|target| bare_name(target.class()).contains("Indirect"));
        let entries = entries_round(graph, call);
        let own_callee = own_runtime_s_callee(call);
        let is_guest =
            entry(name).is_some() || (is_computed && !entries.is_empty()) || own_callee.is_some();
        let kind = if !is_guest {
            kind_of_host_call(graph, call, target, name, is_computed)
        } else if entries.contains(&INDIRECT_ENTRY) || entry(name) == Some(INDIRECT_ENTRY) {
            CallKind::IndirectGuest
        } else {
            CallKind::Guest
        };
        Callee {
            name: name.to_owned(),
            kind,
            guest_function: own_callee
                .or_else(|| receiver_name(graph, target.filter(|_| is_guest)?)),
            is_shortcut: is_guest && is_computed,
            reason: call.properties().get_str("slowPath").map(str::to_owned),
        }
    }

    fn raises(&self, call: &Node) -> bool {
        let is_error = |class: String| ["Exception", "Error"].iter().any(|it| class.ends_with(it));
        let method = call.property("targetMethod").map(|method| method.text_at(Length::Short));
        let verb = method.as_ref().and_then(|method| method.rsplit('.').next()).unwrap_or_default();
        Stamp::of(call).and_then(|stamp| stamp.short_class()).is_some_and(is_error)
            || ["raise", "throw", "shouldNotReachHere"].iter().any(|it| verb.starts_with(it))
    }

    fn call_facts<'a>(&self, row: &'a Node) -> CallFacts<'a> {
        let text = |key| row.properties().get_str(key).filter(|text| !text.is_empty());
        let integer = |key| row.property(key).and_then(Value::as_i64);
        let state_name = text("state").or_else(|| text("call.state"));
        let is_named = |name: &str| state_name.is_some_and(|it| it.eq_ignore_ascii_case(name));
        CallFacts {
            state_name,
            state: STATES.into_iter().find(|(name, _)| is_named(name)).map(|(_, state)| state),
            recursion_depth: integer("Recursion Depth").or(integer("recursionDepth")),
            frequency: row.property("Frequency").and_then(Value::as_f64),
            size: integer("IR Nodes").filter(|&count| count > 0),
            reason: text("reason"),
            invoke: match row.property("invoke") {
                Some(Value::Node(id, _) | Value::Int(id)) => Some(*id),
                _ => None,
            },
            ir: row.property("ir").and_then(Value::as_graph).map(|ir| &**ir),
        }
    }

    fn has_decisions(&self, phase: &str) -> bool {
        !phase.starts_with("Before")
    }
}

/// Which of the [`ENTRIES`] `Class.method` is.
fn entry(method: &str) -> Option<&'static str> {
    let (class, method) = method.rsplit_once('.')?;
    ENTRIES.into_iter().find(|&entry| entry == method && class.contains(CALL_TARGET))
}

fn kind_of_host_call(
    graph: &Graph,
    call: &Node,
    target: Option<&Node>,
    name: &str,
    is_computed: bool,
) -> CallKind {
    let invoke_kind = target.and_then(|target| target.properties().get_str("invokeKind"));
    match name.rsplit_once('.') {
        _ if is_computed => CallKind::Computed,
        _ if Op::of(call) == Op::Macro => CallKind::Macro,
        _ if call.property("descriptorName").is_some() => CallKind::Runtime,
        Some((CALL_TARGET, "lastTierCompile")) => CallKind::NextTier,
        Some((CALL_TARGET | "BytecodeOSRMetadata", _)) => CallKind::Bookkeeping,
        _ if matches!(invoke_kind, Some("Virtual" | "Interface")) => CallKind::Virtual,
        _ if Graal.is_guest(&[], graph.properties()) => CallKind::Interpreter,
        _ => CallKind::Direct,
    }
}

/// Our own runtime's invokes are all of guest functions, and have no call target.
fn own_runtime_s_callee(call: &Node) -> Option<String> {
    match (call.property("targetMethod")?, call.property("effects")) {
        (Value::Method(method), Some(_)) => Some(method.name.to_string()),
        _ => None,
    }
}

/// The entries that a call lies directly in, by its position or else by its frame states. A native
/// image that was built without positions gives a call only the outermost frame.
fn entries_round(graph: &Graph, call: &Node) -> Vec<&'static str> {
    fn leading(methods: impl Iterator<Item = String>) -> Vec<&'static str> {
        methods.map_while(|method| entry(&method)).take(ENTRIES.len()).collect()
    }
    let frames = call.position().into_iter().flat_map(|position| position.frames());
    let by_position = leading(
        frames.map(|it| format!("{}.{}", it.method().class.simple_name(), it.method().name)),
    );
    if !by_position.is_empty() || call.position().is_some_and(|it| it.frames().nth(1).is_some()) {
        return by_position;
    }
    let state = |id: Option<_>| graph.node(id?);
    let innermost = state(Graal.linked(call, Role::StateAfter));
    let states = std::iter::successors(innermost, |it| state(it.linked("outerFrameState")));
    leading(states.map_while(|state| Some(super::guards::resume_point(state)?.0)))
}

/// A call target prints as its function's name, where the compiler could ask it.
fn receiver_name(graph: &Graph, target: &Node) -> Option<String> {
    Graal.constant(graph.node(Graal.linked(target, Role::Arguments)?)?)
}
