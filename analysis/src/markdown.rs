//! Answers as Markdown for a bug report or a chat, each with the command that leads back to it.
//!
//! Text from a dump or a source stays text: it is in a code span, in a fence, or escaped.

use std::fmt::Write;

use seaglass_formats::{NodeId, escaped};

use crate::findings::Finding;
use crate::listing::{FoldKind, Folding, Listing};
use crate::numbers::{counted, frequency, percent};
use crate::report::Problem;
use crate::run::Function;
use crate::stack::{Stack, WHOLE_FUNCTION_CAVEAT};

/// Of a listing or a stack. The rest are counted.
const MOST_ROWS: usize = 200;
/// A line that is in no fold is copied with so many rows on each side.
const CONTEXT: usize = 5;

/// Where a copy is from.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The folder or the bundle that is open.
    pub run: Option<String>,
    /// The graph's address.
    pub graph: String,
    /// The graph's title.
    pub title: String,
}

impl Origin {
    fn way_back(&self, node: Option<NodeId>) -> String {
        let address =
            node.map_or_else(|| self.graph.clone(), |node| format!("{}:{node}", self.graph));
        way_back(&Vec::from_iter(self.run.as_deref().into_iter().chain([&*address])))
    }
}

/// The shell command that opens the window at these addresses, the last in front.
pub fn view_command(addresses: &[&str]) -> String {
    let dashes = if addresses.iter().any(|it| it.starts_with('-')) { " --" } else { "" };
    let word =
        |address: &&str| format!(" {}", shlex::try_quote(&escaped(address)).unwrap_or_default());
    format!("seaglass view{dashes}{}", addresses.iter().map(word).collect::<String>())
}

/// A problem of the report of the run at this path.
pub fn problem(function: &Function, problem: &Problem, run: &str) -> String {
    let place = problem.place.as_ref().map(|it| format!(" at {}", code(&it.file_and_line())));
    let share = function.time().map(|time| format!(" ({} of the time)", percent(time.own)));
    let [place, share] = [place, share].map(Option::unwrap_or_default);
    let mut text =
        format!("**{}**{place}{share} {}.\n\n", code(function.label()), prose(&problem.text));
    for detail in &problem.details {
        _ = writeln!(text, "- {}", prose(detail));
    }
    let gap = if problem.details.is_empty() { "" } else { "\n" };
    let address = problem.address();
    let back = way_back(&Vec::from_iter([run].into_iter().chain(address.as_deref())));
    format!("{text}{gap}{}\n\n{back}", prose(&problem.advice))
}

/// A finding in a graph.
pub fn finding(finding: &Finding, origin: &Origin) -> String {
    let mut text = format!(
        "**{}** {} in {}\n\n",
        finding.kind.name(),
        code(&finding.title()),
        code(&origin.title)
    );
    let place = Some(finding.place_text()).filter(|place| !place.is_empty());
    let facts = [
        Some(format!("Node {}: {}", finding.node, prose(&finding.remark()))),
        Some(format!("Runs {} times for each entry", prose(&finding.frequency_text()))),
        finding.doubted_rounds().map(|_| {
            let likely = frequency(finding.likely_frequency());
            format!(
                "The rounds of its loop were not measured. With ten, it runs about {likely} times"
            )
        }),
        place.map(|place| format!("From {}", code(&place))),
        finding.interpreter.as_ref().map(|frame| format!("Made by {}", code(&frame.to_string()))),
    ];
    for fact in facts.into_iter().flatten() {
        _ = writeln!(text, "- {fact}");
    }
    format!("{text}\n{}", origin.way_back(Some(finding.node)))
}

