//! What the engine tells a [`CompilationListener`], such as the one that writes dumps.
//! All of it is a copy that can be read on the compiler's thread.

use std::collections::HashMap;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;
use seaglass_compiler::{
    Callee, CalleeAddress, Code, Graph, NodeId, PointId, PositionId, Snapshot,
};
use seaglass_heap::Value;

use crate::interpreter_sources::ENGINE_SOURCES;
use crate::{InterpreterSources, Section, Signature, SlowPath, Tags};

/// Hears of each compilation, on the compiler's thread.
pub trait CompilationListener: Send {
    /// The result is shown every phase's graph, and dropped when the compilation ends.
    fn started<'a>(&'a mut self, compilation: &'a Compilation) -> Box<dyn PhaseListener + 'a>;

    /// The last number that an earlier run used, if this run's compilations are to follow on.
    fn last_number(&self) -> u32 {
        0
    }

    /// How to get numbers that no run at the same time has, if there can be such runs.
    fn number_claim(&self) -> Option<NumberClaim> {
        None
    }
}

/// Gives a compilation a number that is at least the one passed. It runs on the program's thread.
pub type NumberClaim = Box<dyn Fn(u32) -> u32>;

/// Sees the graphs of one compilation.
pub trait PhaseListener {
    /// A phase has ended.
    fn graph(&mut self, snapshot: Snapshot<'_>);

    /// Machine code has been made of the last graph.
    fn code(&mut self, _graph: &Graph, _code: &Code) {}
}

/// One compilation of a function or a loop.
pub struct Compilation {
    pub(crate) number: u32,
    pub(crate) target_id: u32,
    pub(crate) name: String,
    pub(crate) section: Option<Section>,
    pub(crate) tree_size: usize,
    pub(crate) evaluation_time: Duration,
    pub(crate) positions: Vec<Position>,
    pub(crate) calls: Vec<CallNode>,
    pub(crate) details: Details,
    pub(crate) language: &'static str,
    pub(crate) interpreter_sources: &'static InterpreterSources,
}

#[derive(Default)]
pub(crate) struct Details {
    pub(crate) asts: Vec<Ast>,
    pub(crate) states: Vec<StateInfo>,
    pub(crate) constants: HashMap<Value, String>,
    pub(crate) slow_paths: Vec<(Arc<Callee>, SlowPath)>,
    pub(crate) direct_entries: FxHashSet<CalleeAddress>,
    pub(crate) changed_options: Vec<String>,
}

impl Compilation {
    /// Its place among the compilations, past [`CompilationListener::last_number`].
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The function's name, with `<split-N>` for a copy, `<OSR@line>` for a loop, and `<last call>`
    /// for code that leaves its tail calls to its caller.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The id of the guest language.
    pub fn language(&self) -> &'static str {
        self.language
    }

    /// The trees of the function and of those inlined into it.
    pub fn asts(&self) -> &[Ast] {
        &self.details.asts
    }

    /// The call tree: the function itself, then every call, each after its caller.
    pub fn calls(&self) -> &[CallNode] {
        &self.calls
    }

    /// Where a node came from.
    pub fn position(&self, id: PositionId) -> &Position {
        &self.positions[id.0 as usize]
    }

    /// What a frame state stands for.
    pub fn state(&self, point: PointId) -> &StateInfo {
        &self.details.states[point.0 as usize]
    }

    /// A constant of the program, as the program would print it.
    pub fn constant_text(&self, constant: Value) -> Option<&str> {
        self.details.constants.get(&constant).map(String::as_str)
    }

    /// Why a call in a graph goes to the runtime, if it stands in for a faster way.
    pub fn slow_path(&self, callee: &Arc<Callee>) -> Option<SlowPath> {
        let mut known = self.details.slow_paths.iter();
        known.find(|(own, _)| Arc::ptr_eq(own, callee)).map(|&(_, why)| why)
    }

    /// Whether a call in a graph goes straight into a [quick](crate::RuntimeFunction::quick) function.
    pub fn is_direct(&self, callee: &Callee) -> bool {
        self.details.direct_entries.contains(&callee.address)
    }

    /// The engine's options that are not at their defaults, as `NAME=VALUE`.
    pub fn changed_options(&self) -> &[String] {
        &self.details.changed_options
    }

    /// The name and the text of the Rust file that a position cites, if the binary carries it.
    pub fn interpreter_source(&self, position: &Position) -> Option<(String, &'static str)> {
        [self.interpreter_sources, &ENGINE_SOURCES]
            .into_iter()
            .find_map(|sources| sources.find(position.location.file()))
    }
}

