//! What C2's nodes do: their kinds, their odds, and its calls, traps and allocations.

use std::borrow::Cow;

use seaglass_formats::{Edge, Graph, Node, NodeClass, NodeId, Topic};

use super::port::{Port, role_of};
use super::sort::{Class, Sort};
use super::{C2, derived, spec};
use crate::dialect::{
    CallFacts, CallKind, CallWords, Callee, ChangeWords, Errand, GuardFacts, GuardWords, HostPlace,
    Kind, Lifetime, NodeWords, ObjectWords, Op, ProfileWords, Role, Rounds, TraceEvent,
};

impl NodeWords for C2 {
    fn classify(&self, class: &NodeClass) -> (Kind, Op) {
        Class::of(class).map_or((Kind::Other, Op::Other), |class| class.sort.kind_and_op())
    }

    fn role(&self, edge: &Edge<'_>) -> Role {
        role_of(edge.port.name())
    }

    fn ids_at<'a>(&self, node: &'a Node, role: Role) -> &'a [NodeId] {
        node.ports().find(|(port, _)| role_of(port.name()) == role).map_or(&[], |(_, ids)| ids)
    }

    fn passed_on(&self, node: &Node) -> Option<NodeId> {
        Port::Value.linked(node)
    }

    fn back_edge_number(&self, _: &Node) -> Option<i64> {
        None
    }

    /// After macro expansion, an allocation is a fast path and a call of the VM.
    fn is_lowered(&self, graph: &Graph) -> bool {
        let allocates = |it: &Node| {
            spec::callee(it).is_some_and(|name| name.trim_start_matches('_').starts_with("new_"))
        };
        graph.nodes().iter().any(|node| Sort::of(node) == Some(Sort::Call) && allocates(node))
    }
}

impl ProfileWords for C2 {
    fn frequency(&self, node: &Node) -> Option<f64> {
        node.property(derived::FREQUENCY)?.as_f64()
    }

    fn true_probability(&self, branch: &Node) -> Option<f64> {
        let is_stated =
            Sort::of(branch) == Some(Sort::Branch) && branch.property("frequency").is_none();
        let stated = || Some(spec::odds(branch).filter(|_| is_stated)?.0);
        branch.property(derived::PROBABILITY).map_or_else(stated, |it| it.as_f64())
    }

    fn case_probabilities(&self, _: &Node) -> Option<Vec<(NodeId, f64)>> {
        None
    }

    fn is_measured(&self, branch: &Node) -> bool {
        spec::odds(branch).is_some_and(|(_, is_counted)| is_counted)
    }

    fn rounds(&self, _: &Node) -> Option<Rounds> {
        None
    }
}

impl CallWords for C2 {
    fn callee(&self, _: &Graph, call: &Node) -> Callee {
        let name = spec::callee(call).unwrap_or_else(|| call.name().into_owned());
        let kind = match Class::of(call.class()).map(|class| class.ideal) {
            Some("CallDynamicJava") => CallKind::Virtual,
            Some("CallStaticJava") if name.contains('.') => CallKind::Direct,
            _ => CallKind::Runtime,
        };
        Callee { name, kind, guest_function: None, is_shortcut: false, reason: None }
    }

    fn errand(&self, _: &str) -> Option<Errand> {
        None
    }

    fn raises(&self, call: &Node) -> bool {
        spec::callee(call).is_some_and(|name| name.contains("rethrow") || name.contains("athrow"))
    }

    fn call_facts<'a>(&self, _: &'a Node) -> CallFacts<'a> {
        CallFacts::default()
    }

    fn has_decisions(&self, _: &str) -> bool {
        false
    }
}

impl GuardWords for C2 {
    fn guard_facts<'a>(&self, trap: &'a Node) -> GuardFacts<'a> {
        let [reason, action] = spec::reason_and_action(trap);
        GuardFacts { reason, action, fails_on: false, traced_as: None }
    }

    fn tells_cause(&self, _: &str) -> bool {
        true
    }

    fn resumes_at(&self, _: &Node, _: &HostPlace) -> bool {
        false
    }

    fn trace_event(&self, _: &Topic, _: &seaglass_formats::TraceEvent) -> Option<TraceEvent> {
        None
    }
}

/// Escape analysis removes an allocation whole or not at all, and leaves no commits.
impl ObjectWords for C2 {
    fn allocated_type(&self, node: &Node) -> String {
        node.properties()
            .get_str(derived::ALLOCATED)
            .unwrap_or("an object of unknown class")
            .to_owned()
    }

    fn is_argument_array(&self, _: &str) -> bool {
        false
    }

    fn is_box(&self, _: &Node) -> bool {
        false
    }

    fn is_always_cached(&self, _: &Node) -> bool {
        false
    }

    fn field_count(&self, _: &Node, _: &Node) -> Option<usize> {
        None
    }

    fn field_name(&self, _: &Node, _: usize) -> Option<String> {
        None
    }

    fn holders(&self, _: &Node, _: NodeId) -> Vec<NodeId> {
        Vec::new()
    }
}

impl ChangeWords for C2 {
    fn lifetime(&self, key: &str) -> Lifetime {
        match key {
            // Renumbering, matching and loop analysis rewrite these on every node.
            "idx" | "old_node_idx" | "debug_orig" | "block" | "frequency" | "idom"
            | "dom_depth" | "lrg" => Lifetime::Schedule,
            derived::FREQUENCY | derived::PROBABILITY => Lifetime::Schedule,
            // They are flags of the matcher, or say again what the stack does.
            _ if key.starts_with("is_") || matches!(key, "jvms" | "bci" | "line") => {
                Lifetime::Schedule
            }
            "reg" | "label" | Node::POSITION_KEY => Lifetime::Compilation,
            _ => Lifetime::Lasting,
        }
    }

    fn operation<'a>(&self, node: &'a Node) -> Cow<'a, str> {
        let detail = match Sort::of(node) {
            Some(Sort::Call) => spec::callee(node),
            Some(Sort::Constant) => spec::constant(node),
            _ => spec::test(node).or(spec::reason_and_action(node)[0]).map(str::to_owned),
        };
        detail.map_or_else(|| node.name(), |detail| format!("{} {detail}", node.name()).into())
    }

    fn sort_of_node<'a>(&self, node: &'a Node) -> Cow<'a, str> {
        node.class().simple_name().into()
    }

    fn without_place<'a>(&self, function: &'a str) -> Cow<'a, str> {
        function.into()
    }

    fn lowered_guard(&self, _: &Node) -> Option<NodeId> {
        None
    }

    fn may_be_peeled(&self, _: &Node) -> bool {
        true
    }
}
