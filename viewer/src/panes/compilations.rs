//! The table of compilations.

use egui::{Id, Sense, Ui, vec2};
use seaglass_analysis::compilation::{Ending, plain_name};
use seaglass_analysis::run::{Column, Order, Row, RowMatch, Run};

use crate::jobs::Shared;
use crate::state::{Action, Library, Place, Tab, Workspace};
use crate::theme;
use crate::widgets::{self, Line, ROW_HEIGHT};

/// The least room for the function's name. Columns that would take it are left out.
const NAME_WIDTH: f32 = 116.0;
/// The room that it must have before the id and the split get columns.
const GENEROUS_NAME_WIDTH: f32 = 190.0;
/// The sort arrow hangs out of its column by this much.
const ARROW_WIDTH: f32 = 8.0;

/// The columns beside the name, from the most to the least needed: heading and width.
const COLUMNS: [(Column, &str, f32); 9] = [
    (Column::Time, "Time", 42.0),
    (Column::Tier, "Tier", 33.0),
    (Column::Code, "Code", 50.0),
    (Column::Size, "Size", 40.0),
    (Column::Calls, "Calls", 37.0),
    (Column::Allocations, "Alloc", 37.0),
    (Column::Guards, "Guard", 42.0),
    (Column::Id, "Id", 46.0),
    (Column::Split, "Split", 42.0),
];

#[derive(Default)]
pub(crate) struct CompilationsPane {
    filter: String,
    /// Nothing until the user clicks a heading.
    chosen_order: Option<Order>,
    order: Order,
    /// The columns that the run can fill.
    known: Vec<(Column, &'static str, f32)>,
    rows: Vec<(Row, RowMatch)>,
    /// What `rows` was made from, with the number of summaries known then.
    made_from: Option<(Shared<Run>, usize, String, Order)>,
}

impl CompilationsPane {
    pub(crate) fn focus_filter(&self, context: &egui::Context) {
        widgets::focus_and_select(context, Self::filter_id(), &self.filter);
    }

    /// What it would take to show every row, with the headings and a row to spare.
    pub(super) fn height(&self) -> f32 {
        widgets::BAR_HEIGHT + (self.rows.len() + 2) as f32 * ROW_HEIGHT
    }

    fn filter_id() -> Id {
        Id::unique("compilation filter")
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: Option<&Tab>) {
        let mut entered = false;
        widgets::heading_bar(ui, |ui| {
            widgets::title(ui, "Compilations");
            ui.weak(widgets::grouped(self.rows.len()));
            let field = widgets::text_field(&mut self.filter, "Filter…").id(Self::filter_id());
            let response = ui.add(field.desired_width(ui.available_width()));
            entered = widgets::was_entered(
                &response.on_hover_text("Also finds the compilations that inlined a function"),
            );
        });
        workspace.library.summarise(&workspace.jobs);
        self.refresh(&workspace.library);
        if let Some((row, _)) = self.rows.first().filter(|_| entered) {
            workspace.ask(Action::Show(row.compilation.landing().into(), None));
        }
        if self.rows.is_empty() {
            let is_filtered = !workspace.library.run().compilations().is_empty();
            return widgets::hint(
                ui,
                if is_filtered { "No compilation matches." } else { "None yet." },
            );
        }

        let columns = columns_that_fit(&self.known, ui.available_width());
        self.header_ui(ui, &columns);
        let open = tab.and_then(|tab| workspace.library.compilation_of(&tab.showing().place));
        let open = open.and_then(|open| {
            self.rows.iter().position(|(row, _)| row.compilation.landing() == open.landing())
        });
        widgets::List::new("compilations", self.rows.len()).follow(open).show(ui, |ui, index| {
            let (row, why) = &self.rows[index];
            let is_growing = workspace.library.run().is_growing(&row.compilation);
            let response = row_ui(ui, row, why, &columns, open == Some(index), is_growing);
            let place = Place::from(row.compilation.landing());
            workspace.ask_all(super::phases::open_action(&response, &place));
            response.context_menu(|ui| super::phases::graph_menu(ui, workspace, tab, &place));
        });
    }

    fn refresh(&mut self, library: &Library) {
        self.order = self.chosen_order.unwrap_or_else(|| Order::usual_for(library.run()));
        let inputs =
            Some((library.run().clone(), library.summary_count(), self.filter.clone(), self.order));
        if self.made_from == inputs {
            return;
        }
        let compilations = library.run().compilations().iter();
        let rows = compilations
            .map(|compilation| {
                Row::new(compilation.clone(), library.summary_of(compilation).cloned())
            })
            .collect();
        self.rows = self.order.arrange(rows, &self.filter);
        self.known = COLUMNS.into_iter().filter(|(it, ..)| it.is_known_in(library.run())).collect();
        self.made_from = inputs;
    }

    fn header_ui(&mut self, ui: &mut Ui, columns: &[(Column, &str, f32)]) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        ui.add_space(-ui.spacing().item_spacing.y);
        let mut line = Line::new(ui, rect.shrink2(vec2(widgets::PADDING, 0.0)));
        for (column, heading, width) in columns.iter().rev() {
            self.heading_ui(ui, line.right_column(*width), *column, heading);
        }
        self.heading_ui(ui, line, Column::Function, "Function");
    }

