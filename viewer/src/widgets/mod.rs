//! Small pieces that the panes share. None of them knows about graphs.

mod flag;
mod flame;
mod list;
mod row;
mod words;

use egui::{Color32, Frame, Margin, Response, RichText, Ui, vec2};
pub(crate) use flag::paint_flag;
pub(crate) use flame::{Flame, FlameBar};
pub(crate) use list::List;
pub(crate) use row::{Line, PADDING, ROW_HEIGHT, TALL_ROW_HEIGHT, row, tall_row};
pub(crate) use seaglass_analysis::numbers::{brief, bytes, counted, frequency, grouped, percent};
pub(crate) use seaglass_analysis::words::{capitalised, sentence};
pub(crate) use words::{one_line, paragraph};

use crate::jobs::Derived;
use crate::theme;

pub(crate) const BAR_HEIGHT: f32 = 30.0;

/// The strip at the top of a pane, for its title and tools.
pub(crate) fn heading_bar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let colours = theme::colours(ui);
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT), egui::Sense::hover());
    ui.add_space(-ui.spacing().item_spacing.y);
    ui.painter().rect_filled(rect, 0, colours.chrome);
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, colours.border));
    let inside = egui::UiBuilder::new()
        .max_rect(rect.shrink2(vec2(PADDING, 0.0)))
        .layout(egui::Layout::left_to_right(egui::Align::Center));
    let mut bar = ui.new_child(inside);
    bar.shrink_clip_rect(rect);
    bar.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    contents(&mut bar);
}

pub(crate) fn title(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Label::new(RichText::new(one_line(text)).font(theme::strong(12.5))).truncate())
}

/// Lays `contents` out from the right end of a bar.
pub(crate) fn from_right(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), contents);
}

/// Lays `contents` out from the left end of the room that [`from_right`] has left over.
pub(crate) fn from_left(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), contents);
}

/// One of several titles in a heading bar, underlined when it is the chosen one.
pub(crate) fn pane_tab<T: PartialEq>(ui: &mut Ui, chosen: &mut T, this: T, name: &str) {
    let colours = theme::colours(ui);
    let is_chosen = *chosen == this;
    let colour = if is_chosen { colours.text } else { colours.faint };
    let text = RichText::new(name).font(theme::strong(12.5)).color(colour);
    let response = ui.add(egui::Button::new(text).frame(false).min_size(vec2(0.0, BAR_HEIGHT)));
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Tab, true, is_chosen, name));
    if is_chosen {
        let rect = response.rect;
        ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (2.0, colours.accent));
    }
    if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
        *chosen = this;
    }
    ui.add_space(8.0);
}

/// A button that shows its frame only under the pointer.
pub(crate) fn quiet_button<'a>(text: impl Into<RichText>) -> egui::Button<'a> {
    egui::Button::new(text.into()).frame_when_inactive(false)
}

/// The small button that copies something as Markdown.
pub(crate) fn copy_button(ui: &mut Ui, what: &str) -> Response {
    let name = format!("Copy the {what} as Markdown");
    ui.add(quiet_button(RichText::new("Copy").small())).accessible_name(&name).on_hover_text(name)
}

/// Makes the outline of an empty checkbox or radio button strong enough to see.
pub(crate) fn outline_ticks(ui: &mut Ui) {
    ui.style_mut().visuals.widgets.inactive.bg_stroke = (1.0, theme::colours(ui).faint).into();
}

/// Gives ordinary widgets the margin that rows have.
pub(crate) fn padded<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let margin = Margin::symmetric(PADDING as i8, 6);
    let inside = Frame::NONE.inner_margin(margin).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        contents(ui)
    });
    inside.inner
}

/// Says why a pane is empty, and what would fill it.
pub(crate) fn hint(ui: &mut Ui, text: &str) {
    let colour = theme::colours(ui).faint;
    padded(ui, |ui| ui.add(egui::Label::new(RichText::new(paragraph(text)).color(colour)).wrap()));
}

pub(crate) fn warning(ui: &mut Ui, text: &str) {
    let text =
        RichText::new(format!("⚠ {}", paragraph(text))).small().color(theme::colours(ui).warning);
    padded(ui, |ui| ui.add(egui::Label::new(text).wrap()));
}

