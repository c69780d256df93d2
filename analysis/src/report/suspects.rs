//! The findings of one compilation that could be problems, each with the function that it is in.
//!
//! A profile gives an inlined function its own time. So a node belongs to the function whose line
//! it has, and is weighed against that function's other nodes.

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{Error, Graph};

use super::ProblemKind;
use crate::Analysis;
use crate::compilations::{Compilation, GraphRef};
use crate::dialect::{self, CallKind, Errand, Kind, Op};
use crate::findings::{CallTree, Finding, FindingKind, Report, plain_work};
use crate::run::Function;
use crate::stack::Frame;

pub(super) struct Suspect {
    pub(super) kind: ProblemKind,
    pub(super) finding: Finding,
    /// For an array, the type of the object that it is put in.
    pub(super) holder: Option<String>,
    /// Its function's position in the run.
    pub(super) owner: usize,
    /// Its part of all that its function does in this graph, from 0 to 1.
    pub(super) part: f64,
    /// Its cost for each entry to the compilation, with that of its arguments.
    pub(super) cost: f64,
}

pub(super) struct Suspects {
    pub(super) graph: GraphRef,
    /// The position in the run of the function that was compiled.
    pub(super) root: usize,
    pub(super) all: Vec<Suspect>,
    /// The other functions that have nodes in the graph.
    pub(super) inlined: FxHashSet<usize>,
    pub(super) has_loop: bool,
    pub(super) sampled_share: Option<f64>,
    pub(super) lacks_lines: bool,
}

/// A run's functions by name.
pub(super) struct Callees<'a> {
    all: &'a [Function],
    by_name: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Callees<'a> {
    pub(super) fn new(all: &'a [Function]) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (position, function) in all.iter().enumerate() {
            by_name.entry(unqualified(function.name())).or_default().push(position);
        }
        Self { all, by_name }
    }
}

