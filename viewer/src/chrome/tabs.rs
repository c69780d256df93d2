//! The strip of tabs beside the menus.

use egui::{Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use crate::command::Command;
use crate::state::{Action, Workspace};
use crate::theme;
use crate::widgets::{self, Line};

const WIDEST: f32 = 360.0;
const NARROWEST: f32 = 110.0;
const HEIGHT: f32 = 24.0;
const GAP: f32 = 4.0;
const CLOSE_WIDTH: f32 = 24.0;
const REPORT_WIDTH: f32 = 66.0;

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Active,
    Beside,
    Behind,
}

impl Standing {
    fn ink(self, ui: &Ui) -> egui::Color32 {
        if self == Self::Active { theme::colours(ui).text } else { theme::colours(ui).weak }
    }
}

/// The tab that is always there while a run is open.
pub(crate) fn report_ui(ui: &mut Ui, workspace: &mut Workspace, is_active: bool) {
    let standing = if is_active { Standing::Active } else { Standing::Behind };
    let (tab, mut line) = face_ui(ui, vec2(REPORT_WIDTH, HEIGHT), "Report of the run", standing);
    line.left("Report", theme::strong(13.0), standing.ink(ui));
    if tab
        .on_hover_text(format!("The whole run  ({})", Command::ToggleReport.key_text(ui.ctx())))
        .clicked()
    {
        workspace.ask(Action::ShowReport);
    }
    ui.add_space(GAP);
}

/// `beside` is the tab that shares the canvas with the active one.
pub(crate) fn ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    titles: &[String],
    active: Option<usize>,
    beside: Option<usize>,
) {
    let width = (ui.available_width() / titles.len().max(1) as f32 - GAP).clamp(NARROWEST, WIDEST);
    let id = ui.make_persistent_id("active tab");
    let was_active = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), active));
    egui::ScrollArea::horizontal().id_salt("tabs").show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        for (position, title) in titles.iter().enumerate() {
            let size = vec2(width, HEIGHT);
            let standing = match position {
                _ if Some(position) == active => Standing::Active,
                _ if Some(position) == beside => Standing::Beside,
                _ => Standing::Behind,
            };
            if Some(position) == active && active != was_active {
                ui.scroll_to_rect(egui::Rect::from_min_size(ui.cursor().min, size), None);
            }
            workspace.ask_all(tab_ui(ui, size, position, title, standing));
        }
    });
}

fn tab_ui(
    ui: &mut Ui,
    size: Vec2,
    position: usize,
    title: &str,
    standing: Standing,
) -> Option<Action> {
    let colours = theme::colours(ui);
    let (tab, mut line) = face_ui(ui, size, &format!("Tab {title}"), standing);
    let cross = tab.rect.with_min_x(tab.rect.right() - CLOSE_WIDTH);
    let close = ui.interact(cross, tab.id.with("close"), Sense::click());
    close.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Close {title}")));
    line.right("×", theme::BODY, if close.hovered() { colours.text } else { colours.faint });
    line.left(title, theme::BODY, standing.ink(ui));

    if close.clicked() || tab.middle_clicked() {
        return Some(Action::CloseTab(position));
    }
    tab.on_hover_text(widgets::one_line(title)).clicked().then_some(Action::ActivateTab(position))
}

fn face_ui(ui: &mut Ui, size: Vec2, name: &str, standing: Standing) -> (egui::Response, Line) {
    let (colours, is_active) = (theme::colours(ui), standing == Standing::Active);
    let (rect, tab) = ui.allocate_exact_size(size, Sense::click());
    tab.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_active, name));
    if standing != Standing::Behind || tab.contains_pointer() {
        let outline = if is_active { colours.accent.gamma_multiply(0.55) } else { colours.border };
        ui.painter().rect(rect, theme::RADIUS, colours.panel, (1.0, outline), StrokeKind::Inside);
    }
    (tab, Line::new(ui, rect.shrink2(vec2(widgets::PADDING, 0.0))))
}
