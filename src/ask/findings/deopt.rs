//! `seaglass findings --deopt`: what each line of a trace leads to.

use std::io;

use anyhow::bail;
use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::findings::{DeoptTrace, Fate, Located, Traced};
use seaglass_analysis::numbers::counted;
use serde::Serialize;

use super::print::{Listed, Section, listed, print_tables};
use crate::ask::scope::{Scope, heading, place};
use crate::terminal::{Output, style, warn};

#[derive(Serialize)]
struct ListedAnswer<T> {
    trace_line: usize,
    compilation: Option<u64>,
    compilation_inferred: bool,
    #[serde(flatten)]
    answer: T,
}

#[derive(Serialize)]
struct ListedFate<'a> {
    kind: &'static str,
    what: &'a str,
    reason: &'a str,
    explanation: String,
}

/// Of several lines, one that leads nowhere is a warning, unless all do.
pub(super) fn execute(text: &str, scope: &Scope, as_json: bool) -> anyhow::Result<()> {
    let traces = DeoptTrace::parse_all(text);
    if traces.is_empty() {
        bail!("--deopt takes a guard's id, or lines of a deoptimisation trace");
    }
    let compilations = scope.compilations();
    let producer = compilations.first().map(Compilation::producer).unwrap_or_default();
    let named = scope.focus().into_iter().next().filter(|_| scope.names_graphs());
    let mut output = Output::new();
    let mut answered = 0;
    for trace in &traces {
        let line =
            if traces.len() > 1 { format!("line {}: ", trace.line()) } else { String::new() };
        let answer = match trace.answer(&compilations, named.as_ref().map(|(_, graph)| graph)) {
            Ok(answer) => answer,
            Err(error) if traces.len() == 1 => bail!(error.advice(&producer)),
            Err(error) => {
                output.flush()?;
                warn(format_args!("{line}{}", error.advice(&producer)));
                continue;
            }
        };
        if answered > 0 && !as_json {
            output.end_line()?;
        }
        answered += 1;
        match answer {
            Traced { fate: Some(fate), .. } if as_json => fate_as_json(&mut output, trace, &fate)?,
            Traced { fate: Some(fate), .. } => print_fate(&mut output, &line, &fate)?,
            Traced { guards, .. } if as_json => guards_as_json(&mut output, trace, &guards)?,
            Traced { guards, .. } => print_guards(&mut output, &line, guards, compilations.len())?,
        }
    }
    if answered == 0 {
        bail!("no line of the trace leads to these compilations");
    }
    Ok(output.flush()?)
}

fn print_guards(
    output: &mut Output,
    line: &str,
    guards: Vec<Located>,
    searched: usize,
) -> io::Result<()> {
    let section = |guard: Located| {
        let doubt = match guard.is_inferred && searched > 1 {
            true => ", inferred: the trace gives no compilation's number",
            false => "",
        };
        let title = format!("{line}{}{doubt}", guard.compilation.title());
        Section { title, graph: guard.graph, rows: vec![guard.finding.into()] }
    };
    print_tables(output, &guards.into_iter().map(section).collect::<Vec<_>>())
}

fn print_fate(output: &mut Output, line: &str, fate: &Fate) -> io::Result<()> {
    output.line(style::HEADING, format!("{line}{}", fate.explanation()))?;
    if fate.is_inferred && fate.compilations.len() > 1 {
        let candidates = counted(fate.compilations.len(), "compilation");
        output.line(style::PLAIN, format!("The line does not say which of these {candidates}:"))?;
    }
    fate.compilations.iter().try_for_each(|it| output.line(style::FAINT, heading(it.landing())))
}

fn guards_as_json(output: &mut Output, trace: &DeoptTrace, guards: &[Located]) -> io::Result<()> {
    guards.iter().try_for_each(|guard| {
        output.json(&place(&guard.graph).with(ListedAnswer::<Listed> {
            trace_line: trace.line(),
            compilation: guard.compilation.id(),
            compilation_inferred: guard.is_inferred,
            answer: listed(&guard.finding),
        }))
    })
}

fn fate_as_json(output: &mut Output, trace: &DeoptTrace, fate: &Fate) -> io::Result<()> {
    fate.compilations.iter().try_for_each(|compilation| {
        output.json(&place(compilation.landing()).with(ListedAnswer {
            trace_line: trace.line(),
            compilation: compilation.id(),
            compilation_inferred: fate.is_inferred,
            answer: ListedFate {
                kind: fate.event,
                what: compilation.function(),
                reason: &fate.reason,
                explanation: fate.explanation(),
            },
        }))
    })
}
