//! Where the camera goes when another picture comes, or when it is asked to look at something.

use egui::{Pos2, Rect};
use seaglass_formats::NodeId;
use seaglass_layout::Transition;

use super::{Canvas, surface};
use crate::state::{Aim, Scene, Selection};

/// Below this zoom labels cannot be read, so a jump to a node also zooms in.
const LEAST_READABLE_ZOOM: f32 = 0.6;
const COMFORTABLE_ZOOM: f32 = 0.9;

impl Canvas {
    /// Moves the camera with a new picture, so that the focused node keeps its pixel.
    pub(super) fn arrive(&mut self, scene: &Scene, selection: &Selection) {
        let before = self.drawn.replace(scene.clone());
        if before.as_ref().is_some_and(|before| before.picture == scene.picture) {
            return;
        }
        let before = before.filter(|before| before.subject.shares_ids_with(&scene.subject));
        let anchor = before.as_ref().and_then(|before| self.anchor(before, scene, selection));
        self.camera.set_world(surface::rect(scene.picture.bounds()));
        self.transition = before.map(|before| {
            (Transition::new(&before.picture, &scene.picture, anchor.map(|(id, _)| id)), 0.0)
        });
        let Some((transition, _)) = &self.transition else {
            return self.look(Aim::Start, scene, selection);
        };
        match anchor.and_then(|(id, pixel)| Some((scene.picture.locate(id)?, pixel))) {
            Some((node, pixel)) => self.camera.pin(surface::position(node.centre()), pixel),
            None => self.camera.shift(surface::position(transition.shift()).to_vec2()),
        }
        if scene.picture.ids_in(surface::world_rect(self.camera.visible_world())).is_empty() {
            self.look(Aim::Start, scene, selection);
        }
    }

    /// The node that is to hold still, and where it is on the screen. It is the focused one if
    /// that is in view, and else the one nearest the middle.
    fn anchor(&self, old: &Scene, new: &Scene, selection: &Selection) -> Option<(NodeId, Pos2)> {
        let viewport = self.camera.viewport();
        let candidate = |id: NodeId| {
            new.picture.locate(id)?;
            self.on_screen(old, id).filter(|node| viewport.intersects(*node)).map(|node| (id, node))
        };
        let nearest = || {
            let distance = |(_, node): &(NodeId, Rect)| node.distance_sq_to_pos(viewport.center());
            let visible = old.picture.ids_in(surface::world_rect(self.camera.visible_world()));
            let candidates = visible.into_iter().filter_map(candidate);
            candidates.min_by(|one, other| distance(one).total_cmp(&distance(other)))
        };
        selection.focus().and_then(candidate).or_else(nearest).map(|(id, node)| (id, node.center()))
    }

    pub(super) fn look(&mut self, aim: Aim, scene: &Scene, selection: &Selection) {
        let locate = |id| scene.picture.locate(id).map(surface::rect);
        let bounds = surface::rect(scene.picture.bounds());
        let focus = selection.focus().and_then(locate);
        let is_readable = |world| self.camera.zoom_to_fit(world) >= LEAST_READABLE_ZOOM;
        match (aim, focus) {
            (Aim::Fit, _) => self.camera.fit(bounds),
            (Aim::Start, _) if is_readable(bounds) => {
                self.camera.fit(bounds);
                self.camera.finish_glide();
            }
            (Aim::Start, Some(focus)) => {
                self.camera.glide_to(focus.center(), COMFORTABLE_ZOOM);
                self.camera.finish_glide();
            }
            (Aim::Start, None) => {
                let screenful = self.camera.viewport().size() / COMFORTABLE_ZOOM;
                self.camera.show_top(opening_point(scene, screenful), COMFORTABLE_ZOOM);
            }
            (Aim::Centre, Some(focus)) => {
                let all = selection.ids().filter_map(locate).fold(focus, Rect::union);
                let zoom = self.camera.zoom();
                let zoom = if zoom < LEAST_READABLE_ZOOM { COMFORTABLE_ZOOM } else { zoom };
                if all != focus && is_readable(all) {
                    self.camera.glide_to(all.center(), zoom.min(self.camera.zoom_to_fit(all)));
                } else {
                    self.camera.glide_to(focus.center(), zoom);
                }
            }
            (Aim::IntoView, Some(focus)) => self.camera.bring_into_view(focus),
            (Aim::Hold, _) | (Aim::Centre | Aim::IntoView, None) => {}
        }
    }
}

/// The point on the picture's upper edge to begin at: above most of its first nodes, but with the
/// very first in view.
fn opening_point(scene: &Scene, screenful: egui::Vec2) -> Pos2 {
    const MARGIN: f32 = 24.0;
    let boxes = scene.picture.nodes().iter().map(|node| surface::rect(node.rect));
    let top = boxes.clone().map(|node| node.top()).reduce(f32::min).unwrap_or(0.0);
    let depth = if scene.subject.is_ir() { screenful.y / 2.0 } else { 0.0 };
    let first = boxes.filter(|node| node.top() <= top + depth);
    let mut middles: Vec<f32> = first.map(|node| node.center().x).collect();
    middles.sort_by(f32::total_cmp);
    let busiest = middles.get(middles.len() / 2).copied().unwrap_or(0.0);
    let Some(start) = scene.first_node().and_then(|id| scene.picture.locate(id)) else {
        return Pos2::new(busiest, top);
    };
    let slack = ((screenful.x - start.width()) / 2.0 - MARGIN).max(0.0);
    Pos2::new(busiest.clamp(start.centre().x - slack, start.centre().x + slack), top)
}
