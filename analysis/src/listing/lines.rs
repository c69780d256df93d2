//! Lays a structure out as lines: indentation, the counts of `break`s, and what fits on one line.

use super::Token;
use super::items::{closes, is_else_if, landings, without_unused};
use super::structure::{Item, Opening};
use super::words::{Course, Statement, Words};
use crate::dialect::{self, Kind};
use crate::flow::Flow;
use crate::{Analysis, numbers};

/// A line before it is told its nodes' ids and its source.
pub(super) struct Draft {
    pub(super) words: Words,
    pub(super) depth: usize,
    pub(super) shape: Shape,
    /// The node that it is mainly of.
    pub(super) node: Option<usize>,
    /// The blocks whose frequencies add up to its own.
    pub(super) blocks: Vec<usize>,
    pub(super) note: String,
    /// The line after the last of those under it.
    pub(super) end: usize,
    /// The line that it jumps to.
    pub(super) target: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Plain,
    /// It only loads or works out a value.
    Value,
    Guard,
    Loop,
    /// Any other line that has lines under it.
    Heading {
        is_cold: bool,
    },
}

struct Scope {
    /// How many loops and blocks are open, itself included.
    level: usize,
    loops: usize,
}

pub(super) struct Layout<'a> {
    analysis: &'a Analysis,
    flow: &'a Flow,
    lines: Vec<Draft>,
    /// For each open item, its line and its scope. One that is not written has no line.
    open: Vec<(Option<usize>, Option<usize>)>,
    scopes: Vec<Option<Scope>>,
    counts: [usize; 3],
}

const DEPTH: usize = 0;
const LEVEL: usize = 1;
const LOOPS: usize = 2;

impl<'a> Layout<'a> {
    pub(super) fn lines(analysis: &'a Analysis, items: Vec<Item>) -> Vec<Draft> {
        let (items, starts) = without_unused(items);
        let closes = closes(&items);
        let landings = landings(&items, &closes);
        let is_else_if: Vec<bool> =
            (0..items.len()).map(|at| is_else_if(&items, &closes, at)).collect();
        let has_else =
            |at: usize| matches!(items.get(closes[at] + 1), Some(Item::Open(Opening::Else { .. })));
        let is_alone: Vec<bool> =
            (0..items.len()).map(|at| closes[at] == at + 2 && !has_else(at)).collect();
        let mut layout = Self {
            analysis,
            flow: analysis.flow(),
            lines: Vec::new(),
            open: Vec::new(),
            scopes: Vec::new(),
            counts: [0; 3],
        };
        let (mut lines_before, mut jumps) = (Vec::new(), Vec::new());
        for (at, item) in items.into_iter().enumerate() {
            lines_before.push(layout.lines.len());
            let follows_else = at > 0 && is_else_if[at - 1];
            match item {
                Item::Open(_) if is_else_if[at] => layout.open.push((None, None)),
                Item::Open(opening) => layout.open(opening, follows_else),
                Item::Close => layout.close(),
                Item::Label(block) => {
                    layout.push(
                        label(block).with(Token::Plain, ":"),
                        Shape::Plain,
                        None,
                        vec![block],
                    );
                }
                Item::Goto { target, block } => {
                    jumps.push((layout.lines.len(), target));
                    layout.push(
                        Words::keyword("goto ").then(label(target)),
                        Shape::Plain,
                        None,
                        vec![block],
                    );
                }
                Item::Statement(statement) => {
                    layout.statement(statement, at > 0 && is_alone[at - 1])
                }
                Item::Jump { target, scope, is_break, block } => {
                    layout.jump(scope, is_break, block, at > 0 && is_alone[at - 1]);
                    jumps.push((layout.lines.len() - 1, target));
                }
            }
        }
        for (line, target) in jumps {
            let first =
                starts.get(&target).and_then(|&item| lines_before.get(landings[item])).copied();
            layout.lines[line].target = first.filter(|&first| first < layout.lines.len());
        }
        layout.lines
    }

    fn push(
        &mut self,
        words: Words,
        shape: Shape,
        node: Option<usize>,
        blocks: Vec<usize>,
    ) -> &mut Draft {
        let (depth, end) = (self.counts[DEPTH], self.lines.len() + 1);
        self.lines.push_mut(Draft {
            words,
            depth,
            shape,
            node,
            blocks,
            note: String::new(),
            end,
            target: None,
        })
    }

    fn open(&mut self, opening: Opening, follows_else: bool) {
        let heading = |is_cold| Shape::Heading { is_cold };
        let block_of = |node| Vec::from_iter(self.flow.block(node));
        let mut scope = None;
        match opening {
            Opening::Block(number) => {
                scope = Some(number);
                self.push(Words::keyword("block"), heading(false), None, Vec::new());
            }
            Opening::Loop { scope: number, header } => {
                scope = Some(number);
                self.counts[LOOPS] += 1;
                let (node, note) =
                    (self.flow.blocks()[header].first(), self.flow.rounds_text(header));
                self.push(
                    Words { nodes: vec![node], ..Words::keyword("loop") },
                    Shape::Loop,
                    Some(node),
                    vec![header],
                )
                .note = note;
            }
            Opening::If { test, node, starts, is_cold } => {
                let branch = &self.analysis.graph().nodes()[node];
                let doubt = dialect::of(branch).doubt(branch).map(str::to_owned);
                let notes =
                    [self.odds(node, &starts)].into_iter().filter(|it| !it.is_empty()).chain(doubt);
                let (blocks, note) = (block_of(node), notes.collect::<Vec<_>>().join(", "));
                let words =
                    Words::keyword(if follows_else { "else if " } else { "if " }).then(test);
                self.push(words, heading(is_cold), Some(node), blocks).note = note;
            }
            Opening::Else { starts, is_cold } => {
                _ = self.push(Words::keyword("else"), heading(is_cold), None, starts)
            }
            Opening::Switch { subject, node } => {
                let blocks = block_of(node);
                self.push(
                    Words::keyword("switch ").then(subject),
                    heading(false),
                    Some(node),
                    blocks,
                );
            }
            Opening::Case { label, starts, is_cold } => {
                _ = self.push(label, heading(is_cold), None, starts)
            }
        }
        let line = self.lines.len() - 1;
        self.counts[DEPTH] += 1;
        if let Some(number) = scope {
            self.counts[LEVEL] += 1;
            self.scopes.resize_with(self.scopes.len().max(number + 1), || None);
            self.scopes[number] =
                Some(Scope { level: self.counts[LEVEL], loops: self.counts[LOOPS] });
        }
        self.open.push((Some(line), scope));
    }

