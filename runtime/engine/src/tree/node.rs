//! Nodes, and how they hang together.

use std::rc::Rc;
use std::sync::Arc;

use crate::code::CodeSlot;
use crate::evaluate::Evaluator;
use crate::instrument::{Accessed, Probe};
use crate::interpret::{Interpreter, Replay};
use crate::{Definition, Description, Engine, Flow, Machine, Span};

/// One kind of expression or statement of a guest language.
pub trait Node: 'static {
    /// What the node means. See [`Machine`] for the rules.
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M>;

    /// Lists its children and what it has learnt, for the `AST` graph of a dump.
    fn describe<'node>(&'node self, description: &mut Description<'node>);
}

/// A node of any type: one entry in its vtable for each machine.
pub(crate) trait AnyNode {
    fn interpret<'a>(&self, m: &mut Interpreter<'a>) -> Flow<Interpreter<'a>>;
    fn replay<'a>(&self, m: &mut Replay<'a>) -> Flow<Replay<'a>>;
    fn evaluate<'a>(&self, m: &mut Evaluator<'a>) -> Flow<Evaluator<'a>>;
    fn describe<'node>(&'node self, description: &mut Description<'node>);
}

impl<N: Node> AnyNode for N {
    fn interpret<'a>(&self, m: &mut Interpreter<'a>) -> Flow<Interpreter<'a>> {
        self.execute(m)
    }

    fn replay<'a>(&self, m: &mut Replay<'a>) -> Flow<Replay<'a>> {
        self.execute(m)
    }

    fn evaluate<'a>(&self, m: &mut Evaluator<'a>) -> Flow<Evaluator<'a>> {
        self.execute(m)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        Node::describe(self, description);
    }
}

bitflags::bitflags! {
    /// What a node is to tools.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Tags: u16 {
        /// The whole of a function.
        const ROOT = 1;
        /// A place where a debugger steps and coverage counts.
        const STATEMENT = 1 << 1;
        /// Something that has a value.
        const EXPRESSION = 1 << 2;
        /// A call.
        const CALL = 1 << 3;
        /// A read of a variable.
        const READ = 1 << 4;
        /// A write of a variable, or a parameter getting its value.
        const WRITE = 1 << 5;
        /// A place where the program asks a debugger to stop.
        const HALT = 1 << 6;
        /// The root of a builtin that has no effect, and whose result depends on its arguments alone.
        const PURE = 1 << 7;
    }
}

/// A node in its place in a tree. A [`TreeBuilder`] makes it, and a [`Machine`] runs it.
pub struct Child {
    pub(crate) node: Box<dyn AnyNode>,
    pub(crate) probe: Rc<Probe>,
}

/// The round of a loop, with what it takes to compile the loop while it runs.
pub struct Loop {
    pub(crate) round: Child,
    pub(crate) code: Rc<CodeSlot>,
}

impl Loop {
    /// `round` is run by [`Machine::repeat`] until it leaves.
    pub fn new(round: Child) -> Self {
        round.probe.is_round_of_loop.set(true);
        Self { round, code: CodeSlot::new() }
    }

    /// The round.
    pub fn round(&self) -> &Child {
        &self.round
    }
}

/// Gives nodes their places and their probes. Every tree of one definition shares those.
pub struct TreeBuilder<'a> {
    engine: &'a Engine,
    definition: Option<&'a Definition>,
    built: usize,
}

impl<'a> TreeBuilder<'a> {
    pub(crate) fn new(engine: &'a Engine, definition: Option<&'a Definition>) -> Self {
        Self { engine, definition, built: 0 }
    }

    /// For a tool's expression, whose nodes have no place in the program and no instruments.
    pub fn for_expression(engine: &'a Engine) -> Self {
        Self::new(engine, None)
    }

    /// The engine that the tree will run in.
    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    /// A node that stands for `span` of its function's source.
    pub fn child<N: Node>(&mut self, node: N, span: Span, tags: Tags) -> Child {
        self.accessing(node, span, tags, Accessed::Nothing)
    }

    /// Like [`TreeBuilder::child`], for a node that reads or writes the variable in `slot`.
    pub fn variable_access<N: Node>(
        &mut self,
        node: N,
        span: Span,
        tags: Tags,
        slot: usize,
    ) -> Child {
        self.accessing(node, span, tags, Accessed::Slot(slot))
    }

    /// Like [`TreeBuilder::child`], for a node that reads one of its signature's captures.
    pub fn capture_access<N: Node>(
        &mut self,
        node: N,
        span: Span,
        tags: Tags,
        capture: usize,
    ) -> Child {
        self.accessing(node, span, tags, Accessed::Capture(capture))
    }

    fn accessing<N: Node>(&mut self, node: N, span: Span, tags: Tags, accessed: Accessed) -> Child {
        let node_type = std::any::type_name::<N>();
        let probe = match self.definition {
            None => Probe::nowhere(node_type),
            Some(definition) => {
                let mut probes = definition.probes.borrow_mut();
                if self.built == probes.len() {
                    let function = (
                        Arc::clone(&definition.signature),
                        Rc::clone(&definition.same_instruments),
                    );
                    probes.push(Probe::new(node_type, function, span, tags, accessed));
                }
                Rc::clone(&probes[self.built])
            }
        };
        self.built += 1;
        Child { node: Box::new(node), probe }
    }
}
