//! The user's own rules: a query, then a colour or "hide".

use egui::Ui;
use seaglass_analysis::query::Query;

use crate::panes::query_error_ui;
use crate::settings::Rule;
use crate::widgets;

pub(super) fn ui(ui: &mut Ui, rules: &mut Vec<Rule>) {
    ui.weak(
        "A rule takes any query of the search box, and applies to every graph. Later rules win.",
    );
    let mut position = 0;
    rules.retain_mut(|rule| {
        position += 1;
        ui.push_id(position, |ui| rule_ui(ui, rule, position)).inner
    });
    if ui.button("Add a rule").clicked() {
        let colours = seaglass_layout::Rule::COLOURS;
        rules.push(Rule { colour: colours[rules.len() % colours.len()], ..Rule::default() });
    }
}

/// Returns whether the rule is to be kept.
fn rule_ui(ui: &mut Ui, rule: &mut Rule, number: usize) -> bool {
    let mut is_kept = true;
    ui.horizontal(|ui| {
        ui.checkbox(&mut rule.enabled, "").accessible_name(format!("Use rule {number}"));
        widgets::from_right(ui, |ui| {
            is_kept = !ui
                .add(widgets::quiet_button("×"))
                .accessible_name(format!("Remove rule {number}"))
                .clicked();
            ui.checkbox(&mut rule.hide, "Hide");
            ui.add_enabled_ui(!rule.hide, |ui| {
                ui.color_edit_button_srgb(&mut rule.colour)
                    .accessible_name(format!("Colour of rule {number}"));
            });
            let field = widgets::text_field(&mut rule.query, "For example: LoadField and in:loop")
                .code_editor();
            ui.add(field.lock_focus(false).desired_width(ui.available_width()))
                .accessible_name(format!("Query of rule {number}"));
        });
    });
    if let Some(error) = Query::parse(&rule.query).err().filter(|_| !rule.query.trim().is_empty()) {
        query_error_ui(ui, &rule.query, &error);
    }
    is_kept
}
