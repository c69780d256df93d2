//! The compilations in some dumps: which function each is of, and which graphs belong to it.
//!
//! All of this comes from the dumps' indexes. Only [`Compilation::summarise`] decodes graphs.

mod gather;
mod graph_ref;
mod identity;
mod summary;
mod table;

use std::sync::Arc;

use seaglass_formats::Dump;

pub use graph_ref::GraphRef;
use identity::Identity;
pub(crate) use identity::plain_function_name;
pub use summary::{Summary, summarise_all};
pub use table::{Column, Row, RowMatch, sort_rows};

const LATE_PHASES: [&str; 4] = ["lowering", "high tier", "mid tier", "low tier"];

/// One run of the compiler on one function. It has at least one graph, and is cheap to clone.
#[derive(Debug, Clone)]
pub struct Compilation(Arc<Contents>);

#[derive(Debug, Default)]
struct Contents {
    identity: Identity,
    is_latest: bool,
    graphs: Vec<GraphRef>,
    phases: Vec<GraphRef>,
    /// A position in `phases`.
    landing: usize,
    asts: Vec<GraphRef>,
    call_trees: Vec<GraphRef>,
}

impl Compilation {
    /// The compilations in the dumps, in their order. A file of ASTs joins the compilation that it
    /// was written for.
    pub fn find_all(dumps: &[Arc<Dump>]) -> Vec<Self> {
        gather::compilations(dumps).into_iter().map(Arc::new).map(Self).collect()
    }

    /// The function's name, with no split number and without the `root ` that SL puts in front.
    pub fn function(&self) -> &str {
        &self.0.identity.function
    }

    /// Which copy of the function this is, if it was split.
    pub fn split(&self) -> Option<&str> {
        self.0.identity.split.as_deref()
    }

    /// The `<n>` of `TruffleHotSpotCompilation-<n>`.
    pub fn id(&self) -> Option<u64> {
        self.0.identity.id
    }

    /// Truffle's tier. GraalVM 23.0 does not state it, so there it is inferred from the phases run.
    pub fn tier(&self) -> Option<u32> {
        self.0.identity.tier
    }

    /// Whether it is of a guest function rather than of a Java method.
    fn is_truffle(&self) -> bool {
        self.0.identity.is_truffle
    }

    /// Whether it is the last compilation of its function, or of its split.
    pub fn is_latest(&self) -> bool {
        self.0.is_latest
    }

    /// The function with its split and its tier: `apply <split-28> (tier 2)`.
    pub fn title(&self) -> String {
        let split = self.split().map(|split| format!(" <split-{split}>"));
        let tier = self.tier().map(|tier| format!(" (tier {tier})"));
        format!("{}{}{}", self.function(), split.unwrap_or_default(), tier.unwrap_or_default())
    }

    /// Whether `name` names its function, in any case. A function's name covers its compiled loops,
    /// and a Java method's needs neither its class nor its parameters.
    pub fn is_of(&self, name: &str) -> bool {
        self.0.identity.is_named(name)
    }

    /// All its graphs, in the order of the files.
    pub fn graphs(&self) -> &[GraphRef] {
        &self.0.graphs
    }

    /// The graphs that show its IR from phase to phase. A node keeps its id along them.
    pub fn phases(&self) -> &[GraphRef] {
        &self.0.phases
    }

    /// Its syntax trees.
    pub fn asts(&self) -> &[GraphRef] {
        &self.0.asts
    }

    /// Its call trees.
    pub fn call_trees(&self) -> &[GraphRef] {
        &self.0.call_trees
    }

    /// The graph to open first: the last before lowering. Inlining and escape analysis are done by
    /// then, and calls, allocations and guards are still one node each. For a compilation that
    /// failed, it is the graph on which it did.
    pub fn landing(&self) -> &GraphRef {
        let Contents { phases, landing, graphs, .. } = &*self.0;
        phases.get(*landing).unwrap_or(&graphs[graphs.len() - 1])
    }

    /// Whether a guest function's dump stops short of lowering with no word of a failure, as when
    /// its process was killed or is still running. Its landing graph may then be far from optimised.
    pub fn is_unfinished(&self) -> bool {
        let is_late = |graph: &GraphRef| {
            let name = graph.entry().phase.to_lowercase();
            graph.bailout().is_some() || LATE_PHASES.iter().any(|late| name.contains(late))
        };
        let phases = self.phases();
        !self.call_trees().is_empty() && !phases.is_empty() && !phases.iter().any(is_late)
    }

    /// The number of nodes in its [`landing`](Self::landing) graph.
    pub fn size(&self) -> usize {
        self.landing().entry().nodes
    }
}
