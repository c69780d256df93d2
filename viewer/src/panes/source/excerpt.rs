//! A guest file at one line, with no graph behind it: what the report shows beside a problem.

use std::path::{Path, PathBuf};

use egui::Ui;
use seaglass_analysis::source::{SourceError, Sources};
use seaglass_analysis::stack::Frame;

use super::MarkedLine;
use super::code::Code;
use super::document::{Document, Trimmings, missing_ui};
use crate::jobs::{Derived, Shared};
use crate::state::{Action, Workspace};
use crate::widgets;

type Wanted = (Shared<Sources>, PathBuf, Frame);

#[derive(Default)]
pub(crate) struct Excerpt {
    document: Derived<Wanted, Result<Shared<Document>, SourceError>>,
    trimmings: Trimmings,
    /// The document that was last scrolled to its line.
    scrolled: Option<Shared<Document>>,
    picked_line: Option<u32>,
}

impl Excerpt {
    pub(crate) fn editor_action(&self) -> Option<Action> {
        let document = self.document.latest()?.as_ref().ok()?;
        Some(Action::Edit(document.file.clone(), document.frame.line().unwrap_or(1)))
    }

    pub(crate) fn marked_line(&self) -> Option<MarkedLine> {
        let document = self.document.latest()?.as_ref().ok()?;
        Some(document.line(self.picked_line.or(document.frame.line())?))
    }

    /// `anchor` is the file of the run beside which the source is looked for.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        anchor: &Path,
        frame: &Frame,
    ) {
        let wanted = (workspace.sources().clone(), anchor.to_owned(), frame.clone());
        self.document.get(&workspace.jobs, wanted, |(sources, anchor, frame), _| {
            let file = sources.find_for(anchor, frame, std::slice::from_ref(frame))?;
            Ok(Shared::new(Document::new(frame, file)))
        });
        let document = match self.document.latest() {
            None => return widgets::working(ui, "Looking…"),
            Some(Err(error)) => return missing_ui(ui, workspace, error),
            Some(Ok(document)) => document,
        };
        if let Some(misfit) = document.file.misfit(&document.frame) {
            widgets::warning(ui, &widgets::sentence(&misfit.to_string()));
        }
        let is_new = self.scrolled.replace(document.clone()).as_ref() != Some(document);
        self.picked_line.take_if(|_| is_new);
        let (tokens, costs) = self.trimmings.of(workspace, document);
        let code = Code {
            document,
            tokens,
            costs,
            notes: &workspace.notes,
            counts_nodes: false,
            index: None,
            current_line: self.picked_line.or(document.frame.line()),
            expression: document.file.expression_of(&document.frame),
            scroll_to: document.frame.line().filter(|_| is_new),
        };
        self.picked_line = code.ui(ui).map(|(picked, _)| picked.line).or(self.picked_line);
    }
}
