//! Syntax errors and outlines, for the languages that Seaglass runs.

use std::sync::Arc;

use lsp_types::{Diagnostic, DiagnosticSeverity, DocumentSymbol, Position, Range, SymbolKind};
use seaglass_engine::{Declared, DeclaredKind, Source, Span};

use super::document::{Document, column_of};
use crate::run::{FrontEnd, Language};

/// A larger file is not parsed at each keystroke.
const MOST_BYTES: usize = 4 << 20;

fn parser_of(document: &Document) -> Option<(&'static dyn FrontEnd, Arc<Source>)> {
    let ending = document.path.as_ref().and_then(|path| path.extension()?.to_str());
    let language = Language::named(&document.language).or_else(|| Language::named(ending?))?;
    (document.text.len() <= MOST_BYTES)
        .then(|| (language.front_end(), Source::new("", None, &*document.text)))
}

/// The first, which is all that the parsers find.
pub(super) fn error(document: &Document) -> Option<Diagnostic> {
    let (front_end, source) = parser_of(document)?;
    let error = front_end.check(&source).err()?;
    let section = error.stack().iter().find_map(|entry| entry.section.as_ref());
    let message = error.to_string();
    Some(Diagnostic {
        range: range_of(&source, section.map(|it| it.span).unwrap_or_default()),
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some("seaglass".to_owned()),
        // The editor shows the place itself.
        message: message.split_once(": error: ").map_or(&*message, |(_, rest)| rest).to_owned(),
        ..Diagnostic::default()
    })
}

pub(super) fn outline(document: &Document) -> Option<Vec<DocumentSymbol>> {
    let (front_end, source) = parser_of(document)?;
    Some(symbols(&source, front_end.outline(&source)))
}

fn symbols(source: &Source, declared: Vec<Declared>) -> Vec<DocumentSymbol> {
    let symbol = |declared: Declared| {
        #[expect(deprecated, reason = "the field has to be given")]
        DocumentSymbol {
            name: declared.name,
            kind: match declared.kind {
                DeclaredKind::Type => SymbolKind::STRUCT,
                DeclaredKind::Constructor => SymbolKind::CONSTRUCTOR,
                DeclaredKind::Method => SymbolKind::METHOD,
                _ => SymbolKind::FUNCTION,
            },
            range: range_of(source, declared.span),
            selection_range: range_of(source, declared.name_span),
            children: Some(symbols(source, declared.members)),
            detail: None,
            tags: None,
            deprecated: None,
        }
    };
    declared.into_iter().map(symbol).collect()
}

fn range_of(source: &Source, span: Span) -> Range {
    let [start, end] = [span.start, span.end].map(|offset| {
        let line = source.line_at(offset);
        let start = source.line_span(line).map_or(offset, |it| it.start).min(source.text().len());
        Position::new(
            line as u32 - 1,
            column_of(&source.text()[start..], offset.saturating_sub(start)),
        )
    });
    Range::new(start, end)
}
