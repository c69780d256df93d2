//! The top of the page: a row for each function with its problems, and the user's notes.

use maud::{Markup, html};
use seaglass_analysis::notebook::Placed;
use seaglass_analysis::numbers::{bytes, percent};
use seaglass_analysis::report::Row;

use super::function::{Section, evidence, link};
use super::{Material, sentence, text};
use crate::terminal::counted;

pub(super) const MOST_ROWS: usize = 100;
const MOST_NOTES: usize = 100;
const MOST_LINES_A_NOTE: usize = 20;
const MOST_WARNINGS: usize = 10;
/// The rows after these are folded away, unless they have problems.
const ROWS_IN_VIEW: usize = 8;
const TIERS: [(&str, &str); 3] =
    [("tier0", "interpreter"), ("tier1", "first tier"), ("tier2", "last tier")];

pub(super) fn table(
    material: &Material<'_>,
    sections: &[Section],
    left_out: &mut Vec<String>,
) -> Markup {
    let (rows, rest) = material.rows.split_at(material.rows.len().min(MOST_ROWS));
    left_out.extend(
        (!rest.is_empty())
            .then(|| format!("the rows of {}", counted(rest.len(), "lesser function"))),
    );
    let warnings = material.run.warnings();
    let unsaid = warnings.len().saturating_sub(MOST_WARNINGS);
    left_out.extend((unsaid > 0).then(|| counted(unsaid, "more warning")));

    let most = rows.iter().filter_map(|row| row.share()).reduce(f64::max);
    let with_problems =
        rows.iter().rposition(|row| !row.problems.is_empty()).map_or(0, |last| last + 1);
    let in_view = with_problems.max(ROWS_IN_VIEW).min(rows.len());
    let row =
        |position: usize| row(rows[position], sections.iter().find(|it| it.row == position), most);
    html! {
        section #report .timed[most.is_some()] {
            h2 { "Report" }
            p.weak { (sentence(material.report.totals())) }
            @for note in material.report.notes().iter().chain(warnings.iter().take(MOST_WARNINGS)) {
                p.caveat { (sentence(note)) }
            }
            @if with_problems == 0 { p { "No problem was found in what this run recorded." } }
            .function.titles {
                span.time { "Own time" }
                span { "Function" }
                span.figure { "Compiled" }
                span.figure { "Code" }
            }
            @for position in 0..in_view { (row(position)) }
            @if in_view < rows.len() {
                details {
                    summary { (counted(rows.len() - in_view, "more function")) }
                    @for position in in_view..rows.len() { (row(position)) }
                }
            }
            @if most.is_some() {
                p.legend { @for (class, name) in TIERS { span { i.swatch.(class) {} (name) } } }
            }
        }
    }
}

fn row(row: &Row, section: Option<&Section>, most: Option<f64>) -> Markup {
    let function = &row.function;
    html! {
        .function {
            span.time {
                @if let Some((time, most)) = function.time().zip(most.filter(|most| *most > 0.0)) {
                    b { (percent(time.own)) }
                    span.bar {
                        @for ((class, name), share) in TIERS.into_iter().zip(time.by_tier) {
                            i.(class) style=(format!("width:{:.1}%", 100.0 * share / most)) title={ (name) ": " (percent(share)) } {}
                        }
                    }
                }
            }
            span {
                @match section {
                    Some(section) => a.name href={ "#f" (section.row) } { (text(function.name())) },
                    None => span.name { (text(function.name())) },
                }
                " " span.weak { (text(&function.place().map(|it| it.file_and_line()).unwrap_or_default())) }
            }
            span.figure { @if function.compilation_count() > 0 { (function.compilation_count()) "×" } }
            span.figure { (function.code_size().map(bytes).unwrap_or_default()) }
            @for problem in &row.problems {
                .problem {
                    @match section {
                        Some(section) => (link(problem, section)),
                        None => details { summary { (text(&problem.text)) } (evidence(problem)) },
                    }
                }
            }
        }
    }
}

pub(super) fn notes(
    material: &Material<'_>,
    sections: &[Section],
    left_out: &mut Vec<String>,
) -> Markup {
    let (notes, rest) = material.notes.split_at(material.notes.len().min(MOST_NOTES));
    left_out.extend((!rest.is_empty()).then(|| counted(rest.len(), "more note")));
    let section_of = |placed: &Placed| {
        let label = placed.function.as_ref()?.label();
        sections.iter().find(|it| material.rows[it.row].function.label() == label)
    };
    html! {
        @if !notes.is_empty() {
            section #notes {
                h2 { "Notes" }
                @for placed in notes {
                    .note {
                        @let title = html! { (placed.note.kind()) " " (text(&placed.note.title())) };
                        @match section_of(placed) {
                            Some(section) => a.name href={ "#f" (section.row) }
                                data-show=[section.node_of(placed.graph.as_ref(), placed.nodes.first().copied())] { (title) },
                            None => span.name { (title) },
                        }
                        @if let Some(remark) = &placed.remark { " " span.caveat { (sentence(remark)) } }
                        @for line in placed.note.text.lines().take(MOST_LINES_A_NOTE) { p { (text(line)) } }
                        @if placed.note.text.lines().count() > MOST_LINES_A_NOTE { p { "…" } }
                    }
                }
            }
        }
    }
}
