//! The commands that change a tab's selection or view.

use seaglass_analysis::simplify::{Direction, Style};
use seaglass_formats::NodeId;
use seaglass_layout::Step;

use crate::state::{Aim, Scene, Selection, Showing};

/// Where the camera is to go, or why nothing can be done.
pub(super) type Edited = Result<Aim, &'static str>;

fn focus(showing: &Showing) -> Result<NodeId, &'static str> {
    showing.selection.focus().ok_or("Select a node first")
}

/// With nothing to step from, any arrow goes to the start of the graph.
pub(super) fn step(showing: &mut Showing, scene: &Scene, step: Step) -> Edited {
    let next = match showing.selection.focus().filter(|id| scene.picture.locate(*id).is_some()) {
        Some(id) => scene.picture.step(id, step),
        None => scene.first_node(),
    };
    showing.selection = Selection::one(next.ok_or("No node lies that way")?);
    Ok(Aim::IntoView)
}

pub(super) fn cycle(showing: &mut Showing, steps: isize) -> Edited {
    showing.selection = showing.selection.cycled(steps);
    Ok(Aim::IntoView)
}

pub(super) fn select_nothing(showing: &mut Showing, _: &Scene) -> Edited {
    showing.selection = Selection::default();
    Ok(Aim::Hold)
}

pub(super) fn extract(showing: &mut Showing, _: &Scene) -> Edited {
    focus(showing)?;
    showing.view.extract(showing.selection.ids());
    Ok(Aim::Start)
}

pub(super) fn hide(showing: &mut Showing, _: &Scene) -> Edited {
    focus(showing)?;
    showing.view.hide(std::mem::take(&mut showing.selection).ids());
    Ok(Aim::Hold)
}

pub(super) fn show_all(showing: &mut Showing, _: &Scene) -> Edited {
    showing.view.show_all();
    Ok(Aim::Hold)
}

pub(super) fn expand(showing: &mut Showing, scene: &Scene, direction: Direction) -> Edited {
    focus(showing)?;
    let neighbours = scene.picture.neighbours(showing.selection.ids(), direction);
    showing.view.expand(neighbours.iter().copied());
    // Selecting them too lets the next press go one step further.
    showing.selection = Selection::many(showing.selection.ids().chain(neighbours));
    Ok(Aim::Hold)
}

pub(super) fn fold_loop(showing: &mut Showing, scene: &Scene) -> Edited {
    let focus = focus(showing)?;
    let folded = scene.fold_at(focus).filter(|fold| fold.is_loop()).cloned();
    let fold = folded.or(scene.loops_around(focus).next());
    showing.view.toggle_fold(fold.ok_or("That node is in no loop")?);
    Ok(Aim::Hold)
}

pub(super) fn fold_call(showing: &mut Showing, scene: &Scene) -> Edited {
    let focus = focus(showing)?;
    let folded = scene.fold_at(focus).filter(|fold| !fold.is_loop()).cloned();
    let fold = folded.or(scene.calls_around(focus).next());
    showing.view.toggle_fold(fold.ok_or("That node is in no inlined call")?);
    Ok(Aim::Hold)
}

pub(super) fn unfold_all(showing: &mut Showing, _: &Scene) -> Edited {
    showing.view.unfold_all();
    Ok(Aim::Hold)
}

pub(super) fn next_style(Showing { view, .. }: &mut Showing, _: &Scene) -> Edited {
    let later = Style::ALL.iter().skip_while(|style| **style != view.style()).nth(1);
    view.set_style(later.copied().unwrap_or_default());
    Ok(Aim::Hold)
}
