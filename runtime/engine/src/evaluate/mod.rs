//! Partial evaluation: the machine that runs a node's code on IR nodes instead of values.
//!
//! The tree and its profiles are constants to it, so running them leaves only the work on the
//! program's own data, as a graph. It goes down both sides of a branch in turn, and merges the
//! [`Path`]s that come out. A side that the profile has never seen becomes a guard.
//!
//! This runs on the program's thread, so the tree needs no locks. It takes a fraction of the
//! time of the phases that follow, which run on the compiler's thread.

mod caches;
mod calls;
mod constants;
mod control;
mod inlining;
mod operations;
mod path;
mod positions;
mod probes;
mod tail_calls;
mod variables;

use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use seaglass_compiler::{Bailout, Callee, CalleeAddress, Graph, NodeId, Op, Reason, Stamp};
use seaglass_heap::Kinds;

use self::calls::PendingCall;

use self::path::{Logged, Path};
use self::positions::{Positions, Scope};
use self::tail_calls::Ends;
use self::variables::Variables;
use crate::engine::{CallTarget, Dependencies, LINK_VALUES, Step, Unit};
use crate::report::{CallNode, Position};
use crate::unwinding::Unwinding;
use crate::{Child, Engine, Loop, SlowPath};

/// How deeply nodes may nest in one function, since the evaluator recurses as they do.
const MOST_DEPTH: usize = 1000;
/// Frame states and paths copy all variables. This bounds that work, per node that a graph may have.
const COPIES_PER_NODE: usize = 10;

/// How far profiles are trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Speculation {
    /// What has never happened is left out.
    Full,
    /// The same, but code that has never run at all is compiled whole.
    WhereProfiled,
    /// Every branch is compiled, because guesses here have failed too often.
    None,
}

/// The result of partial evaluation and inlining.
pub(crate) struct Evaluation {
    pub(crate) graph: Graph,
    /// The graph as it was before inlining, if that was asked for.
    pub(crate) before_inlining: Option<Graph>,
    pub(crate) dependencies: Dependencies,
    pub(crate) positions: Vec<Position>,
    /// The root, then every call that was considered.
    pub(crate) calls: Vec<CallNode>,
    /// The compiled function, then each one that was inlined.
    pub(crate) evaluated: Vec<Rc<CallTarget>>,
    /// Copies of a call share its callee, so that is what has a reason.
    pub(crate) slow_paths: Vec<(Arc<Callee>, SlowPath)>,
    pub(crate) direct_entries: FxHashSet<CalleeAddress>,
}

/// Says that no path leads on from here.
pub(crate) struct Unreachable;

type Reached<T = NodeId> = Result<T, Unreachable>;

pub(crate) struct Evaluator {
    /// Not borrowed, since nodes are passed the evaluator as `Any`.
    engine: Rc<Engine>,
    speculation: Speculation,
    graph: Graph,
    /// The function whose nodes are running.
    target: Rc<CallTarget>,
    /// Its place in `calls`.
    call: usize,
    /// The state of the call that it is being inlined at.
    outer_state: Option<NodeId>,
    path: Path,
    /// The paths that have left by an exit, and wait for its catch.
    leaving: Vec<(Unwinding, Path, NodeId)>,
    scope: Scope,
    positions: Positions,
    dependencies: Dependencies,
    calls: Vec<CallNode>,
    pending_calls: Vec<PendingCall>,
    evaluated: Vec<Rc<CallTarget>>,
    evaluated_ids: FxHashSet<u32>,
    slow_paths: Vec<(Arc<Callee>, SlowPath)>,
    direct_entries: FxHashSet<CalleeAddress>,
    values_copied: usize,
    /// How many more nodes may be inlined.
    budget: usize,
    /// How many of those may be for functions inside themselves.
    recursion_budget: usize,
    /// How many of `calls` have a callee that is not trivial.
    sizeable_calls: usize,
    /// About how many fixed nodes run for each run of the code, as of the last round of inlining.
    work: f64,
    /// Whether it has found out something that it should have known from the start.
    has_learnt: bool,
    bailout: Option<Bailout>,
}

/// Builds the graph of a function, or of one loop in it.
pub(crate) fn evaluate(
    engine: &Engine,
    target: &Rc<CallTarget>,
    unit: Unit<'_>,
    speculation: Speculation,
    keep_first_graph: bool,
) -> Result<Evaluation, Bailout> {
    // What is learnt stays with the functions, and there is only so much of it.
    loop {
        if let Some(outcome) = attempt(engine, target, unit, speculation, keep_first_graph) {
            return outcome;
        }
    }
}

