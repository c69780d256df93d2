//! The remarks on a document as lenses, hints and actions.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeLens, Command, Diagnostic, InlayHint,
    InlayHintLabel, Range,
};
use serde_json::{Value, json};

use super::remarks::FileRemarks;

/// The one command, which opens the window.
pub(super) const SHOW: &str = "seaglass.show";

/// A function's facts lead to the report, and the link beside them to its graph.
pub(super) fn lenses(files: &[&FileRemarks]) -> Vec<CodeLens> {
    let functions = files.iter().flat_map(|file| &file.functions);
    let lenses = functions.flat_map(|remark| {
        let (range, facts) = &remark.content;
        let commands = [
            Command::new(facts.clone(), SHOW.to_owned(), None),
            show_command(remark.address.as_deref()),
        ];
        commands.map(|command| CodeLens { range: *range, command: Some(command), data: None })
    });
    lenses.collect()
}

pub(super) fn hints(files: &[&FileRemarks], wanted: &Range) -> Vec<InlayHint> {
    let functions = files.iter().flat_map(|file| &file.functions);
    let hints = functions.map(|it| &it.content).filter(|(range, _)| meets(range, wanted));
    let hint = |(range, facts): &(Range, String)| InlayHint {
        position: range.end,
        label: InlayHintLabel::String(facts.clone()),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    hints.map(hint).collect()
}

/// An editor with no lenses reaches a function's graph through an action.
pub(super) fn actions(
    files: &[&FileRemarks],
    wanted: &Range,
    has_lenses: bool,
) -> Vec<CodeActionOrCommand> {
    let problems =
        files.iter().flat_map(|file| &file.problems).filter(|it| meets(&it.content.range, wanted));
    let mut actions: Vec<_> =
        problems.map(|it| action(it.address.as_deref(), Some(&it.content))).collect();
    if actions.is_empty() && !has_lenses {
        let functions =
            files.iter().flat_map(|file| &file.functions).filter(|it| meets(&it.content.0, wanted));
        actions.extend(functions.map(|it| action(it.address.as_deref(), None)));
    }
    actions
}

/// Whether they have a line in common.
fn meets(one: &Range, other: &Range) -> bool {
    one.start.line <= other.end.line && other.start.line <= one.end.line
}

fn show_command(address: Option<&str>) -> Command {
    Command::new("Show in Seaglass".to_owned(), SHOW.to_owned(), address.map(|it| vec![it.into()]))
}

fn action(address: Option<&str>, problem: Option<&Diagnostic>) -> CodeActionOrCommand {
    let command = show_command(address);
    let kind = problem.and_then(|it| it.code.as_ref()).map(|code| json!(code));
    let kind = kind.as_ref().and_then(Value::as_str).map(|kind| format!(": {kind}"));
    CodeActionOrCommand::CodeAction(CodeAction {
        title: format!("{}{}", command.title, kind.unwrap_or_default()),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: problem.map(|problem| vec![problem.clone()]),
        command: Some(command),
        ..CodeAction::default()
    })
}
