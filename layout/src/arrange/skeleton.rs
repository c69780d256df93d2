//! Puts the control flow into columns, whose order never changes afterwards.
//!
//! A column follows the hottest successor for as long as it can, so the hot path is one straight
//! line. Every other branch opens a column to the right, later branches nearer than earlier ones,
//! which nests them without crossings. A loop counts as one step of its column: the column passes
//! it by, and its body stands to the right between two walls, with a lane for its back edges.

use seaglass_analysis::flow::Lists;

use super::layers::{Course, Layers};
use super::roads::Roads;
use super::sketch::Sketch;

#[derive(Clone, Copy, Default)]
pub(super) struct Walls {
    /// The column that passes the loop on its left.
    pub rail: usize,
    pub left: usize,
    pub right: usize,
}

/// Columns are numbered from left to right.
pub(super) struct Skeleton {
    pub columns: usize,
    pub of_item: Vec<Option<usize>>,
    /// The column that a control link runs along.
    pub of_link: Vec<Option<usize>>,
    pub walls: Vec<Walls>,
}

/// A loop, or with `None` the code outside all loops.
type Level = Option<usize>;

enum Task {
    /// Start a column at this item, unless a column has reached it by now.
    Root(usize, Level),
    Branch(usize, Level),
    /// A branch that first runs down beside a loop. It gets a lane of its own for that, so that
    /// the code below the loop does not push the loop aside.
    Exit(usize, Level),
    Open(usize),
    Close(usize),
}

struct Builder<'a> {
    sketch: &'a Sketch,
    roads: Roads<'a>,
    skeleton: Skeleton,
    /// Forward control links by source, without those that leave a loop.
    successors: Lists,
    exits: Lists,
    back_edges: Lists,
    /// For each level, its own control items and the headers of the loops directly in it.
    members: Lists,
    reached_nests: Vec<bool>,
    tasks: Vec<Task>,
}

impl Skeleton {
    pub(super) fn new(sketch: &Sketch, layers: &Layers) -> Self {
        let mut builder = Builder::new(sketch, layers);
        builder.queue_members(None);
        while let Some(task) = builder.tasks.pop() {
            builder.run(task);
        }
        builder.skeleton
    }
}

fn level_index(level: Level) -> usize {
    level.map_or(0, |nest| nest + 1)
}

impl<'a> Builder<'a> {
    fn new(sketch: &'a Sketch, layers: &Layers) -> Self {
        let mut successors = vec![];
        let mut exits = vec![];
        let mut back_edges = vec![];
        for (index, link) in sketch.links.iter().enumerate().filter(|(_, link)| link.control) {
            if layers.courses[index] == Course::Round {
                let nest = sketch.items[link.to].nest.filter(|&nest| {
                    sketch.nests[nest].header == link.to
                        && sketch.encloses(nest, sketch.items[link.from].nest)
                });
                back_edges.extend(nest.map(|nest| (nest, index)));
            } else if let Some(left) = sketch.nest_left_by(link) {
                exits.push((left, index));
            } else {
                successors.push((link.from, index));
            }
        }
        exits.sort_by_key(|&(_, link)| layers.of_item[sketch.links[link].from]);

        let mut members = vec![];
        for &item in layers.sequence.iter().filter(|&&item| sketch.control(item).is_some()) {
            let nest = sketch.items[item].nest;
            members.push((level_index(nest), item));
            if let Some(nest) = nest.filter(|&nest| sketch.nests[nest].header == item) {
                members.push((level_index(sketch.nests[nest].parent), item));
            }
        }
        let nests = sketch.nests.len();
        Builder {
            sketch,
            roads: Roads::new(sketch, layers),
            skeleton: Skeleton {
                columns: 0,
                of_item: vec![None; sketch.items.len()],
                of_link: vec![None; sketch.links.len()],
                walls: vec![Walls::default(); nests],
            },
            successors: Lists::new(sketch.items.len(), successors),
            exits: Lists::new(nests, exits),
            back_edges: Lists::new(nests, back_edges),
            members: Lists::new(nests + 1, members),
            reached_nests: vec![false; nests],
            tasks: vec![],
        }
    }

    fn run(&mut self, task: Task) {
        match task {
            Task::Root(item, level) => {
                if self.is_free(item, level) {
                    let column = self.new_column();
                    self.follow(column, item, level);
                }
            }
            Task::Branch(link, level) => {
                let column = self.new_column();
                self.skeleton.of_link[link] = Some(column);
                self.follow(column, self.sketch.links[link].to, level);
            }
            Task::Exit(link, level) => {
                self.skeleton.of_link[link] = Some(self.new_column());
                self.tasks.push(Task::Root(self.sketch.links[link].to, level));
            }
            Task::Open(nest) => {
                self.skeleton.walls[nest].left = self.new_column();
                self.tasks.push(Task::Close(nest));
                self.queue_members(Some(nest));
            }
            Task::Close(nest) => {
                let lane = self.new_column();
                for &link in &self.back_edges[nest] {
                    self.skeleton.of_link[link] = Some(lane);
                }
                self.skeleton.walls[nest].right = self.new_column();
            }
        }
    }

    fn new_column(&mut self) -> usize {
        self.skeleton.columns += 1;
        self.skeleton.columns - 1
    }

    fn queue_members(&mut self, level: Level) {
        let members = self.members[level_index(level)].iter().rev();
        self.tasks.extend(members.map(|&item| Task::Root(item, level)));
    }

    /// The loop directly inside `level` that starts at this item.
    fn nest_entered(&self, item: usize, level: Level) -> Option<usize> {
        self.sketch.items[item].nest.filter(|&nest| {
            self.sketch.nests[nest].header == item && self.sketch.nests[nest].parent == level
        })
    }

    /// Whether a column of this level may go on to the item.
    fn is_free(&self, item: usize, level: Level) -> bool {
        match self.nest_entered(item, level) {
            Some(nest) => !self.reached_nests[nest],
            None => self.sketch.items[item].nest == level && self.skeleton.of_item[item].is_none(),
        }
    }

    fn follow(&mut self, column: usize, mut item: usize, level: Level) {
        while self.is_free(item, level) {
            let onward = match self.nest_entered(item, level) {
                Some(nest) => self.pass_nest(column, nest, level),
                None => self.pass_item(column, item, level),
            };
            let Some(link) = onward else { return };
            self.skeleton.of_link[link] = Some(column);
            item = self.sketch.links[link].to;
        }
    }

    fn pass_item(&mut self, column: usize, item: usize, level: Level) -> Option<usize> {
        self.skeleton.of_item[item] = Some(column);
        let onward = self.roads.main(self.successors[item].iter().copied(), level);
        let others = self.successors[item].iter().rev().filter(|&&link| Some(link) != onward);
        self.tasks.extend(others.map(|&link| Task::Branch(link, level)));
        onward
    }

    /// Ordinary exits go down the left of the loop, and deoptimisations and exceptions off its right.
    fn pass_nest(&mut self, column: usize, nest: usize, level: Level) -> Option<usize> {
        self.reached_nests[nest] = true;
        self.skeleton.walls[nest].rail = column;
        let (aside, ordinary): (Vec<usize>, Vec<usize>) =
            self.exits[nest].iter().partition(|&&link| self.roads.leads_aside(link));
        let onward = self.roads.main(ordinary.iter().copied(), level);
        let others = ordinary.into_iter().rev().filter(|&link| Some(link) != onward);
        self.tasks.extend(aside.into_iter().map(|link| Task::Branch(link, level)));
        self.tasks.push(Task::Open(nest));
        self.tasks.extend(others.map(|link| Task::Exit(link, level)));
        onward
    }
}
