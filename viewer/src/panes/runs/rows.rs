//! The rows of a comparison, and what a click on each shows.

use egui::Ui;
use seaglass_analysis::compilation::plain_name;
use seaglass_analysis::diff::{ChangeKind, Pair, RunChange, RunDiff};
use seaglass_analysis::report::{FunctionChange, Problem};

use super::comparison::{Entry, Fate};
use crate::panes::findings::kind_colour;
use crate::state::{Action, Place, Selection};
use crate::{theme, widgets};

pub(super) fn entry_ui(
    ui: &mut Ui,
    diff: &RunDiff,
    entry: &Entry,
    is_chosen: bool,
) -> Option<Action> {
    let colours = theme::colours(ui);
    let plain_row = |ui: &mut Ui, text: &str, note: &str| {
        let (response, mut line) = widgets::row(ui, text, is_chosen);
        line.right(note, theme::SMALL, colours.weak);
        line.left(text, theme::BODY, colours.text);
        response.on_hover_text(widgets::one_line(text)).clicked()
    };
    let draw = |pair: &Pair, selection| Action::ShowDiff {
        old: Place::from(&pair.old),
        new: Place::from(&pair.new),
        selection,
    };
    match entry {
        Entry::Trouble(message) => _ = plain_row(ui, message, ""),
        Entry::Function(change) => function_row(ui, change),
        Entry::Problem(fate, problem) => {
            let clicked = problem_row(ui, *fate, problem, is_chosen).clicked();
            let graph = problem.graph.as_ref().filter(|_| clicked)?;
            return Some(Action::Show(graph.into(), problem.node.map(Selection::one)));
        }
        Entry::Unpaired(compilation) => {
            let clicked =
                plain_row(ui, &compilation.title(), &widgets::counted(compilation.size(), "node"));
            return clicked.then(|| Action::Show(compilation.landing().into(), None));
        }
        Entry::Pair(pair) => {
            let pair = &diff.pairs()[*pair];
            return plain_row(ui, &pair.title, &pair.counts.to_string()).then(|| draw(pair, None));
        }
        Entry::Change(change) => {
            let change = &diff.changes()[*change];
            let pair = &diff.pairs()[change.pair];
            let clicked = change_row(ui, change, pair, is_chosen).clicked();
            let nodes = Selection::many(change.merged_nodes.iter().copied());
            return clicked.then(|| draw(pair, nodes.focus().is_some().then_some(nodes)));
        }
    }
    None
}

fn change_row(ui: &mut Ui, change: &RunChange, pair: &Pair, is_chosen: bool) -> egui::Response {
    let colours = theme::colours(ui);
    let (response, mut line) = widgets::row(ui, &format!("Change {change}"), is_chosen);
    let ink = if change.growth() > 0 { colours.added } else { colours.removed };
    line.left_column(40.0).right(&format!("{:+}", change.growth()), theme::CODE, ink);
    let ink = if let ChangeKind::Finding(kind) = change.kind {
        kind_colour(kind, colours)
    } else {
        colours.weak
    };
    line.left_column(82.0).badge(change.kind.name(), ink);
    let width = line.room().width();
    let place = change.place().map(|frame| frame.file_and_line()).unwrap_or_default();
    line.left_column(0.17 * width).left(&place, theme::BODY, colours.accent);
    line.right_column(0.22 * width).right(&pair.title, theme::SMALL, colours.weak);
    line.left(&plain_name(&change.what), theme::BODY, colours.text);
    let method = change.interpreter.as_ref().and_then(|frame| frame.method());
    line.left(&method.unwrap_or_default(), theme::SMALL, colours.faint);
    response.on_hover_text(widgets::one_line(&change.to_string()))
}

fn function_row(ui: &mut Ui, change: &FunctionChange) {
    let (colours, time) = (theme::colours(ui), change.time_text());
    let (_, mut line) = widgets::row(ui, &format!("Function {} {time}", change.label), false);
    line.left(&change.label, theme::strong(13.0), colours.text);
    line.indent(6.0);
    line.left(&time, theme::BODY, colours.text);
    line.indent(6.0);
    line.left(&format!("compilations {}", change.compilations_text()), theme::SMALL, colours.weak);
}

fn problem_row(ui: &mut Ui, fate: Fate, problem: &Problem, is_chosen: bool) -> egui::Response {
    let colours = theme::colours(ui);
    let (word, ink) = match fate {
        Fate::New => ("new", colours.error),
        Fate::Gone => ("gone", colours.accent),
        Fate::Kept => ("still", colours.faint),
    };
    let (response, mut line) =
        widgets::row(ui, &format!("Problem {word}: {}", problem.text), is_chosen);
    line.indent(widgets::PADDING);
    line.left_column(50.0).badge(word, ink);
    line.left(&problem.text, theme::BODY, colours.text);
    response.on_hover_text(widgets::paragraph(&problem.text))
}
