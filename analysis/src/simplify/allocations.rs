//! Shows each allocated object as one node, `New Type`, with an edge for each field.
//!
//! Graal spreads an allocation over a `CommitAllocation`, which holds the field values of one or
//! more objects in a single list, a virtual object for each, and an `AllocatedObject` for each that
//! is used. Every box needs the id of a real node, so the objects share these out.

use rustc_hash::FxHashMap;
use seaglass_formats::EdgeKind;

use super::draft::{Draft, Fate, Link};
use super::{Switch, names};
use crate::dialect::Role;
use crate::flow::{Kind, Lists, Op};

struct Object {
    virtual_node: usize,
    /// The `AllocatedObject` through which the program uses it.
    reference: Option<usize>,
    /// The node whose box shows it.
    shown_as: usize,
    /// Its part of the commit's `values`.
    values: std::ops::Range<usize>,
}

impl Draft<'_> {
    pub(super) fn join_allocations(&mut self) {
        let references = self.removable_of(&[Op::AllocatedObject]).into_iter();
        let references =
            references.filter_map(|node| Some((self.linked(node, Role::Commit)?, node)));
        let references = Lists::new(self.fates.len(), references);

        let mut commits = FxHashMap::default();
        for commit in self.removable_of(&[Op::Commit]) {
            if let Some(mut objects) = self.objects_of(commit, &references[commit]) {
                self.share_out_boxes(commit, &mut objects);
                commits.insert(commit, objects);
            }
        }
        let mut links = Vec::with_capacity(self.links.len());
        for link in std::mem::take(&mut self.links) {
            self.rewire(link, &commits, &mut links);
        }
        self.links = links;
    }

    /// `None` if the commit is not laid out as expected.
    fn objects_of(&self, commit: usize, references: &[usize]) -> Option<Vec<Object>> {
        let mut objects: Vec<Object> = Vec::new();
        for &id in self.ids_at(commit, Role::VirtualObjects) {
            let virtual_node = self.graph.index_of(id)?;
            let start = objects.last().map_or(0, |object| object.values.end);
            let count = self.dialect.field_count(self.node(commit), self.node(virtual_node))?;
            let is_own =
                |&node: &usize| self.linked(node, Role::VirtualObject) == Some(virtual_node);
            objects.push(Object {
                virtual_node,
                reference: references.iter().copied().find(is_own),
                shown_as: commit,
                values: start..start.checked_add(count)?,
            });
        }
        let fits = objects.last()?.values.end == self.ids_at(commit, Role::Values).len();
        (fits && self.is_control(commit)).then_some(objects)
    }

    /// Chooses each object's box, and sorts the objects so that those referred to come first.
    fn share_out_boxes(&mut self, commit: usize, objects: &mut Vec<Object>) {
        self.sort_referents_first(commit, objects);
        let takes_commit = objects.iter().position(|object| object.reference.is_none());
        let takes_commit = takes_commit.unwrap_or(objects.len() - 1);
        let mut previous = commit;
        for (turn, object) in objects.iter_mut().enumerate() {
            let virtual_is_free = self.view.is_on(Switch::State)
                && self.fates[object.virtual_node] == Fate::Shown
                && self.flow.kind(object.virtual_node) == Kind::Virtual
                && !self.guises.contains_key(&object.virtual_node);
            object.shown_as = match object.reference {
                Some(reference) if turn == takes_commit => {
                    self.fates[reference] = Fate::Within(commit);
                    commit
                }
                Some(reference) => reference,
                None if turn == takes_commit => commit,
                None if virtual_is_free => object.virtual_node,
                None => previous,
            };
            previous = object.shown_as;
            let type_name =
                names::bounded(&self.dialect.allocated_type(self.node(object.virtual_node)));
            let guise = self.guise(object.shown_as);
            guise.title = Some(match guise.title.take() {
                Some(title) => names::bounded(&format!("{title}, {type_name}")),
                None => format!("New {type_name}"),
            });
            guise.kind = Some(Kind::Allocation);
            guise.place = Some((commit, turn));
        }
    }

    fn sort_referents_first(&self, commit: usize, objects: &mut Vec<Object>) {
        let values = self.ids_at(commit, Role::Values);
        let id_of = |object: &Object| self.node(object.virtual_node).id();
        let places: FxHashMap<_, _> = objects.iter().map(id_of).zip(0..).collect();
        let referents = objects.iter().enumerate().flat_map(|(place, object)| {
            let known = values[object.values.clone()].iter().filter_map(|id| places.get(id));
            known.map(move |&referent| (place, referent))
        });
        let referents = Lists::new(objects.len(), referents);
        let mut unsorted: Vec<Option<Object>> = objects.drain(..).map(Some).collect();
        referents.post_order(0..unsorted.len(), |place| objects.extend(unsorted[place].take()));
    }

    fn rewire<'a>(
        &self,
        mut link: Link<'a>,
        commits: &FxHashMap<usize, Vec<Object>>,
        links: &mut Vec<Link<'a>>,
    ) {
        let is_joined = |node: usize| {
            self.flow.op(node) == Op::AllocatedObject
                && (self.fates[node] != Fate::Shown || self.is_control(node))
        };
        if is_joined(link.to) {
            return;
        }
        if let Some(objects) = commits.get(&link.from).filter(|_| link.is_control()) {
            for pair in objects.windows(2).filter(|pair| pair[0].shown_as != pair[1].shown_as) {
                links.push(Link { from: pair[0].shown_as, to: pair[1].shown_as, ..link.clone() });
            }
            link.from = objects[objects.len() - 1].shown_as;
        } else if let Fate::Within(commit) = self.fates[link.from] {
            link.from = commit;
        }
        if let Some(objects) = commits.get(&link.to) {
            match self.role(&link) {
                _ if link.kind == EdgeKind::Successor => link.to = objects[0].shown_as,
                Role::VirtualObjects => return,
                Role::Values if self.is_default_value(link.from) => return,
                Role::Values => self.aim_at_field(&mut link, objects),
                _ => {}
            }
        }
        links.push(link);
    }

    fn aim_at_field(&self, link: &mut Link, objects: &[Object]) {
        if let Some(owner) = objects.iter().find(|object| object.values.contains(&link.edge.index))
        {
            let entry = link.edge.index - owner.values.start;
            link.to = owner.shown_as;
            let field = self.dialect.field_name(self.node(owner.virtual_node), entry);
            link.label =
                Some(field.map_or_else(|| format!("[{entry}]"), |name| names::bounded(&name)));
        }
        if let Some(referent) = objects.iter().find(|object| object.virtual_node == link.from) {
            link.from = referent.shown_as;
        }
    }

    fn is_default_value(&self, node: usize) -> bool {
        self.flow.op(node) == Op::Constant
            && !self.revealed[node]
            && self
                .dialect
                .constant(self.node(node))
                .is_some_and(|text| text == "0" || text == "null")
    }
}
