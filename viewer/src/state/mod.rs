//! What the window knows and shows, apart from how it is drawn.

mod action;
mod library;
mod notes;
mod opened;
mod place;
mod reporting;
mod scene;
mod scene_builder;
mod selection;
mod showing;
mod subject;
mod tab;
mod undo;
mod watch;
mod workspace;

pub(crate) use action::{Action, Purpose};
pub(crate) use library::{CompilationKey, Library};
pub(crate) use notes::{Notes, Shelf};
pub(crate) use opened::Arrival;
pub(crate) use place::Place;
pub(crate) use reporting::Reporting;
pub(crate) use scene::Scene;
pub(crate) use scene_builder::narrowed_by_rules;
pub(crate) use selection::Selection;
pub(crate) use showing::{Aim, Showing};
pub(crate) use subject::Subject;
pub(crate) use tab::Tab;
pub(crate) use workspace::Workspace;
