//! The ways to read a graph that take its picture's place, and share its selection.

mod assembly;
mod listing;
mod listing_row;

use egui::Ui;
use seaglass_analysis::listing::{Folding, Listing};

use self::assembly::AssemblyView;
use self::listing::ListingView;
use crate::command::Command;
use crate::state::{Tab, Workspace};
use crate::theme;

#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reading {
    #[default]
    Picture,
    Listing,
    /// The listing, and the machine code beside it.
    Machine,
}

#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) reading: Reading,
    listing: ListingView,
    assembly: AssemblyView,
}

impl Reader {
    /// One whose first listing is folded like this.
    pub(crate) fn restored(reading: Reading, folding: Folding) -> Self {
        let mut reader = Self { reading, ..Self::default() };
        reader.listing.folding = folding;
        reader
    }

    pub(crate) fn folding(&self) -> &Folding {
        &self.listing.folding
    }

    /// The listing that was last shown.
    pub(crate) fn listing(&self) -> Option<&Listing> {
        self.listing.listing()
    }

    /// Goes to this way of reading, or from it back to the picture.
    pub(crate) fn toggle(&mut self, reading: Reading) {
        self.reading = if self.reading == reading { Reading::Picture } else { reading };
    }

    /// Takes the commands that mean something else here than in a picture. Returns whether it did.
    pub(crate) fn run(
        &mut self,
        context: &egui::Context,
        workspace: &mut Workspace,
        command: Command,
    ) -> bool {
        self.reading != Reading::Picture && self.listing.run(context, workspace, command)
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        if self.reading != Reading::Machine {
            return self.listing.ui(ui, workspace, tab);
        }
        let room = ui.available_rect_before_wrap();
        let (left, right) = room.split_left_right_at_x(room.center().x.round());
        let mut half = |name: &str, rect| {
            let mut inside = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
            inside.shrink_clip_rect(rect);
            inside
        };
        self.listing.ui(&mut half("listing", left), workspace, tab);
        self.assembly.ui(&mut half("machine code", right), workspace, tab);
        ui.painter().vline(right.left() + 0.5, room.y_range(), (1.0, theme::colours(ui).border));
    }
}
