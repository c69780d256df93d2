//! Turns a skeleton into loops, branches and blocks, after Ramsey's "Beyond Relooper".
//!
//! A part with one way in is written where that way ends. Any other follows the part that dominates
//! it, or the loop that it is outside of, and is reached by falling through or by a `break` out of
//! a block that ends just before it. Only a jump that none of these can make gets a label.

use super::skeleton::{Exit, Part, Way};
use super::words::{Course, Statement, Words};
use crate::flow::{Flow, Kind};

/// A way that is taken less often than this is cold.
const COLD: f64 = 0.005;
/// So many lines are worth a `break` or a `continue`, to keep them from moving further in.
const LONG: usize = 16;
/// Whether a way leads to a part is only looked into if that has at most so many ways in.
const MOST_WAYS_IN: usize = 64;

pub(super) enum Item {
    Statement(Statement),
    Open(Opening),
    Close,
    /// Out of the scope with this number, or on to its next round.
    Jump {
        target: usize,
        scope: usize,
        is_break: bool,
        block: usize,
    },
    Label(usize),
    Goto {
        target: usize,
        block: usize,
    },
}

pub(super) enum Opening {
    /// One that nothing breaks out of is not written.
    Block(usize),
    Loop {
        scope: usize,
        header: usize,
    },
    If {
        test: Words,
        node: usize,
        starts: Vec<usize>,
        is_cold: bool,
    },
    Else {
        starts: Vec<usize>,
        is_cold: bool,
    },
    Switch {
        subject: Words,
        node: usize,
    },
    Case {
        label: Words,
        starts: Vec<usize>,
        is_cold: bool,
    },
}

/// `next` is the part that control comes to by going on past the end.
enum Task {
    Part {
        index: usize,
        next: Option<usize>,
    },
    Body {
        index: usize,
        next: Option<usize>,
    },
    Exit {
        index: usize,
        next: Option<usize>,
    },
    Way {
        way: Way,
        from: usize,
        next: Option<usize>,
    },
    Emit(Item),
    /// The loop with this header has ended.
    EndLoop(usize),
    /// From here on, a `break` to this part leaves that scope.
    Aim(usize, Option<usize>),
}

pub(super) struct Structurer<'a> {
    flow: &'a Flow,
    parts: Vec<Part>,
    /// For each part, the parts that lead to it from before it.
    sources: Vec<Vec<usize>>,
    /// What is written after each part's own code, and after each loop by its header, in order.
    follows: [Vec<Vec<usize>>; 2],
    is_inline: Vec<bool>,
    /// About how many lines each has, with all that it dominates.
    weights: Vec<usize>,
    break_scopes: Vec<Option<usize>>,
    loop_scopes: Vec<Option<usize>>,
    scopes: usize,
}

impl<'a> Structurer<'a> {
    pub(super) fn items(flow: &'a Flow, parts: Vec<Part>) -> Vec<Item> {
        let count = parts.len();
        let mut structurer = Self {
            flow,
            parts,
            sources: vec![Vec::new(); count],
            follows: [vec![Vec::new(); count], vec![Vec::new(); count]],
            is_inline: vec![false; count],
            weights: vec![0; count],
            break_scopes: vec![None; count],
            loop_scopes: vec![None; count],
            scopes: 0,
        };
        let roots = structurer.place_parts();
        let mut tasks: Vec<Task> =
            roots.into_iter().rev().map(|index| Task::Part { index, next: None }).collect();
        let mut items = Vec::new();
        while let Some(task) = tasks.pop() {
            let more = structurer.run(task, &mut items);
            tasks.extend(more.into_iter().rev());
        }
        items
    }

