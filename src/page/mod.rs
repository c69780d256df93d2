//! The report as one HTML file, which needs no network and no Seaglass.
//!
//! `maud` escapes all that goes in, and no text of the run is ever part of a script or a style. The
//! script only ties the panes together, by their `data-` attributes.

mod code;
mod function;
mod listing;
mod picture;
mod source;
mod summary;
mod timeline;

use std::collections::BTreeSet;
use std::sync::Arc;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use seaglass_analysis::notebook::Placed;
use seaglass_analysis::report::{Report, Row};
use seaglass_analysis::run::Run;
use seaglass_analysis::source::Sources;
use seaglass_analysis::words;
use seaglass_formats::{Progress, escaped};

use self::function::Section;
use crate::terminal::counted;

/// Small enough to attach to a bug report. A function that would pass it is left out.
const MOST_BYTES: usize = 4_500_000;
/// How many functions are shown in full, unless they were named, and the share that a healthy one needs.
const MOST_LEADING: usize = 8;
const LEAST_SHARE: f64 = 0.02;
/// Of a name, a sentence or a line of source.
const MOST_CHARACTERS: usize = 500;
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// What a page is made of.
pub(crate) struct Material<'a> {
    pub(crate) title: String,
    pub(crate) run: &'a Run,
    pub(crate) report: &'a Report,
    pub(crate) rows: &'a [&'a Row],
    /// Whether the user chose the rows, so that each is to be shown in full.
    pub(crate) are_chosen: bool,
    /// Nothing if they are to be left out.
    pub(crate) sources: Option<Arc<Sources>>,
    pub(crate) notes: &'a [Placed],
}

pub(crate) struct Page {
    pub(crate) html: String,
    /// The source files that it has lines of.
    pub(crate) quoted: BTreeSet<String>,
    pub(crate) left_out: Vec<String>,
}

pub(crate) fn write(material: &Material<'_>, progress: &Progress) -> Page {
    let (mut left_out, mut quoted) = (Vec::new(), BTreeSet::new());
    let mut contents = BTreeSet::new();
    let timeline = timeline::section(material, &[], &mut Vec::new());
    let overview = summary::table(material, &[], &mut Vec::new()).0.len() + timeline.0.len();
    let sections = sections(material, MOST_BYTES.saturating_sub(overview), progress, &mut left_out);
    let table = summary::table(material, &sections, &mut left_out);
    let timeline = timeline::section(material, &sections, &mut left_out);
    let notes = summary::notes(material, &sections, &mut left_out);
    for section in &sections {
        left_out.extend_from_slice(&section.left_out);
        let new = section.quoted.iter().filter(|(content, _)| contents.insert(*content));
        quoted.extend(new.map(|(_, place)| place.clone()));
    }
    left_out.extend(material.sources.is_none().then(|| "all source text, as was asked".to_owned()));
    left_out.push(
        "every other compilation and phase, and the machine code: a bundle has those".to_owned(),
    );

    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (text(&material.title)) " - Seaglass" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                (header(material, &sections))
                main {
                    (table) (notes) (timeline)
                    @for section in &sections { (section.markup) }
                    (footer(&left_out, &quoted))
                }
                script type="module" { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    Page { html: page.into_string(), quoted, left_out }
}

fn sections(
    material: &Material<'_>,
    mut room: usize,
    progress: &Progress,
    left_out: &mut Vec<String>,
) -> Vec<Section> {
    let leads = |row: &Row| {
        let is_warm =
            row.share().map_or(!row.function.current().is_empty(), |it| it >= LEAST_SHARE);
        material.are_chosen || !row.problems.is_empty() || is_warm
    };
    let most = if material.are_chosen { summary::MOST_ROWS } else { MOST_LEADING };
    let leading =
        material.rows.iter().enumerate().filter(|(_, row)| leads(row)).take(summary::MOST_ROWS);
    progress.expect(leading.clone().count().min(most) as u64);
    let all = leading.map(|(position, row)| Section::new(material, position, row));
    let mut sections = Vec::new();
    for section in all.filter(|section| !section.is_bare()).take(most) {
        let Some(rest) = room.checked_sub(section.markup.0.len()) else { break };
        room = rest;
        sections.push(section);
        progress.advance(1);
    }
    let others = material.rows.len() - sections.len();
    left_out.extend((others > 0).then(|| {
        format!(
            "the source, code and picture of {}: --function NAME gives any",
            counted(others, "more function")
        )
    }));
    sections
}

fn header(material: &Material<'_>, sections: &[Section]) -> Markup {
    html! {
        header {
            a.name href="#report" { (text(&material.title)) }
            nav {
                a href="#report" { "Report" }
                a href="#timeline" { "Timeline" }
                @for section in sections {
                    a.code href={ "#f" (section.row) } { (text(material.rows[section.row].function.label())) }
                }
            }
            button #theme type="button" { "Light or dark" }
        }
    }
}

fn footer(left_out: &[String], quoted: &BTreeSet<String>) -> Markup {
    html! {
        section #left-out {
            h2 { "Left out" }
            ul { @for what in left_out { li { (sentence(what)) } } }
            @if !quoted.is_empty() {
                h2 { "Sources quoted" }
                ul.code { @for file in quoted { li { (text(file)) } } }
            }
            p.weak { "Made by Seaglass " (env!("CARGO_PKG_VERSION")) "." }
        }
    }
}

/// Text of the run, cut to a sane length, with nothing in it that would reorder or hide other text.
fn text(raw: &str) -> String {
    escaped(&words::shortened(raw, MOST_CHARACTERS).replace('\t', "    ")).into_owned()
}

fn sentence(raw: &str) -> String {
    words::sentence(&text(raw))
}
