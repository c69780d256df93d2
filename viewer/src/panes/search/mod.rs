//! The search box at the top right, and the results that drop down from it.

mod find;
mod rows;

use egui::{Id, Key, Modifiers, Ui};
use seaglass_analysis::query::{CHEAT_SHEET, Query, QueryError};
use seaglass_analysis::run::Run;

use self::find::{Found, MOST_RESULTS, Request, Scope, is_trace};
pub(crate) use self::rows::query_error_ui;
use self::rows::result_ui;
use crate::jobs::{Shared, Streamed};
use crate::state::{Action, CompilationKey, Scene, Selection, Subject, Tab, Workspace};
use crate::{theme, widgets};

const BOX_WIDTH: f32 = 300.0;
const RESULTS_WIDTH: f32 = 620.0;
const ROWS_IN_VIEW: usize = 16;

/// What the results depend on besides the text. Opening a hit must not search a folder again.
#[derive(PartialEq)]
enum Within {
    Graph(Shared<Subject>),
    Compilation(CompilationKey),
    Folder(Shared<Run>),
}

#[derive(Default)]
pub(crate) struct SearchBox {
    text: String,
    scope: Scope,
    results: Streamed<(String, Within), Found>,
    /// The text that was last checked, and what is wrong with it.
    checked: (String, Option<QueryError>),
    highlighted: usize,
    is_open: bool,
    /// Enter was pressed, perhaps before there was a result to go to.
    wants_pick: bool,
}

impl SearchBox {
    pub(crate) fn focus(&mut self, context: &egui::Context) {
        widgets::focus_and_select(context, Self::id(), &self.text);
    }

    /// Takes text that was pasted outside any field. A deoptimisation trace goes straight to its guard.
    pub(crate) fn paste(&mut self, context: &egui::Context, text: &str) {
        self.text = text.replace(['\r', '\n'], " ").trim().to_owned();
        self.wants_pick =
            is_trace(&self.text) || self.text.parse::<seaglass_formats::NodeId>().is_ok();
        (self.highlighted, self.is_open) = (0, true);
        self.focus(context);
    }

    pub(crate) fn is_open(&self) -> bool {
        self.is_open
    }

    fn id() -> Id {
        Id::unique("search")
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: Option<&Tab>) {
        if ui.memory(|memory| memory.has_focus(Self::id())) {
            self.move_highlight(ui);
        }
        let field = widgets::text_field(&mut self.text, "Search nodes, or paste a deopt trace")
            .id(Self::id());
        let response = ui.add(field.desired_width(BOX_WIDTH)).accessible_name("Search");
        if response.changed() {
            (self.highlighted, self.wants_pick) = (0, false);
        }
        if widgets::was_entered(&response) {
            self.wants_pick = true;
            // With no result to go to, the user goes on typing.
            response.request_focus();
        }
        let escaped = ui.input(|input| input.key_pressed(Key::Escape));
        self.is_open = response.has_focus() || (self.is_open && !escaped);
        if !self.is_open {
            self.wants_pick = false;
            return;
        }

        let scene = tab.and_then(Tab::scene);
        self.search(workspace, scene);
        let popup = egui::Popup::from_response(&response)
            .align(egui::RectAlign::BOTTOM_END)
            .gap(4.0)
            .frame(egui::Frame::popup(ui.style()).inner_margin(egui::Margin::symmetric(0, 4)));
        let shown = popup.show(|ui| {
            ui.set_width(RESULTS_WIDTH.min(ui.ctx().content_rect().width() - 24.0));
            self.results_ui(ui, workspace, scene);
        });
        if response.clicked_elsewhere()
            && shown.is_some_and(|shown| shown.response.clicked_elsewhere())
        {
            self.is_open = false;
        }
        self.pick_if_wanted(workspace);
        if !self.is_open {
            response.surrender_focus();
        }
    }

    fn move_highlight(&mut self, ui: &Ui) {
        let [down, up] = [Key::ArrowDown, Key::ArrowUp]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let last = Found::split_off_caveats(self.results.items()).0.len().saturating_sub(1);
        self.highlighted = (self.highlighted + down).saturating_sub(up).min(last);
    }

    fn search(&mut self, workspace: &Workspace, scene: Option<&Scene>) {
        if self.checked.0 != self.text {
            let error = Query::parse(&self.text).err().filter(|_| !is_trace(&self.text));
            self.checked = (self.text.clone(), error);
        }
        let library = &workspace.library;
        let subject = scene.map(|scene| scene.subject.clone());
        let compilation =
            subject.as_ref().and_then(|subject| library.compilation_of(&subject.place));
        let within = match (self.scope, &subject, compilation) {
            (Scope::Graph, Some(subject), _) => Within::Graph(subject.clone()),
            (Scope::Compilation, _, Some(compilation)) => {
                Within::Compilation(library.key_of(compilation))
            }
            _ => Within::Folder(library.run().clone()),
        };
        let request = Request {
            text: self.text.clone(),
            scope: self.scope,
            subject,
            compilation: compilation.cloned(),
            run: library.run().clone(),
        };
        self.results.get(&workspace.jobs, (self.text.clone(), within), move |progress, emit| {
            request.run(progress, emit);
        });
    }

