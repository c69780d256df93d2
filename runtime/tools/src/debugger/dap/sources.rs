//! Sources and places in them, written the way the client has asked for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use seaglass_engine::Source;
use serde_json::{Value as Json, json};

use super::Adapter;
use crate::debugger::client::request::{Answer, Parameters, Refusal};
use crate::debugger::client::url;
use crate::debugger::{Debugger, Position};

#[derive(Default)]
pub(super) struct Conventions {
    lines_start_at_0: bool,
    columns_start_at_0: bool,
    paths_are_uris: bool,
}

/// A source as a client names it. A file need not be loaded yet.
#[derive(Clone)]
pub(super) enum SourceName {
    File(PathBuf),
    Loaded(Arc<Source>),
}

/// An editor may reach a file through another link than the command line did.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl SourceName {
    pub(super) fn read(debugger: &Debugger<'_>, arguments: &Json) -> Result<Self, Refusal> {
        let source = arguments.get("source").unwrap_or(arguments);
        if let Some(number @ 1..) = source.optional::<usize>("sourceReference")? {
            return debugger.source_by_number(number).map(Self::Loaded).ok_or_else(no_such_source);
        }
        let path: &str = source.required("path")?;
        let uri_path = path.strip_prefix("file://").map(percent_decode_str);
        let path = uri_path.map_or(path.into(), |encoded| encoded.decode_utf8_lossy());
        Ok(Self::File(real_path(Path::new(&*path))))
    }

    pub(super) fn means(&self, source: &Arc<Source>) -> bool {
        match self {
            Self::File(path) => source.path().is_some_and(|own| real_path(own) == *path),
            Self::Loaded(loaded) => Arc::ptr_eq(loaded, source),
        }
    }

    fn find(&self, debugger: &Debugger<'_>) -> Option<Arc<Source>> {
        debugger.sources().into_iter().find(|source| self.means(source))
    }
}

impl PartialEq for SourceName {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(own), Self::File(other)) => own == other,
            (name, Self::Loaded(source)) | (Self::Loaded(source), name) => name.means(source),
        }
    }
}

fn no_such_source() -> Refusal {
    Refusal::new("There is no such source")
}

impl Conventions {
    pub(super) fn from_arguments(arguments: &Json) -> Result<Self, Refusal> {
        Ok(Self {
            lines_start_at_0: arguments.optional("linesStartAt1")? == Some(false),
            columns_start_at_0: arguments.optional("columnsStartAt1")? == Some(false),
            paths_are_uris: arguments.optional("pathFormat")? == Some("uri"),
        })
    }

    /// A client opens a file by itself, and asks for the text of any other source.
    pub(super) fn describe(&self, debugger: &Debugger<'_>, source: &Arc<Source>) -> Json {
        let mut described = json!({ "name": source.name() });
        match source.path() {
            Some(_) if self.paths_are_uris => described["path"] = url(source).into(),
            Some(path) => described["path"] = path.to_string_lossy().into(),
            None => described["sourceReference"] = debugger.source_number(source).into(),
        }
        described
    }

    /// Adds a line and a column to an object.
    pub(super) fn place(&self, mut object: Json, position: Position) -> Json {
        object["line"] = (position.line - usize::from(self.lines_start_at_0)).into();
        object["column"] = (position.column - usize::from(self.columns_start_at_0)).into();
        object
    }

    fn position(&self, line: u32, column: Option<u32>) -> Position {
        let column = column.map(|column| column as usize + usize::from(self.columns_start_at_0));
        Position {
            line: line as usize + usize::from(self.lines_start_at_0),
            column: column.unwrap_or(1),
        }
    }

    pub(super) fn position_in(&self, object: &Json) -> Result<Position, Refusal> {
        Ok(self.position(object.required("line")?, object.optional("column")?))
    }
}

impl Adapter {
    pub(super) fn loaded_sources(&self, debugger: &Debugger<'_>) -> Json {
        let sources = debugger.sources();
        let described = sources.iter().map(|source| self.conventions.describe(debugger, source));
        json!({ "sources": described.collect::<Json>() })
    }

    pub(super) fn breakpoint_locations(&self, debugger: &Debugger<'_>, range: &Json) -> Answer {
        let conventions = &self.conventions;
        let start = self.conventions.position_in(range)?;
        let end = conventions.position(
            range.optional("endLine")?.unwrap_or(range.required("line")?),
            range.optional("endColumn")?.or(Some(u32::MAX)),
        );
        let source = SourceName::read(debugger, range)?.find(debugger);
        let positions = source.iter().flat_map(|source| debugger.statement_positions(source));
        let inside = positions.filter(|position| (start..=end).contains(position));
        let described: Json = inside.map(|each| conventions.place(json!({}), each)).collect();
        Ok(json!({ "breakpoints": described }))
    }
}

/// Only what the program has loaded is served, never a file.
pub(super) fn content(debugger: &Debugger<'_>, arguments: &Json) -> Answer {
    let source =
        SourceName::read(debugger, arguments)?.find(debugger).ok_or_else(no_such_source)?;
    Ok(json!({ "content": source.text(), "mimeType": debugger.engine().language().mime_type() }))
}
