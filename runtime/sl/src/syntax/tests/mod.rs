//! Tests of the front end. Most compare a program with a one-line print of its tree or error.

mod errors;
mod robustness;
mod trees;

use super::tree::{Block, Expression, ExpressionKind, Function, StatementKind};
use super::{SyntaxError, parse};

/// Parses `input`, which is the body of `main` unless it is empty or mentions `function`.
///
/// A slot prints as `#0`. An error prints as its message, then `@` and the input from there on.
#[track_caller]
fn check(input: &str, expect: &str) {
    let is_file = input.is_empty() || input.contains("function");
    let text = if is_file { input.to_owned() } else { format!("function main() {{{input}}}") };
    let actual = match parse(&text) {
        Ok(functions) if is_file => joined(&functions, show_function),
        Ok(functions) => show_statements(&functions[0].body),
        Err(error) => show_error(&text, &error),
    };
    assert_eq!(actual, expect);
}

fn joined<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn show_error(text: &str, error: &SyntaxError) -> String {
    format!("{} @{}", error.message, &text[error.span.start..])
}

fn show_function(function: &Function) -> String {
    let Function { name, parameters, variables, body, .. } = function;
    let slot_names: Vec<&str> = variables.iter().map(|variable| &*variable.name).collect();
    let parameters = joined(parameters, |parameter| format!("#{}", parameter.slot));
    format!("{name}({parameters}) [{}] {{{}}}", slot_names.join(" "), show_statements(body))
}

fn show_statements(block: &Block) -> String {
    joined(&block.statements, |statement| match &statement.kind {
        StatementKind::While { condition, body } => {
            format!("while {} {{{}}}", show(condition), show_statements(body))
        }
        StatementKind::If { condition, then_block, else_block } => {
            let otherwise =
                else_block.as_ref().map(|block| format!(" else {{{}}}", show_statements(block)));
            let then = show_statements(then_block);
            format!("if {} {{{then}}}{}", show(condition), otherwise.unwrap_or_default())
        }
        StatementKind::Break => "break".to_owned(),
        StatementKind::Continue => "continue".to_owned(),
        StatementKind::Debugger => "debugger".to_owned(),
        StatementKind::Return(value) => format!("return({})", joined(value.as_slice(), show)),
        StatementKind::Expression(expression) => show(expression),
    })
}

fn show(expression: &Expression) -> String {
    match &expression.kind {
        ExpressionKind::Number(text) | ExpressionKind::Global(text) => text.clone(),
        ExpressionKind::String(text) => format!("'{text}'"),
        ExpressionKind::Local(slot) => format!("#{slot}"),
        ExpressionKind::Parenthesized(inner) => format!("({})", show(inner)),
        ExpressionKind::Binary { operator, left, right } => {
            format!("{operator:?}({} {})", show(left), show(right))
        }
        ExpressionKind::Call { callee, arguments } => {
            format!("{}({})", show(callee), joined(arguments, show))
        }
        ExpressionKind::ReadProperty { receiver, key } => {
            format!("{}[{}]", show(receiver), show(key))
        }
        ExpressionKind::WriteProperty { receiver, key, value } => {
            format!("Put({} {} {})", show(receiver), show(key), show(value))
        }
        ExpressionKind::WriteLocal { slot, value } => format!("Set(#{slot} {})", show(value)),
    }
}
