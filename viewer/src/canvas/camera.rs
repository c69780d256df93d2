//! Which part of the picture the canvas shows, and how it glides to another.
//!
//! "World" is the layout's space, and "screen" is egui's.
//!
//! A large graph is hundreds of times as tall as it is wide, and drawn to scale would be a thread.
//! So from far enough that no text shows, zooming out only makes it shorter.

use egui::emath::easing;
use egui::{Pos2, Rect, Vec2};
use seaglass_layout::paint::Painter;

use super::projection::Projection;

/// Small enough to show all of a graph of a few hundred thousand layers.
const LEAST_ZOOM: f32 = 0.00002;
const MOST_ZOOM: f32 = 4.0;
/// Screen room left round whatever is brought into view.
const MARGIN: f32 = 32.0;
/// A change of the viewport by less than this share does not move the picture.
const SMALL_RESIZE: f32 = 0.25;
/// The share of the viewport's width that a tall picture keeps.
const LEAST_WIDTH: f32 = 0.7;
const GLIDE_SECONDS: f32 = 0.22;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Pose {
    /// The world point at the middle of the viewport.
    centre: Pos2,
    zoom: f32,
}

#[derive(Clone, Copy)]
struct Glide {
    from: Pose,
    to: Pose,
    progress: f32,
}

#[derive(Clone)]
pub(super) struct Camera {
    pose: Pose,
    viewport: Rect,
    /// The bounds of the picture.
    world: Rect,
    glide: Option<Glide>,
}

impl Default for Camera {
    fn default() -> Self {
        let pose = Pose { centre: Pos2::ZERO, zoom: 1.0 };
        Self { pose, viewport: Rect::ZERO, world: Rect::ZERO, glide: None }
    }
}

impl Camera {
    /// Takes the frame's viewport and time step. Returns whether a glide needs more frames.
    pub(super) fn advance(&mut self, viewport: Rect, seconds: f32) -> bool {
        // The picture holds still when a panel is dragged or a banner comes. When the canvas is
        // split, or takes the whole window, it is the middle that stays in the middle.
        let growth = (viewport.size() - self.viewport.size()).abs() / viewport.size();
        if growth.max_elem() < SMALL_RESIZE && self.glide.is_none() {
            self.pose.centre += (viewport.center() - self.viewport.center()) / self.scale();
        }
        self.viewport = viewport;
        let Some(Glide { from, to, progress }) = self.glide else { return false };
        let progress = progress + seconds / GLIDE_SECONDS;
        if progress >= 1.0 {
            self.finish_glide();
            return false;
        }
        let eased = easing::cubic_out(progress);
        // Blending the visible width, not the zoom, moves every point along a straight line.
        let zoom = egui::lerp(from.zoom.recip()..=to.zoom.recip(), eased).recip();
        self.pose = Pose { centre: from.centre.lerp(to.centre, eased), zoom };
        self.glide = Some(Glide { from, to, progress });
        true
    }

    pub(super) fn zoom(&self) -> f32 {
        self.pose.zoom
    }

    pub(super) fn set_world(&mut self, world: Rect) {
        self.world = world;
    }

    /// How many times more the picture is scaled across than down.
    pub(super) fn stretch(&self) -> f32 {
        let across = LEAST_WIDTH * self.viewport.width() / self.world.width().max(1.0);
        let down = self.pose.zoom.max(self.zoom_to_fit(self.world));
        (across.min(Painter::COARSE_ZOOM) / down).max(1.0)
    }

    fn scale(&self) -> Vec2 {
        Vec2::new(self.stretch(), 1.0) * self.pose.zoom
    }

    pub(super) fn viewport(&self) -> Rect {
        self.viewport
    }

    pub(super) fn screen_from_world(&self) -> Projection {
        let scale = self.scale();
        let offset = self.viewport.center().to_vec2() - self.pose.centre.to_vec2() * scale;
        Projection { scale, offset }
    }

    pub(super) fn world_from_screen(&self) -> Projection {
        self.screen_from_world().inverse()
    }

    pub(super) fn visible_world(&self) -> Rect {
        self.world_from_screen() * self.viewport
    }

    /// Stops before the picture would leave the viewport.
    pub(super) fn pan(&mut self, screen_delta: Vec2) {
        let reach = (self.viewport.size() / 2.0 - Vec2::splat(2.0 * MARGIN)).max(Vec2::ZERO);
        let allowed =
            self.world.expand2(reach / self.scale()).union(Rect::from_pos(self.pose.centre));
        self.shift(-screen_delta / self.scale());
        self.pose.centre = allowed.clamp(self.pose.centre);
    }

    /// Follows a picture that has moved in the world, so that nothing moves on the screen.
    pub(super) fn shift(&mut self, world_delta: Vec2) {
        self.glide = None;
        self.pose.centre += world_delta;
    }

