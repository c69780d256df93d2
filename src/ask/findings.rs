//! `seaglass findings`: the calls, allocations, boxes, guards and deoptimisations that are left.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::ops::ControlFlow;

use anyhow::{Context, bail};
use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::findings::{DeoptTrace, Finding, FindingKind, Report};
use seaglass_analysis::stack::Frame;
use seaglass_formats::{NodeId, Progress};
use serde::Serialize;

use super::scope::{Scope, heading, place};
use super::{frequency_text, one_of};
use crate::terminal::{Cell, Meter, Output, Table, note, style, warn};

const EXAMPLES: &str = "\
With no :GRAPH, each compilation's last graph before lowering is used.

Examples:
  seaglass findings graal_dumps
  seaglass findings graal_dumps --kind call,allocation,box
  seaglass findings graal_dumps --deopt '[engine] opt deopt  id=7 next |Compilation 12|Guard 345|'";

/// List the calls, allocations, boxes and guards that are left, hottest first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A file or folder, with :GRAPH for the graphs at that position or phase
    #[arg(required = true, value_name = "ADDRESS", value_hint = clap::ValueHint::AnyPath)]
    addresses: Vec<OsString>,
    /// Keep only these kinds
    #[arg(long, value_delimiter = ',', value_parser = one_of(FindingKind::ALL, FindingKind::name))]
    kind: Vec<FindingKind>,
    /// Find the guard that a line of a deoptimisation trace, or its id, names
    #[arg(long, value_name = "LINE|ID", conflicts_with = "kind")]
    deopt: Option<String>,
    /// Print one JSON object per finding
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: NodeId,
    kind: &'static str,
    what: &'a str,
    frequency: f64,
    frequency_estimated: bool,
    loop_depth: u32,
    guest_file: Option<&'a str>,
    guest_line: Option<u32>,
    method: Option<String>,
    explanation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<ListedDecision<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    escape_path: Option<&'a [NodeId]>,
}

#[derive(Serialize)]
struct ListedDecision<'a> {
    id: NodeId,
    state: &'a str,
    recursion_depth: Option<i64>,
    inferred: bool,
}

/// The findings of one graph, hottest first. There is at least one.
struct Section {
    title: String,
    graph: GraphRef,
    findings: Vec<Finding>,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let scope = Scope::open(&arguments.addresses)?;
    let sections = match &arguments.deopt {
        Some(line) => locate(line, &scope)?,
        None => report(&scope, &arguments.kind)?,
    };
    let mut output = Output::new();
    if arguments.json {
        print_json(&mut output, &sections)?;
    } else if sections.is_empty() {
        let kinds = if arguments.kind.is_empty() { FindingKind::ALL } else { &arguments.kind };
        let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
        note(format_args!("nothing is left of these kinds: {}", names.join(", ")));
    } else {
        print_tables(&mut output, &sections)?;
    }
    Ok(output.flush()?)
}

fn locate(line: &str, scope: &Scope) -> anyhow::Result<Vec<Section>> {
    let trace = DeoptTrace::parse(line)
        .context("--deopt takes a guard's id, or a line of a deoptimisation trace")?;
    let named = scope.focus().into_iter().next().filter(|_| scope.names_graphs());
    let located = trace.locate(&scope.compilations(), named.as_ref().map(|(_, graph)| graph))?;
    let sections = located.into_iter().map(|found| Section {
        title: found.compilation.title(),
        graph: found.graph,
        findings: vec![found.finding],
    });
    Ok(sections.collect())
}

fn report(scope: &Scope, kinds: &[FindingKind]) -> anyhow::Result<Vec<Section>> {
    scope.warn_of_unfinished();
    let graphs = scope.focus();
    if graphs.is_empty() {
        bail!(
            "there is no IR here, only ASTs or call trees: the dump was cut short, or GraalVM needs -Djdk.graal.Dump=Truffle:1"
        );
    }
    let progress = Progress::default();
    progress.expect(graphs.len() as u64);
    let meter = Meter::start("Examining", &progress);
    let mut sections = Vec::new();
    let mut notes = BTreeSet::<&str>::new();
    let mut failure = None;
    Report::load_all(&graphs, |compilation, graph, report| {
        progress.advance(1);
        let report = match report {
            Ok(report) => report,
            Err(error) => {
                failure = Some(error);
                return ControlFlow::Break(());
            }
        };
        let mut findings = report.findings().to_vec();
        findings.retain(|finding| kinds.is_empty() || kinds.contains(&finding.kind));
        if !findings.is_empty() {
            notes.extend(report.notes());
            sections.push(Section { title: compilation.title(), graph: graph.clone(), findings });
        }
        ControlFlow::Continue(())
    });
    drop(meter);
    if let Some(error) = failure {
        return Err(error.into());
    }
    for lack in notes {
        warn(lack);
    }
    sections.sort_by(|left, right| left.findings[0].hottest_first(&right.findings[0]));
    Ok(sections)
}

fn print_json(output: &mut Output, sections: &[Section]) -> io::Result<()> {
    let mut all: Vec<_> = (sections.iter())
        .flat_map(|section| section.findings.iter().map(|finding| (&section.graph, finding)))
        .collect();
    all.sort_by(|(_, left), (_, right)| left.hottest_first(right));
    all.into_iter()
        .try_for_each(|(graph, finding)| output.json(&place(graph).with(listed(finding))))
}

fn listed(finding: &Finding) -> Listed<'_> {
    Listed {
        id: finding.node,
        kind: finding.kind.name(),
        what: &finding.what,
        frequency: finding.frequency,
        frequency_estimated: finding.frequency_is_estimated,
        loop_depth: finding.loop_depth,
        guest_file: finding.guest.as_ref().map(|frame| frame.source().as_dumped()),
        guest_line: finding.guest.as_ref().and_then(Frame::line),
        method: finding.interpreter.as_ref().and_then(Frame::qualified_method),
        explanation: finding.explanation(),
        decision: finding.decision().map(|decision| ListedDecision {
            id: decision.row.id,
            state: &decision.row.state,
            recursion_depth: decision.row.recursion_depth,
            inferred: decision.is_inferred,
        }),
        escape_path: finding.escape().map(|escape| escape.path.as_slice()),
    }
}

fn print_tables(output: &mut Output, sections: &[Section]) -> io::Result<()> {
    for (position, Section { title, graph, findings }) in sections.iter().enumerate() {
        let mut table = Table::new(&["node", "kind", "frequency", "loops", "line", "what", "why"]);
        for finding in findings {
            let mark = if finding.frequency_is_estimated { "~" } else { "" };
            table.row([
                Cell::id(finding.node),
                Cell::text(finding.kind.name()),
                Cell::number(format!("{mark}{}", frequency_text(finding.frequency))),
                Cell::number(finding.loop_depth),
                Cell::text(finding.place().map(Frame::file_and_line).unwrap_or_default()),
                Cell::text(&finding.what),
                Cell::text(finding.explanation()).styled(style::FAINT),
            ]);
        }
        if position > 0 {
            output.end_line()?;
        }
        output.line(style::HEADING, title)?;
        output.line(style::FAINT, heading(graph))?;
        table.print(output)?;
    }
    Ok(())
}
