//! A graph together with what is derived from it, each part worked out when first asked for.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use seaglass_formats::{Dump, Graph, NodeId};

use crate::advice::{Lack, Producer};
use crate::dialect;
use crate::flow::{Flow, Kind};
use crate::origin::origin;
use crate::stack_tree::{BytecodeIndex, Bytecodes, Stacks};

/// A graph and its derived facts. Keep one for as long as a graph is open: later questions about
/// it then cost a fraction of the first.
#[derive(Debug)]
pub struct Analysis {
    graph: Arc<Graph>,
    producer: Producer,
    /// Where to look for sources, if the dump has offsets and no lines.
    dump: Option<PathBuf>,
    flow: OnceLock<Flow>,
    stacks: OnceLock<Stacks>,
    bytecodes: OnceLock<Bytecodes>,
    kinds: OnceLock<Vec<Kind>>,
    names: OnceLock<Names>,
}

impl Analysis {
    /// Wraps a graph. Nothing is computed yet.
    pub fn new(graph: impl Into<Arc<Graph>>) -> Self {
        let graph = graph.into();
        Self::wrap(Producer::of_graph(&graph, None), graph, None)
    }

    /// Wraps the graph at `index` in a dump, or one made from it. That makes its advice exact.
    pub fn in_dump(graph: impl Into<Arc<Graph>>, dump: &Dump, index: usize) -> Self {
        let graph = graph.into();
        Self::wrap(
            Producer::of_graph(&graph, Some((dump, index))),
            graph,
            Some(dump.path().to_owned()),
        )
    }

    /// Wraps a graph that was made from this one.
    pub(crate) fn with_graph(&self, graph: Graph) -> Self {
        Self::wrap(self.producer.clone(), Arc::new(graph), self.dump.clone())
    }

    fn wrap(producer: Producer, graph: Arc<Graph>, dump: Option<PathBuf>) -> Self {
        Self {
            producer,
            graph: dialect::of(&*graph).restated(&graph).map_or(graph, Arc::new),
            dump,
            flow: OnceLock::new(),
            stacks: OnceLock::new(),
            bytecodes: OnceLock::new(),
            kinds: OnceLock::new(),
            names: OnceLock::new(),
        }
    }

    /// The graph. One from XML has been given ports that say what each edge is for.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The compiler that made it.
    pub fn producer(&self) -> &Producer {
        &self.producer
    }

    /// What it lacks of source positions: all of them, or a guest function's lines.
    pub fn lack_of_positions(&self) -> Option<Lack> {
        if self.stacks().is_empty() {
            return Some(Lack::Positions);
        }
        let lacks_lines = self.producer.compiled_guest() && !self.stacks().has_guest_frames();
        lacks_lines.then_some(Lack::GuestLines)
    }

    /// Its blocks, loops and frequencies.
    pub fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::new(&self.graph))
    }

    /// Its nodes' inlining stacks.
    pub fn stacks(&self) -> &Stacks {
        self.stacks.get_or_init(|| self.with_lines(Stacks::new(&self.graph)))
    }

    pub(crate) fn with_lines(&self, mut stacks: Stacks) -> Stacks {
        if let Some(dump) = &self.dump {
            stacks.find_lines(dump);
        }
        stacks
    }

    /// Where a node is in the bytecode of a guest function, if frame states tell.
    pub fn bytecode_index(&self, id: NodeId) -> Option<BytecodeIndex> {
        self.bytecodes().index_of(self.graph.index_of(id)?)
    }

    /// Whether any node has a [bytecode index](Self::bytecode_index).
    pub fn has_bytecode_indices(&self) -> bool {
        self.bytecodes().indices().next().is_some()
    }

    pub(crate) fn bytecodes(&self) -> &Bytecodes {
        self.bytecodes.get_or_init(|| Bytecodes::new(&self.graph, || (self.flow(), self.stacks())))
    }

    /// The node whose stack best says where a node came from. That is the node itself, unless only
    /// its object or its condition has a guest line, as with Graal's `CommitAllocation`.
    pub fn origin_of(&self, id: NodeId) -> NodeId {
        self.graph
            .index_of(id)
            .map_or(id, |index| self.graph.nodes()[origin(&self.graph, index)].id())
    }

    pub(crate) fn known_stacks(&self) -> Option<&Stacks> {
        self.stacks.get()
    }

    /// The kind of the node at an index, without the cost of deriving control flow.
    pub(crate) fn kind(&self, node: usize) -> Kind {
        let classify_all = || {
            let mut by_class = FxHashMap::default();
            (self.graph.nodes().iter())
                .map(|node| {
                    *by_class.entry(Arc::as_ptr(node.class())).or_insert_with(|| Kind::of(node))
                })
                .collect()
        };
        self.kinds.get_or_init(classify_all)[node]
    }

    /// The name of the node at an index, without the cost of naming all the others.
    pub(crate) fn name(&self, node: usize) -> Cow<'_, str> {
        self.names
            .get()
            .map_or_else(|| self.graph.nodes()[node].name(), |names| names.get(node).into())
    }

    /// Its nodes' names, in the order of the nodes.
    pub(crate) fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::of(&self.graph))
    }
}

/// The names of all nodes of a graph, in one string.
#[derive(Debug)]
pub(crate) struct Names {
    text: String,
    /// Where each name starts, and then where the last one ends.
    bounds: Vec<usize>,
}

impl Names {
    fn of(graph: &Graph) -> Self {
        let mut names = Self { text: String::new(), bounds: vec![0] };
        for node in graph.nodes() {
            names.text.push_str(&node.name());
            names.bounds.push(names.text.len());
        }
        names
    }

    pub(crate) fn get(&self, node: usize) -> &str {
        &self.text[self.bounds[node]..self.bounds[node + 1]]
    }
}
