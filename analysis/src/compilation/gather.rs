//! Sorts the graphs of some dumps into compilations.
//!
//! An outermost group is a compilation. Older GraalVMs write its ASTs as a second group, in a file
//! that usually but not always ends in `_1`, so the two are paired by what they hold.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::Dump;

use super::{Contents, GraphRef, Identity};

pub(super) fn compilations(dumps: &[Arc<Dump>]) -> Vec<Contents> {
    let mut all: Vec<Contents> = dumps.iter().flat_map(compilations_in).collect();
    pair_twins(&mut all);
    mark_latest(&mut all);
    all
}

fn compilations_in(dump: &Arc<Dump>) -> Vec<Contents> {
    let groups = dump.groups();
    let outermost = |graph: &GraphRef| {
        std::iter::successors(graph.entry().group, |&group| groups[group].parent).last()
    };
    let graphs: Vec<GraphRef> = GraphRef::all(dump).collect();
    (graphs.chunk_by(|one, next| outermost(one) == outermost(next)))
        .map(|graphs| {
            let group = outermost(&graphs[0]).map(|group| &groups[group].group);
            sort_by_role(Identity::read(group, graphs), graphs)
        })
        .collect()
}

fn sort_by_role(identity: Identity, graphs: &[GraphRef]) -> Contents {
    let mut contents = Contents { identity, graphs: graphs.to_vec(), ..Contents::default() };
    let mut ir = Vec::new();
    for graph in graphs {
        let groups = graph.dump().groups_of(graph.index());
        let is_under = |test: fn(&str) -> bool| groups.iter().any(|group| test(&group.name()));
        if is_under(|name| matches!(name, "AST" | "Inlined ASTs") || name.starts_with("TruffleAST"))
        {
            contents.asts.push(graph.clone());
        } else if is_under(|name| name == "Call Tree") {
            contents.call_trees.push(graph.clone());
        } else {
            ir.push((groups.len(), graph));
        }
    }
    // Deeper groups hold the graphs of inlined methods and snippets, whose ids are their own.
    if let Some(&(_, main)) = ir.iter().rev().min_by_key(|(depth, _)| depth) {
        let continues_main = |graph: &&GraphRef| {
            graph.entry().group == main.entry().group
                || graph_object(graph).is_some_and(|object| Some(object) == graph_object(main))
        };
        contents.phases =
            ir.iter().map(|&(_, graph)| graph).filter(continues_main).cloned().collect();
    }
    let failure = contents.phases.iter().position(|graph| graph.bailout().is_some());
    Contents {
        landing: failure.unwrap_or_else(|| last_before_lowering(&contents.phases)),
        ..contents
    }
}

/// At high dump levels, lowering's own subphases come between its "Before" and its "After".
fn last_before_lowering(phases: &[GraphRef]) -> usize {
    let mut last = 0;
    for (position, graph) in phases.iter().enumerate() {
        let name = graph.entry().phase.to_lowercase();
        let is_before = name.starts_with("before");
        if name.contains("lowering") || (name.contains("high tier") && !is_before) {
            return if is_before { position } else { last };
        }
        if !name.contains("subphase") {
            last = position;
        }
    }
    last
}

/// The compiler's own name for the graph that was dumped: `StructuredGraph:220967{...}`.
fn graph_object(graph: &GraphRef) -> Option<&str> {
    graph.entry().properties.get_str("graph")
}

/// What two compilations share if they are of one function, or one split, in one run.
#[derive(PartialEq, Eq, Hash)]
struct Target<'a> {
    folder: Option<&'a Path>,
    vm: Option<&'a str>,
    function: String,
    split: Option<&'a str>,
}

impl<'a> Target<'a> {
    fn of(contents: &'a Contents) -> Self {
        let dump = contents.graphs[0].dump();
        Self {
            folder: dump.path().parent(),
            vm: dump.properties().get_str("vm.uuid"),
            // A group's name has `_` for a space or a dot, where a property's has not.
            function: contents.identity.function.replace([' ', '.'], "_"),
            split: contents.identity.split.as_deref(),
        }
    }
}

fn by_target(all: &[Contents]) -> Vec<Vec<usize>> {
    let mut groups = FxHashMap::<_, Vec<usize>>::default();
    for (position, contents) in all.iter().enumerate() {
        groups.entry(Target::of(contents)).or_default().push(position);
    }
    groups.into_values().collect()
}

/// An AST file with no twin stays by itself: its compilation bailed out, or is still running.
fn pair_twins(all: &mut Vec<Contents>) {
    for positions in by_target(all) {
        let mut lacking: Vec<usize> =
            positions.iter().copied().filter(|&position| all[position].asts.is_empty()).collect();
        for &position in &positions {
            if all[position].asts.len() < all[position].graphs.len() {
                continue;
            }
            let Some(found) = twin_among(&lacking, position, all) else { continue };
            let asts = std::mem::take(&mut all[position]).asts;
            let twin = &mut all[lacking.remove(found)];
            twin.graphs.extend_from_slice(&asts);
            twin.asts = asts;
        }
    }
    all.retain(|contents| !contents.graphs.is_empty());
}

/// The one with the same number. With no number to go by, the nearest, and first the one before.
fn twin_among(candidates: &[usize], ast: usize, all: &[Contents]) -> Option<usize> {
    match all[ast].identity.id {
        Some(id) => candidates.iter().position(|&other| all[other].identity.id == Some(id)),
        None => (candidates.iter().rposition(|&other| other < ast))
            .or((!candidates.is_empty()).then_some(0)),
    }
}

fn mark_latest(all: &mut [Contents]) {
    for positions in by_target(all) {
        let rank =
            |&position: &usize| (!all[position].phases.is_empty(), all[position].identity.id);
        if let Some(latest) = positions.into_iter().max_by_key(rank) {
            all[latest].is_latest = true;
        }
    }
}
