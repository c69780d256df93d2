//! A source pane: one file of the guest program or of the interpreter, tied to the selection.

mod code;
mod costs;
mod document;
mod excerpt;
mod heading;
mod syntax;

use std::sync::Arc;

use egui::Ui;
use seaglass_analysis::source::{Misfit, SourceError, SourceFile, SourceName};
use seaglass_analysis::stack::{Frame, LineIndex, Stack, WHOLE_FUNCTION_CAVEAT};
use seaglass_formats::NodeId;

use self::code::{Code, Picked};
use self::document::{Document, Lookup, Trimmings, Wish, missing_ui};
pub(super) use self::excerpt::Excerpt;
use self::heading::Heading;
use crate::jobs::{Derived, Shared};
use crate::state::{Action, Aim, Scene, Selection, Subject, Tab, Workspace};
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

    /// A plain Java method is no interpreter.
    fn title(self, subject: &Subject) -> &'static str {
        match self {
            Self::Guest => "Guest source",
            Self::Interpreter if subject.analysis.producer().compiled_guest() => {
                "Interpreter source"
            }
            Self::Interpreter => "Source",
        }
    }
}

/// A line of a file that a pane shows.
pub(crate) struct MarkedLine {
    /// Some frame in that file.
    pub(crate) frame: Frame,
    pub(crate) file: Arc<SourceFile>,
    pub(crate) number: u32,
}

/// The nodes of each line, and any sign that the file has changed since the dump.
type Lines = (LineIndex, Option<Misfit>);

pub(crate) struct SourcePane {
    pub(super) side: Side,
    /// The graph and node that `wish` was made for.
    followed: Option<(Shared<Subject>, Option<NodeId>)>,
    wish: Wish,
    /// The line or expression that the user clicked, with the selection that it made.
    picked: Option<(Picked, Selection)>,
    must_scroll: bool,
    /// The width, and whether the gutter had the costs, which come later than the file.
    scrolled_for: (f32, bool),
    has_shown_a_file: bool,
    lookup: Derived<Lookup, Option<Result<Shared<Document>, SourceError>>>,
    trimmings: Trimmings,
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
            scrolled_for: (0.0, false),
            has_shown_a_file: false,
            lookup: Derived::default(),
            trimmings: Trimmings::default(),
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
        let marked = || {
            let frame = self.frame()?;
            frame.line().or_else(|| self.document()?.file.line_number_of(frame))
        };
        picked.or_else(marked)
    }

    pub(crate) fn marked_line(&self) -> Option<MarkedLine> {
        Some(self.document()?.line(self.current_line()?))
    }

    /// Whether the user clicked its marked line.
    pub(crate) fn has_picked_line(&self) -> bool {
        self.picked.is_some()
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
            Some(Some(Err(error))) => {
                widgets::heading_bar(ui, |ui| {
                    _ = widgets::title(ui, self.side.title(&scene.subject))
                });
                missing_ui(ui, workspace, &error);
            }
            nothing => {
                widgets::heading_bar(ui, |ui| {
                    _ = widgets::title(ui, self.side.title(&scene.subject))
                });
                if nothing.is_some() && is_fresh {
                    widgets::hint(ui, &why_no_file(&scene.subject));
                }
            }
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
        let for_lines = document.clone();
        let (tokens, costs) = self.trimmings.of(workspace, document);
        let key = (scene.subject.clone(), document.frame.source().clone(), document.digest);
        let lines = self.lines.get(&workspace.jobs, key, move |(subject, name, _), _| {
            let index = LineIndex::in_file(&subject.analysis, name, &for_lines.file);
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
        if index.is_some_and(LineIndex::has_whole_functions) {
            widgets::caveats(ui, [WHOLE_FUNCTION_CAVEAT]);
        }

        let expression = match &self.picked {
            Some((picked, _)) => picked.expression.clone(),
            None => marked.and_then(|frame| document.file.expression_of(frame)),
        };
        let room = (ui.available_width(), costs.is_some());
        self.must_scroll |= std::mem::replace(&mut self.scrolled_for, room) != room;
        let must_scroll = is_fresh && std::mem::take(&mut self.must_scroll);
        let code = Code {
            document,
            tokens,
            costs,
            notes: &workspace.notes,
            counts_nodes: true,
            index,
            current_line,
            expression,
            scroll_to: must_scroll.then(|| current_line.or(document.frame.line())).flatten(),
        };
        if let Some((picked, nodes)) = code.ui(ui) {
            let what = if picked.expression.is_some() { "an expression at " } else { "" };
            let origin = format!("from {what}{name}:{}", picked.line);
            // A line with no nodes is only marked, as for a bookmark.
            let mut selection = tab.selection().clone();
            if !nodes.is_empty() {
                selection = scene.select(nodes).with_origin(origin);
                workspace.ask(Action::Select(selection.clone(), Aim::Centre));
            }
            self.wish = Wish::Same(document.frame.clone());
            self.picked = Some((picked, selection));
        }
    }
}

/// The search for a file has worked out the stacks already.
fn why_no_file(subject: &Subject) -> String {
    match subject.analysis.lack_of_positions().filter(|_| subject.is_ir()) {
        Some(lack) => widgets::sentence(&subject.analysis.producer().advice(lack)),
        None => "This graph has no such source positions.".to_owned(),
    }
}
