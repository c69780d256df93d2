//! Differences as lines of JSON.

use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::diff::RunDiff;
use seaglass_analysis::report::{FunctionChange, Problem};
use seaglass_analysis::run::Function;
use seaglass_analysis::stack::Frame;
use serde_json::{Value, json};

use super::nodes::NodeChange;
use crate::ask::report::problem_json;

pub(super) fn function_line(change: &FunctionChange) -> Value {
    let problems = |problems: &[Problem]| problems.iter().map(problem_json).collect::<Vec<_>>();
    let [old_share, new_share] = change.shares();
    json!({
        "kind": "function",
        "function": change.label,
        "old_share": old_share,
        "new_share": new_share,
        "old_compilations": change.old.as_ref().map(Function::compilation_count),
        "new_compilations": change.new.as_ref().map(Function::compilation_count),
        "gone": problems(&change.gone),
        "appeared": problems(&change.appeared),
        "kept": problems(&change.kept),
    })
}

pub(super) fn graph_lines<'a>(
    run: &'a RunDiff,
    nodes: &'a [NodeChange],
) -> impl Iterator<Item = Value> + 'a {
    let place = |graph: &GraphRef| json!({"file": graph.dump().path().to_string_lossy(), "index": graph.index()});
    let changes = run.changes().iter().map(move |change| {
        let pair = &run.pairs()[change.pair];
        json!({
            "kind": change.kind.name(),
            "what": change.what,
            "growth": change.growth(),
            "frequency": change.frequency,
            "guest_file": change.guest.as_ref().map(|frame| frame.source().as_dumped()),
            "guest_line": change.guest.as_ref().and_then(Frame::line),
            "whole_function": change.guest.as_ref().is_some_and(Frame::is_whole_function),
            "method": change.interpreter.as_ref().and_then(Frame::qualified_method),
            "compilation": pair.title_as_dumped,
            "old": place(&pair.old),
            "new": place(&pair.new),
            "old_nodes": change.old_nodes,
            "new_nodes": change.new_nodes,
        })
    });
    let pairs = run.pairs().iter().filter(|pair| pair.differs()).map(move |pair| {
        json!({
            "kind": "compilation",
            "compilation": pair.title_as_dumped,
            "old": place(&pair.old),
            "new": place(&pair.new),
            "added": pair.counts.added,
            "removed": pair.counts.removed,
        })
    });
    let unpaired = [("old", run.only_old()), ("new", run.only_new())].into_iter();
    let unpaired = unpaired.flat_map(move |(side, compilations)| {
        compilations.iter().map(move |one| {
            json!({"kind": "unpaired", "compilation": one.title_as_dumped(), side: place(one.landing())})
        })
    });
    let nodes = nodes.iter().map(|node| {
        json!({"kind": node.status.name(), "id": node.id, "name": node.name, "changes": node.changes})
    });
    changes.chain(pairs).chain(unpaired).chain(nodes)
}
