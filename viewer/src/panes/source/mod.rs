//! A source pane: one file of the guest program or of the interpreter, tied to the selection.

mod code;
mod document;
mod syntax;

use std::sync::Arc;

use egui::Ui;
use seaglass_analysis::source::{Misfit, SourceError, SourceName};
use seaglass_analysis::stack::{Frame, LineIndex, LineNodes, NO_POSITIONS_ADVICE, Stack};
use seaglass_formats::NodeId;

use self::code::{Code, Picked};
use self::document::{Document, Lookup, Wish};
use super::node_row::node_row;
use crate::action::{Action, Purpose};
use crate::command::Command;
use crate::jobs::{Derived, Shared};
use crate::state::{Aim, Scene, Selection, Subject, Tab, Workspace};
use crate::widgets;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Side {
    Guest,
    Interpreter,
}

impl Side {
    pub(crate) fn of(frame: &Frame) -> Self {
        if frame.is_guest() { Self::Guest } else { Self::Interpreter }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Guest => "Guest source",
            Self::Interpreter => "Interpreter source",
        }
    }
}

/// In a narrower pane, the file's name needs the room of the editor's button.
const ROOMY_WIDTH: f32 = 420.0;

/// The nodes of each line, and any sign that the file has changed since the dump.
type Lines = (LineIndex, Option<Misfit>);

pub(crate) struct SourcePane {
    side: Side,
    /// The graph and node that `wish` was made for.
    followed: Option<(Shared<Subject>, Option<NodeId>)>,
    wish: Wish,
    /// The line or expression that the user clicked, with the selection that it made.
    picked: Option<(Picked, Selection)>,
    must_scroll: bool,
    has_shown_a_file: bool,
    lookup: Derived<Lookup, Option<Result<Shared<Document>, SourceError>>>,
    tokens: Derived<u64, Vec<syntax::LineTokens>>,
    lines: Derived<(Shared<Subject>, SourceName, u64), Lines>,
}

impl SourcePane {
    pub(crate) fn new(side: Side) -> Self {
        Self {
            side,
            followed: None,
            wish: Wish::Any,
            picked: None,
            must_scroll: false,
            has_shown_a_file: false,
            lookup: Derived::default(),
            tokens: Derived::default(),
            lines: Derived::default(),
        }
    }

    pub(crate) fn show_frame(&mut self, frame: Frame) {
        self.wish = Wish::FirstOf(Arc::new([frame]));
        self.picked = None;
        self.must_scroll = true;
    }

    /// The frame whose line is marked.
    pub(crate) fn frame(&self) -> Option<&Frame> {
        match &self.wish {
            Wish::FirstOf(frames) if frames.len() == 1 => frames.first(),
            Wish::FirstOf(_) => self.document().map(|document| &document.frame),
            Wish::Any | Wish::Same(_) => None,
        }
    }

    /// Whether the graph is known to have no frame on this side.
    pub(crate) fn has_nothing(&self) -> bool {
        matches!(self.lookup.latest(), Some(None))
    }

    /// Whether it has looked for files, and never yet found one.
    pub(crate) fn has_found_nothing(&self) -> bool {
        self.lookup.latest().is_some() && !self.has_shown_a_file
    }

    fn document(&self) -> Option<&Shared<Document>> {
        self.lookup.latest()?.as_ref()?.as_ref().ok()
    }

    fn current_line(&self) -> Option<u32> {
        let picked = self.picked.as_ref().map(|(picked, _)| picked.line);
        picked.or_else(|| self.frame()?.line())
    }

    /// What opens the marked line in the user's editor.
    pub(crate) fn editor_action(&self) -> Option<Action> {
        Some(Action::Edit(self.document()?.file.clone(), self.current_line().unwrap_or(1)))
    }