    fn close(&mut self) {
        let Some((Some(line), scope)) = self.open.pop() else { return };
        let is_heading = matches!(self.lines[line].shape, Shape::Loop | Shape::Heading { .. });
        if self.lines.len() == line + 1 && is_heading {
            let heading = &mut self.lines[line];
            heading.words = std::mem::take(&mut heading.words)
                .with(Token::Plain, ": ")
                .with(Token::Keyword, "pass");
        }
        let end = self.lines.len();
        self.lines[line].end = end;
        self.counts[DEPTH] -= 1;
        if scope.is_some() {
            self.counts[LEVEL] -= 1;
            self.counts[LOOPS] -= usize::from(self.lines[line].shape == Shape::Loop);
        }
    }

    /// The `if` or the `case` that has only this one line under it.
    fn heading_to_join(&mut self, is_alone: bool) -> Option<&mut Draft> {
        let can_join = |it: &&mut Draft| {
            ["if ", "case ", "default"].iter().any(|word| it.words.text.starts_with(word))
        };
        self.lines
            .last_mut()
            .filter(|it| is_alone && matches!(it.shape, Shape::Heading { .. }))
            .filter(can_join)
    }

    fn statement(&mut self, Statement { words, course, node, block }: Statement, is_alone: bool) {
        let nodes = self.analysis.graph().nodes();
        let node_itself = &nodes[node];
        let is_check = matches!(course, Course::Guards | Course::Deoptimises);
        let reason = is_check
            .then(|| dialect::of(node_itself).guard_facts(node_itself).reason)
            .flatten()
            .filter(|reason| dialect::of(node_itself).tells_cause(reason));
        match (
            self.heading_to_join(
                is_alone && matches!(course, Course::Leaves | Course::Deoptimises),
            ),
            course,
        ) {
            (Some(heading), _) => {
                heading.words =
                    std::mem::take(&mut heading.words).with(Token::Plain, ": ").then(words);
                heading.shape =
                    if course == Course::Deoptimises { Shape::Guard } else { Shape::Plain };
                if course == Course::Deoptimises {
                    let test = heading.node.map(|test| &nodes[test]);
                    let doubt = test.and_then(|test| dialect::of(test).doubt(test));
                    heading.note = Vec::from_iter(reason.into_iter().chain(doubt)).join(", ");
                }
            }
            (None, _) => {
                let shape = match course {
                    Course::Guards => Shape::Guard,
                    Course::Computes => Shape::Value,
                    _ => Shape::Plain,
                };
                let note = reason.or_else(|| dialect::of(node_itself).doubt(node_itself));
                self.push(words, shape, Some(node), vec![block]).note =
                    note.unwrap_or_default().to_owned();
            }
        }
    }

    fn jump(&mut self, number: usize, is_break: bool, block: usize, is_alone: bool) {
        let Some(Scope { level, loops }) = self.scopes[number] else { return };
        let (word, count) = match is_break {
            true => ("break", self.counts[LEVEL] - level + 1),
            false => ("continue", self.counts[LOOPS] - loops + 1),
        };
        let words = Words::keyword(word)
            .with(Token::Literal, &if count > 1 { format!(" {count}") } else { String::new() });
        match self.heading_to_join(is_alone) {
            Some(heading) => {
                heading.words =
                    std::mem::take(&mut heading.words).with(Token::Plain, ": ").then(words);
                heading.shape = Shape::Plain;
            }
            None => _ = self.push(words, Shape::Plain, None, vec![block]),
        }
    }

    /// How often a branch goes this way, unless that is only the default, or is doubted where the
    /// lines' frequencies are estimated.
    fn odds(&self, node: usize, starts: &[usize]) -> String {
        let (blocks, branch) = (self.flow.blocks(), &self.analysis.graph().nodes()[node]);
        let share_by = |frequency: &dyn Fn(usize) -> f64| {
            let taken: f64 = starts.iter().map(|&start| frequency(start)).sum();
            self.flow.block(node).map_or(f64::NAN, |block| taken / frequency(block))
        };
        let share = share_by(&|block| blocks[block].frequency);
        let likely = share_by(&|block| self.flow.heat(blocks[block].first()).frequency);
        let is_doubted =
            self.flow.heat(node).doubted_rounds.is_some() && (share - likely).abs() > share / 10.0;
        let is_known = self.flow.kind(node) == Kind::Branch
            && dialect::of(branch).true_probability(branch).is_some_and(|it| it != 0.5);
        if is_known && !is_doubted && (0.0..=1.001).contains(&share) {
            numbers::percent(share.min(1.0))
        } else {
            String::new()
        }
    }
}

fn label(block: usize) -> Words {
    Words::keyword("").with(Token::Name, &format!("L{block}"))
}
