//! The report as JSON, with GraalVM's keys.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Counted, FunctionCoverage, SourceCoverage, Style};
use crate::inert_json;

pub(super) fn write(
    sources: &[SourceCoverage],
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let all: Value = sources.iter().map(|each| source(each, style)).collect();
    writeln!(out, "{}", inert_json::to_string(&all))
}

fn source(coverage: &SourceCoverage, style: Style) -> Value {
    let roots: Value = coverage.functions.iter().map(|each| function(each, style)).collect();
    let mut object = json!({ "name": coverage.source.name(), "roots": roots });
    if let Some(path) = coverage.source.path() {
        object["path"] = path.to_string_lossy().into();
    }
    object
}

fn function(coverage: &FunctionCoverage, style: Style) -> Value {
    let mut object = counted(&coverage.root, style);
    object["name"] = (*coverage.name).into();
    // As in GraalVM, a statement that never ran has no count, though a function has.
    let statement = |each: &Counted| {
        counted(each, Style { counts: style.counts && each.is_covered(), ..style })
    };
    object["sections"] = coverage.statements.iter().map(statement).collect();
    object
}

fn counted(code: &Counted, style: Style) -> Value {
    let section = &code.section;
    let [start, end] =
        [section.span.start, section.span.end].map(|at| section.source.utf16_offset(at));
    let (end_line, end_column) = section.end();
    let mut object = json!({
        "covered": code.is_covered(),
        "source_section": {
            "characters": section.text(),
            "start_line": section.line(),
            "start_column": section.column(),
            "end_line": end_line,
            "end_column": end_column,
            "char_index": start,
            "char_end_index": end,
            "char_length": end - start,
        },
    });
    if style.counts {
        object["count"] = code.count.into();
    }
    object
}