    /// Follows the selection and keeps the file loaded. Call it every frame, drawn or not.
    pub(crate) fn update(&mut self, workspace: &Workspace, tab: &Tab) {
        let Some(scene) = tab.scene() else { return };
        let selection = tab.selection();
        self.picked.take_if(|(_, made)| made.nodes() != selection.nodes());
        let now = (scene.subject.clone(), selection.focus());
        if self.followed.as_ref() != Some(&now) {
            let same_file = self
                .followed
                .as_ref()
                .is_some_and(|(subject, _)| subject.place.path() == scene.subject.place.path());
            self.picked.take_if(|_| !same_file);
            if self.picked.is_none() {
                self.follow(tab, same_file);
            }
            self.followed = Some(now);
        }
        self.load(workspace, scene);
        self.has_shown_a_file |= self.document().is_some();
    }

    fn follow(&mut self, tab: &Tab, same_file: bool) {
        let stack = tab.focused_origin().map(|(_, node)| Stack::of(node)).unwrap_or_default();
        let frames = stack.rows().iter().map(|row| &row.frame);
        let ours: Arc<[Frame]> =
            frames.filter(|frame| Side::of(frame) == self.side).cloned().collect();
        self.wish = match self.document().filter(|_| same_file) {
            _ if !ours.is_empty() => Wish::FirstOf(ours),
            Some(document) => Wish::Same(document.frame.clone()),
            None => Wish::Any,
        };
        self.must_scroll = !matches!(self.wish, Wish::Same(_));
    }

    /// Returns whether the document is the one wished for, not the one before.
    fn load(&mut self, workspace: &Workspace, scene: &Scene) -> bool {
        let lookup = Lookup {
            sources: workspace.sources().clone(),
            subject: scene.subject.clone(),
            side: self.side,
            wish: self.wish.clone(),
        };
        self.lookup.get(&workspace.jobs, lookup, |lookup, _| lookup.run()).is_some()
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        let Some(scene) = tab.scene() else { return };
        let is_fresh = self.load(workspace, scene);
        match self.lookup.latest().cloned() {
            Some(Some(Ok(document))) => {
                self.document_ui(ui, workspace, tab, scene, &document, is_fresh)
            }
            Some(Some(Err(error))) => self.missing_ui(ui, workspace, &error),
            nothing => {
                widgets::heading_bar(ui, |ui| _ = widgets::title(ui, self.side.title()));
                if nothing.is_some() && scene.subject.is_ir() {
                    widgets::hint(ui, &widgets::sentence(NO_POSITIONS_ADVICE));
                } else if nothing.is_some() {
                    widgets::hint(ui, "This graph has no source positions.");
                }
            }
        }
    }

    fn missing_ui(&self, ui: &mut Ui, workspace: &mut Workspace, error: &SourceError) {
        widgets::heading_bar(ui, |ui| _ = widgets::title(ui, self.side.title()));
        widgets::hint(ui, &widgets::sentence(&error.to_string()));
        if matches!(error, SourceError::NotFound(_))
            && widgets::padded(ui, |ui| ui.button("Add a source root…").clicked())
        {
            workspace.ask(Action::AskForPath(Purpose::SourceRoot));
        }
    }