    fn heading_ui(&mut self, ui: &Ui, mut cell: Line, column: Column, heading: &str) {
        let (colours, order) = (theme::colours(ui), self.order);
        let name = format!("Sort by {}", column.name().to_lowercase());
        let response = ui.interact(cell.room(), ui.make_persistent_id(column), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        let is_sorted = order.column == column;
        let ink = if is_sorted || response.hovered() { colours.accent } else { colours.faint };
        let arrow = match (is_sorted, order.descending) {
            (false, _) => "",
            (true, true) => "▾",
            (true, false) => "▴",
        };
        if column == Column::Function {
            cell.left(&format!("{heading} {arrow}"), theme::SMALL, ink);
        } else {
            cell.indent(-ARROW_WIDTH);
            cell.right(&format!("{arrow}{heading}"), theme::SMALL, ink);
        }
        if response.on_hover_text(name).clicked() {
            self.chosen_order = Some(order.toggled(column));
            ui.ctx().request_repaint();
        }
    }
}

fn columns_that_fit(
    known: &[(Column, &'static str, f32)],
    width: f32,
) -> Vec<(Column, &'static str, f32)> {
    let mut room = width - 2.0 * widgets::PADDING;
    let fits = |(column, _, width): &(Column, &str, f32)| {
        room -= width;
        let is_extra = matches!(column, Column::Id | Column::Split);
        room >= if is_extra { GENEROUS_NAME_WIDTH } else { NAME_WIDTH }
    };
    let mut columns: Vec<_> = known.iter().copied().take_while(fits).collect();
    columns.sort_by_key(|(column, ..)| Column::ALL.iter().position(|other| other == column));
    columns
}

fn row_ui(
    ui: &mut Ui,
    row: &Row,
    why: &RowMatch,
    columns: &[(Column, &str, f32)],
    is_open: bool,
    is_growing: bool,
) -> egui::Response {
    let colours = theme::colours(ui);
    let compilation = &row.compilation;
    let (response, mut line) =
        widgets::row(ui, &format!("Compilation {}", compilation.title()), is_open);
    for (column, _, width) in columns.iter().rev() {
        let text = column.cell(row);
        let count = text.parse().ok().filter(|_| *column != Column::Id);
        let ink = if count == Some(0) { colours.faint.gamma_multiply(0.6) } else { colours.weak };
        line.right_column(*width).right(&count.map_or(text, widgets::brief), theme::SMALL, ink);
    }
    match compilation.ending() {
        Ending::Whole => {}
        Ending::Failed(_) => line.right("failed", theme::SMALL, colours.error),
        _ if is_growing => line.right("…", theme::SMALL, colours.faint),
        Ending::NoIr => line.right("no IR", theme::SMALL, colours.warning),
        _ => line.right("cut", theme::SMALL, colours.warning),
    }
    if *why != RowMatch::Own {
        line.right("inlines", theme::SMALL, colours.accent);
    }
    if let Some(split) = compilation.split() {
        line.right(&format!("#{split}"), theme::SMALL, colours.faint);
    }
    // Cutting a long name would lose the end, which tells a loop from its function.
    let mut name = compilation.name();
    if compilation.function_around_loop().is_some() && line.room().width() < GENEROUS_NAME_WIDTH {
        line.right("OSR", theme::SMALL, colours.faint);
        name.truncate(name.rfind('<').unwrap_or(name.len()));
    }
    // A compilation that a later one replaced is in the background.
    let ink = if compilation.is_latest() { colours.text } else { colours.faint };
    line.left_keeping_ends(&name, theme::BODY, ink);
    response.on_hover_ui(|ui| describe(ui, row))
}

fn describe(ui: &mut Ui, row: &Row) {
    let compilation = &row.compilation;
    ui.strong(widgets::one_line(&compilation.title()));
    if let Some(caveat) = compilation.caveat() {
        ui.label(widgets::paragraph(&widgets::sentence(&caveat)));
    }
    if let Some(tier) = compilation.tier().filter(|_| compilation.is_tier_inferred()) {
        ui.label(format!("Tier {tier} is inferred from the phases that ran."));
    }
    if let Some(size) = compilation.code_size() {
        let doubt =
            if compilation.is_join_inferred() { ", by an inferred line of the trace" } else { "" };
        ui.label(format!("{} of machine code{doubt}.", widgets::bytes(size)));
    }
    if compilation.share().is_some_and(|share| share > 0.0) {
        ui.label(if compilation.is_share_sampled() {
            "The time is that of this code, with all that it has inlined."
        } else {
            "The time is the whole function's. The profile does not say which of its code ran."
        });
    }
    if !compilation.is_latest() {
        ui.label("This function was compiled again later.");
    }
    if let Some(summary) = &row.summary {
        let counts = [
            (compilation.size(), "node"),
            (summary.calls, "call"),
            (summary.allocations + summary.boxes, "allocation"),
            (summary.guards, "guard"),
        ];
        ui.label(counts.map(|(count, noun)| widgets::counted(count, noun)).join(", "));
        if !summary.inlined.is_empty() {
            let names: Vec<String> = summary.inlined.iter().map(|name| plain_name(name)).collect();
            ui.label(widgets::one_line(&format!("Inlines {}", names.join(", "))));
        }
    }
    ui.weak(widgets::one_line(&compilation.landing().dump().path().to_string_lossy()));
}
