//! A listing as rows in nested `details`, which fold with no script.

use maud::{Markup, PreEscaped, html};
use seaglass_analysis::listing::{Fold, Folding, Line, Row, Token};

use super::code::Code;
use super::picture::Drawing;
use super::source::Excerpts;
use super::{MOST_CHARACTERS, text};
use crate::terminal::counted;

const MOST_ROWS: usize = 2000;
/// Browsers flatten elements that nest far deeper.
const DEEPEST: usize = 60;

pub(super) fn rows(
    code: &Code,
    drawing: &Drawing,
    excerpts: &Excerpts,
    left_out: &mut Vec<String>,
) -> Markup {
    let listing = &code.listing;
    let is_small = listing.lines().len() <= MOST_ROWS;
    let mut rows = listing.rows(&if is_small { Folding::open() } else { Folding::default() });
    rows.truncate(MOST_ROWS);
    let unshown = listing.lines().len() - rows.iter().filter(|row| !row.is_title).count();
    left_out.extend((unshown > 0).then(|| format!("{} of the listing", counted(unshown, "line"))));

    let (mut html, mut ends) = (String::new(), Vec::new());
    for row in &rows {
        while ends.pop_if(|end| *end <= row.line).is_some() {
            html += "</details>";
        }
        let line = &listing.lines()[row.line];
        let fold = row.fold.map(|(fold, is_folded)| (&listing.folds()[fold], is_folded));
        let own = match fold.filter(|_| row.is_title) {
            Some((fold, _)) => title(fold, line),
            None => line_row(code, drawing, excerpts, row),
        };
        let Some((fold, _)) = fold.filter(|(_, is_folded)| !is_folded && ends.len() < DEEPEST)
        else {
            html += &own.0;
            continue;
        };
        ends.push(fold.lines.end);
        html += if fold.starts_folded { "<details>" } else { "<details open>" };
        html += &match row.is_title || fold.has_heading() {
            true => html! { summary { (own) } }.0,
            false => html! { summary { (title(fold, line)) } (own) }.0,
        };
    }
    if rows.is_empty() {
        return html! { p.weak { "This graph has no control flow to list." } };
    }
    PreEscaped(html + &"</details>".repeat(ends.len()))
}

fn indent(line: &Line) -> Markup {
    html! { span.arrow style={ "--depth:" (line.depth.min(DEEPEST)) } {} }
}

fn title(fold: &Fold, first: &Line) -> Markup {
    html! {
        .line.title {
            span.number {} span.times { (first.frequency_text()) } (indent(first))
            (text(&fold.title)) span.remark { (text(&fold.counts)) }
        }
    }
}

fn line_row(code: &Code, drawing: &Drawing, excerpts: &Excerpts, row: &Row) -> Markup {
    let line = &code.listing.lines()[row.line];
    let mut nodes = line.node.iter().chain(line.nodes.iter().rev());
    html! {
        .line.suspect[line.problem.is_some()] data-row=(row.line)
            data-node=[nodes.find_map(|&node| drawing.box_of(node))]
            data-at=[line.place.as_ref().and_then(|place| excerpts.key_of(place))]
            title=[line.problem.as_deref().map(text)] {
            span.number { (row.line + 1) } span.times { (line.frequency_text()) } (indent(line))
            (coloured(line))
            span.remark { (text(&code.listing.remark(row))) }
            span.remark { (text(&code.listing.place_text(row))) }
        }
    }
}

fn coloured(line: &Line) -> Markup {
    if line.text.len() > MOST_CHARACTERS {
        return html! { (text(&line.text)) };
    }
    let piece = |range| text(line.text.get(range).unwrap_or_default());
    let gaps = std::iter::once(0).chain(line.spans.iter().map(|span| span.range.end));
    html! {
        @for (done, span) in gaps.zip(&line.spans) {
            (piece(done..span.range.start))
            @match class_of(span.token) {
                Some(class) => span.(class) { (piece(span.range.clone())) },
                None => (piece(span.range.clone())),
            }
        }
        (piece(line.spans.last().map_or(0, |span| span.range.end)..line.text.len()))
    }
}

fn class_of(token: Token) -> Option<&'static str> {
    match token {
        Token::Keyword => Some("keyword"),
        Token::Literal => Some("literal"),
        Token::Type => Some("type"),
        Token::Function => Some("call"),
        _ => None,
    }
}
