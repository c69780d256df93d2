//! Sources, which this protocol calls scripts, and places in them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use regex::RegexBuilder;
use seaglass_engine::Source;
use serde_json::{Value as Json, json};

use super::{CONTEXT_ID, DevTools, id_in};
use crate::debugger::client::request::{Answer, Parameters, Refusal};
use crate::debugger::client::url;
use crate::debugger::{Debugger, Position};

pub(super) fn location(debugger: &Debugger<'_>, source: &Arc<Source>, position: Position) -> Json {
    json!({
        "scriptId": debugger.source_number(source).to_string(),
        "lineNumber": position.line - 1,
        "columnNumber": position.column - 1,
    })
}

pub(super) fn position_in(parameters: &Json) -> Result<Position, Refusal> {
    let line: u32 = parameters.required("lineNumber")?;
    let column: u32 = parameters.optional("columnNumber")?.unwrap_or(0);
    Ok(Position { line: line as usize + 1, column: column as usize + 1 })
}

pub(super) fn script_in(
    debugger: &Debugger<'_>,
    parameters: &Json,
) -> Result<Arc<Source>, Refusal> {
    let source = debugger.source_by_number(id_in(parameters, "scriptId")?);
    source.ok_or_else(|| Refusal::new("There is no such script"))
}

impl DevTools {
    pub(super) fn announce(&self, debugger: &Debugger<'_>, source: &Arc<Source>) {
        let (text, mut hasher) = (source.text(), DefaultHasher::new());
        text.hash(&mut hasher);
        let end = Position::at(source, text.len());
        let script = json!({
            "scriptId": debugger.source_number(source).to_string(),
            "url": url(source),
            "startLine": 0,
            "startColumn": 0,
            "endLine": end.line - 1,
            "endColumn": end.column - 1,
            "length": source.utf16_offset(text.len()),
            "hash": format!("{:016x}", hasher.finish()),
            "executionContextId": CONTEXT_ID,
        });
        self.emit("Debugger.scriptParsed", script);
    }

    pub(super) fn script_source(&mut self, debugger: &Debugger<'_>, parameters: &Json) -> Answer {
        Ok(json!({ "scriptSource": script_in(debugger, parameters)?.text() }))
    }

    pub(super) fn possible_breakpoints(&mut self, debugger: &Debugger<'_>, range: &Json) -> Answer {
        let source = script_in(debugger, &range["start"])?;
        let start = position_in(&range["start"])?;
        let end = range.get("end").map(position_in).transpose()?;
        let positions = debugger.statement_positions(&source).into_iter();
        let inside = positions.filter(|&each| start <= each && end.is_none_or(|end| each < end));
        let locations: Json = inside.map(|each| location(debugger, &source, each)).collect();
        Ok(json!({ "locations": locations }))
    }

    pub(super) fn search_in_content(&mut self, debugger: &Debugger<'_>, search: &Json) -> Answer {
        let source = script_in(debugger, search)?;
        let query = search.required::<String>("query")?;
        let is_regex = search.optional("isRegex")? == Some(true);
        let pattern = RegexBuilder::new(&if is_regex { query } else { regex::escape(&query) })
            .case_insensitive(search.optional("caseSensitive")? != Some(true))
            .build()
            .map_err(|error| Refusal::invalid("query", error))?;
        let lines = (1..).map_while(|line| source.line_text(line)).enumerate();
        let matches: Json = lines
            .filter(|(_, text)| pattern.is_match(text))
            .map(|(line, text)| json!({ "lineNumber": line, "lineContent": text }))
            .collect();
        Ok(json!({ "result": matches }))
    }
}
