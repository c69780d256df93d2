//! The open tabs, each with its canvas, and which of them are on the screen.

use egui::Ui;
use seaglass_analysis::listing::Folding;

use crate::canvas::Canvas;
use crate::chrome::{tabs, toolbar};
use crate::panes::PhasesPane;
use crate::reading::{Reader, Reading};
use crate::state::{Aim, Arrival, Place, Selection, Showing, Tab, Workspace};
use crate::theme;

pub(super) struct Page {
    pub(super) tab: Tab,
    pub(super) canvas: Canvas,
    pub(super) reader: Reader,
    /// Keeps its widgets' state apart from that of other pages.
    serial: u64,
    /// Nobody chose its graph, so it moves on to a better one as the compilation is written.
    pub(super) is_provisional: bool,
}

/// Where a page is on the screen.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Standing {
    Active,
    /// It is the active one, and the report is in front of it.
    BehindReport,
    Beside,
    Hidden,
}

/// A saved tab, with its graphs found.
pub(super) struct RestoredTab {
    pub(super) showing: Showing,
    pub(super) standing: Standing,
    pub(super) reading: Reading,
    pub(super) folding: Folding,
    pub(super) camera: Option<[f32; 3]>,
    /// Whether its graph has been made anew since, so that its ids and places mean nothing.
    pub(super) is_renewed: bool,
}

#[derive(Default)]
pub(super) struct Pages {
    pages: Vec<Page>,
    active: usize,
    /// The page that shares the screen with the active one.
    beside: Option<usize>,
    serials: u64,
    /// Whether the report is in front of them all.
    pub(super) shows_report: bool,
}

impl Pages {
    pub(super) fn active(&self) -> Option<&Page> {
        self.pages.get(self.active)
    }

    pub(super) fn active_mut(&mut self) -> Option<&mut Page> {
        self.pages.get_mut(self.active)
    }

    pub(super) fn visible_mut(&mut self) -> Option<&mut Page> {
        self.pages.get_mut(self.active).filter(|_| !self.shows_report)
    }

    pub(super) fn active_tab(&self) -> Option<&Tab> {
        self.active().map(|page| &page.tab)
    }

    /// The active tab, unless the report hides it.
    pub(super) fn visible_tab(&self) -> Option<&Tab> {
        self.active_tab().filter(|_| !self.shows_report)
    }

    pub(super) fn open(&mut self, showing: Showing) -> &mut Page {
        self.add(Tab::new(showing), Canvas::default())
    }

    fn add(&mut self, tab: Tab, canvas: Canvas) -> &mut Page {
        let mut reader = Reader::default();
        reader.reading = self.active().map(|page| page.reader.reading).unwrap_or_default();
        self.serials += 1;
        self.shows_report = false;
        self.active = self.pages.len();
        self.pages.push_mut(Page {
            tab,
            canvas,
            reader,
            serial: self.serials,
            is_provisional: false,
        })
    }

    pub(super) fn arrive(&mut self, arrival: Arrival) {
        let selection = Selection::many(arrival.node);
        let stays_behind = self.shows_report && arrival.is_of_folder;
        self.open(Showing { selection, ..Showing::new(arrival.place) }).is_provisional =
            !arrival.is_named;
        self.shows_report = stays_behind;
    }

    /// Adds the tabs of an earlier visit, in place of one that nobody chose. They come to the front
    /// as they were, if they `may`, and nothing else has been asked for.
    pub(super) fn restore(&mut self, tabs: Vec<RestoredTab>, may: bool) {
        let is_unchosen = |page: &Page| page.is_provisional && !page.tab.history().can_undo();
        let is_free = self.pages.iter().all(is_unchosen) && (may || self.shows_report);
        if is_free {
            (self.pages, self.active, self.beside) = (Vec::new(), 0, None);
        }
        let asked_for = self.pages.len();
        let (mut active, mut beside, mut shows_report) =
            (self.active, self.beside, self.shows_report);
        for RestoredTab { showing, standing, reading, folding, camera, .. } in tabs {
            let is_twin = |page: &Page| {
                let own = page.tab.showing();
                (&own.place, own.selection.focus()) == (&showing.place, showing.selection.focus())
            };
            // Or else each use of one command line would leave another tab.
            let twin = self.pages[..asked_for]
                .iter()
                .position(|it| is_twin(it) && !it.tab.history().can_undo());
            let position = self.pages.len();
            self.add(Tab::new(showing), Canvas::at_pose(camera)).reader =
                Reader::restored(reading, folding);
            match (twin, standing) {
                (Some(twin), _) => drop(self.pages.swap_remove(twin)),
                (None, Standing::Active) if is_free => {
                    (active, shows_report) = (position, shows_report && !may)
                }
                (None, Standing::BehindReport) if is_free => active = position,
                (None, Standing::Beside) if is_free => beside = Some(position),
                (None, _) => {}
            }
        }
        (self.active, self.beside, self.shows_report) =
            (active, beside.filter(|it| *it != active), shows_report);
    }

