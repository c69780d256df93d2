//! Which graphs are a compilation's phases, which is the optimised one, and how it ended.
//!
//! Graal marks a failure only when an exception passes a scope that is being dumped. Other
//! failures, and cancellations, just end the dump.

use seaglass_formats::{Dump, GraphEntry};

use super::{Graal, noted};
use crate::dialect::{CompilationWords, Course, Ending, Shows};

/// Only a dump from the compiler, and not a choice of its graphs, is likely to have one of these.
const FIRST_PHASES: [&str; 2] = ["after pe tier", "after partial evaluation"];
const LATE_PHASES: [&str; 4] = ["lowering", "high tier", "mid tier", "low tier"];

pub(super) fn failure(graph: &GraphEntry) -> Option<&str> {
    graph.properties.get_str("bailout").or_else(|| graph.phase.strip_prefix("Exception: "))
}

pub(super) fn read(dump: &Dump, graphs: &[GraphEntry]) -> Course {
    let showing = |what| graphs.iter().filter(move |graph| Graal.shows(dump, graph) == what);
    let mut ir: Vec<_> = showing(Shows::Ir).collect();
    let fatal = fatal_graph(dump, &ir);
    ir.retain(|graph| failure(graph).is_none() || fatal.is_some_and(|it| it.index == graph.index));
    let phases = main_line(dump, &ir);

    let outermost = dump.groups_of(graphs[0].index).first().copied();
    let noted = |key| outermost?.properties.get_str(key);
    let has_call_tree = showing(Shows::CallTree).next().is_some();
    let ending = match (fatal.and_then(failure).or(noted(noted::FAILURE)), noted(noted::PROCESS)) {
        (Some(reason), _) => Ending::Failed(reason.to_owned()),
        (None, None) => silent_ending(&phases, has_call_tree),
        // An excerpt stops wherever its maker chose.
        (None, Some(_)) => match silent_ending(&phases, has_call_tree) {
            Ending::Whole | Ending::Stopped(_) => {
                noted(noted::STOPPED_AT).map_or(Ending::Whole, |at| Ending::Stopped(at.to_owned()))
            }
            short_of_lowering => short_of_lowering,
        },
    };
    let landing = fatal.or_else(|| last_before_lowering(&phases)).map(|graph| graph.index);
    Course { phases: phases.iter().map(|graph| graph.index).collect(), landing, ending }
}

/// An exception that phases follow was survived, as when only a callee could not be inlined.
/// But after `Original failure` they are those of a second attempt, made only to be dumped.
fn fatal_graph<'a>(dump: &Dump, ir: &[&'a GraphEntry]) -> Option<&'a GraphEntry> {
    let is_original = |graph: &GraphEntry| {
        dump.groups_of(graph.index).iter().any(|group| group.name() == "Original failure")
    };
    let last = ir.last().filter(|graph| failure(graph).is_some());
    last.or_else(|| ir.iter().rfind(|graph| failure(graph).is_some() && is_original(graph)))
        .copied()
}

/// Deeper groups hold the graphs of inlined methods and snippets, whose ids are their own.
fn main_line<'a>(dump: &Dump, ir: &[&'a GraphEntry]) -> Vec<&'a GraphEntry> {
    // The compiler's own name for the graph that was dumped: `StructuredGraph:220967{...}`.
    let object = |graph: &'a GraphEntry| graph.properties.get_str("graph");
    let Some(&main) = ir.iter().rev().min_by_key(|graph| dump.group_path(graph.index).len()) else {
        return Vec::new();
    };
    let continues_main = |graph: &&'a GraphEntry| {
        graph.group == main.group || object(graph).is_some_and(|it| Some(it) == object(main))
    };
    ir.iter().copied().filter(continues_main).collect()
}

/// At high dump levels, lowering's own subphases come between its "Before" and its "After".
fn last_before_lowering<'a>(phases: &[&'a GraphEntry]) -> Option<&'a GraphEntry> {
    let mut last = *phases.first()?;
    for &graph in phases {
        let name = graph.phase.to_lowercase();
        let is_before = name.starts_with("before");
        if name.contains("lowering") || (name.contains("high tier") && !is_before) {
            return Some(if is_before { graph } else { last });
        }
        if !name.contains("subphase") {
            last = graph;
        }
    }
    Some(last)
}

/// A dump may also be a choice of graphs, or of another compiler's, and must not be called cut for that.
fn silent_ending(phases: &[&GraphEntry], has_call_tree: bool) -> Ending {
    let names: Vec<_> = phases.iter().map(|graph| graph.phase.to_lowercase()).collect();
    let has_any =
        |wanted: &[&str]| names.iter().any(|name| wanted.iter().any(|it| name.contains(it)));
    // Any compiler parses.
    let is_graal_s = phases.iter().any(|graph| graph.properties.get("StageFlags").is_some());
    let has_start = has_any(&FIRST_PHASES)
        || (is_graal_s && has_any(&["after parsing"]))
        || (has_call_tree && has_any(&["after truffletier"]));
    let Some(last) = phases.last() else { return Ending::NoIr };
    if !has_any(&LATE_PHASES) && (has_call_tree || has_start) {
        Ending::Unfinished(last.phase.clone())
    } else if has_start && !has_any(&["after low tier"]) {
        Ending::Stopped(last.phase.clone())
    } else {
        Ending::Whole
    }
}
