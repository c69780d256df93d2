//! The graph as code, or in a diff the lines that differ.

use std::sync::Arc;

use egui::Ui;
use rustc_hash::FxHashSet;
use seaglass_analysis::Analysis;
use seaglass_analysis::listing::{Context, FoldKind, Folding, Listing, Row, Side};
use seaglass_analysis::run::Run;
use seaglass_analysis::source::Sources;
use seaglass_formats::NodeId;

use super::listing_row::{Click, RowLook};
use crate::command::Command;
use crate::jobs::{Derived, Shared};
use crate::state::{Action, Aim, Place, Selection, Subject, Tab, Workspace};
use crate::{theme, widgets};

/// How many lines that both listings have are shown round a difference.
const CONTEXT: usize = 3;

/// So many nodes of a folded row are searched for one that is selected, in each frame.
const MOST_LOOKED_AT: usize = 2_000;

struct Made {
    listing: Listing,
    /// In a diff, the older listing and the rows of both.
    comparison: Option<(Listing, Vec<Shown>)>,
}

/// A row, and which listing it is of. `None` is a gap in a diff.
type Shown = Option<(Side, Row)>;

#[derive(Default)]
pub(super) struct ListingView {
    making: Derived<(Shared<Subject>, Shared<Sources>), Shared<Made>>,
    made: Option<Shared<Made>>,
    pub(super) folding: Folding,
    rows: Vec<Shown>,
    /// The selection that `selected` and `cursor` go with.
    seen: Option<Selection>,
    selected: FxHashSet<NodeId>,
    /// The position of the row that the keys start from.
    cursor: Option<usize>,
    /// How far the code is scrolled sideways.
    shift: f32,
}

impl Made {
    fn new(subject: &Subject, run: &Run, sources: &Sources) -> Self {
        let sources = Arc::new(Sources::new(sources.roots().map(Into::into)));
        let list = |place: &Place, analysis: &Analysis| {
            // What cannot be read is reported where it is opened, and the code stands without it.
            let context = place.subgraphs.is_empty().then(|| {
                Context::of_decoded(run, (&place.graph, analysis), Arc::clone(&sources)).ok()
            });
            Listing::new(analysis, &context.flatten().unwrap_or_default())
        };
        let listing = list(&subject.place, subject.own_analysis());
        let comparison = subject.comparison.as_ref().and_then(|comparison| {
            let older = list(&comparison.baseline, &comparison.baseline.load().ok()?);
            let hunks = Listing::hunks(&listing.compared_with(&older), CONTEXT).into_iter();
            let rows =
                hunks.map(|line| line.map(|it| (it.side, listing.row_of(it.line)))).collect();
            Some((older, rows))
        });
        Self { listing, comparison }
    }

    fn listing_of(&self, side: Side) -> &Listing {
        self.comparison
            .as_ref()
            .filter(|_| side == Side::Old)
            .map_or(&self.listing, |(older, _)| older)
    }
}

impl ListingView {
    pub(super) fn listing(&self) -> Option<&Listing> {
        self.made.as_ref().map(|made| &made.listing)
    }

    pub(super) fn run(
        &mut self,
        context: &egui::Context,
        workspace: &mut Workspace,
        command: Command,
    ) -> bool {
        let Some(made) = self.made.clone() else { return false };
        let row = self.cursor.and_then(|cursor| *self.rows.get(cursor)?).map(|(_, row)| row);
        let innermost = |kind| {
            let folds = made.listing.folds().iter();
            folds
                .enumerate()
                .rev()
                .find(|(_, fold)| {
                    fold.kind == kind && row.is_some_and(|row| fold.lines.contains(&row.line))
                })
                .map(|(it, _)| it)
        };
        let own = |wanted: bool| {
            row?.fold.filter(|(_, is_folded)| *is_folded == wanted).map(|(fold, _)| fold)
        };
        match command {
            Command::StepUp => {
                self.choose(workspace, &made, self.cursor.unwrap_or(0).saturating_sub(1))
            }
            Command::StepDown => {
                self.choose(workspace, &made, self.cursor.map_or(0, |cursor| cursor + 1))
            }
            Command::StepLeft => self.toggle(&made, own(false)),
            Command::StepRight => self.toggle(&made, own(true)),
            Command::FoldLoop => self.toggle(&made, innermost(FoldKind::Loop)),
            Command::FoldCall => self.toggle(&made, innermost(FoldKind::Call)),
            Command::UnfoldAll => {
                self.folding = Folding::open();
                self.list_rows(&made, row.map(|row| row.line));
            }
            Command::CopyListing => {
                let text = |shown: &Shown| match shown {
                    Some((side, row)) if made.comparison.is_some() => {
                        format!("{}{}\n", side.sign(), made.listing_of(*side).row_text(row))
                    }
                    Some((_, row)) => made.listing.row_text(row) + "\n",
                    None => "  ...\n".to_owned(),
                };
                context.copy_text(self.rows.iter().map(text).collect());
                workspace.news = format!("Copied {}", widgets::counted(self.rows.len(), "row"));
            }
            _ => return false,
        }
        true
    }