/// The stack of a node that has this name.
pub fn stack(stack: &Stack, (id, name): (NodeId, &str), origin: &Origin) -> String {
    let has_guests = stack.rows().iter().any(|row| row.frame.is_guest());
    let rows = stack.rows().iter().map(|row| {
        let indent = if has_guests && !row.frame.is_guest() { "    " } else { "" };
        let times = if row.repeats > 1 { format!(" x{}", row.repeats) } else { String::new() };
        let index = row.bytecode.as_ref().map(|index| format!(", {index}")).unwrap_or_default();
        format!("{indent}{}{times}{index}", row.frame)
    });
    let caveat = stack.has_whole_functions().then(|| format!(" ({WHOLE_FUNCTION_CAVEAT})"));
    format!(
        "Inlining stack of node {id} {} in {}{}:\n\n{}\n{}",
        code(name),
        code(&origin.title),
        caveat.unwrap_or_default(),
        fenced("text", cut(rows.collect())),
        origin.way_back(Some(id))
    )
}

/// A piece of a listing, folded as it is shown: from the first of these lines to the last, or the
/// innermost loop or inlined call round a single one. With no line, all of it.
pub fn listing(listing: &Listing, folding: &Folding, lines: &[usize], origin: &Origin) -> String {
    let (first, last) = (lines.iter().copied().min(), lines.iter().copied().max());
    let piece = match first.zip(last) {
        None => 0..listing.lines().len(),
        Some((first, last)) if first < last => first..last + 1,
        Some((line, _)) => {
            let folds = listing
                .folds()
                .iter()
                .filter(|it| matches!(it.kind, FoldKind::Loop | FoldKind::Call));
            let around =
                folds.rev().find(|it| it.lines.contains(&line) && it.lines.len() <= MOST_ROWS);
            around.map_or(line.saturating_sub(CONTEXT)..line + CONTEXT + 1, |it| it.lines.clone())
        }
    };
    let mut rows = listing.rows(folding);
    rows.retain(|row| piece.contains(&row.line));
    if let Some(row) = rows.iter_mut().find(|row| !row.is_title) {
        row.has_new_place = true;
    }
    let node = lines.first().and_then(|&line| listing.lines().get(line)?.node);
    format!(
        "The code of {}:\n\n{}\n{}",
        code(&origin.title),
        fenced("text", cut(rows.iter().map(|row| listing.row_text(row)).collect())),
        origin.way_back(node)
    )
}

fn way_back(addresses: &[&str]) -> String {
    fenced("sh", vec![view_command(addresses)])
}

fn cut(mut rows: Vec<String>) -> Vec<String> {
    if rows.len() > MOST_ROWS {
        let rest = rows.drain(MOST_ROWS..).count();
        rows.push(format!("… and {}", counted(rest, "more row")));
    }
    rows
}

/// More backticks than the text has in a row.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn fenced(language: &str, rows: Vec<String>) -> String {
    let text: String =
        rows.iter().map(|row| format!("{}\n", escaped(&row.replace('\t', " ")))).collect();
    let fence = backticks(&text, 3);
    format!("{fence}{language}\n{text}{fence}\n")
}

fn code(text: &str) -> String {
    let (text, ticks) = (escaped(text), backticks(text, 1));
    let padding = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// An underscore between two letters means nothing, and is far too common to escape.
fn prose(text: &str) -> String {
    let letters: Vec<char> = escaped(text).chars().collect();
    let is_in_word = |at: usize| {
        [at.wrapping_sub(1), at + 1]
            .iter()
            .all(|&it| letters.get(it).is_some_and(|it| it.is_alphanumeric()))
    };
    let mut safe = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_markup = "\\`*[]<>&~|#$".contains(letter) || (letter == '_' && !is_in_word(at));
        safe.extend(is_markup.then_some('\\').into_iter().chain([letter]));
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_span_its_fence_or_its_sentence() {
        assert_eq!(code("a`` <b>\n"), "``` a`` <b>\\n ```");
        assert_eq!(fenced("text", vec!["````\n# x".into()]), "`````text\n````\\n# x\n`````\n");
        assert_eq!(prose("total_tax _a_ <b> [c](d)"), r"total_tax \_a\_ \<b\> \[c\](d)");
    }

    #[test]
    fn a_shell_reads_the_address_as_one_word() {
        let address = "-it's $(a) `b` [c].bgv:3:4";
        assert_eq!(
            shlex::split(&view_command(&[address])).unwrap(),
            ["seaglass", "view", "--", address]
        );
    }
}