    /// Zooms so that what lies under `screen` stays there.
    pub(super) fn zoom_about(&mut self, screen: Pos2, factor: f32) {
        let world = self.world_from_screen() * screen;
        self.pose.zoom = (self.pose.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
        self.pin(world, screen);
    }

    /// Puts `world` at `screen`, at once.
    pub(super) fn pin(&mut self, world: Pos2, screen: Pos2) {
        self.glide = None;
        self.pose.centre = world - (screen - self.viewport.center()) / self.scale();
    }

    pub(super) fn glide_to(&mut self, centre: Pos2, zoom: f32) {
        let to = Pose { centre, zoom: zoom.clamp(LEAST_ZOOM, MOST_ZOOM) };
        self.glide = Some(Glide { from: self.pose, to, progress: 0.0 });
    }

    pub(super) fn glide_zoom(&mut self, factor: f32) {
        let Pose { centre, zoom } = self.destination();
        self.glide_to(centre, zoom * factor);
    }

    fn destination(&self) -> Pose {
        self.glide.map_or(self.pose, |glide| glide.to)
    }

    pub(super) fn finish_glide(&mut self) {
        if let Some(glide) = self.glide.take() {
            self.pose = glide.to;
        }
    }

    /// The zoom at which `world` fills the viewport, but never above life size.
    pub(super) fn zoom_to_fit(&self, world: Rect) -> f32 {
        let room = (self.viewport.size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::splat(1.0));
        (room / world.size().max(Vec2::splat(1.0))).min_elem().min(1.0)
    }

    pub(super) fn fit(&mut self, world: Rect) {
        self.glide_to(world.center(), self.zoom_to_fit(world));
    }

    /// Glides by the least distance that brings `world` into view.
    pub(super) fn bring_into_view(&mut self, world: Rect) {
        let pose @ Pose { centre, zoom } = self.destination();
        let scale = Self { pose, ..self.clone() }.scale();
        let room = (self.viewport.size() - Vec2::splat(4.0 * MARGIN)) / scale;
        let slack = ((room - world.size()) / 2.0).max(Vec2::ZERO);
        let target = centre.clamp(world.center() - slack, world.center() + slack);
        if target != centre {
            self.glide_to(target, zoom);
        }
    }

    /// Puts `top` at the middle of the viewport's upper edge, at once.
    pub(super) fn show_top(&mut self, top: Pos2, zoom: f32) {
        self.pose.zoom = zoom;
        self.pin(top, self.viewport.center_top() + Vec2::new(0.0, MARGIN));
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    const VIEWPORT: Rect = Rect::from_min_max(pos2(200.0, 50.0), pos2(1000.0, 650.0));

    fn camera() -> Camera {
        let mut camera = Camera::default();
        camera.advance(VIEWPORT, 0.0);
        camera
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer_even_at_the_limits() {
        let mut camera = camera();
        let pointer = pos2(321.0, 123.0);
        let world = camera.world_from_screen() * pointer;
        for factor in [1.2, 1.2, 100.0, 0.001, 0.5, 30.0] {
            camera.zoom_about(pointer, factor);
            assert!((camera.screen_from_world() * world).distance(pointer) < 0.1);
        }
    }

    #[test]
    fn a_glide_ends_with_its_target_in_view() {
        let mut camera = camera();
        let far = Rect::from_min_size(pos2(9000.0, -4000.0), vec2(120.0, 30.0));
        camera.bring_into_view(far);
        while camera.advance(VIEWPORT, 0.016) {}
        assert!(camera.visible_world().contains_rect(far));
        assert_eq!(camera.zoom(), 1.0);
    }

    #[test]
    fn a_very_tall_picture_keeps_some_width_and_a_small_one_its_shape() {
        for (height, is_stretched) in [(500_000.0, true), (2_000.0, false)] {
            let mut camera = camera();
            let world = Rect::from_min_size(Pos2::ZERO, vec2(3e3, height));
            camera.set_world(world);
            camera.fit(world);
            camera.finish_glide();
            let on_screen = camera.screen_from_world() * world;
            assert!(VIEWPORT.contains_rect(on_screen) && on_screen.width() > 300.0);
            assert_eq!(camera.stretch() > 1.0, is_stretched);

            let pointer = pos2(500.0, 123.0);
            let under_it = camera.world_from_screen() * pointer;
            camera.zoom_about(pointer, 0.5 / camera.zoom());
            assert!((camera.screen_from_world() * under_it).distance(pointer) < 0.1);
            assert_eq!(camera.stretch(), 1.0);
        }
    }

    #[test]
    fn panning_cannot_lose_the_picture() {
        let (mut camera, world) = (camera(), Rect::from_min_size(Pos2::ZERO, vec2(3e3, 2e3)));
        camera.set_world(world);
        for delta in [vec2(1e5, 0.0), vec2(-1e5, -1e5)] {
            let before = camera.visible_world();
            camera.pan(delta);
            assert!(camera.visible_world() != before && camera.visible_world().intersects(world));
        }
    }

    #[test]
    fn a_small_resize_does_not_move_the_picture() {
        let mut camera = camera();
        let before = camera.screen_from_world();
        camera.advance(VIEWPORT.with_max_y(600.0), 0.016);
        assert_eq!(camera.screen_from_world(), before);
    }
}