    /// A graph that nobody chose or looked at is not.
    pub(super) fn worth_keeping(&self) -> impl Iterator<Item = (usize, &Page, Standing)> {
        let is_seen = |page: &Page| !page.is_provisional || page.canvas.pose().is_some();
        self.pages.iter().enumerate().filter(move |(_, page)| is_seen(page)).map(
            |(position, page)| {
                let standing = match (position == self.active, self.shows_report) {
                    (true, false) => Standing::Active,
                    (true, true) => Standing::BehindReport,
                    (false, _) if self.beside == Some(position) => Standing::Beside,
                    (false, _) => Standing::Hidden,
                };
                (position, page, standing)
            },
        )
    }

    pub(super) fn duplicate(&mut self) {
        if let Some(page) = self.active() {
            self.add(page.tab.clone(), page.canvas.duplicate());
        }
    }

    pub(super) fn activate(&mut self, position: usize) {
        self.shows_report &= self.pages.is_empty();
        if self.beside == Some(position) {
            self.beside = Some(self.active);
        }
        self.active = position.min(self.pages.len().saturating_sub(1));
    }

    pub(super) fn activate_next(&mut self) {
        self.activate((self.active + usize::from(!self.shows_report)) % self.pages.len().max(1));
    }

    pub(super) fn close_active(&mut self) {
        self.close(self.active);
    }

    pub(super) fn close(&mut self, position: usize) {
        if position >= self.pages.len() {
            return;
        }
        self.pages.remove(position);
        let moved = |other: usize| other - usize::from(other > position);
        if position == self.active {
            self.active = self.beside.take().map_or(position.saturating_sub(1), moved);
        } else {
            self.active = moved(self.active);
            self.beside = self.beside.filter(|beside| *beside != position).map(moved);
        }
    }

    /// Shows the active page beside its neighbour, or beside a copy if it has none.
    pub(super) fn toggle_side_by_side(&mut self) {
        if self.beside.take().is_some() || self.pages.is_empty() {
            return;
        }
        if self.pages.len() == 1 {
            self.duplicate();
        }
        self.beside = Some(self.active.checked_sub(1).unwrap_or(1));
    }

    pub(super) fn update(&mut self, workspace: &Workspace) {
        for position in self.on_screen() {
            let Page { tab, is_provisional, .. } = &mut self.pages[position];
            *is_provisional &= !tab.history().can_undo();
            let compilation = workspace.library.compilation_of(&tab.showing().place);
            let landing = compilation.map(|compilation| Place::from(compilation.landing()));
            if let Some(landing) =
                landing.filter(|landing| *is_provisional && *landing != tab.showing().place)
            {
                tab.edit(Aim::Hold).amend(|showing| showing.place = landing);
            }
            tab.update(workspace);
        }
    }

    /// From left to right.
    fn on_screen(&self) -> Vec<usize> {
        (0..self.pages.len())
            .filter(|position| *position == self.active || self.beside == Some(*position))
            .collect()
    }

    pub(super) fn tabs_ui(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let titles: Vec<String> = self
            .pages
            .iter()
            .map(|page| workspace.library.title_of(&page.tab.showing().place))
            .collect();
        if self.shows_report || !workspace.library.run().functions().is_empty() {
            tabs::report_ui(ui, workspace, self.shows_report);
        }
        let in_front = |position: &usize| !self.shows_report && *position < titles.len();
        tabs::ui(
            ui,
            workspace,
            &titles,
            Some(self.active).filter(in_front),
            self.beside.filter(in_front),
        );
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, phases: &PhasesPane) {
        let room = ui.available_rect_before_wrap();
        let on_screen = self.on_screen();
        let width = (room.width() / on_screen.len() as f32).round();
        for (column, &position) in on_screen.iter().enumerate() {
            let left = room.left() + column as f32 * width;
            let rect = room.with_min_x(left).with_max_x(left + width);
            // Actions go to the active page, so a press must activate its page before it asks.
            if ui.rect_contains_pointer(rect) && ui.input(|input| input.pointer.any_pressed()) {
                self.activate(position);
            }
            let page = &mut self.pages[position];
            let mut inside =
                ui.new_child(egui::UiBuilder::new().id_salt(page.serial).max_rect(rect));
            inside.shrink_clip_rect(rect);
            toolbar::ui(&mut inside, workspace, &page.tab, phases, page.reader.reading);
            match page.reader.reading {
                Reading::Picture => page.canvas.ui(&mut inside, workspace, &mut page.tab),
                Reading::Listing | Reading::Machine => {
                    page.reader.ui(&mut inside, workspace, &page.tab)
                }
            }
            if on_screen.len() > 1 {
                let colours = theme::colours(ui);
                if column > 0 {
                    ui.painter().vline(rect.left(), rect.y_range(), (4.0, colours.border));
                }
                if position == self.active {
                    ui.painter().hline(rect.x_range(), rect.top() + 1.0, (2.0, colours.accent));
                }
            }
        }
    }
}