fn attempt(
    engine: &Engine,
    target: &Rc<CallTarget>,
    unit: Unit<'_>,
    speculation: Speculation,
    keep_first_graph: bool,
) -> Option<Result<Evaluation, Bailout>> {
    let signature = target.signature();
    let (parameters, kinds) = match unit.as_loop() {
        Some(_) => (signature.variables.len(), Kinds::all()),
        None => (signature.parameters, Kinds::PRESENT),
    };
    let mut graph = Graph::new(parameters as u32);
    graph.reserve_words(LINK_VALUES);
    let arguments: Vec<NodeId> =
        (0..parameters as u32).map(|index| graph.pure(Op::Parameter(index), &[])).collect();
    arguments.iter().for_each(|&argument| graph[argument].stamp = Stamp::Value(kinds));

    let mut evaluator = Evaluator {
        engine: engine.shared(),
        speculation,
        path: Path::new(graph.entry(), Variables::default()),
        graph,
        target: Rc::clone(target),
        call: 0,
        outer_state: None,
        leaving: Vec::new(),
        scope: Scope::outermost(target),
        positions: Positions::default(),
        dependencies: Dependencies::default(),
        calls: vec![target.as_call_node()],
        pending_calls: Vec::new(),
        evaluated: Vec::new(),
        evaluated_ids: FxHashSet::default(),
        slow_paths: Vec::new(),
        direct_entries: FxHashSet::default(),
        values_copied: 0,
        budget: engine.options.inlining_budget as usize,
        recursion_budget: engine.options.inlining_budget as usize / inlining::RECURSION_DIVISOR,
        sizeable_calls: 0,
        work: 0.0,
        has_learnt: false,
        bailout: None,
    };
    evaluator.dependencies.assumptions.push(engine.hooks.same_interrupt_handlers.rely());
    evaluator.begin_function(target, &arguments);
    match unit {
        Unit::Loop(rounds) => evaluator.compile_loop(rounds),
        Unit::ForLastCalls => evaluator.compile_function(Evaluator::run_root),
        Unit::Function if target.definition.leaves_tail_calls.get() => {
            evaluator.compile_function(|this| this.run_chain(target, &arguments));
        }
        Unit::Function => evaluator.compile_function(Evaluator::run_root),
    }
    let before_inlining =
        (keep_first_graph && evaluator.bailout.is_none()).then(|| evaluator.graph.clone());
    if engine.options.verify_beliefs {
        evaluator.graph.check_beliefs_of("Inlining");
    }
    evaluator.inline_calls();
    if evaluator.has_learnt {
        return None;
    }

    let Evaluator {
        graph,
        dependencies,
        positions,
        calls,
        evaluated,
        slow_paths,
        direct_entries,
        bailout,
        ..
    } = evaluator;
    let positions = positions.into_table();
    Some(bailout.map_or(
        Ok(Evaluation {
            graph,
            before_inlining,
            dependencies,
            positions,
            calls,
            evaluated,
            slow_paths,
            direct_entries,
        }),
        Err,
    ))
}

impl Evaluator {
    /// Starts a frame of `target` on the current path.
    fn begin_function(&mut self, target: &Rc<CallTarget>, arguments: &[NodeId]) {
        self.path = Path::new(self.path.block, Variables::default());
        self.target = Rc::clone(target);
        self.declare_variables(arguments);
        if self.evaluated_ids.insert(target.id) {
            self.evaluated.push(Rc::clone(target));
            self.dependencies.targets.push(Rc::clone(target));
            self.dependencies.assumptions.push(target.definition.same_instruments.rely());
        }
    }

    fn compile_function(&mut self, run: impl FnOnce(&mut Self) -> Ends) {
        self.safepoint();
        let Ends { returned, pending } = run(self);
        for (block, result) in returned.into_iter().chain(pending) {
            self.graph.finish(block, Op::Return, &[result]);
        }
    }

    /// The rest of the function is the interpreter's, so every way out of the loop deoptimises.
    fn compile_loop(&mut self, rounds: &Loop) {
        let Unreachable = self.run_loop(rounds, None);
        for (exit, path, value) in std::mem::take(&mut self.leaving) {
            self.path = Path::new(path.block, path.variables().clone());
            self.path.log(Logged::with_value(Step::Left(exit), value));
            self.deoptimize(Reason::LoopExit);
        }
    }

    /// Runs the function that has been begun.
    fn run_root(&mut self) -> Ends {
        let (target, earlier) = (Rc::clone(&self.target), self.leaving.len());
        let result = self.run_child(&target.root, None);
        let returned = result.into_iter().map(|value| (self.path.block, value)).collect();
        let pending = self.take_leaving(earlier, Unwinding::TAIL_CALL);
        if self.leaving.len() > earlier {
            self.give_up("An exit is not caught in its function");
        }
        Ends {
            returned,
            pending: pending.into_iter().map(|(path, call)| (path.block, call)).collect(),
        }
    }

    /// Runs a child, and leaves the log as it found it. `from` is the line that asked for it.
    fn run_child(&mut self, child: &Child, from: Option<&'static Location<'static>>) -> Reached {
        self.check_limits()?;
        let inner = self.scope_of_child(child, from);
        let outer = std::mem::replace(&mut self.scope, inner);
        let result = match child.probe.attachments() {
            Some(attachments) => self.under_way(Step::Probed(attachments.clone()), |this| {
                this.run_probed(child, attachments)
            }),
            None => self.run_unprobed(child),
        };
        self.scope = outer;
        result
    }

    fn run_unprobed(&mut self, child: &Child) -> Reached {
        self.under_way(Step::Entered, |this| child.node.evaluate(this).ok_or(Unreachable))
    }

    fn check_limits(&mut self) -> Reached<()> {
        let most_nodes = self.engine.options.maximum_graph_size as usize;
        if self.graph.nodes_made() > most_nodes || self.values_copied > most_nodes * COPIES_PER_NODE
        {
            self.give_up(format!("Graph too big to compile: the limit is {most_nodes} nodes"));
        } else if self.scope.depth > MOST_DEPTH {
            self.give_up(format!("Nodes nest too deeply to compile: the limit is {MOST_DEPTH}"));
        }
        if self.bailout.is_some() { Err(Unreachable) } else { Ok(()) }
    }

    /// Every node then ends abruptly, and the unfinished graph is thrown away.
    fn give_up(&mut self, reason: impl Into<String>) -> Unreachable {
        self.bailout.get_or_insert_with(|| Bailout::new(reason));
        Unreachable
    }
}
