//! What the mouse and the trackpad do on the canvas.

use egui::{CursorIcon, PointerButton, Rect, Response, StrokeKind, Ui};
use seaglass_analysis::simplify::Fold;
use seaglass_layout::Hit;

use super::{Canvas, menu, surface, tooltip};
use crate::state::{Action, Aim, Scene, Selection, Tab, Workspace};
use crate::theme;

/// How near the pointer must be to an edge, on the screen.
const REACH: f32 = 5.0;
/// The zoom, as a power of e, for each point that the wheel scrolls.
const ZOOM_PER_POINT: f32 = 1.0 / 220.0;

impl Canvas {
    pub(super) fn move_camera(&mut self, ui: &Ui, response: &Response, scroll_zooms: bool) {
        let (shift, origin) =
            ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        if shift && response.drag_started_by(PointerButton::Primary) {
            self.band_start = origin.map(|origin| self.camera.world_from_screen() * origin);
        }
        if response.dragged() && self.band_start.is_none() {
            self.camera.pan(response.drag_delta());
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        let Some(pointer) = response.hover_pos() else { return };
        let (mut factor, mut scroll) =
            ui.input(|input| (input.zoom_delta(), input.translation_delta()));
        if scroll_zooms {
            factor *= (std::mem::take(&mut scroll.y) * ZOOM_PER_POINT).exp();
        }
        if factor != 1.0 {
            self.camera.zoom_about(pointer, factor);
        }
        if scroll != egui::Vec2::ZERO {
            self.camera.pan(scroll);
        }
    }

    /// Hovering, clicking, the rubber band and the context menu.
    pub(super) fn point(
        &mut self,
        ui: &Ui,
        response: &Response,
        workspace: &mut Workspace,
        tab: &Tab,
        scene: &Scene,
    ) {
        if let Some(selection) = self.rubber_band(ui, response, scene, tab.selection()) {
            workspace.ask(Action::Select(selection, Aim::Hold));
        }
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let hit = pointer.and_then(|pointer| {
            let world = surface::point(self.camera.world_from_screen() * pointer);
            scene.picture.hit(world, REACH / self.camera.screen_from_world().scale.x)
        });
        if response.double_clicked() {
            workspace.ask_all(hit.and_then(|hit| double_click(hit, tab, scene)));
        } else if response.clicked() {
            let adds = ui.input(|input| input.modifiers.command || input.modifiers.shift);
            workspace.ask_all(click(hit, adds, tab.selection(), scene));
        } else if response.secondary_clicked() {
            self.menu_target = hit;
            if let Some(Hit::Node(id) | Hit::Loop(id)) = hit {
                workspace.ask(Action::Select(tab.selection().focused_on(id), Aim::Hold));
            }
        }
        response.context_menu(|ui| menu::ui(ui, workspace, tab, scene, self.menu_target));
        // A loop's ground is most of the canvas, and counts as empty until it is clicked.
        let is_thing = |hit: &Hit| !matches!(hit, Hit::Loop(_));
        if let Some(hit) = hit.filter(|hit| is_thing(hit) && !response.context_menu_opened()) {
            self.hover(ui, response, scene, hit);
        }
    }

    fn hover(&self, ui: &Ui, response: &Response, scene: &Scene, hit: Hit) {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        if let Hit::Node(id) = hit
            && let Some(rect) = self.on_screen(scene, id)
        {
            let ring = (1.5, theme::colours(ui).weak);
            ui.painter_at(response.rect).rect_stroke(
                rect.expand(2.0),
                6,
                ring,
                StrokeKind::Outside,
            );
        }
        // The canvas is one widget, so egui would leave a tooltip up from one node to the next.
        let rest = ui.input(|input| input.pointer.time_since_last_movement());
        let wait = ui.style().interaction.tooltip_delay - rest;
        if wait > 0.0 {
            ui.ctx().request_repaint_after_secs(wait);
        } else {
            response.clone().on_hover_ui_at_pointer(|ui| tooltip::ui(ui, scene, hit));
        }
    }

    /// Draws the band, and returns the selection when it is let go.
    fn rubber_band(
        &mut self,
        ui: &Ui,
        response: &Response,
        scene: &Scene,
        selection: &Selection,
    ) -> Option<Selection> {
        let start = self.band_start?;
        let end = ui
            .input(|input| input.pointer.interact_pos())
            .map(|end| self.camera.world_from_screen() * end);
        let band = Rect::from_two_pos(start, end.unwrap_or(start));
        if response.dragged() {
            let accent = theme::colours(ui).accent;
            let on_screen = self.camera.screen_from_world() * band;
            let tint = accent.gamma_multiply(0.1);
            ui.painter_at(response.rect).rect(
                on_screen,
                0,
                tint,
                (1.0, accent),
                StrokeKind::Inside,
            );
            return None;
        }
        self.band_start = None;
        let adds = ui.input(|input| input.modifiers.command);
        let kept = selection.ids().filter(|_| adds);
        Some(Selection::many(kept.chain(scene.picture.ids_in(surface::world_rect(band)))))
    }
}

fn click(hit: Option<Hit>, adds: bool, selection: &Selection, scene: &Scene) -> Option<Action> {
    Some(match hit {
        None | Some(Hit::Loop(_)) if adds => return None,
        Some(Hit::Node(id)) if adds => Action::Select(selection.toggled(id), Aim::Hold),
        Some(Hit::Node(id)) => Action::Select(Selection::one(id), Aim::Hold),
        Some(Hit::Edge(edge)) => Action::Select(Selection::many(scene.ends_of(edge)?), Aim::Hold),
        Some(Hit::Stub { other_end, .. }) => Action::Select(Selection::one(other_end), Aim::Centre),
        _ => Action::Select(Selection::default(), Aim::Hold),
    })
}

/// Opens a fold or closes a loop. On a node it is IGV's habit: isolate, grow, hide.
fn double_click(hit: Hit, tab: &Tab, scene: &Scene) -> Option<Action> {
    let mut view = tab.showing().view.clone();
    match hit {
        Hit::Node(id) => match scene.fold_at(id) {
            Some(fold) => view.toggle_fold(fold.clone()),
            None => return Some(Action::ToggleNode(id)),
        },
        Hit::Loop(header) => view.toggle_fold(Fold::of_loop(header)),
        _ => return None,
    }
    Some(Action::SetView(view))
}
