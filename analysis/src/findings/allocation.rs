//! Allocations and boxes, an object at a time.
//!
//! After escape analysis an object is three nodes: a virtual object that describes it, a
//! `CommitAllocation` that may make several at once, and an `AllocatedObject` that is its value.
//! A virtual object that no commit lists is never allocated, and is no finding.

use seaglass_formats::{Graph, Length, Node, NodeId};

use super::{Detail, Escape, Finding, FindingKind};
use crate::Analysis;
use crate::flow::Kind;

/// One object that a node allocates.
pub(super) struct Object<'a> {
    pub(super) kind: FindingKind,
    /// The node that has its type: a virtual object, or the allocating node itself.
    description: &'a Node,
}

pub(super) fn objects(analysis: &Analysis, index: usize) -> Vec<Object<'_>> {
    let graph = analysis.graph();
    let node = &graph.nodes()[index];
    let object = |description, is_box| Object {
        kind: if is_box { FindingKind::Box } else { FindingKind::Allocation },
        description,
    };
    let described = node.ids_at("virtualObjects").iter().filter_map(|&id| graph.node(id));
    let mut objects: Vec<_> =
        described.map(|node| object(node, node.property("boxingKind").is_some())).collect();
    if objects.is_empty() {
        objects.push(object(node, analysis.kind(index) == Kind::Box));
    }
    objects
}

pub(super) fn findings(analysis: &Analysis, index: usize) -> impl Iterator<Item = Finding> {
    let graph = analysis.graph();
    let allocator = graph.nodes()[index].id();
    objects(analysis, index).into_iter().map(move |Object { kind, description }| {
        let value = allocated_object(graph, allocator, description.id());
        let escape = Escape::of(graph, allocator, description.id());
        let what = type_name(description);
        let finding = Finding::at(analysis, index, kind, what, Detail::Allocation { escape });
        let origins = [Some(description.id()), value].into_iter().flatten();
        let origins = origins.filter_map(|id| graph.index_of(id));
        let finding =
            origins.fold(finding, |finding, origin| finding.coming_from(analysis, origin));
        Finding { node: value.unwrap_or(allocator), ..finding }
    })
}

/// The `AllocatedObject` that a commit makes of a virtual object. One that only its fellows refer
/// to has none.
pub(super) fn allocated_object(graph: &Graph, commit: NodeId, object: NodeId) -> Option<NodeId> {
    let users = graph.users(object).filter(|edge| edge.port.name() == "virtualObject");
    users
        .map(|edge| edge.to)
        .find(|&user| graph.node(user).is_some_and(|user| user.linked("commit") == Some(commit)))
}

pub(super) fn type_name(node: &Node) -> String {
    let short = |key| Some(node.property(key)?.text_at(Length::Short));
    if let Some(element) = short("componentType").or_else(|| short("elementType")) {
        return format!("{element}[{}]", short("length").unwrap_or_default());
    }
    let in_stamp = || Some(type_in_stamp(node.properties().get_str("stamp")?).into());
    let known = short("type").or_else(|| short("instanceClass")).or_else(in_stamp);
    known.filter(|name| name != "void").unwrap_or_else(|| node.name()).into_owned()
}

/// `Shape` in `a!# com.oracle.truffle.api.object.Shape`.
pub(super) fn type_in_stamp(stamp: &str) -> &str {
    stamp.rsplit([' ', '.']).next().unwrap_or(stamp)
}
