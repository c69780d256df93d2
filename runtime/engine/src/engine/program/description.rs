//! A picture of a tree at one moment, for dumps.

use std::fmt::Display;

use crate::report::{AstNode, Cost};
use crate::{BranchProfile, CallSite, Child, InlineCache, Switch};

/// What [`Node::describe`](crate::Node::describe) fills in.
#[derive(Default)]
pub struct Description<'node> {
    children: Vec<(String, &'node Child)>,
    properties: Vec<(&'static str, String)>,
    cost: Cost,
}

impl<'node> Description<'node> {
    /// A child, by the name of its field.
    pub fn child(&mut self, name: &str, child: &'node Child) -> &mut Self {
        self.children.push((name.to_owned(), child));
        self
    }

    /// A list of children.
    pub fn children(&mut self, name: &str, children: &'node [Child]) -> &mut Self {
        let named =
            children.iter().enumerate().map(|(index, child)| (format!("{name}[{index}]"), child));
        self.children.extend(named);
        self
    }

    /// Anything else worth seeing.
    pub fn property(&mut self, name: &'static str, value: impl Display) -> &mut Self {
        self.properties.push((name, value.to_string()));
        self
    }

    /// The profile of a branch of the program.
    pub fn branch(&mut self, name: &'static str, profile: &BranchProfile) -> &mut Self {
        let [taken, not_taken] = profile.counts();
        self.property(name, format_args!("{taken} times true, {not_taken} times false"))
    }

    /// The profile of a specialisation.
    pub fn specialization(&mut self, name: &'static str, profile: &BranchProfile) -> &mut Self {
        self.add_cost(profile.counts().iter().filter(|&&count| count > 0).count(), false);
        self.branch(name, profile)
    }

    /// An inline cache.
    pub fn cache<K: Copy + Eq, T>(
        &mut self,
        name: &'static str,
        cache: &InlineCache<K, T>,
    ) -> &mut Self {
        self.hits(name, cache.entries().map(|entry| entry.hits.get()).collect(), cache.misses())
    }

    /// The cache of a switch.
    pub fn switch<T>(&mut self, name: &'static str, switch: &Switch<T>) -> &mut Self {
        let hits = switch.seen().into_iter().map(|(.., hits)| hits);
        self.hits(name, hits.collect(), switch.misses())
    }

    fn hits(&mut self, name: &'static str, hits: Vec<u32>, misses: u32) -> &mut Self {
        self.add_cost(hits.len(), misses > 0);
        self.property(name, format_args!("hits {hits:?}, {misses} misses"))
    }

    /// A call site.
    pub fn call_site(&mut self, site: &CallSite) -> &mut Self {
        let callees = site.callees.entries().filter_map(|entry| entry.content.function.target());
        let names: Vec<String> = callees.map(|target| target.name.to_string()).collect();
        self.property("callTarget", names.join(", ")).cache("callees", &site.callees)
    }

    fn add_cost(&mut self, cases: usize, overflowed: bool) {
        self.cost = self.cost.max(match cases {
            _ if overflowed => Cost::Megamorphic,
            0 => Cost::Uninitialized,
            1 => Cost::Monomorphic,
            _ => Cost::Polymorphic,
        });
    }
}

/// The nodes of a tree, in no particular order, without the loops below its root.
pub(crate) fn outside_inner_loops(root: &Child) -> impl Iterator<Item = &Child> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let child = pending.pop()?;
        let mut description = Description::default();
        child.node.describe(&mut description);
        let children = description.children.into_iter().map(|(_, child)| child);
        pending.extend(children.filter(|child| !child.probe.is_round_of_loop.get()));
        Some(child)
    })
}

/// The nodes of a tree in preorder.
pub(crate) fn snapshot(root: &Child) -> Vec<AstNode> {
    let mut nodes: Vec<AstNode> = Vec::new();
    let mut pending: Vec<(Option<usize>, String, &Child)> = vec![(None, String::new(), root)];
    while let Some((parent, edge, child)) = pending.pop() {
        let index = nodes.len();
        let mut description = Description::default();
        child.node.describe(&mut description);
        if let Some(parent) = parent {
            nodes[parent].children.push((edge, index));
        }
        pending.extend(
            description.children.into_iter().rev().map(|(edge, child)| (Some(index), edge, child)),
        );
        nodes.push(AstNode {
            node_type: child.probe.node_type(),
            section: child.probe.section().cloned(),
            tags: child.probe.tags(),
            cost: description.cost,
            properties: description.properties,
            children: Vec::new(),
        });
    }
    nodes
}
