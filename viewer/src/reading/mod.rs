//! The ways to read a graph that take its picture's place, and share its selection.

mod listing;
mod listing_row;

use egui::Ui;

use self::listing::ListingView;
use crate::command::Command;
use crate::state::{Tab, Workspace};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Reading {
    #[default]
    Picture,
    Listing,
}

#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) reading: Reading,
    listing: ListingView,
}

impl Reader {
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
        self.listing.ui(ui, workspace, tab);
    }
}
