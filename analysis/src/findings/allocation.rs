//! Allocations and boxes, an object at a time.
//!
//! A virtual object that no commit lists is never allocated, and is no finding.

use seaglass_formats::Node;

use super::escape::allocated_object;
use super::{Detail, Escape, Finding, FindingKind};
use crate::Analysis;
use crate::dialect::{self, Kind, Role};

/// One object that a node allocates.
pub(super) struct Object<'a> {
    pub(super) kind: FindingKind,
    /// The node that has its type: a virtual object, or the allocating node itself.
    description: &'a Node,
}

pub(super) fn objects(analysis: &Analysis, index: usize) -> Vec<Object<'_>> {
    let graph = analysis.graph();
    let node = &graph.nodes()[index];
    let dialect = dialect::of(node);
    let object = |description, is_box| Object {
        kind: if is_box { FindingKind::Box } else { FindingKind::Allocation },
        description,
    };
    let described =
        dialect.ids_at(node, Role::VirtualObjects).iter().filter_map(|&id| graph.node(id));
    let mut objects: Vec<_> = described.map(|node| object(node, dialect.is_box(node))).collect();
    if objects.is_empty() {
        objects.push(object(node, analysis.kind(index) == Kind::Box));
    }
    objects.retain(|object| !dialect.is_always_cached(object.description));
    objects
}

pub(super) fn findings(analysis: &Analysis, index: usize) -> impl Iterator<Item = Finding> {
    let graph = analysis.graph();
    let allocator = graph.nodes()[index].id();
    objects(analysis, index).into_iter().map(move |Object { kind, description }| {
        let value = allocated_object(graph, allocator, description.id());
        let escape = Escape::of(graph, allocator, description.id());
        let what = dialect::of(description).allocated_type(description);
        let finding = Finding::at(analysis, index, kind, what, Detail::Allocation { escape });
        let origins = [Some(description.id()), value].into_iter().flatten();
        let origins = origins.filter_map(|id| graph.index_of(id));
        let mut finding =
            origins.fold(finding, |finding, origin| finding.coming_from(analysis, origin));
        finding.node = value.unwrap_or(allocator);
        finding
    })
}
