//! The status bar, and the banners that say what went wrong.

use egui::{Color32, Frame, Margin, RichText, Ui};

use crate::state::{Action, Tab, Workspace};
use crate::{theme, widgets};

/// `tab` comes with the zoom of its canvas.
pub(crate) fn bar_ui(ui: &mut Ui, workspace: &mut Workspace, tab: Option<(&Tab, f32)>) {
    let colours = theme::colours(ui);
    ui.spacing_mut().item_spacing.x = 14.0;
    ui.spacing_mut().interact_size.y = 16.0;
    widgets::from_right(ui, |ui| {
        if let Some((tab, zoom)) = tab {
            let decimals = [0.1, 0.01, 0.001].into_iter().filter(|&step| zoom < step).count();
            say(ui, &format!("{:.decimals$}%", zoom * 100.0), colours.faint);
            picture_ui(ui, workspace, tab);
        }
        library_ui(ui, workspace);
        widgets::from_left(ui, |ui| {
            if let Some(listener) = &workspace.library.listener {
                let xml = listener.xml_address().map(|it| format!(" and {}", it.port()));
                let places = format!("{}{}", listener.address(), xml.unwrap_or_default());
                say(ui, &format!("● Listening on {places}"), colours.accent);
            }
            if !workspace.news.is_empty() {
                say(ui, &workspace.news, colours.text);
            } else if let Some(path) = workspace.library.paths().last() {
                say(ui, &path.to_string_lossy(), colours.weak);
            }
        });
    });
}

fn say(ui: &mut Ui, text: &str, ink: Color32) {
    ui.add(egui::Label::new(RichText::new(widgets::one_line(text)).small().color(ink)).truncate());
}

fn picture_ui(ui: &mut Ui, workspace: &Workspace, tab: &Tab) {
    let colours = theme::colours(ui);
    if let Some(scene) = tab.scene() {
        say(ui, &scene.picture.counts().to_string(), colours.weak);
        if let Some(comparison) = &scene.subject.comparison {
            let baseline = workspace.library.title_of(&comparison.baseline);
            say(ui, &format!("{} since {baseline}", comparison.diff.counts()), colours.accent);
        }
    }
    if !tab.is_settled() {
        say(ui, "Laying out…", colours.accent);
    }
}

fn library_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let colours = theme::colours(ui);
    let warning = |text: String| {
        egui::Button::new(RichText::new(text).small().color(colours.warning)).frame(false)
    };
    let problems = workspace.library.problems().len();
    if problems > 0
        && ui.add(warning(format!("⚠ {}", widgets::counted(problems, "warning")))).clicked()
    {
        workspace.ask(Action::ShowProblems);
    }
    if let Some(scan) = workspace.library.scan() {
        widgets::progress(ui, &scan);
        say(ui, "Scanning", colours.weak);
    } else if workspace.library.is_stopped()
        && ui.add(warning("⚠ Scan cancelled: click to go on".into())).clicked()
    {
        workspace.ask(Action::ResumeScans);
    }
}

/// The messages above the canvas, each until it is dismissed.
#[derive(Default)]
pub(crate) struct Banners {
    dismissed_problems: rustc_hash::FxHashSet<String>,
}

impl Banners {
    /// The report needs its room, and has the status bar's count to point to the files' problems.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        tab: Option<&Tab>,
        only_errors: bool,
    ) {
        let colours = theme::colours(ui);
        if let Some(error) = workspace.errors.last()
            && banner(ui, &widgets::sentence(error), colours.error, |_| {})
        {
            workspace.errors.pop();
        }
        if only_errors {
            return;
        }
        let problems = workspace.library.problems();
        // The toolbar says how the open compilation ended.
        let open = tab.and_then(|tab| workspace.library.compilation_of(&tab.showing().place));
        let said = open.and_then(|compilation| compilation.caveat());
        let is_news = |problem: &&String| {
            let is_said =
                said.as_ref().is_some_and(|it| problem.starts_with(it.trim_end_matches('.')));
            !self.dismissed_problems.contains(*problem) && !is_said
        };
        let Some(problem) = problems.iter().find(is_news) else { return };
        let mut wants_all = false;
        let more = |ui: &mut Ui| {
            wants_all =
                problems.len() > 1 && ui.button(format!("Show all {}", problems.len())).clicked();
        };
        if banner(ui, &widgets::sentence(problem), colours.warning, more) {
            self.dismissed_problems = problems.iter().cloned().collect();
        }
        workspace.ask_all(wants_all.then_some(Action::ShowProblems));
    }
}

/// Returns whether it was dismissed.
fn banner(ui: &mut Ui, message: &str, ink: Color32, more: impl FnOnce(&mut Ui)) -> bool {
    let fill = theme::colours(ui).panel.lerp_to_gamma(ink, 0.14);
    let mut is_dismissed = false;
    Frame::NONE.fill(fill).inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            is_dismissed = ui.button("Dismiss").clicked();
            more(ui);
            ui.vertical(|ui| {
                ui.add_space(3.0);
                let text = RichText::new(format!("⚠ {}", widgets::paragraph(message))).color(ink);
                ui.add(egui::Label::new(text).selectable(true).wrap());
            });
        });
    });
    ui.add_space(-ui.spacing().item_spacing.y);
    is_dismissed
}