    fn document_ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        tab: &Tab,
        scene: &Scene,
        document: &Shared<Document>,
        is_fresh: bool,
    ) {
        let marked = self.frame().is_some().then_some(&document.frame);
        let current_line = self.current_line();
        let editor_action = self.editor_action();
        let for_tokens = document.clone();
        let for_lines = document.clone();
        let tokens =
            self.tokens.get(&workspace.jobs, document.digest, move |_, _| for_tokens.tokens());
        let key = (scene.subject.clone(), document.frame.source().clone(), document.digest);
        let lines = self.lines.get(&workspace.jobs, key, move |(subject, name, _), _| {
            let index = LineIndex::new(&subject.analysis, name);
            let misfit = index.misfit(&for_lines.file);
            (index, misfit)
        });
        let index = lines.map(|(index, _)| index);
        let name = document.frame.source().file_name();

        let heading = Heading { document, line: current_line, editor_action };
        heading.ui(ui, workspace, tab, scene, index);
        let misfit = marked.and_then(|frame| document.file.misfit(frame));
        if let Some(misfit) = misfit.as_ref().or(lines.and_then(|(_, misfit)| misfit.as_ref())) {
            widgets::warning(ui, &widgets::sentence(&misfit.to_string()));
        }

        let expression = match &self.picked {
            Some((picked, _)) => picked.expression.clone(),
            None => marked.and_then(|frame| document.file.expression_of(frame)),
        };
        let must_scroll = is_fresh && std::mem::take(&mut self.must_scroll);
        let code = Code {
            document,
            tokens: tokens.map_or(&[], Vec::as_slice),
            index,
            current_line,
            expression,
            scroll_to: must_scroll.then(|| current_line.or(document.frame.line())).flatten(),
        };
        if let Some((picked, nodes)) = code.ui(ui) {
            let what = if picked.expression.is_some() { "an expression at " } else { "" };
            let origin = format!("from {what}{name}:{}", picked.line);
            let selection = scene.select(nodes).with_origin(origin);
            workspace.ask(Action::Select(selection.clone(), Aim::Centre));
            self.wish = Wish::Same(document.frame.clone());
            self.picked = Some((picked, selection));
        }
    }
}

/// The bar above a file: its name and marked line, that line's nodes, and the way to an editor.
struct Heading<'a> {
    document: &'a Document,
    line: Option<u32>,
    editor_action: Option<Action>,
}

impl Heading<'_> {
    fn ui(
        self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        tab: &Tab,
        scene: &Scene,
        index: Option<&LineIndex>,
    ) {
        let name = self.document.frame.source().file_name();
        let title = self.line.map_or(name.to_owned(), |line| format!("{name}:{line}"));
        let place = widgets::paragraph(&self.document.file.place().to_string());
        widgets::heading_bar(ui, |ui| {
            widgets::from_right(ui, |ui| {
                if self.editor_action.is_some() && editor_button(ui).clicked() {
                    workspace.ask_all(self.editor_action);
                }
                if let Some(nodes) = self.line.and_then(|line| index?.line(line)) {
                    nodes_menu(ui, workspace, tab, scene, nodes);
                }
                widgets::from_left(ui, |ui| {
                    widgets::title(ui, &title).on_hover_text(place);
                });
            });
        });
    }
}

fn editor_button(ui: &mut Ui) -> egui::Response {
    let label = Command::OpenInEditor.label();
    let key = Command::OpenInEditor.key_text(ui.ctx());
    let text = if ui.available_width() < ROOMY_WIDTH { "Edit" } else { label };
    let response = ui.add(widgets::quiet_button(egui::RichText::new(text).small()));
    response.accessible_name(label).on_hover_text(format!("{label}  ({key})"))
}

/// The drop-down that lists every node of the marked line.
fn nodes_menu(ui: &mut Ui, workspace: &mut Workspace, tab: &Tab, scene: &Scene, nodes: &LineNodes) {
    let count = nodes.own.len() + nodes.inlined.len();
    let text = egui::RichText::new(format!("{} ▾", widgets::counted(count, "node"))).small();
    egui::containers::menu::MenuButton::from_button(widgets::quiet_button(text)).ui(ui, |ui| {
        ui.set_width(340.0);
        let all: Vec<NodeId> = nodes.all().collect();
        widgets::List::new("nodes of the line", count).at_most(14).show(ui, |ui, position| {
            let note = if position < nodes.own.len() { "" } else { "inlined" };
            let is_focus = tab.selection().focus() == Some(all[position]);
            if node_row(ui, scene, all[position], note, is_focus).clicked() {
                workspace
                    .ask(Action::Select(tab.selection().focused_on(all[position]), Aim::Centre));
            }
        });
    });
}