    /// Decides where each part is written. Gives those that nothing dominates.
    fn place_parts(&mut self) -> Vec<usize> {
        let (flow, count) = (self.flow, self.parts.len());
        let mut parents: Vec<Option<usize>> = Vec::with_capacity(count);
        for index in 0..count {
            let above = flow.dominator(index).filter(|&it| it < index);
            parents.push(
                above.and_then(|it| if self.parts[it].is_gone { parents[it] } else { Some(it) }),
            );
        }
        let kept: Vec<usize> = (0..count).filter(|&index| !self.parts[index].is_gone).collect();
        for &index in kept.iter().rev() {
            let ways = self.parts[index].exit.ways();
            self.weights[index] += self.parts[index].statements.len()
                + ways.iter().map(|way| way.statements.len()).sum::<usize>()
                + ways.len()
                - 1;
            ways.iter()
                .filter_map(|way| way.target)
                .filter(|&it| it > index)
                .for_each(|it| self.sources[it].push(index));
            parents[index]
                .into_iter()
                .for_each(|parent| self.weights[parent] += self.weights[index]);
        }
        let loop_left = |index: usize| {
            let parent = parents[index]?;
            flow.loops_round(parent)
                .skip_while(|&it| !flow.goes_round(it, parent))
                .take_while(|&it| !flow.goes_round(it, index))
                .last()
                .map(|it| flow.loops()[it].header)
        };
        // Of a loop's ways out, the longest goes on after it.
        let mut main_exits: Vec<Option<usize>> = vec![None; count];
        for &index in kept.iter().filter(|&&index| !flow.blocks()[index].aside) {
            if let Some(main) = loop_left(index).map(|header| &mut main_exits[header]) {
                let rank = |it: usize| {
                    if self.sources[it].len() > 1 {
                        self.weights[it].max(LONG)
                    } else {
                        self.weights[it]
                    }
                };
                *main = main.filter(|&it| rank(it) >= rank(index)).or(Some(index));
            }
        }
        let mut roots = Vec::new();
        for &index in &kept {
            let is_merge = self.sources[index].len() != 1;
            match (parents[index], loop_left(index).filter(|&header| !self.parts[header].is_gone)) {
                (None, _) => roots.push(index),
                (_, Some(header)) if is_merge || main_exits[header] == Some(index) => {
                    self.follows[1][header].push(index)
                }
                (Some(parent), _) if is_merge => self.follows[0][parent].push(index),
                _ => self.is_inline[index] = true,
            }
        }
        roots
    }

    /// Gives the tasks that take its place, in order.
    fn run(&mut self, task: Task, items: &mut Vec<Item>) -> Vec<Task> {
        match task {
            Task::Emit(item) => items.push(item),
            Task::EndLoop(header) => self.loop_scopes[header] = None,
            Task::Aim(target, scope) => self.break_scopes[target] = scope,
            Task::Part { index, next } => {
                items.push(Item::Label(index));
                let block = &self.flow.blocks()[index];
                if block.innermost_loop.is_some_and(|it| self.flow.loops()[it].header == index) {
                    let follows = std::mem::take(&mut self.follows[1][index]);
                    return self.followed(&follows, next, |this, after| this.as_loop(index, after));
                }
                return vec![Task::Body { index, next }];
            }
            Task::Body { index, next } => {
                items.extend(
                    std::mem::take(&mut self.parts[index].statements)
                        .into_iter()
                        .map(Item::Statement),
                );
                let follows = std::mem::take(&mut self.follows[0][index]);
                return self.followed(&follows, next, |_, next| vec![Task::Exit { index, next }]);
            }
            Task::Exit { index, next } => return self.exit(index, next),
            Task::Way { way, from, next } => {
                items.extend(way.statements.into_iter().map(Item::Statement));
                let block = way
                    .starts
                    .first()
                    .copied()
                    .filter(|&it| Some(it) != way.target)
                    .unwrap_or(from);
                let Some(target) = way.target.filter(|&target| Some(target) != next) else {
                    return Vec::new();
                };
                if target > from && std::mem::take(&mut self.is_inline[target]) {
                    return vec![Task::Part { index: target, next }];
                }
                items.push(match (self.loop_scopes[target], self.break_scopes[target]) {
                    (Some(scope), _) => Item::Jump { target, scope, is_break: false, block },
                    (None, Some(scope)) => Item::Jump { target, scope, is_break: true, block },
                    (None, None) => Item::Goto { target, block },
                });
            }
        }
        Vec::new()
    }

    fn new_scope(&mut self) -> usize {
        self.scopes += 1;
        self.scopes - 1
    }

    /// Some code, inside a block for each of the parts that follow it.
    fn followed(
        &mut self,
        follows: &[usize],
        next: Option<usize>,
        code: impl FnOnce(&mut Self, Option<usize>) -> Vec<Task>,
    ) -> Vec<Task> {
        let mut tasks = Vec::new();
        for &follow in follows.iter().rev() {
            let scope = self.new_scope();
            tasks.push(Task::Emit(Item::Open(Opening::Block(scope))));
            self.break_scopes[follow] = Some(scope);
        }
        tasks.extend(code(self, follows.first().copied().or(next)));
        for (position, &index) in follows.iter().enumerate() {
            let next = follows.get(position + 1).copied().or(next);
            tasks.extend([
                Task::Emit(Item::Close),
                Task::Aim(index, None),
                Task::Part { index, next },
            ]);
        }
        tasks
    }

    fn as_loop(&mut self, header: usize, after: Option<usize>) -> Vec<Task> {
        let scope = self.new_scope();
        self.loop_scopes[header] = Some(scope);
        let restore = after.map(|after| Task::Aim(after, self.break_scopes[after].replace(scope)));
        let opening = Task::Emit(Item::Open(Opening::Loop { scope, header }));
        [
            opening,
            Task::Body { index: header, next: Some(header) },
            Task::Emit(Item::Close),
            Task::EndLoop(header),
        ]
        .into_iter()
        .chain(restore)
        .collect()
    }

