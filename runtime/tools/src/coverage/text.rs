//! The two reports that are meant for people.

use std::io::{self, Write};

use seaglass_engine::printable;

use super::lines::lines_of;
use super::{Counted, SourceCoverage, Style};

const NARROWEST_PATH: usize = 10;

const HISTOGRAM_LEGEND: &str = "Code coverage histogram.
  Shows what percent of each element was covered during execution";
const DETAILED_LEGEND: &str = "Code coverage per line of code and what percent of each element \
was covered during execution (per source)
  + indicates the line is covered during execution
  - indicates the line is not covered during execution";
const STRICT_LEGEND: &str = "
  p indicates the line is part of a statement that was incidentally covered during execution
    e.g. a not-taken branch of a covered if statement";

struct Table {
    path_width: usize,
    style: Style,
}

impl Table {
    fn new(sources: &[SourceCoverage], style: Style) -> Self {
        let widths = sources.iter().map(|source| source.label().chars().count());
        Self { path_width: widths.fold(NARROWEST_PATH, usize::max), style }
    }

    fn cells(&self, [path, statements, lines, roots]: [&str; 4]) -> String {
        format!(" {path:<0$} |  {statements:>10} |  {lines:>7} |  {roots:>7} ", self.path_width)
    }

    fn header(&self) -> String {
        self.cells(["Path", "Statements", "Lines", "Roots"])
    }

    fn rule(&self) -> String {
        "-".repeat(self.header().len())
    }

    fn row(&self, source: &SourceCoverage) -> String {
        self.cells([
            &source.label(),
            &percentage(source.statements().map(Counted::is_covered)),
            &percentage(lines_of(source).values().map(|line| line.count(self.style) > 0)),
            &percentage(source.roots().map(Counted::is_covered)),
        ])
    }
}

/// Blank if there is nothing to cover.
fn percentage(covered: impl Iterator<Item = bool>) -> String {
    match covered.fold((0_u32, 0_u32), |(hit, all), each| (hit + u32::from(each), all + 1)) {
        (_, 0) => String::new(),
        (hit, all) => format!("{:.2}%", 100.0 * f64::from(hit) / f64::from(all)),
    }
}

pub(super) fn write_histogram(
    sources: &[SourceCoverage],
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let table = Table::new(sources, style);
    let rule = table.rule();
    writeln!(out, "{rule}\n{HISTOGRAM_LEGEND}\n{rule}\n{}\n{rule}", table.header())?;
    sources.iter().try_for_each(|source| writeln!(out, "{}", table.row(source)))?;
    writeln!(out, "{rule}")
}

pub(super) fn write_detailed(
    sources: &[SourceCoverage],
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let table = Table::new(sources, style);
    let rule = table.rule();
    let more = if style.lenient_lines { "" } else { STRICT_LEGEND };
    writeln!(out, "{rule}\n{DETAILED_LEGEND}{more}\n{rule}")?;
    for coverage in sources {
        writeln!(out, "{}\n{}\n", table.header(), table.row(coverage))?;
        let (source, lines) = (&coverage.source, lines_of(coverage));
        for number in 1..=source.line_count() {
            let text = source.line_text(number).unwrap_or_default();
            // What follows the last line break is no line.
            if number < source.line_count() || !text.is_empty() {
                let mark = lines.get(&number).map_or(' ', |line| line.mark(style));
                writeln!(out, "{mark} {}", printable(text))?;
            }
        }
        writeln!(out, "{rule}")?;
    }
    Ok(())
}
