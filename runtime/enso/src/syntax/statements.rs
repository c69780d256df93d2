//! The lines of a block: definitions, signatures and expressions.

use seaglass_engine::Span;

use super::expressions::Nesting;
use super::token::{Item, Line, Token, span_of, words};
use super::tree::{Definition, Kind, Name, Statement, Tree};
use super::{Checked, error};

pub(super) const OUTERMOST: Nesting = Nesting { depth: 0, block: nested_block };

pub(super) fn block(lines: &[Line<'_>], span: Span) -> Checked<Tree> {
    nested_block(lines, span, OUTERMOST)
}

fn nested_block(lines: &[Line<'_>], span: Span, nesting: Nesting) -> Checked<Tree> {
    let mut statements = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let [first, second, ..] = &line[..]
            && let Some(word @ ("type" | "import" | "from")) = first.name()
            && second.name().is_some_and(|name| name.starts_with(char::is_uppercase))
        {
            return error(
                first.span,
                format!("`{word}` can only be used at the top level of a file."),
            );
        }
        match definition(line, nesting)? {
            Some(definition) => statements.push(Statement::Definition(definition)),
            // As a block's value, `x : T` is a checked expression.
            None if is_signature(line) && index + 1 < lines.len() => {}
            None => statements.push(Statement::Expression(nesting.expression(line, span)?)),
        }
    }
    Tree::new(span, Kind::Block(statements))
}

/// The names in `A.B.c`, of which the last may be an operator, and what comes after them.
pub(super) fn path<'a, 'text>(mut items: &'a [Item<'text>]) -> (Vec<Name>, &'a [Item<'text>]) {
    let mut names = Vec::new();
    while let [first, rest @ ..] = items
        && let Some(text) = first.name().or(first.operator())
    {
        names.push(Name::new(text, first.span));
        match rest {
            [dot, next, ..] if dot.is_operator(".") && !dot.is_spaced && !next.is_spaced => {
                items = &rest[1..]
            }
            _ => return (names, rest),
        }
    }
    (names, items)
}

/// Whether it is `name : Type`, which is never checked.
pub(super) fn is_signature(line: &[Item<'_>]) -> bool {
    let (names, rest) = path(line);
    !names.is_empty() && rest.len() > 1 && rest[0].is_operator(":")
}

/// Where a definition's `=` is. One without any space names an argument, except in `x=1`.
fn equals_sign(line: &[Item<'_>]) -> Option<usize> {
    let mut head = line.iter().take_while(|item| item.keyword().is_none()).enumerate();
    let is_spaced = |index: usize| line.get(index).is_none_or(|item| item.is_spaced);
    let spaced = head
        .find(|&(index, item)| item.is_operator("=") && (is_spaced(index) || is_spaced(index + 1)));
    spaced
        .map(|(index, _)| index)
        .or(line.get(1).filter(|second| second.is_operator("=")).map(|_| 1))
}

pub(super) fn definition(line: &[Item<'_>], nesting: Nesting) -> Checked<Option<Definition>> {
    let Some(equals) = equals_sign(line) else { return Ok(None) };
    let (head, sign) = (&line[..equals], line[equals].span);
    let (mut owner, rest) = match head {
        [Item { token: Token::Blank, span, .. }] => (vec![Name::new("_", *span)], &[][..]),
        _ => path(head),
    };
    let is_plain = rest.first().is_none_or(|next| next.is_spaced && !next.is_operator(":"));
    let Some(name) = owner.pop().filter(|name| is_plain && !name.is_capitalised()) else {
        return error(
            span_of(head, sign),
            "Before `=` there must be a name in lower case, and then any parameters.",
        );
    };
    let arrow = rest.iter().position(|item| item.is_operator("->") && item.is_spaced);
    let result =
        arrow.map(|arrow| nesting.expression(&rest[arrow + 1..], rest[arrow].span)).transpose()?;
    Ok(Some(Definition {
        span: span_of(line, sign),
        owner,
        name,
        parameters: parameters(&rest[..arrow.unwrap_or(rest.len())], nesting)?,
        result,
        body: nesting.expression(&line[equals + 1..], sign)?,
    }))
}

/// Outside brackets, a parameter runs to the next space.
pub(super) fn parameters(items: &[Item<'_>], nesting: Nesting) -> Checked<Vec<Tree>> {
    words(items).map(|word| nesting.expression(word, word[0].span)).collect()
}
