//! Virtual objects where paths join.
//!
//! Each value that is used after a merge is a *row*: what it is on each path. A row of virtual
//! objects of one shape can go on as one virtual object, whose fields are rows again. But an
//! object can only be in one such row, or a store through one name would be missed by the other.
//! Any other virtual object in a row is allocated at the end of its path.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Walk;
use super::objects::{Objects, Tracked, Virtual};
use crate::ir::{BlockId, Inputs, NodeId};

type Row = Inputs;

/// Which rows can stay virtual, and what has to be allocated first.
#[derive(Default)]
struct Plan {
    virtual_rows: Vec<Row>,
    /// Objects, by path, that are in one of those rows.
    taken: FxHashSet<(usize, NodeId)>,
    escaping: Vec<(usize, NodeId)>,
}

impl Plan {
    fn add(&mut self, row: &Row, paths: &[Objects]) {
        if self.virtual_rows.contains(row) {
            return;
        }
        let entries = || row.iter().copied().enumerate();
        let objects: Option<Vec<&Virtual>> =
            entries().map(|(path, id)| paths[path].as_virtual(id)).collect();
        match objects {
            Some(objects)
                if objects.iter().all(|object| object.is_like(objects[0]))
                    && !entries().any(|entry| self.taken.contains(&entry)) =>
            {
                self.taken.extend(entries());
                self.virtual_rows.push(row.clone());
                field_rows(&objects).iter().for_each(|field| self.add(field, paths));
            }
            _ => self
                .escaping
                .extend(entries().filter(|&(path, id)| paths[path].as_virtual(id).is_some())),
        }
    }
}

fn field_rows(objects: &[&Virtual]) -> Vec<Row> {
    let row = |slot: usize| objects.iter().map(|object| object.fields[slot]).collect();
    (0..objects[0].fields.len()).map(row).collect()
}

impl Walk<'_> {
    /// The tracked objects that values from above the block stand for, each with such a value.
    pub(super) fn objects_used_from(
        &self,
        block: BlockId,
        objects: &Objects,
    ) -> Vec<(NodeId, NodeId)> {
        let live =
            self.liveness.live_in(block).iter().map(|&value| (self.graph.resolve(value), value));
        live.filter(|&(id, _)| objects.tracks(id)).collect()
    }

    pub(super) fn merge(&mut self, block: BlockId, mut paths: Vec<Objects>) -> Objects {
        let kept = self.objects_used_from(block, &paths[0]);
        let phis = std::mem::take(&mut self.graph[block].phis);
        let mut rows: Vec<Row> =
            kept.iter().map(|&(id, _)| Row::from_elem(id, paths.len())).collect();
        for &phi in &phis {
            let inputs = self.graph.inputs(phi).into_iter().zip(&paths);
            rows.push(inputs.map(|(input, objects)| self.current(input, objects)).collect());
        }
        let virtual_rows = self.allocate_what_cannot_merge(block, &rows, &mut paths);

        let ids: FxHashMap<&Row, NodeId> =
            virtual_rows.iter().map(|row| (row, self.id_for(row, &paths[0]))).collect();
        let real = |row: &Row| -> Row {
            row.iter().zip(&paths).map(|(&n, path)| path.real_or_same(n)).collect()
        };
        let mut merged = Objects::default();
        for row in &virtual_rows {
            let objects: Vec<&Virtual> =
                row.iter().zip(&paths).filter_map(|(&id, path)| path.as_virtual(id)).collect();
            self.graph.position = self.graph[row[0]].position;
            let fields = field_rows(&objects).into_iter().map(|field| match ids.get(&field) {
                Some(&id) => id,
                None => self.graph.merge_values(block, &real(&field)),
            });
            let ensured = objects.iter().any(|object| object.ensured);
            let object =
                Virtual { shape: objects[0].shape.clone(), fields: fields.collect(), ensured };
            merged.insert(ids[row], Tracked::Virtual(object));
        }
        let (kept_rows, phi_rows) = rows.split_at(kept.len());
        for row in kept_rows {
            if !merged.tracks(row[0]) {
                self.graph.position = self.graph[row[0]].position;
                merged.insert(row[0], Tracked::Real(self.graph.merge_values(block, &real(row))));
            }
        }
        for (phi, row) in phis.into_iter().zip(phi_rows) {
            if let Some(&id) = ids.get(row) {
                self.graph.replace(phi, id);
            } else {
                *self.graph.inputs_mut(phi) = real(row);
                self.graph[block].phis.push(phi);
            }
        }
        merged
    }

    /// Returns the rows that stay virtual. Allocating an object also allocates those that it
    /// holds, which can spoil other rows, so this plans again until nothing more escapes.
    fn allocate_what_cannot_merge(
        &mut self,
        block: BlockId,
        rows: &[Row],
        paths: &mut [Objects],
    ) -> Vec<Row> {
        loop {
            let mut plan = Plan::default();
            rows.iter().for_each(|row| plan.add(row, paths));
            if plan.escaping.is_empty() {
                return plan.virtual_rows;
            }
            for (path, id) in plan.escaping {
                self.materialize(id, self.graph[block].predecessors[path], &mut paths[path]);
            }
        }
    }

    fn id_for(&mut self, row: &Row, first_path: &Objects) -> NodeId {
        if row.iter().all(|&id| id == row[0]) {
            return row[0];
        }
        self.graph.position = self.graph[row[0]].position;
        self.new_virtual(&first_path.as_virtual(row[0]).expect("the row is virtual").shape)
    }
}
