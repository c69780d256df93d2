//! The report as a list: each function, the most important first, with its problems under it.

use egui::{Color32, Ui, vec2};
use seaglass_analysis::report::{Problem, ProblemKind, Report, Row};
use seaglass_analysis::run::has_every_word;

use super::choice::Choice;
use super::tiers;
use crate::jobs::Shared;
use crate::state::Workspace;
use crate::theme;
use crate::widgets::{self, Line, ROW_HEIGHT};

const SHARE_WIDTH: f32 = 44.0;
const BAR_WIDTH: f32 = 56.0;
const COUNT_WIDTH: f32 = 76.0;
const SIZE_WIDTH: f32 = 56.0;
const GRAPH_LINK_WIDTH: f32 = 46.0;

#[derive(Default)]
pub(super) struct Listing {
    made_from: Option<(Shared<Report>, String)>,
    /// A row of the report, and one of its problems or none for the function itself.
    entries: Vec<(usize, Option<usize>)>,
    /// The largest share of the time, or nothing without a profile.
    most: Option<f64>,
}

impl Listing {
    /// Returns whether anything changed.
    pub(super) fn refresh(&mut self, report: &Shared<Report>, filter: &str) -> bool {
        if self.made_from.as_ref().is_some_and(|(of, by)| of == report && by == filter) {
            return false;
        }
        let rows = report.rows().iter().enumerate();
        let kept = rows.filter(|(_, row)| has_every_word(row.function.label(), filter));
        self.entries = kept
            .flat_map(|(position, row)| {
                let problems = (0..row.problems.len()).map(Some);
                std::iter::once(None).chain(problems).map(move |problem| (position, problem))
            })
            .collect();
        let shares = report.rows().iter().filter_map(|row| Some(row.function.time()?.own));
        self.most = shares.reduce(f64::max);
        self.made_from = Some((report.clone(), filter.to_owned()));
        true
    }

    fn entry(&self, position: usize) -> Option<(&Row, Option<&Problem>)> {
        let (&(row, problem), (report, _)) =
            (self.entries.get(position)?, self.made_from.as_ref()?);
        let row = &report.rows()[row];
        Some((row, problem.map(|problem| &row.problems[problem])))
    }

    fn all(&self) -> impl Iterator<Item = (&Row, Option<&Problem>)> {
        (0..self.entries.len()).filter_map(|position| self.entry(position))
    }

