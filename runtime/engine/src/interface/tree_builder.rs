//! Making trees of nodes.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_compiler::NodeId;

use crate::engine::{Accessed, AnyNode, Frame, Probe};
use crate::evaluate::Evaluator;
use crate::interpret::{Afresh, Log, Runner};
use crate::unwinding::Ending;
use crate::{Child, Definition, Description, Engine, Node, Span, Tags};

impl<N: Node> AnyNode for N {
    fn interpret(&self, frame: &Frame<'_>) -> Ending {
        self.execute(&mut Runner::new(frame, Afresh))
    }

    fn replay(&self, frame: &Frame<'_>, log: &mut dyn Any) -> Ending {
        let log: &mut Log = log.downcast_mut().expect("replay passes its log");
        self.execute(&mut Runner::new(frame, log))
    }

    fn evaluate(&self, evaluator: &mut dyn Any) -> Option<NodeId> {
        self.execute::<Evaluator>(evaluator.downcast_mut().expect("the evaluator passes itself"))
            .ok()
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        Node::describe(self, description);
    }
}

/// Gives nodes their places and their probes. Every tree of one definition shares those.
pub struct TreeBuilder<'a> {
    engine: &'a Engine,
    definition: Option<&'a Definition>,
    built: usize,
}

impl<'a> TreeBuilder<'a> {
    pub(super) fn new(engine: &'a Engine, definition: Option<&'a Definition>) -> Self {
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
