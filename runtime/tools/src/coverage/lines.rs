//! From statements to lines. A statement touches every line that it spans.

use std::collections::BTreeMap;

use super::{SourceCoverage, Style};

/// The least and the greatest count among the statements that touch a line.
#[derive(Clone, Copy)]
pub(super) struct Line {
    least: u64,
    most: u64,
}

impl Line {
    /// How often it ran. A line that is not covered has 0, even if part of it ran.
    pub(super) fn count(self, style: Style) -> u64 {
        if self.least > 0 || style.lenient_lines { self.most } else { 0 }
    }

    pub(super) fn mark(self, style: Style) -> char {
        match (self.count(style), self.most) {
            (1.., _) => '+',
            (0, 1..) => 'p',
            (0, 0) => '-',
        }
    }
}

/// The lines that have a statement, by their numbers.
pub(super) fn lines_of(source: &SourceCoverage) -> BTreeMap<usize, Line> {
    let mut lines = BTreeMap::new();
    for statement in source.statements() {
        let (span, count) = (statement.section.span, statement.count);
        let last_byte = span.end.saturating_sub(1).max(span.start);
        for number in statement.section.line()..=source.source.line_at(last_byte) {
            let line = lines.entry(number).or_insert(Line { least: count, most: count });
            *line = Line { least: line.least.min(count), most: line.most.max(count) };
        }
    }
    lines
}
