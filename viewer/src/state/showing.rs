//! What a tab has been asked to show.

use seaglass_analysis::simplify::View;
use seaglass_layout::paint::Colouring;

use super::{Library, Place, Selection};

/// All that undo restores.
#[derive(Clone, PartialEq)]
pub(crate) struct Showing {
    pub(crate) place: Place,
    /// The older graph of a diff.
    pub(crate) baseline: Option<Place>,
    pub(crate) view: View,
    pub(crate) colouring: Colouring,
    pub(crate) selection: Selection,
}

impl Showing {
    pub(crate) fn new(place: Place) -> Self {
        Self {
            place,
            baseline: None,
            view: View::default(),
            colouring: Colouring::default(),
            selection: Selection::default(),
        }
    }

    /// Goes to another graph. What is held by node id goes along only where ids keep their meaning.
    pub(crate) fn go_to(&mut self, place: Place, library: &Library) {
        if library.lineage_of(&place) != library.lineage_of(&self.place) {
            self.selection = Selection::default();
            self.view.show_all();
            self.view.unfold_all();
        }
        (self.place, self.baseline) = (place, None);
    }
}

/// Where the camera is to go once the picture is ready.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Aim {
    Hold,
    /// The first look at a graph: all of it if it is small, and else its top.
    Start,
    Fit,
    /// Puts the selection in the middle.
    Centre,
    /// Moves only if the focused node is out of view.
    IntoView,
}