    fn exit(&mut self, from: usize, next: Option<usize>) -> Vec<Task> {
        let within = |opening, way, next| {
            [
                Task::Emit(Item::Open(opening)),
                Task::Way { way, from, next },
                Task::Emit(Item::Close),
            ]
        };
        match std::mem::take(&mut self.parts[from].exit) {
            Exit::Go(way) => vec![Task::Way { way, from, next }],
            Exit::Switch { node, subject, cases } => {
                let mut tasks = vec![Task::Emit(Item::Open(Opening::Switch { subject, node }))];
                for (label, way) in cases {
                    let opening = Opening::Case {
                        label,
                        starts: way.starts.clone(),
                        is_cold: self.is_cold(from, &way),
                    };
                    tasks.extend(within(opening, way, next));
                }
                tasks.push(Task::Emit(Item::Close));
                tasks
            }
            Exit::Branch { node, mut tests, mut ways } => {
                let (first, stands_alone) = self.arrange(from, node, &ways, next);
                ways.swap(0, first);
                let [is_cold, is_other_cold] = ways.each_ref().map(|way| self.is_cold(from, way));
                let [way, other] = ways;
                let opening = Opening::If {
                    test: std::mem::take(&mut tests[first]),
                    node,
                    starts: way.starts.clone(),
                    is_cold,
                };
                let mut tasks = Vec::from(within(opening, way, next.filter(|_| !stands_alone)));
                if stands_alone {
                    tasks.push(Task::Way { way: other, from, next });
                } else if !other.statements.is_empty() || other.target != next {
                    tasks.extend(within(
                        Opening::Else { starts: other.starts.clone(), is_cold: is_other_cold },
                        other,
                        next,
                    ));
                }
                tasks
            }
        }
    }

    /// Which way goes under the `if`, and whether the other then follows it with no `else`.
    fn arrange(
        &self,
        from: usize,
        node: usize,
        ways: &[Way; 2],
        next: Option<usize>,
    ) -> (usize, bool) {
        let inline =
            |way: &Way| way.target.filter(|&target| target > from && self.is_inline[target]);
        let weights = ways
            .each_ref()
            .map(|way| way.statements.len() + inline(way).map_or(0, |it| self.weights[it]));
        let falls = ways.each_ref().map(|way| match (inline(way), next) {
            (_, None) => false,
            (None, _) => way.target == next,
            (Some(start), Some(next)) => {
                let ways_in = &self.flow.blocks()[next].predecessors;
                let sources = ways_in.iter().chain(&self.sources[next]);
                ways_in.len() <= MOST_WAYS_IN
                    && sources.into_iter().any(|&it| self.flow.dominates(start, it))
            }
        });
        let deoptimises =
            |way: &Way| way.statements.last().is_some_and(|it| it.course == Course::Deoptimises);
        let lighter = usize::from(weights[1] < weights[0]);
        let lesser = match ways.each_ref().map(|way| self.is_cold(from, way) || deoptimises(way)) {
            [true, false] => 0,
            [false, true] => 1,
            _ => lighter,
        };
        let is_long = weights[1 - lighter] > LONG.max(4 * weights[lighter]);
        let is_cheap_to_name =
            next.is_some_and(|next| next <= from || self.sources[next].len() > 3);
        match falls {
            [false, false] => (lesser, true),
            [true, true] if is_long && is_cheap_to_name => (lighter, true),
            [true, true]
                if weights[0] == 0 && weights[1] > 0 && self.flow.kind(node) == Kind::Branch =>
            {
                (1, false)
            }
            [true, true] if weights[1] > 0 && is_long => (lighter, false),
            [true, true] => (0, false),
            // A rare way that comes back at once is best had out of the way of the usual one.
            [true, false] | [false, true] if falls[lesser] && is_long && is_cheap_to_name => {
                (lesser, true)
            }
            [true, false] | [false, true] => (usize::from(falls[0]), true),
        }
    }

    fn is_cold(&self, from: usize, way: &Way) -> bool {
        let (flow, blocks) = (self.flow, self.flow.blocks());
        // A way out of a loop is taken once for all its rounds.
        let base = |start: usize| {
            let left = flow.loops_round(from).take_while(|&it| !flow.goes_round(it, start)).last();
            left.and_then(|it| flow.dominator(flow.loops()[it].header)).unwrap_or(from)
        };
        let heat = |block: usize| flow.heat(blocks[block].first()).frequency;
        way.starts.iter().all(|&start| heat(start) < COLD * heat(base(start)))
    }
}
