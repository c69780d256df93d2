//! Writes each block's nodes as statements.

use super::Token;
use super::names::Names;
use super::phrase::{Binding, Phraser, Piece};
use super::roles::{Roles, Sort};
use super::words::{Course, Statement, Words};
use crate::dialect::{self, Kind, Op, Role};

/// Plain copies share a line up to this length.
const PACKED_WIDTH: usize = 56;
/// So many assignments of one end are put in an order. More are written as one, all at once.
const MOST_ORDERED: usize = 64;
/// Expressions nest less than this, unless a damaged graph has them in a ring.
const DEEPEST: usize = 24;

pub(super) struct Writer<'a> {
    pub(super) roles: &'a Roles<'a>,
    is_inlined: Vec<bool>,
    names: Names<'a>,
    depth: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn new(roles: &'a Roles<'a>, is_inlined: Vec<bool>) -> Self {
        Self { roles, is_inlined, names: Names::new(roles), depth: 0 }
    }

    pub(super) fn has_line(&self, node: usize) -> bool {
        match self.roles.sorts[node] {
            Sort::Silent | Sort::Cast(_) | Sort::Constant => false,
            Sort::Variable => self.roles.uses[node] > 0,
            _ => !self.is_inlined[node] && self.roles.flow.kind(node) != Kind::Branch,
        }
    }

    /// A value where it is used.
    pub(super) fn value(&mut self, used: usize, holds: bool) -> Words {
        let node = self.roles.resolve(used);
        let is_spelt = self.is_inlined[node] || self.roles.sorts[node] == Sort::Constant;
        let mut words = if is_spelt && self.depth < DEEPEST {
            self.phrase(node, holds)
        } else {
            let (not, binding) = if holds { ("", Binding::Atom) } else { ("not ", Binding::Not) };
            let mut name = Words { binding, ..Words::keyword(not) }.then(self.name(node));
            name.reads.push(node);
            name.nodes.extend((self.roles.flow.op(node) == Op::Parameter).then_some(node));
            name
        };
        let casts = self
            .roles
            .casts_from(used)
            .filter(|&cast| cast != node && self.roles.flow.position(cast).is_none());
        words.nodes.extend(casts);
        words
    }

    fn name(&mut self, node: usize) -> Words {
        Words::keyword("").with(Token::Name, self.names.of(node))
    }

    fn phrase(&mut self, node: usize, holds: bool) -> Words {
        let (roles, fresh);
        roles = self.roles;
        let phrase = match roles.phrases[node].as_ref().filter(|_| holds) {
            Some(phrase) => phrase,
            None => {
                fresh = Phraser::phrase(roles.graph, roles.flow, node, holds);
                &fresh
            }
        };
        let mut words = Words { binding: phrase.binding, ..Words::default() };
        self.depth += 1;
        for piece in &phrase.pieces {
            match *piece {
                Piece::Words(token, ref text) => words.push(token, text),
                Piece::Operand { node, least, holds } => words.add(self.value(node, holds), least),
            }
        }
        self.depth -= 1;
        words.nodes.extend(phrase.parts.iter().copied().chain([node]));
        words
    }

    /// The statements of a block's nodes, but for the assignments at its end.
    pub(super) fn statements(&mut self, block: usize, nodes: &[usize]) -> Vec<Statement> {
        let (flow, mut statements) = (self.roles.flow, Vec::new());
        for &node in nodes {
            if !self.has_line(node) {
                continue;
            }
            let course = match (flow.kind(node), flow.op(node)) {
                (Kind::Guard, _) => Course::Guards,
                (Kind::Deopt, _) => Course::Deoptimises,
                (_, Op::Return | Op::Unwind) => Course::Leaves,
                _ if matches!(self.roles.sorts[node], Sort::Read | Sort::Pure)
                    && flow.kind(node) != Kind::Box =>
                {
                    Course::Computes
                }
                _ => Course::GoesOn,
            };
            let lines = match self.roles.sorts[node] {
                _ if flow.op(node) == Op::Commit => self.objects(node),
                Sort::Variable => vec![self.assignment(node, Words::keyword("caught"))],
                _ if self.roles.uses[node] == 0 => vec![self.phrase(node, true)],
                _ => {
                    let value = self.phrase(node, true);
                    vec![self.assignment(node, value)]
                }
            };
            statements.extend(lines.into_iter().map(|words| Statement {
                words,
                course,
                node,
                block,
            }));
        }
        statements
    }

    fn assignment(&mut self, node: usize, value: Words) -> Words {
        let mut words = self.name(node).with(Token::Plain, " = ").then(value);
        words.nodes.extend((words.nodes.last() != Some(&node)).then_some(node));
        words
    }

    /// A line for each object of a commit. Fields that are left at null or 0 are not written.
    fn objects(&mut self, commit: usize) -> Vec<Words> {
        let (roles, nodes) = (self.roles, self.roles.graph.nodes());
        let dialect = dialect::of(roles.graph);
        let users =
            roles.graph.users(nodes[commit].id()).filter_map(|edge| roles.graph.index_of(edge.to));
        let made: Vec<_> =
            users.filter_map(|it| Some((roles.linked(it, Role::VirtualObject)?, it))).collect();
        let variable =
            |object| made.iter().find(|(of, _)| *of == object).map_or(object, |(_, it)| *it);
        let mut values = roles.all_at(commit, Role::Values);
        let mut lines = Vec::new();
        for object in roles.all_at(commit, Role::VirtualObjects).flatten() {
            let count = dialect.field_count(&nodes[commit], &nodes[object]).unwrap_or(usize::MAX);
            let mut words =
                Words::keyword("new ").with(Token::Type, &dialect.allocated_type(&nodes[object]));
            let mut lead = "{";
            for (field, value) in
                values.by_ref().take(count).enumerate().filter_map(|(at, it)| Some((at, it?)))
            {
                let value = match roles.sorts[value] {
                    Sort::Silent => self.name(variable(value)),
                    _ => self.value(value, true),
                };
                if !matches!(&*value.text, "null" | "0" | "0.0" | "false") {
                    let field = dialect
                        .field_name(&nodes[object], field)
                        .unwrap_or_else(|| field.to_string());
                    words = words
                        .with(
                            Token::Plain,
                            &format!("{}{field}: ", std::mem::replace(&mut lead, ", ")),
                        )
                        .then(value);
                }
            }
            words.push(Token::Plain, if lead == "{" { "" } else { "}" });
            words.nodes.extend(lines.is_empty().then_some(commit));
            lines.push(self.assignment(variable(object), words));
        }
        if lines.is_empty() {
            lines.push(Words { nodes: vec![commit], ..Words::keyword("new") });
        }
        // Those that others hold mostly come later in a commit.
        lines.reverse();
        lines
    }

    /// The assignments to phis at the end of a block. They happen at once, so none may follow one
    /// that changes what it reads.
    pub(super) fn moves(&mut self, block: usize, end: usize) -> Vec<Statement> {
        let roles = self.roles;
        let mut moves = roles.moves[end].clone();
        moves.sort_by_key(|&(phi, value)| {
            (roles.flow.position(roles.resolve(value)).unwrap_or(usize::MAX), phi)
        });
        let mut left: Vec<_> = moves
            .into_iter()
            .map(|(phi, value)| (phi, roles.resolve(value), self.value(value, true)))
            .collect();
        let mut statements: Vec<Statement> = Vec::new();
        let mut is_packing = false;
        while left.len() <= MOST_ORDERED {
            let is_free = |(phi, ..): &(usize, _, _)| {
                left.iter().all(|(other, _, it)| other == phi || !it.reads.contains(phi))
            };
            let Some((phi, value, words)) = left.iter().position(is_free).map(|at| left.remove(at))
            else {
                break;
            };
            let (is_copy, words) = (!self.is_inlined[value], self.assignment(phi, words));
            match statements
                .last_mut()
                .filter(|last| is_packing && is_copy && last.words.text.len() < PACKED_WIDTH)
            {
                Some(last) => {
                    last.words =
                        std::mem::take(&mut last.words).with(Token::Plain, "; ").then(words)
                }
                None => statements.push(Statement {
                    words,
                    course: Course::GoesOn,
                    node: if is_copy { phi } else { value },
                    block,
                }),
            }
            is_packing = is_copy;
        }
        if let Some(&(node, ..)) = left.first() {
            let (mut names, mut values) = (Words::default(), Words::default());
            for (position, (phi, _, value)) in left.into_iter().enumerate() {
                let comma = if position > 0 { ", " } else { "" };
                names = names.with(Token::Plain, comma).then(self.name(phi));
                values = values.with(Token::Plain, comma).then(value);
                values.nodes.push(phi);
            }
            let words = names.with(Token::Plain, " = ").then(values);
            statements.push(Statement { words, course: Course::GoesOn, node, block });
        }
        statements
    }
}
