//! Chooses what to draw, at what level of detail, and in what order.

use rustc_hash::FxHashSet;
use seaglass_formats::NodeId;

use super::fills::FAINTNESS;
use super::{Canvas, Colour, Fills, Palette, Stroke};
use crate::geometry::{Point, Rect};
use crate::{EdgeClass, Picture, Transition};

/// The least zoom at which each thing is drawn.
pub(super) mod least_zoom {
    pub(in crate::paint) const SMALL_TEXT: f32 = 0.5;
    pub(in crate::paint) const TITLES: f32 = 0.38;
    pub(in crate::paint) const TRIMMINGS: f32 = 0.25;
    pub(in crate::paint) const DATA_EDGES: f32 = 0.12;
}

/// Further out than data edges show, one box stands for all in a cell this many pixels tall.
const COARSE_CELL: f32 = 3.0;
/// The least size in pixels of such a box, and of the mark on a selected one.
const COARSE_BOX: f32 = 1.5;
const COARSE_MARK: f32 = 5.0;
/// Without their borders, pale boxes need darkening to be seen.
const COARSE_SHADE: f32 = 0.25;
/// Nothing reaches further than this beyond the rectangle that it is filed under.
const OVERHANG: f32 = 16.0;
const REGION_RADIUS: f32 = 10.0;

/// Draws a picture.
#[derive(Clone)]
#[must_use]
pub struct Painter<'a> {
    pub(super) picture: &'a Picture,
    pub(super) fills: &'a Fills,
    pub(super) palette: &'a Palette,
    pub(super) zoom: f32,
    stretch: f32,
    pub(super) selected: FxHashSet<NodeId>,
    pub(super) selected_boxes: FxHashSet<usize>,
    /// With how much of it is left, from 1 to 0.
    transition: Option<(&'a Transition, f32)>,
}

impl<'a> Painter<'a> {
    /// Below this zoom only the shape of a picture is drawn: plain boxes and the longer edges.
    pub const COARSE_ZOOM: f32 = least_zoom::DATA_EDGES;

    /// A painter for life size, with nothing selected.
    pub fn new(picture: &'a Picture, fills: &'a Fills) -> Self {
        Painter {
            picture,
            fills,
            palette: fills.palette(),
            zoom: 1.0,
            stretch: 1.0,
            selected: FxHashSet::default(),
            selected_boxes: FxHashSet::default(),
            transition: None,
        }
    }

    /// Says how many pixels a unit will be, so that what would be too small to see is left out.
    pub fn zoom(self, zoom: f32) -> Self {
        Painter { zoom, ..self }
    }

    /// Says that the canvas is scaled this many times more across than down. Only a picture
    /// that is drawn [coarsely](Self::COARSE_ZOOM) bears that.
    pub fn stretch(self, stretch: f32) -> Self {
        Painter { stretch, ..self }
    }

    /// Rings these nodes, and brings their edges forward.
    pub fn selected(self, ids: &[NodeId]) -> Self {
        let own_box = |&id: &NodeId| {
            let index = self.picture.box_of(id)?;
            (self.picture.locate(id)? == self.picture.nodes()[index].rect).then_some(index)
        };
        let selected_boxes = ids.iter().filter_map(own_box).collect();
        Painter { selected: ids.iter().copied().collect(), selected_boxes, ..self }
    }

    /// Draws a moment of the move to this picture, from its start at 0 to its end at 1.
    pub fn during(self, transition: &'a Transition, progress: f32) -> Self {
        Painter { transition: Some((transition, 1.0 - progress.clamp(0.0, 1.0))), ..self }
    }

    /// Draws what is in an area, but not the background.
    pub fn paint(&self, visible: Rect, canvas: &mut impl Canvas) {
        // A moving box may end up outside the area that it starts in.
        let travel = self.transition.map_or(0.0, |_| visible.height() / 2.0);
        let area = visible.grown(OVERHANG);
        self.paint_regions(area, canvas);
        if self.zoom < least_zoom::DATA_EDGES {
            return self.paint_coarsely(area, canvas);
        }
        let is_whole = |&edge: &usize| self.picture.edges()[edge].paths.len() == 1;
        self.paint_edges(self.picture.edge_index.within(area).filter(is_whole), canvas);
        if self.zoom >= least_zoom::TRIMMINGS {
            for stub in self.picture.stub_index.within(area) {
                self.paint_stub(&self.picture.stubs[stub], canvas);
            }
        }
        for node in self.picture.node_index.within(area.grown(travel)) {
            self.paint_box(node, area, canvas);
        }
    }

    fn paint_regions(&self, area: Rect, canvas: &mut impl Canvas) {
        let fade = self.transition.map_or(0.0, |(_, left)| left);
        let is_seen =
            |rect: Rect| rect.intersects(area) && rect.height() * self.zoom >= COARSE_CELL;
        for region in self.picture.regions.iter().filter(|region| is_seen(region.rect)) {
            let fill = self.faded(self.palette.region(region.depth), fade);
            let border = fill.mix(self.palette.edge(EdgeClass::Back).colour, 0.18 * (1.0 - fade));
            canvas.rect(region.rect, REGION_RADIUS, Some(fill), Some(Stroke::solid(1.0, border)));
        }
    }

    fn paint_edges(&self, seen: impl Iterator<Item = usize>, canvas: &mut impl Canvas) {
        let edges = self.picture.edges();
        let mut seen = Vec::from_iter(seen);
        seen.sort_by_cached_key(|&edge| (self.is_emphasised(&edges[edge]), edges[edge].kind));
        let mut points = Vec::new();
        for &edge in &seen {
            self.paint_path(&edges[edge], 0, &mut points, canvas);
        }
        if self.zoom >= least_zoom::SMALL_TEXT {
            for &edge in &seen {
                self.paint_label(&edges[edge], canvas);
            }
        }
    }

    fn paint_coarsely(&self, area: Rect, canvas: &mut impl Canvas) {
        let pixel = Point::new(1.0 / self.stretch, 1.0) * (1.0 / self.zoom);
        let cell = pixel * COARSE_CELL;
        let overview = &self.picture.overview;
        let nodes = self.picture.nodes();
        self.paint_edges(overview.edges(area, 2.0 * cell.y), canvas);
        for node in overview.boxes(area, cell.y).map(|index| &nodes[index]) {
            let fill = self.fills.of_whole_box(node).mix(self.palette.text, COARSE_SHADE);
            canvas.rect(node.rect.at_least(pixel * COARSE_BOX), 0.0, Some(fill), None);
        }
        let mut marked = FxHashSet::default();
        for rect in self.selected.iter().filter_map(|&id| self.picture.locate(id)) {
            if rect.intersects(area) && marked.insert(rect.centre().cell(cell)) {
                let mark = rect.at_least(pixel * COARSE_MARK);
                canvas.rect(mark, 0.0, Some(self.palette.selection), None);
            }
        }
    }

    /// How far a box is from where it will end up, and how far it has faded, from 0 to 1.
    pub(super) fn moment_of(&self, node: usize) -> (Point, f32) {
        let faint = if self.picture.nodes()[node].faint { FAINTNESS } else { 0.0 };
        match self.transition.map(|(transition, left)| (transition.origin(node), left)) {
            Some((Some(origin), left)) => (origin * left, faint),
            Some((None, left)) => (Point::default(), faint.max(left)),
            None => (Point::default(), faint),
        }
    }

    /// Fading mixes with the background, because translucent lines would darken on a shared trunk.
    pub(super) fn faded(&self, colour: Colour, fade: f32) -> Colour {
        if fade == 0.0 { colour } else { colour.mix(self.palette.background, fade) }
    }
}
