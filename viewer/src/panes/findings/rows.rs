//! A finding, or the guards of a line, as a row of the list.

use egui::{Color32, Ui};
use seaglass_analysis::findings::{Finding, FindingKind, Group};

use crate::theme::{self, Colours};
use crate::widgets;

const MEMBER_INDENT: f32 = 14.0;

pub(in crate::panes) fn kind_colour(kind: FindingKind, colours: &Colours) -> Color32 {
    match kind {
        FindingKind::Call => colours.error,
        FindingKind::Allocation | FindingKind::Box => colours.keyword,
        _ => colours.warning,
    }
}

pub(super) fn finding_row(
    ui: &mut Ui,
    finding: &Finding,
    is_member: bool,
    is_chosen: bool,
) -> egui::Response {
    let colours = theme::colours(ui);
    let title = finding.title();
    let name = format!("Finding {} {} {title}", finding.node, finding.kind.name());
    let (response, mut top, mut bottom) = widgets::tall_row(ui, &name, is_chosen);
    top.right(&format!("{}×", finding.frequency_text()), theme::SMALL, colours.weak);
    if is_member {
        top.indent(MEMBER_INDENT);
        bottom.indent(MEMBER_INDENT);
    } else {
        top.badge(finding.kind.name(), kind_colour(finding.kind, colours));
    }
    top.left(&title, theme::BODY, colours.text);
    if finding.loop_depth > 0 {
        bottom.right(&format!("loop depth {}", finding.loop_depth), theme::SMALL, colours.faint);
    }
    for (frame, ink) in [(&finding.guest, colours.accent), (&finding.interpreter, colours.faint)] {
        bottom.left(
            &frame.as_ref().map(ToString::to_string).unwrap_or_default(),
            theme::SMALL,
            ink,
        );
    }
    response.on_hover_ui(|ui| {
        ui.strong(widgets::one_line(&title));
        ui.label(widgets::paragraph(&finding.remark()));
        if let Some(index) = &finding.bytecode {
            ui.weak(widgets::sentence(&widgets::one_line(&index.to_string())));
        }
        if finding.frequency_is_estimated {
            ui.weak("The frequency is an estimate: the dump gives none for this node.");
        }
        if let Some(rounds) = finding.doubted_rounds() {
            let rounds = widgets::frequency(rounds);
            let likely = widgets::frequency(finding.likely_frequency());
            ui.weak(format!(
                "Its loop's {rounds} rounds may not have been measured. With ten it runs about {likely} times, as the listing shows."
            ));
        }
    })
}

pub(super) fn guards_row(ui: &mut Ui, group: &Group, is_open: bool) -> egui::Response {
    let (colours, first) = (theme::colours(ui), group.first());
    let line = first.place().map(|place| place.file_and_line()).unwrap_or_default();
    let name = format!("{} at {line}", group.kind_text());
    let (response, mut top, mut bottom) = widgets::tall_row(ui, &name, false);
    top.right(&format!("{}×", first.frequency_text()), theme::SMALL, colours.weak);
    let arrow = if is_open { "▾" } else { "▸" };
    top.badge(&format!("{arrow} {}", group.kind_text()), kind_colour(first.kind, colours));
    top.left(&line, theme::BODY, colours.accent);
    bottom.left(&format!("{}, …", first.title()), theme::SMALL, colours.faint);
    response
}
