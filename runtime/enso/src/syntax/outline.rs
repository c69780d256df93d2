//! The types and methods of a source, for an editor.

use seaglass_engine::{Declared, DeclaredKind, Source, Span};

use super::token::{Line, span_of};
use super::tree::{Declaration, Definition, Name};
use super::{declarations, dotted, join, layout, lexer};

/// How many lines that do not even split into tokens are passed over.
const MOST_BAD_LINES: usize = 8;

/// Each declaration is parsed by itself, so one that does not parse is all that is missing.
pub fn outline(source: &Source) -> Vec<Declared> {
    let mut text = source.text().to_owned();
    for _ in 0..=MOST_BAD_LINES {
        let fault = match lexer::lines(&text).and_then(layout::nest) {
            Ok(lines) => return lines.iter().filter_map(declared).collect(),
            Err(fault) => fault.span.start,
        };
        let Some(line) = source.line_span(source.line_at(fault)) else { break };
        text.replace_range(line.start..line.end, &" ".repeat(line.end - line.start));
    }
    Vec::new()
}

fn declared(line: &Line<'_>) -> Option<Declared> {
    match declarations::module(std::slice::from_ref(line)).ok()?.pop()? {
        Declaration::Import(_) => None,
        Declaration::Method(method) if method.owner.is_empty() => {
            Some(defined(DeclaredKind::Function, &method))
        }
        Declaration::Method(method) => Some(defined(DeclaredKind::Method, &method)),
        Declaration::Type(declaration) => {
            let mut declared =
                named(DeclaredKind::Type, &declaration.name, span_of(line, line[0].span));
            let constructors = declaration
                .constructors
                .iter()
                .map(|it| named(DeclaredKind::Constructor, &it.name, it.span));
            let methods = declaration.methods.iter().map(|it| defined(DeclaredKind::Method, it));
            declared.members = constructors.chain(methods).collect();
            declared.members.sort_by_key(|member| member.span);
            Some(declared)
        }
    }
}

fn defined(kind: DeclaredKind, definition: &Definition) -> Declared {
    let Definition { owner, name, span, .. } = definition;
    let name_span = join(owner.first().unwrap_or(name).span, name.span);
    let path = [&owner[..], std::slice::from_ref(name)].concat();
    named(kind, &Name::new(&dotted(&path), name_span), *span)
}

fn named(kind: DeclaredKind, name: &Name, span: Span) -> Declared {
    Declared::new(kind, &*name.text, name.span, span)
}