    /// The rows that pass the filter.
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.all().filter(|(_, problem)| problem.is_none()).map(|(row, _)| row)
    }

    /// The first problem, or with none the first function.
    pub(super) fn worst(&self) -> Option<Choice> {
        let (row, problem) = self.all().find(|(_, it)| it.is_some()).or(self.entry(0))?;
        Some(Choice::new(&row.function, problem))
    }

    fn position_of(&self, choice: Option<&Choice>) -> Option<usize> {
        let choice = choice?;
        self.all().position(|(row, problem)| choice.is(&row.function, problem))
    }

    pub(super) fn step(&self, from: Option<&Choice>, is_down: bool) -> Option<Choice> {
        let next = self.position_of(from)?.checked_add_signed(if is_down { 1 } else { -1 })?;
        self.entry(next).map(|(row, problem)| Choice::new(&row.function, problem))
    }

    pub(super) fn ui(
        &self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        shown: Option<&Choice>,
    ) -> Option<Choice> {
        let (report, _) = self.made_from.as_ref()?;
        if self.entries.is_empty() {
            let is_filtered = !report.rows().is_empty();
            widgets::hint(
                ui,
                if is_filtered { "No function matches." } else { "No function yet." },
            );
            return None;
        }
        if report.is_complete() && report.rows().iter().all(|row| row.problems.is_empty()) {
            widgets::hint(ui, "No problem was found in what this run recorded.");
        }
        self.header_ui(ui);
        let (position, mut chosen) = (self.position_of(shown), None);
        widgets::List::new("report", self.entries.len()).follow(position).show(ui, |ui, index| {
            let Some((row, problem)) = self.entry(index) else { return };
            let (choice, is_shown) = (Choice::new(&row.function, problem), position == Some(index));
            let clicked = match problem {
                None => self.function_ui(ui, workspace, row, choice, is_shown),
                Some(problem) => self.problem_ui(ui, workspace, problem, choice, is_shown),
            };
            chosen = clicked.or(chosen.take());
        });
        chosen
    }

    fn time_width(&self) -> f32 {
        if self.most.is_some() { SHARE_WIDTH + BAR_WIDTH } else { 0.0 }
    }

    fn header_ui(&self, ui: &mut Ui) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        ui.add_space(-ui.spacing().item_spacing.y);
        let mut line = Line::new(ui, rect.shrink2(vec2(widgets::PADDING, 0.0)));
        let ink = theme::colours(ui).faint;
        line.right_column(GRAPH_LINK_WIDTH);
        line.right_column(SIZE_WIDTH).right("Code", theme::SMALL, ink);
        line.right_column(COUNT_WIDTH).right("Compiled", theme::SMALL, ink);
        line.left_column(self.time_width()).left("Own time", theme::SMALL, ink);
        line.left("Function", theme::SMALL, ink);
    }

    fn function_ui(
        &self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        row: &Row,
        choice: Choice,
        is_shown: bool,
    ) -> Option<Choice> {
        let (colours, function) = (theme::colours(ui), &row.function);
        let label = function.label();
        let (response, mut line) = widgets::row(ui, &format!("Function {label}"), is_shown);
        ui.painter().hline(response.rect.x_range(), response.rect.top(), (0.5, colours.border));
        let mut cell = line.right_column(GRAPH_LINK_WIDTH);
        if let Some(action) = choice.graph_action()
            && (cell.right_link(ui, &response, "graph", &format!("Graph of {label}")).clicked()
                || response.double_clicked())
        {
            workspace.ask(action);
        }
        let size = function.code_size().map(widgets::bytes).unwrap_or_default();
        line.right_column(SIZE_WIDTH).right(&size, theme::SMALL, colours.weak);
        let count = match function.compilation_count() {
            0 => String::new(),
            count => format!("{}×", widgets::grouped(count)),
        };
        line.right_column(COUNT_WIDTH).right(&count, theme::SMALL, colours.weak);

        let mut cell = line.left_column(self.time_width());
        if let Some((time, most)) = function.time().zip(self.most) {
            let share = widgets::percent(time.own);
            cell.left_column(SHARE_WIDTH).right(&share, theme::strong(12.5), colours.text);
            tiers::paint_bar(ui, cell.room(), time.by_tier, most);
        }
        let font = if row.problems.is_empty() { theme::BODY } else { theme::strong(13.0) };
        line.left(
            if function.place().is_some() { function.name() } else { label },
            font,
            colours.text,
        );
        let place = function.place().map(|place| place.file_and_line()).unwrap_or_default();
        line.left(&place, theme::SMALL, colours.faint);
        if workspace.notes.on_function(function).is_some() {
            widgets::paint_flag(ui, ui.painter(), line.left_column(16.0).room().center());
        }
        line.left(if row.is_pending { "…" } else { "" }, theme::SMALL, colours.faint);
        response.clicked().then_some(choice)
    }

    fn problem_ui(
        &self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        problem: &Problem,
        choice: Choice,
        is_shown: bool,
    ) -> Option<Choice> {
        let of = format!("{} {}", choice.function.label(), problem.kind.name());
        let (response, mut line) =
            widgets::row(ui, &format!("Problem {of}: {}", problem.text), is_shown);
        let is_clicked = |line: &mut Line, text: &str| {
            let name = format!("{} of {of}", widgets::capitalised(text));
            line.right_link(ui, &response, text, &name).clicked()
        };
        let mut cell = line.right_column(GRAPH_LINK_WIDTH);
        let target = if problem.node.is_some() { "node" } else { "graph" };
        if problem.graph.is_some() && (is_clicked(&mut cell, target) || response.double_clicked()) {
            workspace.ask_all(choice.graph_action());
        }
        let wants_line = choice.place().is_some() && is_clicked(&mut line, "line");
        let wants_event = problem.event.is_some() && is_clicked(&mut line, "event");

        line.indent(self.time_width() + widgets::PADDING);
        line.swatch(kind_colour(ui, problem.kind));
        line.left(&problem.text, theme::BODY, theme::colours(ui).text);
        let response = response.on_hover_text(widgets::paragraph(&problem.text));
        if wants_event || wants_line {
            return Some(Choice { shows_events: wants_event, ..choice });
        }
        response.clicked().then_some(choice)
    }
}

/// As in the list of findings: calls are red, and what allocates is purple.
fn kind_colour(ui: &Ui, kind: ProblemKind) -> Color32 {
    use ProblemKind::{Allocation, Box, Call, Failed, IndirectCall, NotInlined};
    let colours = theme::colours(ui);
    match kind {
        IndirectCall | Call | NotInlined | Failed => colours.error,
        Allocation | Box => colours.keyword,
        _ => colours.warning,
    }
}
