//! Makes a bookmark, changes its note, or removes it.

use std::path::PathBuf;

use egui::{Event, Key, RichText, Ui};
use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::notebook::{GraphKey, Note, Placed};
use seaglass_analysis::run::Function;
use seaglass_formats::NodeId;

use super::{complain, main_button};
use crate::jobs::{Job, Outcome, Shared};
use crate::panes::MarkedLine;
use crate::state::{Subject, Workspace};
use crate::{theme, widgets};

const ROWS: usize = 4;

/// What is to take a bookmark.
pub(crate) enum Noted {
    Node(Shared<Subject>, NodeId),
    /// With the graph that it is seen beside, or else some file of the run.
    Line(MarkedLine, Result<GraphRef, PathBuf>),
    Function(Function),
}

pub(crate) struct NoteDialog {
    home: PathBuf,
    /// The note as it is kept, unless it is new.
    old: Option<Note>,
    /// A node's note takes a look at its source.
    making: Option<Job<Option<Note>>>,
    note: Option<Note>,
    text: String,
    complaint: Option<String>,
    has_had_focus: bool,
    /// Enter may come before the note is made.
    is_entered: bool,
}

impl NoteDialog {
    pub(crate) fn editing(placed: &Placed) -> Self {
        let (old, text) = (Some(placed.note.clone()), placed.note.text.clone());
        Self { note: old.clone(), old, text, ..Self::empty(placed.home.clone()) }
    }

    fn empty(home: PathBuf) -> Self {
        Self {
            home,
            old: None,
            making: None,
            note: None,
            text: String::new(),
            complaint: None,
            has_had_focus: false,
            is_entered: false,
        }
    }

    /// For the note that something has, or else a new one. Nothing until its notebook is known.
    pub(crate) fn on(noted: Noted, workspace: &Workspace) -> Option<Self> {
        let (notes, shelf) = (&workspace.notes, workspace.notes.shelf().clone());
        let (old, file) = match &noted {
            Noted::Node(subject, id) => {
                let mut all = notes.on_nodes(&workspace.library, &subject.place);
                (all.find(|(own, _)| own == id).map(|(_, it)| it), subject.place.path())
            }
            Noted::Line(line, anchor) => (
                notes.on_line(line.frame.source(), line.number),
                anchor.as_ref().map_or_else(PathBuf::as_path, |graph| graph.dump().path()),
            ),
            Noted::Function(function) => (notes.on_function(function), function.anchor()),
        };
        if let Some(old) = old {
            return Some(Self::editing(old));
        }
        let empty = Self::empty(shelf.notebooks.home_of(file)?.to_owned());
        let sources = workspace.sources().clone();
        let making = workspace.jobs.spawn(move |_| match noted {
            Noted::Node(subject, id) => {
                let graph = (&subject.place.graph, subject.own_analysis());
                Note::on_node(&shelf.notebooks, &shelf.run, &sources, graph, id)
            }
            Noted::Line(MarkedLine { frame, file, number }, anchor) => {
                let graph = anchor
                    .ok()
                    .and_then(|graph| GraphKey::new(&shelf.notebooks, &shelf.run, &graph));
                Some(Note::on_line(&frame, &file, number, graph))
            }
            Noted::Function(function) => Some(Note::on_function(&function)),
        });
        Some(Self { making: Some(making), ..empty })
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        match self.making.as_ref().map(Job::poll) {
            None | Some(Outcome::Running) => {}
            Some(Outcome::Done(Some(note))) => (self.note, self.making) = (Some(note), None),
            Some(Outcome::Done(None) | Outcome::Died) => {
                workspace.report("This graph is no longer in the run, so it takes no bookmark");
                return ui.close();
            }
        }
        let subject = self.note.as_ref().map(|it| format!("On the {} {}", it.kind(), it.title()));
        let subject = RichText::new(widgets::one_line(&subject.unwrap_or_default())).weak();
        ui.add(egui::Label::new(subject).truncate());

        self.is_entered |= self.take_keys(ui);
        let hint = RichText::new("A note, if you like").color(theme::colours(ui).faint);
        let field = egui::TextEdit::multiline(&mut self.text).hint_text(hint).desired_rows(ROWS);
        let response = ui.add(field.desired_width(f32::INFINITY).margin(7)).accessible_name("Note");
        // The first frame of a dialog only measures it, and cannot take the focus.
        self.has_had_focus |= response.has_focus();
        if !self.has_had_focus {
            response.request_focus();
        }
        if let Some(complaint) = &self.complaint {
            complain(ui, complaint);
        }
        ui.horizontal(|ui| {
            let is_kept = main_button(ui, "Keep").clicked() || self.is_entered;
            if let Some(mut note) = self.note.clone().filter(|_| is_kept) {
                self.is_entered = false;
                self.text.trim().clone_into(&mut note.text);
                self.finish(ui, workspace, Some(&note));
            }
            if self.old.is_some() && ui.button("Remove").clicked() {
                self.finish(ui, workspace, None);
            }
            widgets::from_right(ui, |ui| {
                _ = ui.label(RichText::new("Shift+Enter for a new line").small().weak())
            });
        });
    }

    /// Takes Enter, which with Shift still makes a new line, and what is typed before the field has
    /// the keyboard. Returns whether there was an Enter.
    fn take_keys(&mut self, ui: &Ui) -> bool {
        let mut was_entered = false;
        ui.input_mut(|input| {
            input.events.retain(|event| {
                match event {
                    Event::Key { key: Key::Enter, pressed: true, modifiers, .. }
                        if !modifiers.shift =>
                    {
                        was_entered = true
                    }
                    Event::Text(text) if !self.has_had_focus => self.text.push_str(text),
                    _ => return true,
                }
                false
            });
        });
        was_entered
    }

    /// If it cannot be written, the dialog stays, and so does the text.
    fn finish(&mut self, ui: &Ui, workspace: &mut Workspace, new: Option<&Note>) {
        match workspace.notes.replace(&self.home, self.old.as_ref(), new) {
            Ok(()) => {
                let news = if new.is_some() {
                    "Kept the bookmark under Notes"
                } else {
                    "Removed the bookmark"
                };
                news.clone_into(&mut workspace.news);
                ui.close();
            }
            Err(error) => self.complaint = Some(error.to_string()),
        }
        ui.ctx().request_repaint();
    }
}
