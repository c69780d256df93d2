//! The overview map: the whole picture in a corner, with the part in view marked on it.

use std::sync::Arc;

use egui::emath::RectTransform;
use egui::{Align2, Mesh, Rect, Sense, StrokeKind, Ui, Vec2, vec2};

use super::camera::Camera;
use super::surface;
use crate::state::{Scene, Selection};
use crate::theme;

const LARGEST: Vec2 = vec2(150.0, 190.0);
/// Compiler graphs are far taller than wide; drawn to scale, most would be a sliver.
const SMALLEST: Vec2 = vec2(72.0, 44.0);
/// On a narrower canvas the map would cover too much of the graph.
const LEAST_CANVAS_WIDTH: f32 = 400.0;
const MARGIN: f32 = 12.0;
const PADDING: f32 = 6.0;
const MOST_MARKS: usize = 500;

#[derive(Default)]
pub(super) struct Map {
    /// The nodes of a scene as dots, for the place where the map stood then.
    dots: Option<(Scene, Rect, Arc<Mesh>)>,
}

impl Map {
    pub(super) fn ui(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        selection: &Selection,
        camera: &mut Camera,
    ) {
        let world = surface::rect(scene.picture.bounds());
        let corner = camera.viewport().shrink(MARGIN + PADDING);
        let largest = LARGEST.min(corner.size() / 3.0);
        let has_room = corner.width() >= LEAST_CANVAS_WIDTH && largest.y >= SMALLEST.y;
        if !has_room || !world.is_positive() || camera.visible_world().contains_rect(world) {
            return;
        }
        let size = (world.size() * (largest / world.size()).min_elem()).max(SMALLEST);
        let area = Align2::RIGHT_BOTTOM.align_size_within_rect(size, corner);
        let map_from_world = RectTransform::from_to(world, area);

        let response = ui.interact(
            area.expand(PADDING),
            ui.make_persistent_id("map"),
            Sense::click_and_drag(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Overview map"));
        if let Some(pointer) = response.interact_pointer_pos() {
            camera.pin(map_from_world.inverse() * area.clamp(pointer), camera.viewport().center());
        }

        let (colours, painter) = (theme::colours(ui), ui.painter());
        painter.add(ui.visuals().popup_shadow.as_shape(response.rect, theme::RADIUS));
        let border = (1.0, colours.border);
        painter.rect(response.rect, theme::RADIUS, colours.panel, border, StrokeKind::Inside);
        self.dots.take_if(|(drawn, place, _)| drawn != scene || *place != area);
        let (_, _, mesh) = self.dots.get_or_insert_with(|| {
            (scene.clone(), area, dots(scene, map_from_world, colours.weak).into())
        });
        painter.add(egui::Shape::Mesh(mesh.clone()));

        let in_view = at_least(map_from_world.transform_rect(camera.visible_world()), 5.0);
        let in_view = in_view.intersect(area.expand(PADDING / 2.0));
        if in_view.is_positive() {
            let tint = colours.accent.gamma_multiply(0.12);
            painter.rect(in_view, 1, tint, (1.0, colours.accent), StrokeKind::Inside);
        }
        for node in selection.ids().take(MOST_MARKS).filter_map(|id| scene.picture.locate(id)) {
            painter.circle_filled(map_from_world * surface::rect(node).center(), 2.0, colours.mark);
        }
    }
}

/// At most one dot for each pixel, however many nodes there are.
fn dots(scene: &Scene, map_from_world: RectTransform, ink: egui::Color32) -> Mesh {
    let mut taken = rustc_hash::FxHashSet::default();
    let mut mesh = Mesh::default();
    for node in scene.picture.nodes() {
        let dot = at_least(map_from_world.transform_rect(surface::rect(node.rect)), 1.2);
        if taken.insert((dot.center().x as i32, dot.center().y as i32)) {
            mesh.add_colored_rect(dot, scene.fill_of(node.id).lerp_to_gamma(ink, 0.3));
        }
    }
    mesh
}

fn at_least(rect: Rect, side: f32) -> Rect {
    Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(side)))
}