/// One frame of the stack that partial evaluation had when it made a node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Position {
    /// The line of the interpreter.
    pub location: &'static Location<'static>,
    /// The Rust type of the node that was running, or the path of a helper's closure.
    pub method: &'static str,
    /// The guest function that the node is in.
    pub function: Arc<str>,
    /// The node's part of the program.
    pub section: Option<Section>,
    /// The next frame outwards.
    pub caller: Option<PositionId>,
    /// The frame that called the guest function, if that was inlined.
    pub guest_call: Option<PositionId>,
    pub(crate) signature: Arc<Signature>,
}

impl Position {
    /// The Rust function, as the path of what holds it and its own name.
    pub fn rust_function(&self) -> (&'static str, &'static str) {
        let path = self.method.split('<').next().unwrap_or_default();
        match path.trim_end_matches("::{{closure}}").rsplit_once("::") {
            Some(helper) if self.method.ends_with("{{closure}}") => helper,
            _ => (path, "execute"),
        }
    }
}

/// The interpreter frame that a frame state describes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateInfo {
    /// Its function.
    pub function: Arc<Signature>,
    /// The slots of the variables that are the state's first values. That is all of them, in
    /// order, unless the function has more than `HeldVariables`.
    pub variables: Vec<usize>,
    /// The innermost node that is under way.
    pub section: Option<Section>,
}

/// A function's tree, as it was when it was compiled.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ast {
    /// The function's name.
    pub name: Arc<str>,
    /// In preorder.
    pub nodes: Vec<AstNode>,
}

/// A node of an [`Ast`].
#[derive(Debug)]
#[non_exhaustive]
pub struct AstNode {
    /// Its Rust type.
    pub node_type: &'static str,
    /// Its part of the program.
    pub section: Option<Section>,
    /// What it is to tools.
    pub tags: Tags,
    /// How many cases it has had to handle.
    pub cost: Cost,
    /// What it says about itself.
    pub properties: Vec<(&'static str, String)>,
    /// The name and the index of each child.
    pub children: Vec<(String, usize)>,
}

/// How far a node has specialised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// It has nothing to specialise on.
    #[default]
    None,
    /// It has never run.
    Uninitialized,
    /// It has seen one case.
    Monomorphic,
    /// It has seen a few.
    Polymorphic,
    /// It has seen more than it can cache.
    Megamorphic,
}

/// A call that a compilation came across.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CallNode {
    /// The callee's name.
    pub name: Arc<str>,
    /// The index of the function that makes the call. The root has none.
    pub caller: Option<usize>,
    /// The call's node in the graph.
    pub invoke: Option<NodeId>,
    /// The call's expression.
    pub section: Option<Section>,
    /// How often it runs for each run of the compiled code.
    pub frequency: f64,
    /// How many callers lie between it and the root.
    pub depth: usize,
    /// How many of those are the callee itself.
    pub recursion_depth: usize,
    /// The nodes of the callee's tree, which is what the budget counts.
    pub tree_size: usize,
    /// The IR nodes that inlining it made.
    pub graph_size: usize,
    /// What became of it.
    pub decision: Decision,
    pub(crate) target_id: u32,
}

impl CallNode {
    pub(crate) fn root(name: Arc<str>, tree_size: usize, target_id: u32) -> Self {
        Self {
            name,
            tree_size,
            target_id,
            frequency: 1.0,
            decision: Decision::Root,
            ..Self::indirect()
        }
    }

    pub(crate) fn indirect() -> Self {
        Self {
            name: "<indirect>".into(),
            caller: None,
            invoke: None,
            section: None,
            frequency: 0.0,
            depth: 0,
            recursion_depth: 0,
            tree_size: 0,
            graph_size: 0,
            decision: Decision::Indirect,
            target_id: 0,
        }
    }
}

/// Whether a call was inlined, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`reason` says what each means")]
pub enum Decision {
    Root,
    Trivial,
    Hot,
    TooRare,
    TooRecursive,
    TooDeep,
    OverBudget,
    Disabled,
    Indirect,
    Removed,
    NotWorthItsSize,
}

impl Decision {
    /// Whether the callee's code is in the graph.
    pub fn is_inlined(self) -> bool {
        matches!(self, Self::Root | Self::Trivial | Self::Hot)
    }

    /// Truffle's word for it.
    pub fn state(self) -> &'static str {
        match self {
            _ if self.is_inlined() => "Inlined",
            Self::Indirect => "Indirect",
            Self::Removed => "Removed",
            _ => "Cutoff",
        }
    }

    /// The reason, in words.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Root => "it is the function being compiled",
            Self::Trivial => "it is no larger than a call",
            Self::Hot => "it is hot and fits the budget",
            Self::TooRare => "it is called too rarely",
            Self::NotWorthItsSize => "it would save too little for its size",
            Self::TooRecursive => "it has reached InliningRecursionDepth",
            Self::TooDeep => "calls nest too deeply",
            Self::OverBudget => "it does not fit what is left of InliningBudget",
            Self::Disabled => "Inlining is off",
            Self::Indirect => "the site has called too many different functions",
            Self::Removed => "the call turned out to be dead code",
        }
    }
}
