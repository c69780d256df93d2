//! The top level of a file: imports, types and methods.

use std::rc::Rc;

use super::statements::{OUTERMOST, definition, is_signature, parameters, path};
use super::token::{Item, Line, Token, span_of};
use super::tree::{
    ConstructorDeclaration, Declaration, Definition, Import, Imported, Name, TypeDeclaration,
};
use super::{Checked, error, outside_core};

pub(super) fn module(lines: &[Line<'_>]) -> Checked<Vec<Declaration>> {
    let mut declarations = Vec::new();
    for line in lines.iter().filter_map(|line| without_private(line)) {
        let span = span_of(line, line[0].span);
        let second = line.get(1).and_then(Item::name);
        declarations.extend(match (line[0].name(), second) {
            (Some("import" | "from"), _) => Some(Declaration::Import(import(line)?)),
            (Some("type"), _) => Some(Declaration::Type(type_declaration(line)?)),
            (Some("export"), Some(_)) => return outside_core(span, "An `export`"),
            (Some("polyglot"), Some(language)) => {
                let (names, _) = path(line.get(3..).unwrap_or_default());
                return outside_core(
                    span,
                    &format!("`polyglot {language} import {}`", dotted(&names)),
                );
            }
            _ => method(line)?.map(Declaration::Method),
        });
    }
    Ok(declarations)
}

/// `None` if the line holds nothing else.
fn without_private<'a, 'text>(line: &'a [Item<'text>]) -> Option<&'a [Item<'text>]> {
    Some(&line[usize::from(line[0].name() == Some("private"))..]).filter(|rest| !rest.is_empty())
}

pub(crate) fn dotted(names: &[Name]) -> String {
    names.iter().map(|name| &*name.text).collect::<Vec<_>>().join(".")
}

/// `None` for a signature.
fn method(line: &[Item<'_>]) -> Checked<Option<Rc<Definition>>> {
    let span = span_of(line, line[0].span);
    match line {
        [Item { token: Token::Annotation(name), span, .. }, ..] => {
            return outside_core(*span, &format!("The annotation `@{name}` on a definition"));
        }
        [first, language, name, ..] if first.name() == Some("foreign") => {
            if let Some((language, name)) = language.name().zip(name.name()) {
                return outside_core(
                    first.span,
                    &format!("The function `foreign {language} {name}`"),
                );
            }
        }
        _ => {}
    }
    match definition(line, OUTERMOST)? {
        Some(Definition { name, .. }) if &*name.text == "from" => {
            outside_core(name.span, "A conversion with `from`")
        }
        Some(method) => Ok(Some(Rc::new(method))),
        None if is_signature(line) => Ok(None),
        None => error(
            span,
            "Expected a definition. An expression must be inside a method, such as `main`.",
        ),
    }
}

fn import(line: &[Item<'_>]) -> Checked<Import> {
    let span = span_of(line, line[0].span);
    let (path, rest) = path(&line[1..]);
    let words: Vec<&str> = rest.iter().map(|item| item.name().unwrap_or_default()).collect();
    let names = match (line[0].name(), &words[..]) {
        _ if path.is_empty() => None,
        (Some("import"), []) => Some(Imported::Last { alias: None }),
        (Some("import"), ["as", _]) => {
            name_list(&rest[1..]).map(|mut alias| Imported::Last { alias: alias.pop() })
        }
        (Some("from"), ["export", ..]) => return outside_core(span, "An `export`"),
        (Some("from"), ["import", "all"]) => Some(Imported::All { hiding: Vec::new() }),
        (Some("from"), ["import", "all", "hiding", ..]) => {
            name_list(&rest[3..]).map(|hiding| Imported::All { hiding })
        }
        (Some("from"), ["import", ..]) => name_list(&rest[1..]).map(Imported::Only),
        _ => None,
    };
    let Some(names) = names else {
        return error(
            span,
            "An import is written `import A.B`, `from A.B import all` or `from A.B import C, D`.",
        );
    };
    Ok(Import { path, names })
}

fn name_list(items: &[Item<'_>]) -> Option<Vec<Name>> {
    let name = |part: &[Item<'_>]| match part {
        [only] => Some(Name::new(only.name()?, only.span)),
        _ => None,
    };
    items.split(|item| item.is_operator(",")).map(name).collect()
}

/// A line's items, and the lines of its block.
fn split_block<'a, 'text>(line: &'a [Item<'text>]) -> (&'a [Item<'text>], &'a [Line<'text>]) {
    match line {
        [head @ .., Item { token: Token::Block(lines), .. }] => (head, lines),
        _ => (line, &[]),
    }
}

fn capitalised(item: Option<&Item<'_>>) -> Option<Name> {
    Some(Name::new(item?.name()?, item?.span)).filter(Name::is_capitalised)
}

fn type_declaration(line: &[Item<'_>]) -> Checked<TypeDeclaration> {
    let (head, members) = split_block(line);
    let Some(name) = capitalised(head.get(1)) else {
        return error(
            span_of(head, line[0].span),
            "A type needs a name that starts with a capital.",
        );
    };
    let mut declaration = TypeDeclaration {
        name,
        parameters: Vec::new(),
        constructors: Vec::new(),
        methods: Vec::new(),
    };
    for parameter in parameters(&head[2..], OUTERMOST)? {
        declaration.parameters.extend(parameter.as_parameter()?.name.cloned());
    }
    for member in members.iter().filter_map(|line| without_private(line)) {
        if member[0].name() == Some("type") && capitalised(member.get(1)).is_some() {
            return error(
                member[0].span,
                "Types do not nest. A constructor is written without `type`.",
            );
        }
        match capitalised(member.first()) {
            Some(name) if member.get(1).is_some_and(|next| !next.is_spaced) => {
                return error(
                    name.span,
                    "A method inside a type is written without a type's name before it.",
                );
            }
            Some(name) => declaration.constructors.push(Rc::new(constructor(name, member)?)),
            None => declaration.methods.extend(method(member)?),
        }
    }
    Ok(declaration)
}

fn constructor(name: Name, line: &[Item<'_>]) -> Checked<ConstructorDeclaration> {
    let (head, lines) = split_block(line);
    let mut fields = parameters(&head[1..], OUTERMOST)?;
    for line in lines {
        fields.push(OUTERMOST.expression(line, name.span)?);
    }
    Ok(ConstructorDeclaration { span: span_of(line, name.span), name, fields })
}
