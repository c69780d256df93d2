//! `seaglass findings`: the calls, allocations, boxes, guards and deoptimisations that are left.

mod deopt;
mod print;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use anyhow::bail;
use seaglass_analysis::advice::{Lack, Producer};
use seaglass_analysis::compilation::{Compilation, GraphRef};
use seaglass_analysis::findings::{Finding, FindingKind, Group, Report};
use seaglass_analysis::numbers::percent;
use seaglass_formats::Progress;

use self::print::{Section, print_json, print_tables};
use super::one_of;
use super::scope::Scope;
use crate::terminal::{Meter, Output, counted, note, style, warn};

const EXAMPLES: &str = "\
With no :GRAPH, each compilation's last graph before lowering is used.
The table has one row for the guards of a line. With no option that narrows it, the table of
several compilations is that of --latest --top 40. JSON leaves out only what an option asks it to.

Examples:
  seaglass findings graal_dumps
  seaglass findings graal_dumps --latest --function total_tax --kind call,allocation,box
  seaglass findings graal_dumps --deopt '[engine] opt deopt  id=7 next |Compilation 12|Guard 345|'";

/// How many rows a table of several compilations has, unless the user narrows it otherwise.
const USUAL_ROWS: usize = 40;

/// List the calls, allocations, boxes and guards that are left, the costliest first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A file or folder, with :GRAPH for the graphs at that position or phase
    #[arg(required = true, value_name = "ADDRESS", value_hint = clap::ValueHint::AnyPath)]
    addresses: Vec<OsString>,
    /// Keep only these kinds
    #[arg(long, value_delimiter = ',', value_parser = one_of(FindingKind::ALL, FindingKind::name))]
    kind: Vec<FindingKind>,
    /// Keep only the compilations of this function; may be repeated
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    /// Leave out compilations that a later one replaced
    #[arg(long)]
    latest: bool,
    /// Keep only the costliest N rows
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Give each guard a row of its own, and leave nothing out unasked
    #[arg(long)]
    all: bool,
    /// Find the guard or compilation that each line of a trace names, or the guard of an id
    #[arg(long, value_name = "LINE|ID", conflicts_with_all = ["kind", "function", "latest", "top", "all"])]
    deopt: Option<String>,
    /// Print one JSON object per finding
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn leaves_the_length_open(&self) -> bool {
        let is_narrowed = !self.kind.is_empty() || !self.function.is_empty() || self.top.is_some();
        !(is_narrowed || self.all || self.json)
    }
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let scope = Scope::open_with_logs(&arguments.addresses)?;
    if let Some(trace) = &arguments.deopt {
        return deopt::execute(trace, &scope, arguments.json);
    }
    scope.warn_of_unfinished();
    let mut graphs = scope.focus();
    if graphs.is_empty() {
        bail!(Producer::default().advice(Lack::Ir));
    }
    graphs.retain(|(_, graph)| graph.is_phase());
    if graphs.is_empty() {
        bail!("a syntax tree or a call tree has no findings: name a phase, or leave out :GRAPH");
    }
    scope.check_functions(&arguments.function)?;
    graphs.retain(|(compilation, _)| scope.is_of(compilation, &arguments.function));
    let is_abridged =
        graphs.len() > 1 && !scope.names_graphs() && arguments.leaves_the_length_open();
    let before = graphs.len();
    // Of files that were all replaced, the user can only have meant those.
    if arguments.latest || (is_abridged && graphs.iter().any(|(it, _)| it.is_latest())) {
        graphs.retain(|(compilation, _)| compilation.is_latest());
    }
    let mut sections = examine(&graphs, arguments)?;
    let top = arguments.top.map(NonZeroUsize::get).or(is_abridged.then_some(USUAL_ROWS));
    let cut_rows = top.map_or(0, |top| keep_costliest(&mut sections, top));

    let mut output = Output::new();
    if arguments.json {
        print_json(&mut output, &sections)?;
    } else if sections.is_empty() {
        let kinds = if arguments.kind.is_empty() { FindingKind::ALL } else { &arguments.kind };
        let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
        note(format_args!("nothing is left of these kinds: {}", names.join(", ")));
    } else {
        print_tables(&mut output, &sections)?;
        let left_out = [(cut_rows, "cheaper row"), (before - graphs.len(), "replaced compilation")];
        let left_out: Vec<_> = (left_out.iter().filter(|(count, _)| *count > 0))
            .map(|(count, noun)| counted(*count, noun))
            .collect();
        if is_abridged && !left_out.is_empty() {
            output.end_line()?;
            let advice = "See --function, --top and --all.";
            output.line(style::FAINT, format!("Left out: {}. {advice}", left_out.join(" and ")))?;
        }
    }
    Ok(output.flush()?)
}

/// Returns how many rows it took out.
fn keep_costliest(sections: &mut Vec<Section>, top: usize) -> usize {
    let mut rows: Vec<_> = (sections.iter().enumerate())
        .flat_map(|(position, section)| section.rows.iter().map(move |row| (position, row.first())))
        .collect();
    rows.sort_by(|(_, left), (_, right)| left.costliest_first(right));
    let mut kept = vec![0; sections.len()];
    rows.iter().take(top).for_each(|(position, _)| kept[*position] += 1);
    let cut = rows.len().saturating_sub(top);
    sections.iter_mut().zip(kept).for_each(|(section, kept)| section.rows.truncate(kept));
    sections.retain(|section| !section.rows.is_empty());
    cut
}

fn examine(
    graphs: &[(Compilation, GraphRef)],
    Arguments { kind: kinds, all, json, .. }: &Arguments,
) -> anyhow::Result<Vec<Section>> {
    let progress = Progress::default();
    progress.expect(graphs.len() as u64);
    let meter = Meter::start("Examining", &progress);
    let mut sections = Vec::new();
    let mut notes = BTreeSet::new();
    let mut failure = None;
    Report::load_all(graphs, |compilation, graph, report| {
        progress.advance(1);
        let report = match report {
            Ok(report) => report,
            Err(error) => {
                failure = Some(error);
                return ControlFlow::Break(());
            }
        };
        let is_wanted = |finding: &&Finding| kinds.is_empty() || kinds.contains(&finding.kind);
        let findings = report.findings().iter().filter(is_wanted).cloned();
        let rows: Vec<Group> = if *all || *json {
            findings.map(Group::from).collect()
        } else {
            Group::by_line(findings)
        };
        if !rows.is_empty() {
            notes.extend(report.advice().iter().cloned());
            let time = compilation.share().filter(|share| *share > 0.0).map(percent);
            let time = time.map(|share| format!(", {share} of the time")).unwrap_or_default();
            sections.push(Section {
                title: compilation.title() + &time,
                graph: graph.clone(),
                rows,
            });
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
    sections.sort_by(|left, right| left.rows[0].first().costliest_first(right.rows[0].first()));
    Ok(sections)
}
