//! The overlay that lists the keys and what the mouse does.

use egui::Ui;

use super::subheading;
use crate::command::{GROUPS, key_text, with_platform_keys};
use crate::theme;
use crate::widgets::{Line, ROW_HEIGHT};

const NARROWEST_COLUMN: f32 = 290.0;

const MOUSE: &[(&str, &str)] = &[
    ("Pan", "Drag, or scroll"),
    ("Zoom about the pointer", "Ctrl+scroll, pinch"),
    ("Select a region", "Shift+drag"),
    ("Add to the selection", "Ctrl+click"),
    ("Isolate a node, grow the view", "Double-click"),
    ("Open a graph in a new tab", "Ctrl+click"),
    ("Diff any two phases", "Shift+click"),
    ("Select a source expression", "Double-click"),
    ("Go to a deopt trace's guard", "Paste"),
];

type Group<'a> = (&'a str, Vec<(&'a str, String)>);

pub(super) fn ui(ui: &mut Ui) {
    let keys_of = |keys: &[egui::KeyboardShortcut]| {
        keys.iter().map(|keys| key_text(ui.ctx(), keys)).collect::<Vec<_>>().join("   ")
    };
    let mut groups: Vec<Group> = Vec::new();
    for (title, bindings) in GROUPS {
        let rows = bindings
            .iter()
            .map(|binding| (binding.label.trim_end_matches('…'), keys_of(binding.keys)));
        groups.push((title, rows.collect()));
    }
    let mouse = MOUSE.iter().map(|(what, how)| (*what, with_platform_keys(ui.ctx(), how)));
    groups.push(("Mouse", mouse.collect()));

    let count = ((ui.available_width() / NARROWEST_COLUMN) as usize).clamp(1, 3);
    ui.spacing_mut().item_spacing = egui::vec2(32.0, 0.0);
    ui.columns(count, |columns| {
        for (column, groups) in columns.iter_mut().zip(groups.chunks(groups.len().div_ceil(count)))
        {
            for group in groups {
                group_ui(column, group);
            }
        }
    });
}

fn group_ui(ui: &mut Ui, (title, rows): &Group) {
    let colours = theme::colours(ui);
    subheading(ui, title);
    ui.add_space(4.0);
    for (what, how) in rows {
        let (rect, response) = ui.allocate_exact_size(
            egui::vec2(ui.available_width(), ROW_HEIGHT),
            egui::Sense::hover(),
        );
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{what}: {how}"))
        });
        let mut line = Line::new(ui, rect);
        line.right(how, theme::SMALL, colours.accent);
        line.left(what, theme::BODY, colours.text);
    }
    ui.add_space(10.0);
}
