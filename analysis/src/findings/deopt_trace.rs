//! From a line of a deoptimisation trace, or a bare id, to the guard that it names.
//!
//! The id is that of the guard, which may exist in only some phases. The `Deoptimize` that a guard
//! is lowered to keeps it as its `debugId`.

use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{Error, NodeId, Value};

use super::{Finding, guard};
use crate::Analysis;
use crate::compilation::{Compilation, GraphRef};
use crate::flow::Kind;
use crate::pattern::fixed_regex;

/// Seaglass's `|Guard 345`, HotSpot's `debug_id=345`, or only the number.
static NODE: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"(?:\|Guard\s+|\bdebug_id='?)([0-9]+)|\A\s*([0-9]+)\s*\z"));
static COMPILATION: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"(?:\|Compilation\s+|Compilation-|\bcompile_id='?)([0-9]+)"));
/// Truffle's `opt deopt id=7 root f |`, or HotSpot's `installed code name=root f#2)`.
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(concat!(
        r"opt (?:deopt|inval\.)\s+(?:engine=[0-9]+\s+)?id=[0-9]+\s+([^|]*?)\s*\|",
        r"|installed code name=(.+?)(?:#[0-9])?\)"
    ))
});

/// Why a trace leads to no guard.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DeoptError {
    /// The line is about a deoptimisation, but has no node id.
    #[error(
        "this line names no guard: on GraalVM, run with -XX:+UnlockDiagnosticVMOptions \
         -XX:+TraceDeoptimization and give the line that has a debug_id"
    )]
    NoId,
    /// The compilation that the line names is not among those searched.
    #[error("these dumps have no compilation of {0}: was the trace made by the same run?")]
    NoCompilation(String),
    /// No phase has the guard.
    #[error(
        "no dumped phase has a guard or deoptimisation with the id {0}: check that the trace is of this run, \
         and with GraalVM dump at a higher level, \
         such as -Djdk.graal.Dump=Truffle:2"
    )]
    NotDumped(NodeId),
    /// A graph could not be read.
    #[error(transparent)]
    Read(#[from] Error),
}

/// A guard, in a phase that has it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Located {
    /// The compilation.
    pub compilation: Compilation,
    /// The phase.
    pub graph: GraphRef,
    /// The guard.
    pub finding: Finding,
}

/// What a line of a trace says about where a deoptimisation happened.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeoptTrace {
    node: Option<NodeId>,
    compilation: Option<u64>,
    function: Option<String>,
}

impl DeoptTrace {
    /// Reads a line from Seaglass's runtime, Truffle or HotSpot, or a bare id. Other text is `None`.
    pub fn parse(text: &str) -> Option<Self> {
        let captured = |pattern: &Regex| {
            Some(pattern.captures_iter(text).last()?.iter().skip(1).flatten().next()?.as_str())
        };
        let trace = Self {
            node: captured(&NODE).and_then(|digits| digits.parse().ok()),
            compilation: captured(&COMPILATION).and_then(|digits| digits.parse().ok()),
            function: captured(&FUNCTION).map(str::to_owned),
        };
        (trace.node.is_some() || trace.function.is_some()).then_some(trace)
    }

    /// The guard in each compilation that the trace could mean, the likeliest first.
    ///
    /// If the trace names no compilation and the one that `open` belongs to has the guard, only
    /// that is given. Within a compilation `open` is preferred, and then the phase before lowering.
    pub fn locate(
        &self,
        compilations: &[Compilation],
        open: Option<&GraphRef>,
    ) -> Result<Vec<Located>, DeoptError> {
        let node = self.node.ok_or(DeoptError::NoId)?;
        let is_open = |compilation: &Compilation| {
            open.is_some_and(|open| compilation.graphs().contains(open))
        };
        let mut candidates = self.candidates(compilations)?;
        candidates.sort_by_key(|compilation| (!is_open(compilation), !compilation.is_latest()));
        let mut found = Vec::new();
        for compilation in candidates {
            found.extend(locate_in(compilation, node, open)?);
            if is_open(compilation) && !found.is_empty() {
                break;
            }
        }
        if found.is_empty() { Err(DeoptError::NotDumped(node)) } else { Ok(found) }
    }

    fn candidates<'a>(&self, all: &'a [Compilation]) -> Result<Vec<&'a Compilation>, DeoptError> {
        let mut candidates: Vec<_> = all.iter().collect();
        if let Some(function) = &self.function {
            candidates.retain(|compilation| compilation.is_of(function));
        }
        if let Some(id) = self.compilation {
            candidates.retain(|compilation| compilation.id() == Some(id));
        }
        let number = self.compilation.map(|id| format!("number {id}"));
        let named: Vec<String> = self.function.iter().cloned().chain(number).collect();
        if candidates.is_empty() && !named.is_empty() {
            return Err(DeoptError::NoCompilation(named.join(" with ")));
        }
        Ok(candidates)
    }
}

fn locate_in(
    compilation: &Compilation,
    id: NodeId,
    open: Option<&GraphRef>,
) -> Result<Option<Located>, Error> {
    let phases = compilation.phases();
    let landing = phases.iter().position(|phase| phase == compilation.landing());
    let (until_landing, later) = phases.split_at(landing.map_or(0, |landing| landing + 1));
    let open = open.filter(|open| phases.contains(open));
    for (graph, analysis) in
        GraphRef::load_each(open.into_iter().chain(until_landing.iter().rev()).chain(later))
    {
        let analysis = analysis?;
        if let Some(index) = guard_with_id(&analysis, id) {
            let compilation = compilation.clone();
            let graph = graph.clone();
            return Ok(Some(Located {
                compilation,
                graph,
                finding: guard::finding(&analysis, index),
            }));
        }
    }
    Ok(None)
}

/// Graal leaves a `debugId` at 0 until it is needed, and then uses the node's own id.
fn guard_with_id(analysis: &Analysis, id: NodeId) -> Option<usize> {
    let graph = analysis.graph();
    let is_guard = |index: &usize| matches!(analysis.kind(*index), Kind::Guard | Kind::Deopt);
    let lowered = || {
        let debug_id = Value::Int(id);
        (graph.nodes().iter())
            .position(|node| id != 0 && node.property("debugId") == Some(&debug_id))
    };
    graph.index_of(id).filter(is_guard).or_else(lowered)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<(Option<NodeId>, Option<u64>, Option<String>)> {
        DeoptTrace::parse(line).map(|trace| (trace.node, trace.compilation, trace.function))
    }

    #[test]
    fn reads_each_runtime_s_trace() {
        let ours = "[engine] opt deopt  id=7 next |Compilation 12|Guard 345|Reason x|Src a.sl:41";
        assert_eq!(read(ours), Some((Some(345), Some(12), Some("next".into()))));
        let hotspot = "Uncommon trap occurred in Target::profiledPERoot compiler=JVMCI compile_id=2686 \
            (JVMCI: installed code name=root getX#2)  (@0x00007f) reason=null_check debug_id=25";
        assert_eq!(read(hotspot), Some((Some(25), Some(2686), Some("root getX".into()))));
        let truffle = "[engine] opt deopt  id=5634  root getX     |    |Timestamp 25|Src d.sl:1";
        assert_eq!(read(truffle), Some((None, None, Some("root getX".into()))));
        assert_eq!(read(" 345\n"), Some((Some(345), None, None)));
        for query in ["LoadField", "id=25", "25 or 26", "debugId=25"] {
            assert_eq!(read(query), None);
        }
    }
}