    fn pick_if_wanted(&mut self, workspace: &mut Workspace) {
        match self.results.items().get(self.highlighted) {
            Some(Found::Node { place, id, .. }) if self.wants_pick => {
                workspace.ask(Action::Show(place.clone(), Some(Selection::one(*id))));
                // The guard's finding says on which condition it fails.
                workspace.ask_all(is_trace(&self.text).then_some(Action::ShowFindings));
                (self.wants_pick, self.is_open) = (false, false);
            }
            _ => self.wants_pick &= self.results.progress().is_some(),
        }
    }

    fn results_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, scene: Option<&Scene>) {
        widgets::padded(ui, |ui| ui.horizontal(|ui| self.tools_ui(ui, workspace, scene)));
        if self.text.trim().is_empty() {
            return self.cheat_sheet_ui(ui);
        }
        if let Some(error) = &self.checked.1 {
            return widgets::padded(ui, |ui| query_error_ui(ui, &self.text, error));
        }
        let (results, caveats) = Found::split_off_caveats(self.results.latest());
        for caveat in caveats {
            widgets::warning(ui, &widgets::sentence(caveat));
        }
        let mut clicked = None;
        let list = widgets::List::new("results", results.len()).at_most(ROWS_IN_VIEW);
        list.follow(Some(self.highlighted)).show(ui, |ui, index| {
            if result_ui(
                ui,
                workspace,
                scene,
                &results[index],
                self.scope,
                index == self.highlighted,
            )
            .clicked()
            {
                clicked = Some(index);
            }
        });
        if let Some(index) = clicked.filter(|_| !self.results.is_awaited()) {
            (self.highlighted, self.wants_pick) = (index, true);
        }
    }

    fn tools_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, scene: Option<&Scene>) {
        for (scope, name) in [
            (Scope::Graph, "This graph"),
            (Scope::Compilation, "This compilation"),
            (Scope::Folder, "Everything open"),
        ] {
            if ui.selectable_value(&mut self.scope, scope, name).clicked() {
                self.highlighted = 0;
                ui.memory_mut(|memory| memory.request_focus(Self::id()));
            }
        }
        if self.text.trim().is_empty() || self.checked.1.is_some() {
            return;
        }
        let nodes = self.results.latest().iter().filter_map(|found| match found {
            Found::Node { place, id, .. } => Some((place, *id)),
            Found::Trouble(_) | Found::Caveat(_) => None,
        });
        let mut wants_retry = false;
        widgets::from_right(ui, |ui| {
            // Left of the growing count, the button would move away from the pointer.
            if let Some(progress) = self.results.progress().filter(|_| self.scope != Scope::Graph) {
                widgets::progress(ui, progress);
            }
            let count = nodes.clone().count();
            if let Some(scene) = scene.filter(|_| self.scope == Scope::Graph && count > 1)
                && ui.button("Select all").clicked()
            {
                let here =
                    nodes.filter(|(place, _)| **place == scene.subject.place).map(|(_, id)| id);
                let selection = scene.select(here).with_origin(format!("matching {}", self.text));
                workspace.ask(Action::Show(scene.subject.place.clone(), Some(selection)));
                self.is_open = false;
            }
            let is_cut = count >= MOST_RESULTS && self.scope != Scope::Graph;
            let first = if is_cut { "the first " } else { "" };
            let results = widgets::counted(count, "result");
            if !self.results.was_cancelled() {
                ui.weak(format!("{first}{results}"));
            } else if ui.button(format!("Cancelled at {results}: start again")).clicked() {
                wants_retry = true;
            }
        });
        if wants_retry {
            self.results = Streamed::default();
        }
    }

    fn cheat_sheet_ui(&mut self, ui: &mut Ui) {
        let colours = theme::colours(ui);
        widgets::List::new("cheat sheet", CHEAT_SHEET.len()).at_most(ROWS_IN_VIEW + 4).show(
            ui,
            |ui, index| {
                let (example, meaning) = CHEAT_SHEET[index];
                let (response, mut line) = widgets::row(ui, &format!("Example {example}"), false);
                line.left_column(190.0).left(example, theme::CODE, colours.accent);
                line.left(meaning, theme::SMALL, colours.weak);
                if response.clicked() {
                    self.text = example.to_owned();
                    self.focus(ui.ctx());
                }
            },
        );
    }
}
