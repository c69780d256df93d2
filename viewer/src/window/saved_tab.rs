//! A tab as a notebook holds it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use seaglass_analysis::listing::Folding;
use seaglass_analysis::notebook::GraphKey;
use seaglass_analysis::simplify::SavedView;
use seaglass_formats::NodeId;
use serde::{Deserialize, Serialize};

use super::pages::{Page, RestoredTab, Standing};
use crate::reading::Reading;
use crate::state::{Place, Selection, Shelf, Showing};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedTab {
    /// Among its window's tabs, which may be of several notebooks.
    pub(super) position: usize,
    standing: Standing,
    place: SavedPlace,
    baseline: Option<SavedPlace>,
    view: SavedView,
    colouring: String,
    selection: Vec<NodeId>,
    focus: Option<NodeId>,
    reading: Reading,
    folding: Folding,
    /// The middle of the canvas, and its zoom.
    camera: Option<[f32; 3]>,
    /// Tells a closed window's tab from an equal one that an open window will yet replace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) closed_at: Option<SystemTime>,
}

#[derive(Serialize, Deserialize)]
struct SavedPlace {
    graph: GraphKey,
    subgraphs: Vec<(NodeId, String)>,
}

impl SavedTab {
    /// With the home that it is kept in.
    pub(super) fn of(
        page: &Page,
        position: usize,
        standing: Standing,
        shelf: &Shelf,
    ) -> Option<(PathBuf, Self)> {
        let Showing { place, baseline, view, colouring, selection } = page.tab.showing();
        let saved = Self {
            position,
            standing,
            place: SavedPlace::of(place, shelf)?,
            baseline: baseline.as_ref().and_then(|baseline| SavedPlace::of(baseline, shelf)),
            view: view.into(),
            colouring: colouring.name().to_owned(),
            selection: selection.nodes().to_vec(),
            focus: selection.focus(),
            reading: page.reader.reading,
            folding: page.reader.folding().clone(),
            camera: page.canvas.pose(),
            closed_at: None,
        };
        Some((shelf.notebooks.home_of(place.path())?.to_owned(), saved))
    }

    /// Two windows may have left the same tab, each in its own place.
    pub(super) fn what_it_shows(mut json: serde_json::Value) -> serde_json::Value {
        if let Some(fields) = json.as_object_mut() {
            fields.retain(|key, _| {
                !["position", "standing", "camera", "closed_at"].contains(&&**key)
            });
        }
        json
    }

    /// Nothing if its graph is not open. This decodes the graph if anything in it is folded.
    pub(super) fn restore(self, home: &Path, shelf: &Shelf) -> Option<RestoredTab> {
        let (place, is_same) = self.place.find(home, shelf)?;
        let mut showing = Showing::new(place);
        showing.colouring = self.colouring.parse().unwrap_or_default();
        let (standing, reading, is_renewed) = (self.standing, self.reading, !is_same);
        if is_renewed {
            showing.view = self.view.without_nodes();
            let (folding, camera) = (Folding::default(), None);
            return Some(RestoredTab { showing, standing, reading, folding, camera, is_renewed });
        }
        showing.view = self.view.restore(|| showing.place.load().ok());
        showing.baseline = self.baseline.and_then(|baseline| {
            let mut found = shelf.notebooks.homes().filter_map(|home| baseline.find(home, shelf));
            found.find_map(|(place, is_same)| is_same.then_some(place))
        });
        let selection = Selection::many(self.selection);
        showing.selection =
            self.focus.map_or_else(Selection::default, |id| selection.focused_on(id));
        let (folding, camera) = (self.folding, self.camera);
        Some(RestoredTab { showing, standing, reading, folding, camera, is_renewed })
    }
}

impl SavedPlace {
    fn of(place: &Place, shelf: &Shelf) -> Option<Self> {
        let graph = GraphKey::new(&shelf.notebooks, &shelf.run, &place.graph)?;
        Some(Self { graph, subgraphs: place.subgraphs.clone() })
    }

    fn find(&self, home: &Path, shelf: &Shelf) -> Option<(Place, bool)> {
        let (graph, is_same) = self.graph.find_in_place(&shelf.notebooks, &shelf.run, home)?;
        let subgraphs = if is_same { self.subgraphs.clone() } else { Vec::new() };
        Some((Place { graph, subgraphs }, is_same))
    }
}
