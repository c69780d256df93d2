//! The compilations in some dumps: which function each is of, and which graphs belong to it.
//!
//! This comes from the dumps' indexes, so it costs little however large the graphs are.

mod gather;
mod graph_ref;
pub(crate) mod machine_code;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use seaglass_formats::{Dump, Group};

pub use graph_ref::GraphRef;

use self::machine_code::MachineCode;
use crate::advice::Producer;
pub use crate::dialect::Ending;
use crate::dialect::{self, Dialect, Identity};

/// One run of the compiler on one function. It has at least one graph, and is cheap to clone.
#[derive(Debug, Clone)]
pub struct Compilation(Arc<Contents>);

#[derive(Debug, Default)]
struct Contents {
    identity: Identity,
    ending: Ending,
    is_latest: bool,
    graphs: Vec<GraphRef>,
    phases: Vec<GraphRef>,
    landing: Option<GraphRef>,
    asts: Vec<GraphRef>,
    call_trees: Vec<GraphRef>,
    /// Set by the run that it is part of.
    in_run: OnceLock<InRun>,
    machine_code: OnceLock<MachineCode>,
}

/// What the rest of its run tells of a compilation.
#[derive(Debug, Default)]
pub(crate) struct InRun {
    pub(crate) name: String,
    pub(crate) is_latest: bool,
    pub(crate) share: Option<f64>,
    pub(crate) is_share_sampled: bool,
    pub(crate) code_size: Option<u64>,
    pub(crate) is_join_inferred: bool,
}

/// A call target's name as a person would say it: `total_tax` for `<bytecode total_tax at 7ee3a2ed>`.
pub fn plain_name(name: &str) -> String {
    let parts = dialect::ALL[0].target_name(name);
    parts.function.map_or_else(|| name.to_owned(), |function| function + &parts.part)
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

    /// The function's name as a person would say it. In a [`Run`](crate::run::Run), namesakes
    /// have their lines: `tax (line 9)`.
    pub fn name(&self) -> String {
        self.0.in_run.get().map_or_else(|| plain_name(self.function()), |it| it.name.clone())
    }

    /// Its function's own share of the run's time, if there is a profile. Code that was replaced
    /// has 0, since a profile does not say which of a function's compilations ran. Where the run's
    /// machine code has samples, it is [the share of its own code](Self::is_share_sampled) instead.
    pub fn share(&self) -> Option<f64> {
        self.0.in_run.get()?.share
    }

    /// Whether that share was measured in its own code, with all that is inlined there.
    pub fn is_share_sampled(&self) -> bool {
        self.0.in_run.get().is_some_and(|it| it.is_share_sampled)
    }

    /// The bytes of its machine code, if a trace tells.
    pub fn code_size(&self) -> Option<u64> {
        self.0.in_run.get()?.code_size
    }

    /// Whether its line of the trace was found by its name, its tier and its size, and not by its number.
    pub fn is_join_inferred(&self) -> bool {
        self.0.in_run.get().is_some_and(|it| it.is_join_inferred)
    }

    /// Its machine code, if its [`Run`](crate::run::Run) has a `.cfg` file of it.
    pub fn machine_code(&self) -> Option<&MachineCode> {
        self.0.machine_code.get()
    }

    /// The share of the run in which a sampler found the program in its machine code, inlined
    /// functions and calls of the runtime included. Only our own runtime's can tell.
    pub(crate) fn sampled_share(&self) -> Option<f64> {
        let code = self.machine_code()?;
        let samples = code.file().samples(code.unit()).ok()??;
        Some(samples.hits.iter().map(|&(_, hits)| hits).sum::<u64>() as f64 / samples.total as f64)
    }

    pub(crate) fn set_in_run(&self, facts: InRun) {
        _ = self.0.in_run.set(facts);
    }

    /// The same for all compilations of one call target in one process.
    pub(crate) fn target(&self) -> (Option<&Path>, &str, &str) {
        let Identity { process, target, .. } = self.identity();
        (self.landing().dump().path().parent(), process, target)
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.0.identity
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

    /// Whether the dump does not state the [`tier`](Self::tier) that is given.
    pub fn is_tier_inferred(&self) -> bool {
        self.0.identity.is_tier_inferred
    }

    /// The function that holds the loop, if it is a loop that was compiled.
    pub fn function_around_loop(&self) -> Option<&str> {
        self.dialect().function_around_loop(self.function())
    }

    /// Whether it is of a guest function rather than of a Java method.
    pub(crate) fn is_guest(&self) -> bool {
        self.0.identity.is_guest
    }

    pub(crate) fn dialect(&self) -> &'static dyn Dialect {
        dialect::of(self.0.graphs[0].entry())
    }

    /// The compiler that made it. This decodes its smallest graph of IR, or else of any kind.
    pub fn producer(&self) -> Producer {
        let graphs = if self.phases().is_empty() { self.graphs() } else { self.phases() };
        let smallest = graphs.iter().min_by_key(|graph| graph.entry().size());
        let graph = smallest.unwrap_or(self.landing());
        match graph.load() {
            Ok(analysis) => analysis.producer().clone(),
            Err(_) => Producer::of_entry(graph.dump(), graph.index()),
        }
    }

    /// Whether it is the last compilation of its function, or of its split.
    pub fn is_latest(&self) -> bool {
        self.0.in_run.get().map_or(self.0.is_latest, |it| it.is_latest)
    }

    /// Its [`name`](Self::name) with its split and its tier: `apply <split-28> (tier 2)`.
    pub fn title(&self) -> String {
        self.titled(&self.name())
    }

    /// The same, with the [`function`](Self::function) as the dump spells it.
    pub fn title_as_dumped(&self) -> String {
        self.titled(self.function())
    }

    fn titled(&self, name: &str) -> String {
        let split = self.split().map(|split| format!(" <split-{split}>"));
        let tier = self.tier().map(|tier| format!(" (tier {tier})"));
        format!("{name}{}{}", split.unwrap_or_default(), tier.unwrap_or_default())
    }

    /// Whether `name` names its function, in any case. A function's name covers its compiled loops,
    /// continuations and blocks, and a Java method's needs neither its class nor its parameters.
    pub fn is_of(&self, name: &str) -> bool {
        self.dialect().is_named(&self.0.identity, name)
    }

    /// Whether a trace that prints `name` means this very function or split.
    pub(crate) fn is_of_target(&self, name: &str) -> bool {
        self.dialect().is_target(&self.0.identity, name)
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
        let Contents { landing, graphs, .. } = &*self.0;
        landing.as_ref().unwrap_or(&graphs[graphs.len() - 1])
    }

    /// How it ended, as far as its dump shows.
    pub fn ending(&self) -> &Ending {
        &self.0.ending
    }

    /// Whether its dump stops short of lowering with no word of a failure, as when
    /// its process was killed or is still running. Its landing graph may then be far from optimised.
    pub fn is_unfinished(&self) -> bool {
        matches!(self.0.ending, Ending::Unfinished(_))
    }

    /// The number of nodes in its [`landing`](Self::landing) graph.
    pub fn size(&self) -> usize {
        self.landing().entry().nodes
    }

    /// Its [`size`](Self::size), unless that is of a tree because it has no IR.
    pub fn ir_size(&self) -> Option<usize> {
        self.0.landing.as_ref().map(|graph| graph.entry().nodes)
    }

    /// Adds to its outermost group what a copy of only some of its graphs could no longer tell.
    pub(crate) fn note_for_excerpt(&self, group: &mut Group) {
        self.dialect().note_for_excerpt(group, &self.0.identity, &self.0.ending);
    }
}
