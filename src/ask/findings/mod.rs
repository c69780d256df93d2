//! `seaglass findings`: the calls, allocations, boxes, guards and deoptimisations that are left.

mod deopt;
mod print;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::ops::ControlFlow;

use anyhow::bail;
use seaglass_analysis::advice::{Lack, Producer};
use seaglass_analysis::findings::{FindingKind, Report};
use seaglass_formats::Progress;

use self::print::{Section, print_json, print_tables};
use super::one_of;
use super::scope::Scope;
use crate::terminal::{Meter, Output, note, warn};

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
    /// Find the guard or compilation that each line of a trace names, or the guard of an id
    #[arg(long, value_name = "LINE|ID", conflicts_with = "kind")]
    deopt: Option<String>,
    /// Print one JSON object per finding
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let scope = Scope::open(&arguments.addresses)?;
    if let Some(trace) = &arguments.deopt {
        return deopt::execute(trace, &scope, arguments.json);
    }
    let sections = report(&scope, &arguments.kind)?;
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

fn report(scope: &Scope, kinds: &[FindingKind]) -> anyhow::Result<Vec<Section>> {
    scope.warn_of_unfinished();
    let graphs = scope.focus();
    if graphs.is_empty() {
        bail!(Producer::default().advice(Lack::Ir));
    }
    let progress = Progress::default();
    progress.expect(graphs.len() as u64);
    let meter = Meter::start("Examining", &progress);
    let mut sections = Vec::new();
    let mut notes = BTreeSet::new();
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
            notes.extend(report.advice().iter().cloned());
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
