//! The report as text: one screen, or all of it.

use std::io;

use anstyle::Style;
use seaglass_analysis::numbers::{bytes, percent};
use seaglass_analysis::report::{Problem, Report, Row};
use unicode_width::UnicodeWidthStr;

use crate::terminal::{Output, counted, escaped, style};

const COLUMNS: usize = 120;
const LINES: usize = 50;
/// On one screen, a problem's words and a note get so many lines.
const LINES_EACH: usize = 2;
/// How many functions with no problem are shown, if there is room, and the share that they need.
const MOST_HEALTHY: usize = 5;
const LEAST_SHARE: f64 = 0.01;
const NAME_WIDTH: usize = 70;
const INDENT: &str = "        ";

type Line = (Style, String);

pub(super) fn print(
    output: &mut Output,
    report: &Report,
    rows: &[&Row],
    is_full: bool,
) -> io::Result<()> {
    let most = if is_full { usize::MAX } else { LINES_EACH };
    let columns = Columns::of(report);
    let mut lines =
        vec![(style::PLAIN, report.totals().to_owned()), blank(), (style::FAINT, columns.titles())];
    let mut ending = Vec::new();
    for note in report.notes() {
        ending.extend(wrapped(style::FAINT, "Note: ", note, most));
    }
    if is_full {
        lines.extend(rows.iter().flat_map(|row| row_lines(row, &columns, None)));
    } else {
        let (mut advised, mut shown, mut healthy) = (Vec::new(), 0, 0);
        let mut last_share = None;
        for row in rows {
            healthy += usize::from(row.problems.is_empty());
            let is_dull = healthy > MOST_HEALTHY || row.share().is_some_and(|it| it < LEAST_SHARE);
            let more = row_lines(row, &columns, Some(&mut advised));
            if lines.len() + more.len() + ending.len() + 3 > LINES {
                break;
            }
            if !(row.problems.is_empty() && is_dull) {
                // The healthy functions start again from the largest share.
                lines.extend((row.share() > last_share && shown > 0).then(blank));
                last_share = row.share();
                lines.extend(more);
                shown += usize::from(!row.problems.is_empty());
            }
        }
        let with_problems = rows.iter().filter(|row| !row.problems.is_empty()).count();
        let last = match with_problems - shown {
            _ if with_problems == 0 => {
                "No problem was found. --all lists every function.".to_owned()
            }
            0 => "--function NAME gives the evidence and its addresses, and --all every function."
                .to_owned(),
            more => format!(
                "Not shown: {} with problems. See --all and --function NAME.",
                counted(more, "function")
            ),
        };
        ending.push((style::FAINT, last));
    }
    lines.extend((!ending.is_empty()).then(blank));
    lines.iter().chain(&ending).try_for_each(|(style, line)| output.line(*style, line.trim_end()))
}

fn blank() -> Line {
    (style::PLAIN, String::new())
}

/// Which columns the run can fill.
struct Columns {
    has_time: bool,
    has_code: bool,
}

impl Columns {
    fn of(report: &Report) -> Self {
        let any = |test: fn(&Row) -> bool| report.rows().iter().any(test);
        Self {
            has_time: any(|it| it.share().is_some()),
            has_code: any(|it| it.function.code_size().is_some()),
        }
    }

    fn titles(&self) -> String {
        self.line("time", "function", ["interp", "tier 1", "tier 2"], "compiled", "code")
    }

    fn line(&self, share: &str, name: &str, tiers: [&str; 3], count: &str, code: &str) -> String {
        let padding = " ".repeat(NAME_WIDTH.saturating_sub(name.width()));
        let share = if self.has_time { share } else { "" };
        let tiers = tiers.map(|tier| format!("{tier:>8}")).concat();
        let tiers = if self.has_time { &*tiers } else { "" };
        let code = if self.has_code { code } else { "" };
        format!("{share:>5}  {name}{padding}{tiers}{count:>10}{code:>9}")
    }
}

/// With the advice that has been given, it is for one screen, and gives none of that again.
fn row_lines<'a>(
    row: &'a Row,
    columns: &Columns,
    mut advised: Option<&mut Vec<&'a str>>,
) -> Vec<Line> {
    let function = &row.function;
    let place =
        function.place().map(|place| format!("  {}", place.file_and_line())).unwrap_or_default();
    let name = escaped(&format!("{}{place}", function.name())).into_owned();
    let name = if advised.is_some() { cut(name, NAME_WIDTH) } else { name };
    let written = |share: f64| if share > 0.0 { percent(share) } else { String::new() };
    let tiers = function.time().unwrap_or_default().by_tier.map(written);
    let count =
        Some(function.compilation_count()).filter(|count| *count > 0).map(|it| it.to_string());
    let heading = columns.line(
        &row.share().map(percent).unwrap_or_default(),
        &name,
        tiers.each_ref().map(String::as_str),
        &count.unwrap_or_default(),
        &function.code_size().map(bytes).unwrap_or_default(),
    );
    let mut lines =
        vec![(if row.problems.is_empty() { style::PLAIN } else { style::HEADING }, heading)];
    for problem in &row.problems {
        let most = if advised.is_some() { LINES_EACH } else { usize::MAX };
        lines.extend(wrapped(style::PLAIN, &format!("{INDENT}- "), &problem.text, most));
        if advised.as_ref().is_none_or(|advised| !advised.contains(&&*problem.advice)) {
            lines.extend(wrapped(style::FAINT, &format!("{INDENT}  "), &problem.advice, most));
        }
        match &mut advised {
            Some(advised) => advised.push(&problem.advice),
            None => lines.extend(evidence(problem)),
        }
    }
    lines
}

fn evidence(problem: &Problem) -> Vec<Line> {
    let lead = format!("{INDENT}    ");
    let cost = problem.cost.map(|cost| format!("estimated at {} of the run", percent(cost)));
    let details = cost.iter().chain(&problem.details);
    let mut lines: Vec<Line> =
        details.flat_map(|it| wrapped(style::PLAIN, &lead, it, usize::MAX)).collect();
    // An address is for copying, so it stays whole.
    let event = problem.event.as_ref().map(|it| format!("{}:{}", it.path().display(), it.line()));
    lines.extend(
        problem.address().into_iter().chain(event).map(|it| (style::ID, format!("{lead}{it}"))),
    );
    lines
}

/// The text after a lead, in at most so many lines.
fn wrapped(style: Style, lead: &str, text: &str, most: usize) -> Vec<Line> {
    let (text, indent) = (escaped(text), " ".repeat(lead.len()));
    let options = textwrap::Options::new(COLUMNS).initial_indent(lead).subsequent_indent(&indent);
    let mut lines: Vec<String> =
        textwrap::wrap(&text, options).into_iter().map(Into::into).collect();
    if lines.len() > most {
        lines.truncate(most);
        let last = lines.pop().map(|last| cut(last + " …", COLUMNS));
        lines.extend(last);
    }
    lines.into_iter().map(|line| (style, line)).collect()
}

fn cut(text: String, width: usize) -> String {
    if text.width() <= width {
        return text;
    }
    let word = textwrap::core::Word::from(&text);
    word.break_apart(width - 1).next().map(|start| format!("{}…", start.word)).unwrap_or_default()
}
