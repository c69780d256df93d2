//! Virtual objects across the rounds of a loop.
//!
//! The header expects every round to end the way the first begins: with virtual objects of the same
//! shapes in the same variables and fields, though perhaps other ones. Each field that holds no
//! virtual object gets a phi. A back edge that looks different marks the guess as wrong.

use rustc_hash::FxHashMap;
use seaglass_heap::{Kinds, ShapeId};

use super::Walk;
use super::objects::{Objects, Tracked};
use crate::ir::{BlockId, Inputs, NodeId, Stamp};

/// What a loop's header has assumed.
pub(super) struct Expectation {
    objects: Objects,
    /// Values from above the loop that are virtual objects. They must come round as themselves.
    kept: Vec<NodeId>,
    /// The header's original phis. Those that became virtual objects have been replaced by them.
    phis: Vec<NodeId>,
}

/// A back edge, laid against what the header expects.
#[derive(Default)]
struct Comparison {
    /// Which object has taken the place of each of the header's.
    successors: FxHashMap<NodeId, NodeId>,
    /// The phis, each with its value on this edge.
    values: Vec<(NodeId, NodeId)>,
}

impl Comparison {
    fn matches(
        &mut self,
        expected: NodeId,
        actual: NodeId,
        header: &Objects,
        here: &Objects,
    ) -> bool {
        let Some(template) = header.as_virtual(expected) else {
            self.values.push((expected, actual));
            return true;
        };
        if let Some(&known) = self.successors.get(&expected) {
            return known == actual;
        }
        let is_free = !self.successors.values().any(|&taken| taken == actual);
        let Some(object) = here.as_virtual(actual).filter(|o| is_free && o.is_like(template))
        else {
            return false;
        };
        self.successors.insert(expected, actual);
        let mut fields = template.fields.iter().zip(&object.fields);
        fields.all(|(&expected, &actual)| self.matches(expected, actual, header, here))
    }
}

impl Walk<'_> {
    pub(super) fn enter_loop(&mut self, header: BlockId, mut before: Objects) -> Objects {
        let entering = self.graph[header].predecessors.clone();
        let kept = self.objects_used_from(header, &before);
        let phis = std::mem::take(&mut self.graph[header].phis);
        let first_values: Inputs =
            phis.iter().map(|&phi| self.current(self.graph.input(phi, 0), &before)).collect();
        let roots: Vec<_> = kept
            .iter()
            .copied()
            .chain(first_values.iter().copied().zip(phis.iter().copied()))
            .collect();
        for &(object, value) in &roots {
            if self.wrong_guesses.contains(&(header, value)) {
                self.materialize(object, entering[0], &mut before);
            }
        }

        let mut objects = Objects::default();
        let mut pending: Vec<NodeId> = roots.iter().map(|&(object, _)| object).collect();
        while let Some(id) = pending.pop() {
            if objects.tracks(id) || !before.tracks(id) {
                continue;
            }
            let Some(mut object) = before.as_virtual(id).cloned() else {
                objects.insert(id, Tracked::Real(before.real_or_same(id)));
                continue;
            };
            self.graph.position = self.graph[id].position;
            let stamp = match object.shape.id() {
                ShapeId::FLOAT => Stamp::Float,
                record if record.is_fixed() => Stamp::Value(Kinds::all()),
                _ => Stamp::Value(Kinds::PRESENT),
            };
            for field in &mut object.fields {
                if before.as_virtual(*field).is_some() {
                    pending.push(*field);
                } else {
                    let inputs = Inputs::from_elem(before.real_or_same(*field), entering.len());
                    *field = self.graph.add_phi(header, &inputs, stamp);
                }
            }
            objects.insert(id, Tracked::Virtual(object));
        }

        for (&phi, first) in phis.iter().zip(first_values) {
            if objects.as_virtual(first).is_some() {
                self.graph.replace(phi, first);
            } else {
                self.graph.inputs_mut(phi)[0] = before.real_or_same(first);
                self.graph[header].phis.push(phi);
            }
        }
        let kept = kept.into_iter().filter(|&(id, _)| objects.as_virtual(id).is_some());
        let kept = kept.map(|(_, value)| value).collect();
        self.expectations.insert(header, Expectation { objects: objects.clone(), kept, phis });
        objects
    }

    /// Gives the header's phis their inputs for the back edge from `block`, or finds a wrong guess.
    pub(super) fn go_round(&mut self, block: BlockId, header: BlockId, here: &mut Objects) {
        let Some(expectation) = self.expectations.remove(&header) else { return };
        self.visiting = self.graph[header].begin;
        let edge = self.graph.edge_index(block, header);
        let mut roots: Vec<_> =
            expectation.kept.iter().map(|&value| (value, self.graph.resolve(value))).collect();
        for &phi in &expectation.phis {
            roots.push((phi, self.current(self.graph.input(phi, edge), here)));
        }
        // Allocating what a phi needs can spoil a match, so compare again until nothing escapes.
        loop {
            let mut comparison = Comparison::default();
            let mismatch = roots.iter().find(|&&(value, actual)| {
                !comparison.matches(self.graph.resolve(value), actual, &expectation.objects, here)
            });
            if let Some(&(value, _)) = mismatch {
                self.wrong_guesses.insert((header, value));
                break;
            }
            let escapes =
                comparison.values.iter().any(|&(_, value)| here.as_virtual(value).is_some());
            for (phi, value) in comparison.values {
                self.graph.inputs_mut(phi)[edge] = self.materialize(value, block, here);
            }
            if !escapes {
                break;
            }
        }
        self.expectations.insert(header, expectation);
    }
}
