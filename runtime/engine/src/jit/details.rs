//! What only the program's thread can find out about a compilation, and only a listener wants.

use std::sync::Arc;

use seaglass_compiler::{Graph, Op};
use seaglass_heap::Kinds;

use crate::evaluate::Evaluation;
use crate::report::{Ast, Details, StateInfo};
use crate::{Engine, tree};

pub(super) fn details(engine: &Engine, evaluation: &Evaluation) -> Details {
    let in_source =
        evaluation.evaluated.iter().filter(|target| target.signature().section.is_some());
    let asts = in_source
        .map(|target| Ast { name: Arc::clone(&target.name), nodes: tree::snapshot(&target.root) });
    let states = evaluation.dependencies.points.iter().map(|point| StateInfo {
        function: Arc::clone(&point.target.definition.signature),
        variables: point.in_memory.as_ref().map_or_else(
            || (0..point.target.signature().variables.len()).collect(),
            |memory| memory.held.clone(),
        ),
        section: point.target.signature().section_at(point.place),
    });
    let graphs = evaluation.before_inlining.iter().chain([&evaluation.graph]);
    let constants = graphs.flat_map(|graph: &Graph| {
        graph.live_nodes().into_iter().filter_map(|node| match graph[node].op {
            Op::Constant(value) if value.is(Kinds::PRESENT) => {
                let view = engine.language().view(engine, value).map(|view| view.text);
                Some((value, view.unwrap_or_else(|| engine.language().display(engine, value))))
            }
            _ => None,
        })
    });
    Details {
        asts: asts.collect(),
        states: states.collect(),
        constants: constants.collect(),
        slow_paths: evaluation.slow_paths.clone(),
        direct_entries: evaluation.direct_entries.clone(),
        changed_options: engine.options.changed(),
    }
}
