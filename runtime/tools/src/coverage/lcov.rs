//! The report as an LCOV tracefile.

use std::io::{self, Write};

use super::lines::lines_of;
use super::{SourceCoverage, Style};

/// Sources with no file are left out, because `genhtml` stops at one that it cannot open.
pub(super) fn write(
    sources: &[SourceCoverage],
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut files = sources.iter().filter(|coverage| coverage.source.path().is_some());
    files.try_for_each(|coverage| write_record(coverage, style, out))
}

fn write_record(coverage: &SourceCoverage, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let shown = |count: u64| if style.counts { count } else { count.min(1) };
    writeln!(out, "TN:\nSF:{}", coverage.label())?;
    for function in &coverage.functions {
        writeln!(out, "FN:{},{}", function.root.section.line(), function.name)?;
    }
    for function in &coverage.functions {
        writeln!(out, "FNDA:{},{}", shown(function.root.count), function.name)?;
    }
    let called = coverage.roots().filter(|root| root.is_covered()).count();
    writeln!(out, "FNF:{}\nFNH:{called}", coverage.functions.len())?;

    let lines = lines_of(coverage);
    for (number, line) in &lines {
        writeln!(out, "DA:{number},{}", shown(line.count(style)))?;
    }
    let hit = lines.values().filter(|line| line.count(style) > 0).count();
    writeln!(out, "LF:{}\nLH:{hit}\nend_of_record", lines.len())
}
