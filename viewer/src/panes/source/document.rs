//! Finds and reads the file that a source pane is to show. It all runs in the background.

use std::hash::BuildHasher;
use std::sync::Arc;

use seaglass_analysis::run::Run;
use seaglass_analysis::source::{SourceError, SourceFile, SourceName, Sources};
use seaglass_analysis::stack::Frame;

use super::costs::Costs;
use super::{MarkedLine, Side, syntax};
use crate::jobs::{Derived, Shared};
use crate::state::{Action, Purpose, Subject, Workspace};
use crate::widgets;

/// How many different files are looked for before the pane says that the first is missing.
const MOST_FILES_TRIED: usize = 24;

/// Which file to show.
#[derive(Clone, PartialEq)]
pub(super) enum Wish {
    /// Some file that the graph came from, since no node is selected.
    Any,
    /// The file of this frame, with no line marked.
    Same(Frame),
    /// The first of these frames whose file can be found. The innermost is often in a library.
    FirstOf(Arc<[Frame]>),
}

pub(super) struct Document {
    pub(super) frame: Frame,
    pub(super) file: Arc<SourceFile>,
    /// Equal for equal names and texts, so that rereading a file does not highlight it again.
    pub(super) digest: u64,
    /// The [`columns`] of the longest line.
    pub(super) widest: usize,
}

impl Document {
    pub(super) fn new(frame: &Frame, file: SourceFile) -> Self {
        let text = file.text().as_str();
        Self {
            digest: rustc_hash::FxBuildHasher.hash_one((file.place(), text)),
            widest: text.lines().map(columns).max().unwrap_or(0),
            frame: file.place_frame(frame),
            file: Arc::new(file),
        }
    }

    pub(super) fn line(&self, number: u32) -> MarkedLine {
        MarkedLine { frame: self.frame.clone(), file: Arc::clone(&self.file), number }
    }

    fn tokens(&self) -> Vec<syntax::LineTokens> {
        let text = self.file.text();
        let lines = (1..=text.line_count()).filter_map(|line| text.line(line));
        syntax::highlight(self.frame.source().file_name(), lines)
    }
}

/// What is worked out about a document after it has been shown.
#[derive(Default)]
pub(super) struct Trimmings {
    tokens: Derived<u64, Vec<syntax::LineTokens>>,
    costs: Derived<(Shared<Run>, SourceName), Costs>,
}

impl Trimmings {
    pub(super) fn of(
        &mut self,
        workspace: &Workspace,
        document: &Shared<Document>,
    ) -> (&[syntax::LineTokens], Option<&Costs>) {
        let (jobs, owned) = (&workspace.jobs, document.clone());
        let tokens = self.tokens.get(jobs, document.digest, move |_, _| owned.tokens());
        let key = (workspace.library.run().clone(), document.frame.source().clone());
        let costs = self.costs.get(jobs, key, |(run, source), _| Costs::new(run, source));
        (tokens.map_or(&[], Vec::as_slice), costs.filter(|costs| !costs.is_empty()))
    }
}

pub(super) fn missing_ui(ui: &mut egui::Ui, workspace: &mut Workspace, error: &SourceError) {
    widgets::hint(ui, &widgets::sentence(&error.to_string()));
    if matches!(error, SourceError::NotFound(_))
        && widgets::padded(ui, |ui| ui.button("Add a source root…").clicked())
    {
        workspace.ask(Action::AskForPath(Purpose::SourceRoot));
    }
}

/// How wide egui draws the text, or a little more if it is not ASCII.
pub(super) fn columns(text: &str) -> usize {
    const TAB: usize = 4;
    text.chars().map(|letter| if letter == '\t' { TAB } else { letter.len_utf8().min(2) }).sum()
}

#[derive(Clone, PartialEq)]
pub(super) struct Lookup {
    pub(super) sources: Shared<Sources>,
    pub(super) subject: Shared<Subject>,
    pub(super) side: Side,
    pub(super) wish: Wish,
}

impl Lookup {
    /// Nothing if the graph has no frame on this side.
    pub(super) fn run(&self) -> Option<Result<Shared<Document>, SourceError>> {
        let all = self.subject.analysis.stacks().distinct_frames();
        let frames = match &self.wish {
            Wish::Any => all,
            Wish::Same(frame) => std::slice::from_ref(frame),
            Wish::FirstOf(frames) => frames,
        };
        let mut tried = rustc_hash::FxHashSet::default();
        let mut first_error = None;
        let candidates = frames
            .iter()
            .filter(|frame| Side::of(frame) == self.side && tried.insert(frame.source()));
        for frame in candidates.take(MOST_FILES_TRIED) {
            match self.sources.find_for(self.subject.place.path(), frame, all) {
                Ok(file) => return Some(Ok(Shared::new(Document::new(frame, file)))),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map(Err)
    }
}
