//! Graal's `FrameState`.

use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{Graph, Node, NodeId, Value};

use super::Graal;
use crate::dialect::{DispatchState, PositionWords, Purpose, StateWords};
use crate::pattern::fixed_regex;

/// The JVM's instructions that load a local variable: an object, and an integer.
const ALOAD: u8 = 0x19;
const ILOAD: u8 = 0x15;
/// A dispatch loop reads its bytes all over, so fewer reads than this are of something else.
const LEAST_READS: usize = 8;

/// `BytecodeNode [name=fib, sources=false, …` or `<bytecode fib at 3a225446>`.
static FUNCTION_NAME: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"\[name=(.+?), |^<bytecode (.+?) at "));

impl StateWords for Graal {
    fn own_state(&self, node: &Node) -> Option<NodeId> {
        // A call into the runtime that may be run again has an earlier state as its `stateDuring`.
        let during_call = || node.linked("callTarget").and(node.linked("stateDuring"));
        node.linked("stateAfter").or_else(during_call)
    }

    fn earlier_state(&self, node: &Node) -> Option<NodeId> {
        node.linked("stateBefore").or_else(|| node.linked("stateDuring"))
    }

    fn outer_state(&self, state: &Node) -> Option<NodeId> {
        state.linked("outerFrameState")
    }

    fn dispatch_state<'a>(&self, graph: &Graph, state: &'a Node) -> Option<DispatchState<'a>> {
        let Some(Value::Method(method)) = state.property("code") else { return None };
        if self.purpose(method) != Purpose::Dispatch {
            return None;
        }
        let number = |key| u32::try_from(state.property(key)?.as_i64()?).ok();
        let values = state.ids_at("values");
        let receiver_at = |place: &usize| {
            let value = graph.node(*values.get(*place)?)?;
            let is_receiver = constant_stamp(value)?.ends_with(&*method.class.name);
            is_receiver.then_some(value)
        };
        // Locks and the operand stack come before the locals, or in older GraalVMs after them.
        let others = ["locksSize", "stackSize"].map(|key| number(key).unwrap_or(0) as usize);
        let others = others[0].saturating_add(others[1]);
        let first = [others, 0].into_iter().find(|place| receiver_at(place).is_some());
        let locals = first.or(Some(0).filter(|_| others == 0)).map_or(&[][..], |at| &values[at..]);
        let locals = locals.iter().take(number("localsSize").unwrap_or(0) as usize);
        let is_bytes = |&(&id, _): &(&NodeId, usize)| {
            graph.node(id).and_then(constant_stamp).is_some_and(|stamp| stamp.ends_with(" byte[]"))
        };
        let receiver = first.as_ref().and_then(receiver_at);
        Some(DispatchState {
            method,
            line: number("sourceLine"),
            function: receiver.map(Node::id),
            function_name: receiver.and_then(function_name),
            byte_arrays: locals.clone().zip(0..).filter(is_bytes).map(|(_, slot)| slot).collect(),
            integers: locals.map(|&id| small_integer(graph.node(id)?)).collect(),
        })
    }

    /// `bytes[index]` and `read(bytes, index)` both load the array and then the index. The code is
    /// not decoded: operands seldom spell such a pair, and the winner has to lead by far.
    fn indexing_variable(&self, state: &DispatchState<'_>) -> Option<usize> {
        let mut reads = [0_usize; 256];
        for window in state.method.bytecode.as_deref()?.windows(4) {
            if let [ALOAD, array, ILOAD, index] = *window
                && state.byte_arrays.contains(&array.into())
            {
                reads[usize::from(index)] += 1;
            }
        }
        let total: usize = reads.iter().sum();
        reads.iter().position(|&count| count >= LEAST_READS && 4 * count >= 3 * total)
    }
}

fn function_name(receiver: &Node) -> Option<String> {
    let mut texts = ["toString", "rawvalue"].into_iter();
    let found =
        texts.find_map(|key| FUNCTION_NAME.captures(receiver.properties().get_str(key)?))?;
    Some(found.extract::<1>().1[0].to_owned())
}

fn small_integer(node: &Node) -> Option<u32> {
    let is_int = constant_stamp(node)?.starts_with("i32");
    node.properties().get_str("rawvalue").filter(|_| is_int)?.parse().ok()
}

fn constant_stamp(node: &Node) -> Option<&str> {
    node.property("rawvalue").and(node.properties().get_str("stamp"))
}