/// What to bear in mind about the list below. It wraps, and scrolls rather than take the list's room.
pub(crate) fn caveats(ui: &mut Ui, texts: impl IntoIterator<Item = impl AsRef<str>>) {
    let texts: Vec<_> = texts.into_iter().map(|text| sentence(text.as_ref())).collect();
    if texts.is_empty() {
        return;
    }
    let (colour, room) = (theme::colours(ui).warning, ui.available_height() * 0.3);
    let area = egui::ScrollArea::vertical().id_salt("caveats").auto_shrink([false, true]);
    area.min_scrolled_height(ROW_HEIGHT).max_height(room).show(ui, |ui| {
        padded(ui, |ui| {
            for text in &texts {
                let marked = RichText::new(format!("⚠ {}", paragraph(text))).small().color(colour);
                let label = ui.add(egui::Label::new(marked).wrap());
                label.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
            }
        });
    });
}

/// A small title inside a list.
pub(crate) fn section(ui: &mut Ui, text: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let room = rect.shrink2(vec2(PADDING, 0.0)).with_min_y(rect.top() + 4.0);
    Line::new(ui, room).left(&text.to_uppercase(), theme::strong(10.5), theme::colours(ui).faint);
}

pub(crate) fn text_field<'a>(text: &'a mut String, hint: &'static str) -> egui::TextEdit<'a> {
    egui::TextEdit::singleline(text)
        .hint_text(RichText::new(hint).color(Color32::from_gray(128)))
        .margin(Margin::symmetric(7, 3))
}

/// Whether the user left a text field by pressing Enter.
pub(crate) fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Moves the keyboard to a text field, so that typing replaces what it holds.
pub(crate) fn focus_and_select(context: &egui::Context, field: egui::Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(context, field).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(context, field);
    context.memory_mut(|memory| memory.request_focus(field));
}

/// A bar for running work, with a button that cancels it. Add it from the right.
pub(crate) fn progress(ui: &mut Ui, progress: &seaglass_formats::Progress) {
    if ui.add(quiet_button(RichText::new("Cancel").small())).clicked() {
        progress.cancel();
    }
    let bar = egui::ProgressBar::new(progress.fraction()).fill(theme::colours(ui).accent);
    ui.scope(|ui| {
        // The colour of the bar's track.
        ui.visuals_mut().extreme_bg_color = theme::colours(ui).border;
        ui.add(bar.desired_width(70.0).desired_height(5.0));
    });
    ui.ctx().request_repaint_after_secs(0.1);
}

/// Stands in for what is still being computed.
pub(crate) fn working(ui: &mut Ui, text: &str) {
    padded(ui, |ui| ui.weak(text));
}

/// The same, for long work that can be cancelled and then started again.
pub(crate) fn awaiting<K, V>(ui: &mut Ui, text: &str, value: &mut Derived<K, V>)
where
    K: Clone + PartialEq + Send + 'static,
    V: Send + 'static,
{
    let row = |ui: &mut Ui| {
        if let Some(running) = value.progress() {
            from_right(ui, |ui| {
                progress(ui, running);
                from_left(ui, |ui| {
                    _ = ui.add(egui::Label::new(RichText::new(text).weak()).truncate())
                });
            });
        } else if value.was_cancelled() {
            ui.weak("Cancelled.");
            if ui.button("Start again").clicked() {
                value.retry();
            }
        }
    };
    padded(ui, |ui| ui.horizontal(row));
}

/// A boxed paragraph under a list, about its chosen row. It scrolls if it is long.
pub(crate) fn footnote(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let id = ui.make_persistent_id("footnote height");
    let needed: f32 = ui.data(|data| data.get_temp(id)).unwrap_or(ROW_HEIGHT);
    let panel = egui::Panel::bottom("footnote").frame(Frame::NONE.fill(theme::colours(ui).chrome));
    panel.resizable(false).exact_size((needed + 6.0).min(ui.available_height() * 0.45)).show(
        ui,
        |ui| {
            let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
            let shown = area.show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                contents(ui);
            });
            if (shown.content_size.y - needed).abs() > 1.0 {
                ui.data_mut(|data| data.insert_temp(id, shown.content_size.y));
                ui.ctx().request_repaint();
            }
        },
    );
}