    fn toggle(&mut self, made: &Made, fold: Option<usize>) {
        let Some(fold) = fold.filter(|_| made.comparison.is_none()) else { return };
        self.folding.toggle(fold);
        self.list_rows(made, None);
        self.cursor = self
            .rows
            .iter()
            .position(|it| it.and_then(|(_, row)| row.fold).is_some_and(|(it, _)| it == fold));
    }

    /// Lists the rows anew, with the cursor on a line.
    fn list_rows(&mut self, made: &Made, line: Option<usize>) {
        self.rows = match &made.comparison {
            Some((_, rows)) => rows.clone(),
            None => made
                .listing
                .rows(&self.folding)
                .into_iter()
                .map(|row| Some((Side::Both, row)))
                .collect(),
        };
        let is_it = |it: &Shown| {
            it.is_some_and(|(side, row)| {
                side != Side::Old && !row.is_title && Some(row.line) == line
            })
        };
        self.cursor = self.rows.iter().position(is_it);
    }

    /// Puts the cursor on a row, and selects its nodes.
    fn choose(&mut self, workspace: &mut Workspace, made: &Made, position: usize) {
        let Some(&shown) = self.rows.get(position) else { return };
        self.cursor = Some(position);
        let line = shown
            .filter(|(side, row)| *side != Side::Old && !row.is_title)
            .map(|(_, row)| &made.listing.lines()[row.line]);
        // Constants and variables are on many lines, which would all light up.
        let nodes = line.into_iter().flat_map(|line| {
            line.node.filter(|it| line.nodes.contains(it)).or(line.nodes.last().copied())
        });
        let selection = Selection::many(nodes);
        self.selected = selection.ids().collect();
        self.seen = Some(selection.clone());
        workspace.ask(Action::Select(selection, Aim::IntoView));
    }

    fn follow(&mut self, made: &Shared<Made>, tab: &Tab, analysis: &Analysis) {
        if self.made.replace(made.clone()).is_some_and(|before| before != *made) {
            (self.folding, self.seen, self.shift) = (Folding::default(), None, 0.0);
        }
        let selection = tab.selection();
        if self.seen.as_ref() != Some(selection) && (tab.is_settled() || self.seen.is_none()) {
            self.seen = Some(selection.clone());
            self.selected = selection.ids().collect();
            let line = selection.focus().and_then(|node| made.listing.line_of(analysis, node));
            line.into_iter().for_each(|line| self.folding.reveal(&made.listing, line));
            self.list_rows(made, line);
        }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0, theme::colours(ui).well);
        let Some(subject) = tab.scene().map(|scene| &scene.subject) else {
            return match tab.error() {
                Some(error) => widgets::warning(ui, &widgets::sentence(error)),
                None => widgets::working(ui, "Reading…"),
            };
        };
        let key = (subject.clone(), workspace.sources().clone());
        let run = workspace.library.run_of(&subject.place).clone();
        let making = move |(subject, sources): &(Shared<Subject>, Shared<Sources>), _: &_| {
            Shared::new(Made::new(subject, &run, sources))
        };
        let Some(made) = self.making.get(&workspace.jobs, key, making).cloned() else {
            return widgets::working(ui, "Listing…");
        };
        self.follow(&made, tab, subject.own_analysis());
        if made.listing.lines().is_empty() {
            return widgets::hint(
                ui,
                "This graph has no control flow. Open a compiler phase to read it as code.",
            );
        } else if self.rows.iter().all(Option::is_none) {
            return widgets::hint(ui, "The two graphs read alike.");
        }
        if ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
            self.shift = (self.shift - ui.input(|input| input.smooth_scroll_delta.x)).max(0.0);
        }
        let mut clicked = None;
        widgets::List::new("listing", self.rows.len()).follow(self.cursor).show(
            ui,
            |ui, position| {
                let Some((side, row)) = self.rows[position] else {
                    return widgets::row(ui, "Lines that are alike", false).1.left(
                        "…",
                        theme::CODE,
                        theme::colours(ui).faint,
                    );
                };
                let listing = made.listing_of(side);
                let is_selected = side != Side::Old
                    && listing
                        .lines_of(&row)
                        .iter()
                        .flat_map(|line| &line.nodes)
                        .take(MOST_LOOKED_AT)
                        .any(|it| self.selected.contains(it));
                let look = RowLook {
                    listing,
                    row,
                    side,
                    is_current: self.cursor == Some(position),
                    is_selected,
                    shift: self.shift,
                };
                clicked = look.ui(ui).map(|click| (click, position, row)).or(clicked.take());
            },
        );
        match clicked {
            Some((Click::Fold, _, row)) => self.toggle(&made, row.fold.map(|(fold, _)| fold)),
            Some((Click::Row, position, _)) => self.choose(workspace, &made, position),
            Some((Click::Target(line), ..)) => {
                self.folding.reveal(&made.listing, line);
                self.list_rows(&made, Some(line));
            }
            None => return,
        }
        ui.ctx().request_repaint();
    }
}