fn unqualified(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl Suspects {
    pub(super) fn of(
        compilation: &Compilation,
        root: usize,
        callees: &Callees<'_>,
    ) -> Result<Self, Error> {
        let (landing, tree) = (compilation.landing().load()?, CallTree::load(compilation)?);
        Ok(Self::among(compilation, &landing, tree.as_ref(), root, callees))
    }

    /// The same, with the compilation's graph before lowering and its call tree at hand.
    pub(super) fn among(
        compilation: &Compilation,
        analysis: &Analysis,
        tree: Option<&CallTree>,
        root: usize,
        callees: &Callees<'_>,
    ) -> Self {
        let (graph, report) = (compilation.landing(), Report::new(analysis, tree));
        let names = tree.into_iter().flat_map(CallTree::inlined);
        let names = names.map(|row| compilation.dialect().target_name(&row.callee).unqualified);
        let names: FxHashSet<String> = names.collect();
        let named = names.iter().filter_map(|name| callees.by_name.get(&**name)).flatten();
        let candidates: Vec<usize> = named.copied().chain([root]).collect();
        let mut owners = FxHashMap::<Frame, usize>::default();
        let mut owner_of = |frame: Option<&Frame>| {
            let Some(frame) = frame else { return root };
            owners.get(frame).copied().unwrap_or_else(|| {
                let holders = candidates.iter().copied().filter(|&it| callees.all[it].holds(frame));
                let innermost =
                    holders.max_by_key(|&it| callees.all[it].place().and_then(Frame::line));
                *owners.entry(frame.clone()).or_insert(innermost.unwrap_or(root))
            })
        };

        let mut work = FxHashMap::<usize, f64>::default();
        for (node, cost) in plain_work(analysis) {
            *work.entry(owner_of(analysis.stacks().guest_frame(node))).or_default() += cost;
        }
        let guest_calls =
            report.findings().iter().filter(|it| it.call_kind().is_some_and(CallKind::is_guest));
        let mut arguments: FxHashMap<_, f64> = guest_calls.map(|call| (call.node, 0.0)).collect();
        let mut all = Vec::new();
        for finding in report.findings() {
            let mut owner = owner_of(finding.guest.as_ref());
            // A function is defined on its own first line, but by another.
            let first_line = callees.all[owner].place().and_then(Frame::line);
            if finding.errand() == Some(Errand::Definition)
                && finding.guest.as_ref().and_then(Frame::line) == first_line
            {
                owner = root;
            }
            *work.entry(owner).or_default() += finding.cost();
            // A call's array of arguments, and their boxes, go away with the call.
            let call = finding.escape().and_then(|escape| arguments.get_mut(&escape.call()?));
            match (call.filter(|_| is_wrapping(finding)), kind_of(finding, compilation)) {
                (Some(cost), _) => *cost += finding.cost(),
                (None, Some(kind)) => {
                    all.push(Suspect {
                        kind,
                        finding: finding.clone(),
                        holder: holder_of(finding, analysis.graph()),
                        owner,
                        part: 0.0,
                        cost: finding.cost(),
                    });
                }
                (None, None) => {}
            }
        }
        fold_dispatch(&mut all);
        for suspect in &mut all {
            suspect.cost += arguments.get(&suspect.finding.node).unwrap_or(&0.0);
            suspect.part = (suspect.cost / work[&suspect.owner]).min(1.0);
        }
        all.retain(|suspect| suspect.cost > 0.0);
        let inlined = work.into_keys().filter(|&owner| owner != root).collect();
        let lacks_lines = analysis.lack_of_positions().is_some();
        Self {
            graph: graph.clone(),
            root,
            all,
            inlined,
            has_loop: !analysis.flow().loops().is_empty(),
            sampled_share: compilation.sampled_share(),
            lacks_lines,
        }
    }
}

/// The calls that find the callee of an indirect call, at the same expression, are part of its cost.
fn fold_dispatch(all: &mut Vec<Suspect>) {
    let site = |Suspect { finding, .. }: &Suspect| {
        let is_exact = finding.bytecode.is_some() || !finding.guest.as_ref()?.is_whole_function();
        is_exact.then(|| (finding.place_text(), finding.guest.as_ref().and_then(Frame::span)))
    };
    let indirect = all.iter().filter(|it| it.kind == ProblemKind::IndirectCall);
    let mut extra: FxHashMap<_, f64> = indirect.filter_map(site).map(|site| (site, 0.0)).collect();
    all.retain(|suspect| {
        let call = site(suspect).filter(|_| suspect.kind == ProblemKind::Call);
        call.and_then(|site| extra.get_mut(&site)).map(|cost| *cost += suspect.cost).is_none()
    });
    for suspect in all.iter_mut().filter(|it| it.kind == ProblemKind::IndirectCall) {
        suspect.cost += site(suspect).and_then(|site| extra.remove(&site)).unwrap_or(0.0);
    }
}

fn holder_of(array: &Finding, graph: &Graph) -> Option<String> {
    let path = array.escape().filter(|_| array.what.ends_with(']'))?.path.iter();
    let mut objects = path.skip(1).filter_map(|&id| graph.node(id));
    let holder =
        objects.find(|it| Kind::of(it) == Kind::Virtual && Op::of(it) != Op::AllocatedObject)?;
    Some(dialect::of(graph).allocated_type(holder))
}

fn is_wrapping(finding: &Finding) -> bool {
    finding.kind == FindingKind::Box || dialect::ALL[0].is_argument_array(&finding.what)
}

/// The first tier neither inlines nor removes objects, so those say nothing about the program.
fn kind_of(finding: &Finding, compilation: &Compilation) -> Option<ProblemKind> {
    let is_optimised = compilation.tier() != Some(1);
    let is_recursive = || finding.decision().is_some_and(|decision| decision.row.is_recursive());
    Some(match (finding.kind, finding.call_kind()) {
        _ if finding.errand() == Some(Errand::Clock) => return None,
        _ if finding.errand() == Some(Errand::Definition) => ProblemKind::Call,
        (_, Some(CallKind::IndirectGuest)) => ProblemKind::IndirectCall,
        (_, Some(CallKind::Virtual)) if !compilation.is_guest() => ProblemKind::IndirectCall,
        (_, Some(CallKind::Interpreter | CallKind::Virtual | CallKind::Runtime)) => {
            ProblemKind::Call
        }
        (_, Some(CallKind::Guest | CallKind::Direct)) if is_optimised && !is_recursive() => {
            ProblemKind::NotInlined
        }
        (FindingKind::Allocation, _) if is_optimised => ProblemKind::Allocation,
        (FindingKind::Box, _) if is_optimised => ProblemKind::Box,
        _ => return None,
    })
}
