//! What only the program's thread can find out about a compilation.

use std::sync::Arc;
use std::time::Duration;

use seaglass_compiler::{Graph, Op};
use seaglass_heap::Kinds;

use crate::engine::{CallTarget, Unit, snapshot};
use crate::evaluate::Evaluation;
use crate::report::{Ast, Compilation, Details, StateInfo};
use crate::{Engine, Language};

/// What is known before partial evaluation.
pub(super) fn blank_report(
    number: u32,
    target: &CallTarget,
    unit: Unit<'_>,
    language: &dyn Language,
) -> Compilation {
    let loop_section = unit.as_loop().and_then(|rounds| rounds.round.probe.section());
    Compilation {
        number,
        target_id: target.id,
        name: match (unit, loop_section) {
            (_, Some(at)) => format!("{}<OSR@{}>", target.name, at.line()),
            (Unit::ForLastCalls, _) => format!("{} <last call>", target.name),
            _ => target.name.to_string(),
        },
        section: loop_section.or(target.signature().section.as_ref()).cloned(),
        tree_size: target.definition.node_count(),
        evaluation_time: Duration::ZERO,
        positions: Vec::new(),
        calls: Vec::new(),
        details: Details::default(),
        language: language.id(),
        interpreter_sources: language.interpreter_sources(),
    }
}

/// What only a listener wants.
pub(super) fn details(engine: &Engine, evaluation: &Evaluation) -> Details {
    let in_source =
        evaluation.evaluated.iter().filter(|target| target.signature().section.is_some());
    let asts = in_source
        .map(|target| Ast { name: Arc::clone(&target.name), nodes: snapshot(&target.root) });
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
