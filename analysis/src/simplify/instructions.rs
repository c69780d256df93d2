//! Finds the nodes that make up each folded instruction of a guest's bytecode.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::Fold;
use super::draft::Draft;
use super::fold::Target;
use crate::flow::{Kind, Lists};
use crate::stack_tree::{Bytecodes, Stacks};

impl Draft<'_> {
    /// Peeling and unrolling copy an instruction. Each copy is a run of control nodes that hang
    /// together, and gets a box of its own, with the values that only it uses.
    pub(super) fn folded_instructions(&self) -> Vec<(Fold, Vec<usize>)> {
        let stacks = Stacks::new(self.graph);
        let bytecodes = Bytecodes::new(self.graph, || (self.flow, &stacks));
        let count = self.fates.len();
        // A loop's own nodes stay, or the loop would no longer show as one.
        let fold_of = |node: usize| {
            let is_foldable = self.is_control(node) && self.kind(node) != Kind::Loop;
            let index = bytecodes.outermost_index(self.runs_at(node)).filter(|_| is_foldable)?;
            Some(Fold(Target::Instruction(index))).filter(|fold| self.view.is_folded(fold))
        };
        let folds: Vec<Option<Fold>> = (0..count).map(fold_of).collect();
        let within = (self.links.iter().filter(|link| link.is_control()))
            .filter(|link| folds[link.from].is_some() && folds[link.from] == folds[link.to]);
        let mut groups = UnionFind::new(count);
        within.for_each(|link| _ = groups.union(link.from, link.to));
        let leaders = groups.into_labeling();
        let mut run_of: Vec<_> =
            (0..count).map(|it| folds[it].as_ref().map(|_| leaders[it])).collect();

        let company = Lists::new(count, self.company().filter(|&(node, _)| !self.is_control(node)));
        company.post_order(0..count, |node| {
            let runs = company[node].iter().map(|&other| run_of[other]);
            if let Some(run) = runs.reduce(|one, other| one.filter(|_| one == other)) {
                run_of[node] = run;
            }
        });
        let mut runs = BTreeMap::<usize, Vec<usize>>::new();
        for node in self.removable(|node| run_of[node].is_some()) {
            runs.entry(run_of[node].unwrap_or(node)).or_default().push(node);
        }
        runs.into_iter()
            .filter_map(|(leader, nodes)| Some((folds[leader].clone()?, nodes)))
            .collect()
    }
}
