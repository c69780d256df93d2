//! Sorts the graphs of some dumps into compilations.
//!
//! An outermost group is a compilation. Older GraalVMs write its ASTs as a second group, in a file
//! that usually but not always ends in `_1`, so the two are paired by what they hold.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Dump, GraphEntry};

use super::{Contents, GraphRef};
use crate::dialect::{self, Course, Identity, Shows};

pub(super) fn compilations(dumps: &[Arc<Dump>]) -> Vec<Contents> {
    let mut all: Vec<Contents> = dumps.iter().flat_map(compilations_in).collect();
    pair_twins(&mut all);
    mark_latest(&mut all);
    all
}

fn compilations_in(dump: &Arc<Dump>) -> impl Iterator<Item = Contents> {
    let outermost = |graph: &GraphEntry| {
        std::iter::successors(graph.group, |&group| dump.groups()[group].parent).last()
    };
    (dump.graphs().chunk_by(move |one, next| outermost(one) == outermost(next)))
        .map(|graphs| contents_of(dump, graphs))
}

fn contents_of(dump: &Arc<Dump>, entries: &[GraphEntry]) -> Contents {
    let dialect = dialect::of(&entries[0]);
    let graph_at = |index| GraphRef::at(dump, index);
    let graphs: Vec<_> = entries.iter().map(|entry| graph_at(entry.index)).collect();
    let showing = |wanted: &[Shows]| {
        graphs.iter().filter(|graph| wanted.contains(&graph.shows())).cloned().collect()
    };
    let Course { phases, landing, ending } = dialect.course(dump, entries);
    Contents {
        identity: dialect.identity(dump, entries),
        ending,
        is_latest: false,
        phases: phases.into_iter().map(graph_at).collect(),
        landing: landing.map(graph_at),
        asts: showing(&[Shows::Ast, Shows::InlinedAst]),
        call_trees: showing(&[Shows::CallTree]),
        graphs,
        in_run: Default::default(),
        machine_code: Default::default(),
    }
}

/// The compilations of each function, or split, in each run.
fn by_target(all: &[Contents]) -> Vec<Vec<usize>> {
    let mut groups = FxHashMap::<_, Vec<usize>>::default();
    for (position, contents) in all.iter().enumerate() {
        let folder = contents.graphs[0].dump().path().parent();
        let Identity { process, target, .. } = &contents.identity;
        groups.entry((folder, process, target)).or_default().push(position);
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
