//! The parts that a guest language builds its trees from.

mod call_site;
mod description;
mod node;
mod profile;
mod shape_cache;
mod switch;

pub use call_site::{CallKind, CallSite};
pub use description::Description;
pub(crate) use description::{outside_inner_loops, snapshot};
pub use node::{Child, Loop, Node, Tags, TreeBuilder};
pub(crate) use profile::Variety;
pub use profile::{BranchProfile, InlineCache, KindProfile, RangeProfile};
pub use shape_cache::ShapeCache;
pub(crate) use shape_cache::ShapeRows;
pub use switch::Switch;
