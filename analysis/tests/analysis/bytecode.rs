//! Finding a guest's bytecode index among the constants of frame states.

use std::sync::Arc;

use seaglass_analysis::Analysis;
use seaglass_formats::{Class, Method, Node, NodeId};

use crate::constructed::Ir;

const INTERPRETER: &str = "toy.ToyGen$CachedBytecodeNode";

/// A dispatch loop whose locals are the receiver, the guest's bytes, and then some integers.
struct Function {
    ir: Ir,
    method: Arc<Method>,
    objects: [NodeId; 2],
}

impl Function {
    fn new(code: Option<Vec<u8>>) -> Self {
        let mut ir = Ir::starting_at(0);
        let objects =
            [INTERPRETER, "byte[]"].map(|class| constant(&mut ir, &format!("a!# {class}"), "?"));
        let plain = Method::new(Class::new(INTERPRETER), "continueAt");
        let method = Method { bytecode: code.map(Into::into), ..Method::clone(&plain) }.into();
        Self { ir, method, objects }
    }

    /// Adds a store whose state has these integers, after so many operands on the JVM's stack.
    fn store(&mut self, operands: usize, integers: &[u32]) -> NodeId {
        let mut integer = |value: &u32| constant(&mut self.ir, "i32", &value.to_string());
        let stack: Vec<_> = [999].repeat(operands).iter().map(&mut integer).collect();
        let locals: Vec<_> = self.objects.into_iter().chain(integers.iter().map(integer)).collect();
        let state = self.ir.value("FrameState", &[("values", &[stack, locals].concat())]);
        self.ir.set(state, "code", Arc::clone(&self.method));
        self.ir.set(state, "stackSize", operands as i32);
        self.ir.set(state, "localsSize", 9);
        self.ir.value("StoreFieldNode", &[("stateAfter", &[state])])
    }

    fn index_of(&self, node: NodeId) -> Option<String> {
        let analysis = Analysis::new(self.ir.graph("Before lowering"));
        analysis.bytecode_index(node).map(|index| index.to_string())
    }
}

fn constant(ir: &mut Ir, stamp: &str, value: &str) -> NodeId {
    let id = ir.value("ConstantNode", &[]);
    ir.set(id, "stamp", stamp);
    ir.set(id, "rawvalue", value);
    id
}

/// The index that is inferred for the last of some states.
fn last_index(code: Option<Vec<u8>>, states: &[&[u32]]) -> Option<String> {
    let mut function = Function::new(code);
    let last =
        states.iter().map(|integers| function.store(0, integers)).fold(Node::NONE, |_, id| id);
    function.index_of(last)
}

fn at(index: u32) -> Option<String> {
    Some(format!("bytecode {index} (inferred)"))
}

#[test]
fn the_index_is_the_variable_that_runs_ahead_wherever_it_is() {
    assert_eq!(last_index(None, &[&[5, 16], &[6, 18], &[4, 40]]), at(40));
    assert_eq!(last_index(None, &[&[16, 700, 5], &[18, 700, 6], &[40, 700, 4]]), at(40));
    // The loop's own variable, and not the copy of where the instruction began.
    assert_eq!(last_index(None, &[&[5, 16, 15], &[4, 40, 40], &[4, 51, 50]]), at(51));
}

#[test]
fn there_is_none_where_the_states_leave_a_doubt() {
    let cases: [&[&[u32]]; 4] = [
        &[&[5, 16]],
        &[&[5, 16], &[6, 18]],
        // Two variables run ahead.
        &[&[10, 100], &[40, 120]],
        // A call takes many operands off the stack.
        &[&[22, 30], &[2, 33]],
    ];
    for states in cases {
        assert_eq!(last_index(None, states), None, "{states:?}");
    }
}

#[test]
fn the_loop_s_own_code_settles_it_unless_the_states_disagree() {
    // `aload 1`, `iload SLOT`, `baload`.
    let reading_at = |slot: u8| Some([0x19, 1, 0x15, slot, 0x33].repeat(20));
    assert_eq!(last_index(reading_at(3), &[&[5, 16]]), at(16));
    assert_eq!(last_index(reading_at(2), &[&[5, 16], &[6, 40]]), None);
}

#[test]
fn operands_in_front_of_the_locals_do_not_shift_it() {
    let mut function = Function::new(None);
    let stores =
        [(0, 16), (2, 30), (0, 44)].map(|(operands, index)| function.store(operands, &[5, index]));
    assert_eq!(stores.map(|store| function.index_of(store)), [at(16), at(30), at(44)]);
}

#[test]
fn a_node_with_no_state_is_in_an_instruction_only_between_two_of_its_states() {
    let mut function = Function::new(None);
    let guards = [16, 16, 40].map(|index| {
        let guard = function.ir.value("FixedGuardNode", &[]);
        function.store(0, &[5, index]);
        guard
    });
    let after = Some("after bytecode 16 (inferred)".to_owned());
    assert_eq!(guards.map(|guard| function.index_of(guard)), [None, at(16), after]);
}
