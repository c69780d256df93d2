//! One open graph: what the user has asked to see of it, and the way back.

use seaglass_formats::Node;

use super::scene_builder::SceneBuilder;
use super::undo::Undoable;
use super::{Aim, Scene, Selection, Showing, Workspace};

#[derive(Clone)]
pub(crate) struct Tab {
    history: Undoable<Showing>,
    builder: SceneBuilder,
    /// The last complete scene. It stays up while the next is computed.
    scene: Option<Result<Scene, String>>,
    /// The selection that goes with `scene`, whose ids may mean other nodes than the newest do.
    selection: Selection,
    is_settled: bool,
    reveals_focus: bool,
    aim: Option<Aim>,
}

impl Tab {
    pub(crate) fn new(showing: Showing) -> Self {
        Self {
            history: Undoable::new(showing),
            builder: SceneBuilder::default(),
            scene: None,
            selection: Selection::default(),
            is_settled: false,
            reveals_focus: true,
            aim: None,
        }
    }

    pub(crate) fn showing(&self) -> &Showing {
        self.history.present()
    }

    pub(crate) fn history(&self) -> &Undoable<Showing> {
        &self.history
    }

    /// For changing what is shown. The camera then follows `aim`.
    pub(crate) fn edit(&mut self, aim: Aim) -> &mut Undoable<Showing> {
        self.aim = Some(aim);
        self.is_settled = false;
        self.reveals_focus = true;
        &mut self.history
    }

    /// The last change may hide the focused node, and means to.
    pub(crate) fn let_focus_hide(&mut self) {
        self.reveals_focus = false;
    }

    pub(crate) fn aim(&mut self, aim: Aim) {
        self.aim = Some(aim);
    }

    pub(crate) fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()?.as_ref().ok()
    }

    pub(crate) fn error(&self) -> Option<&str> {
        self.scene.as_ref()?.as_ref().err().map(String::as_str)
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.selection
    }

    pub(crate) fn focused_node(&self) -> Option<(&Scene, &Node)> {
        let scene = self.scene()?;
        Some((scene, scene.subject.graph().node(self.selection.focus()?)?))
    }

    /// The node whose stack says where the focused one came from. It is nearly always that itself.
    pub(crate) fn focused_origin(&self) -> Option<(&Scene, &Node)> {
        let (scene, node) = self.focused_node()?;
        Some((scene, scene.subject.graph().node(scene.subject.analysis.origin_of(node.id()))?))
    }

    /// Whether the scene is that of what was last asked for.
    pub(crate) fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub(crate) fn take_aim(&mut self) -> Option<Aim> {
        self.aim.take_if(|_| self.is_settled)
    }

    /// Starts whatever work is due, and takes its results.
    pub(crate) fn update(&mut self, workspace: &Workspace) {
        let mut built = self.builder.build(workspace, self.history.present());
        if let Some(Ok(scene)) = &built {
            self.select_culprit(scene);
            if self.reveal_focus(scene) {
                built = self.builder.build(workspace, self.history.present());
            }
        }
        self.is_settled = built.is_some();
        let is_same_graph =
            self.scene().is_some_and(|scene| scene.subject.place == self.showing().place);
        if self.is_settled || is_same_graph {
            self.selection = self.showing().selection.clone();
        }
        self.scene = built.or(self.scene.take());
    }

    /// The last graph of a failed compilation opens with the node to blame selected.
    fn select_culprit(&mut self, scene: &Scene) {
        let is_new = self.scene().is_none_or(|old| old.subject != scene.subject);
        let is_free = self.showing().selection.focus().is_none();
        if let Some(node) = scene.subject.place.graph.bailout_node().filter(|_| is_new && is_free) {
            self.edit(Aim::Centre).amend(|showing| showing.selection = Selection::one(node));
        }
    }

    /// Gives the focused node a box if the picture hides it. Returns whether that changed the view.
    fn reveal_focus(&mut self, scene: &Scene) -> bool {
        let showing = self.showing();
        let hidden = showing.selection.focus().filter(|id| {
            self.reveals_focus
                && scene.subject.graph().node(*id).is_some()
                && scene.picture.locate(*id).is_none()
                && !showing.view.is_revealed(*id)
        });
        hidden.inspect(|id| self.history.amend(|showing| showing.view.reveal(*id))).is_some()
    }
}
