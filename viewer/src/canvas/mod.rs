//! The canvas: draws a tab's picture, and turns the mouse into camera moves and actions.

mod aiming;
mod bookmarks;
mod camera;
mod gestures;
mod legend;
mod lettering;
mod map;
mod menu;
mod projection;
mod surface;
mod tooltip;

use egui::{Pos2, Rect, Sense, StrokeKind, Ui};
use seaglass_formats::NodeId;
use seaglass_layout::paint::Painter;
use seaglass_layout::{Hit, Transition};

use self::camera::Camera;
use self::legend::Legend;
use self::lettering::Lettering;
use self::map::Map;
use self::surface::Surface;
use crate::state::{Scene, Selection, Tab, Workspace};
use crate::theme::{self, colour};
use crate::widgets;

const TRANSITION_SECONDS: f32 = 0.25;

#[derive(Default)]
pub(crate) struct Canvas {
    camera: Camera,
    map: Map,
    legend: Legend,
    lettering: Lettering,
    /// The scene of the frame before, which the next one grows out of.
    drawn: Option<Scene>,
    /// With its progress, from 0 to 1.
    transition: Option<(Transition, f32)>,
    /// Where the rubber band began, in the world.
    band_start: Option<Pos2>,
    /// What the context menu is about.
    menu_target: Option<Hit>,
    /// From where a restored tab was last seen, until its picture is there.
    restored_pose: Option<[f32; 3]>,
}

impl Canvas {
    /// A canvas that looks at the same spot.
    pub(crate) fn duplicate(&self) -> Self {
        Self { camera: self.camera.clone(), drawn: self.drawn.clone(), ..Self::default() }
    }

    pub(crate) fn zoom(&self) -> f32 {
        self.camera.zoom()
    }

    pub(crate) fn zoom_by(&mut self, factor: f32) {
        self.camera.glide_zoom(factor);
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &mut Tab) {
        let room = ui.available_rect_before_wrap();
        let legend_height = if workspace.settings.show_legend { legend::HEIGHT } else { 0.0 };
        let (viewport, legend_strip) =
            room.split_top_bottom_at_y((room.bottom() - legend_height).max(room.top()));
        let response = ui.allocate_rect(viewport, Sense::CLICK | Sense::DRAG);
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Graph canvas"));
        let painter = ui.painter_at(viewport);
        painter.rect_filled(viewport, 0, colour(workspace.graph_theme().palette().background));

        self.animate(ui, viewport);
        let aim = tab.take_aim();
        let Some(scene) = tab.scene() else { return say_why_empty(ui, viewport, tab) };
        self.arrive(scene, tab.selection());
        self.take_up_pose(scene);
        if let Some(aim) = aim {
            self.look(aim, scene, tab.selection());
            ui.ctx().request_repaint();
        }
        self.move_camera(ui, &response, workspace.settings.scroll_zooms);
        self.paint(&painter, scene, tab.selection());
        self.paint_flags(ui, &painter, workspace, scene);
        self.point(ui, &response, workspace, tab, scene);
        self.announce(ui, scene, tab.selection());
        if scene.picture.nodes().is_empty() {
            say_why_empty(ui, viewport, tab);
        }
        if workspace.settings.show_map {
            self.map.ui(ui, scene, tab.selection(), &mut self.camera);
        }
        if workspace.settings.show_legend {
            self.legend.ui(ui, legend_strip, scene);
        }
        if self.transition.is_some() {
            ui.ctx().request_repaint();
        }
    }

    fn animate(&mut self, ui: &Ui, viewport: Rect) {
        let seconds = ui.input(|input| input.stable_dt);
        if self.camera.advance(viewport, seconds) {
            ui.ctx().request_repaint();
        }
        self.transition.take_if(|(_, progress)| {
            *progress += seconds / TRANSITION_SECONDS;
            *progress >= 1.0
        });
    }

    fn paint(&mut self, painter: &egui::Painter, scene: &Scene, selection: &Selection) {
        let mut picture = Painter::new(&scene.picture, &scene.fills)
            .zoom(self.camera.zoom())
            .stretch(self.camera.stretch())
            .selected(selection.nodes());
        if let Some((transition, progress)) = &self.transition {
            picture = picture.during(transition, egui::emath::easing::cubic_in_out(*progress));
        }
        let visible = surface::world_rect(self.camera.visible_world());
        let projection = self.camera.screen_from_world();
        picture.paint(visible, &mut Surface::new(painter, projection, &mut self.lettering));
    }

    /// Tells screen readers where the focused node is, and marks it out among many selected.
    fn announce(&self, ui: &Ui, scene: &Scene, selection: &Selection) {
        let Some(id) = selection.focus() else { return };
        let Some(rect) = self.on_screen(scene, id) else { return };
        let response = ui.interact(rect, ui.make_persistent_id("focused node"), Sense::hover());
        let name = || format!("Focused node {id} {}", scene.name_of(id));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name()));
        if selection.nodes().len() > 1 && self.transition.is_none() {
            let painter = ui.painter_at(self.camera.viewport());
            let mark = theme::colours(ui).mark;
            painter.rect_stroke(rect.expand(6.0), 8, (2.0, mark), StrokeKind::Outside);
        }
    }

    fn on_screen(&self, scene: &Scene, id: NodeId) -> Option<Rect> {
        Some(self.camera.screen_from_world() * surface::rect(scene.picture.locate(id)?))
    }
}

fn say_why_empty(ui: &Ui, viewport: Rect, tab: &Tab) {
    let colours = theme::colours(ui);
    let (text, ink) = match (tab.error(), tab.scene()) {
        (Some(error), _) => (widgets::sentence(error), colours.error),
        (None, None) => ("Reading and laying out…".to_owned(), colours.faint),
        (None, Some(scene)) if scene.subject.graph().nodes().is_empty() => {
            ("This graph has no nodes.".to_owned(), colours.faint)
        }
        (None, Some(_)) => ("Every node is hidden. Press A to show all.".to_owned(), colours.faint),
    };
    let galley = ui.painter().layout(text, theme::BODY, ink, viewport.width() * 0.7);
    ui.painter_at(viewport).galley(viewport.center() - galley.size() / 2.0, galley, ink);
}
