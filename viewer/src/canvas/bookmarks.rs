//! The flags on bookmarked nodes, and the camera's pose as a saved tab holds it.

use egui::{Pos2, vec2};

use super::Canvas;
use crate::state::{Scene, Workspace};
use crate::widgets;

impl Canvas {
    /// The middle of the viewport and the zoom, once there is a picture.
    pub(crate) fn pose(&self) -> Option<[f32; 3]> {
        let centre = self.camera.visible_world().center().round();
        let zoom = self.camera.zoom();
        self.restored_pose.or(self.drawn.as_ref().map(|_| [centre.x, centre.y, zoom]))
    }

    /// A canvas whose first picture is seen from there.
    pub(crate) fn at_pose(restored_pose: Option<[f32; 3]>) -> Self {
        Self { restored_pose, ..Self::default() }
    }

    /// A pose from which nothing is to be seen is of another layout, and is dropped.
    pub(super) fn take_up_pose(&mut self, scene: &Scene) {
        let Some([x, y, zoom]) = self.restored_pose.take() else { return };
        let first_look = self.camera.clone();
        self.camera.glide_to(Pos2::new(x, y), zoom);
        self.camera.finish_glide();
        if scene.picture.ids_in(super::surface::world_rect(self.camera.visible_world())).is_empty()
        {
            self.camera = first_look;
        }
    }

    pub(super) fn paint_flags(
        &self,
        ui: &egui::Ui,
        painter: &egui::Painter,
        workspace: &Workspace,
        scene: &Scene,
    ) {
        let noted = workspace.notes.on_nodes(&workspace.library, &scene.subject.place);
        for rect in noted
            .filter_map(|(id, _)| self.on_screen(scene, id))
            .filter(|_| self.transition.is_none())
        {
            widgets::paint_flag(ui, painter, rect.right_top() - vec2(4.0, 0.0));
        }
    }
}
