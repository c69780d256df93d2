//! The control flow with its statements, made as simple as it can be before it is given a structure.
//!
//! A block with one way in and one way on becomes part of that way. A branch that only goes on to
//! another joins it with `and` or `or`. A shared return or deoptimisation is written at each way to it.

use super::Token;
use super::phrase::Binding;
use super::words::{Course, Statement, Words};
use super::write::Writer;
use crate::dialect::{self, Kind, Op, Role};
use crate::flow::Flow;

/// Conditions are joined up to this length.
const LONGEST_CONDITION: usize = 100;
/// So many statements on a way out of a loop are written inside the loop.
const SHORT_WAY_OUT: usize = 3;

#[derive(Default)]
pub(super) struct Part {
    pub(super) statements: Vec<Statement>,
    pub(super) exit: Exit,
    /// Whether it has become part of another.
    pub(super) is_gone: bool,
}

#[expect(clippy::large_enum_variant, reason = "most exits are branches")]
pub(super) enum Exit {
    Go(Way),
    /// `tests` has the condition for each way.
    Branch {
        node: usize,
        tests: [Words; 2],
        ways: [Way; 2],
    },
    Switch {
        node: usize,
        subject: Words,
        cases: Vec<(Words, Way)>,
    },
}

impl Default for Exit {
    fn default() -> Self {
        Self::Go(Way::default())
    }
}

impl Exit {
    pub(super) fn ways(&self) -> Vec<&Way> {
        match self {
            Self::Go(way) => vec![way],
            Self::Branch { ways, .. } => ways.iter().collect(),
            Self::Switch { cases, .. } => cases.iter().map(|(_, way)| way).collect(),
        }
    }

    fn ways_mut(&mut self) -> Vec<&mut Way> {
        match self {
            Self::Go(way) => vec![way],
            Self::Branch { ways, .. } => ways.iter_mut().collect(),
            Self::Switch { cases, .. } => cases.iter_mut().map(|(_, way)| way).collect(),
        }
    }
}

/// Some statements, and where control then goes unless they end the function.
#[derive(Clone, Default)]
pub(super) struct Way {
    pub(super) statements: Vec<Statement>,
    pub(super) target: Option<usize>,
    /// The blocks that it begins with. Joined conditions have several.
    pub(super) starts: Vec<usize>,
}

impl Way {
    fn to(target: usize) -> Self {
        Self { statements: Vec::new(), target: Some(target), starts: vec![target] }
    }

    fn only_deoptimises(&self) -> bool {
        matches!(&self.statements[..], [only] if only.course == Course::Deoptimises)
    }

    fn only_copies(&self, flow: &Flow) -> bool {
        let is_copy = |&node: &usize| matches!(flow.kind(node), Kind::Phi | Kind::Input);
        match &self.statements[..] {
            [only] => only.course == Course::GoesOn && only.words.nodes.iter().all(is_copy),
            others => others.is_empty(),
        }
    }

    /// Deoptimisations of two nodes are not alike, since each must have its line.
    fn is_like(&self, other: &Self) -> bool {
        let said = |it: &Statement| (it.words.text.clone(), it.node);
        self.target == other.target
            && self.statements.len() == other.statements.len()
            && self.statements.iter().map(said).eq(other.statements.iter().map(said))
    }
}

pub(super) fn parts(writer: &mut Writer<'_>, order: &[Vec<usize>]) -> Vec<Part> {
    let flow = writer.roles.flow;
    let is_tail: Vec<bool> =
        (0..order.len()).map(|block| is_tail(writer, block, &order[block])).collect();
    let mut parts: Vec<Part> =
        (0..order.len()).map(|block| part(writer, block, order, &is_tail)).collect();
    let mut ways_in = vec![0; parts.len()];
    parts
        .iter()
        .flat_map(|part| part.exit.ways())
        .filter_map(|way| way.target)
        .for_each(|it| ways_in[it] += 1);
    for index in (0..parts.len()).rev() {
        let mut exit = std::mem::take(&mut parts[index].exit);
        for way in exit.ways_mut() {
            shorten(flow, index, way, &mut parts, &mut ways_in);
        }
        while join_conditions(flow, index, &mut exit, &mut parts, &mut ways_in) {}
        parts[index].exit = exit;
    }
    parts
}

/// Whether a block is a merge that does nothing but return or throw one of its phis, or a value
/// that has a name anyway.
fn is_tail(writer: &Writer<'_>, block: usize, nodes: &[usize]) -> bool {
    let (roles, block) = (writer.roles, &writer.roles.flow.blocks()[block]);
    let last = block.last();
    let is_plain =
        |&operand: &usize| roles.operands[operand].is_empty() || writer.has_line(operand);
    block.predecessors.len() > 1
        && matches!(roles.flow.op(last), Op::Return | Op::Unwind)
        && roles.operands[last].iter().all(is_plain)
        && nodes.iter().all(|&node| node == last || !writer.has_line(node))
}

fn part(writer: &mut Writer<'_>, index: usize, order: &[Vec<usize>], is_tail: &[bool]) -> Part {
    let (roles, flow) = (writer.roles, writer.roles.flow);
    if is_tail[index] {
        return Part { is_gone: true, ..Part::default() };
    }
    let (block, mut statements) = (&flow.blocks()[index], writer.statements(index, &order[index]));
    let exit = match block.successors[..] {
        [] => Exit::default(),
        [tail] if is_tail[tail] => {
            let leaving = flow.blocks()[tail].last();
            let mut lines = writer.statements(index, &[leaving]);
            if let (Some(line), Some(&(phi, value))) =
                (lines.first_mut(), roles.moves[block.last()].first())
            {
                let word = if flow.op(leaving) == Op::Return { "return " } else { "throw " };
                line.words = Words::keyword(word).then(writer.value(value, true));
                line.words.nodes.extend([phi, leaving]);
            }
            statements.extend(lines);
            Exit::default()
        }
        [next] => {
            statements.extend(writer.moves(index, block.last()));
            Exit::Go(Way::to(next))
        }
        _ => fork(writer, index),
    };
    Part { statements, exit, is_gone: false }
}

fn fork(writer: &mut Writer<'_>, index: usize) -> Exit {
    let (roles, flow) = (writer.roles, writer.roles.flow);
    let (node, graph) = (flow.blocks()[index].last(), roles.graph);
    let way = |role| Some(Way::to(flow.block(roles.linked(node, role)?)?));
    let subject = roles.phrases[node]
        .as_ref()
        .filter(|_| flow.kind(node) == Kind::Branch)
        .and_then(|it| it.operands().next());
    let two = |roles: [Role; 2]| {
        Some([way(roles[0])?, way(roles[1])?])
            .filter(|_| flow.blocks()[index].successors.len() == 2)
    };
    if let Some((ways, test)) = two([Role::WhenTrue, Role::WhenFalse]).zip(subject) {
        let tests = [true, false].map(|holds| {
            let mut words = writer.value(test, holds);
            words.nodes.push(node);
            words
        });
        return Exit::Branch { node, tests, ways };
    }
    for (role, words) in [
        (Role::Exception, ["it threw", "it did not throw"]),
        (Role::Overflow, ["it overflowed", "it did not overflow"]),
    ] {
        if let Some(ways) = two([role, Role::Next]) {
            return Exit::Branch { node, tests: words.map(Words::keyword), ways };
        }
    }
    let keys = dialect::of(graph).case_keys(graph, &graph.nodes()[node]);
    let cases = graph.nodes()[node].successors().filter_map(|edge| {
        let label = match keys.as_ref().and_then(|keys| keys.get(edge.index)) {
            Some(keys) if keys.is_empty() => Words::keyword("default"),
            Some(keys) => Words::keyword("case ").with(Token::Literal, &keys.join(", ")),
            None => Words::keyword("case ").with(Token::Plain, &edge.label()),
        };
        Some((label, Way::to(flow.block(graph.index_of(edge.to)?)?)))
    });
    let mut cases: Vec<_> = cases.collect();
    cases.sort_by_key(|(label, _)| label.text == "default");
    let mut subject =
        subject.map_or_else(|| Words::keyword("it"), |subject| writer.value(subject, true));
    subject.nodes.extend((flow.kind(node) == Kind::Branch).then_some(node));
    Exit::Switch { node, subject, cases }
}

/// Takes a way on through the block that it leads to, which is later and so already simple.
fn shorten(flow: &Flow, from: usize, way: &mut Way, parts: &mut [Part], ways_in: &mut [usize]) {
    let Some(target) = way.target.filter(|&target| target > from && !is_header(flow, target))
    else {
        return;
    };
    let Part { statements, exit: Exit::Go(onward), is_gone } = &mut parts[target] else { return };
    let first_two = |all: &[Statement]| all[..all.len().min(2)].to_vec();
    let through = Way {
        statements: [first_two(statements), first_two(&onward.statements)].concat(),
        ..Way::default()
    };
    // A merge is passed by if it does no more than copy values, or only deoptimises.
    let is_forward = onward.target.is_none_or(|next| next > target);
    let is_passed_by = (ways_in[target] > 1 || flow.blocks()[target].predecessors.len() > 1)
        && ((through.only_copies(flow) && is_forward) || through.only_deoptimises());
    if is_passed_by {
        // A copy runs as often as the way that it is on.
        let only_way = Some(from).filter(|&from| flow.blocks()[from].successors.len() == 1);
        let copy = |it: Statement| Statement { block: only_way.unwrap_or(it.block), ..it };
        way.statements.extend(through.statements.into_iter().map(copy));
        *is_gone = ways_in[target] == 1;
        onward.target.into_iter().filter(|_| !*is_gone).for_each(|next| ways_in[next] += 1);
    } else {
        let leaves_loop =
            flow.blocks()[from].innermost_loop.is_some_and(|it| !flow.goes_round(it, target));
        let is_long = statements.len() + onward.statements.len() > SHORT_WAY_OUT;
        if ways_in[target] > 1 || (leaves_loop && is_long && !flow.blocks()[target].aside) {
            return;
        }
        way.statements.append(statements);
        way.statements.append(&mut onward.statements);
        *is_gone = true;
    }
    way.target = onward.target;
    ways_in[target] -= 1;
}

fn is_header(flow: &Flow, block: usize) -> bool {
    flow.blocks()[block].predecessors.iter().any(|&from| from >= block)
}

/// `if a: X else: if b: X else: Y` is `if a or b: X else: Y`.
fn join_conditions(
    flow: &Flow,
    index: usize,
    exit: &mut Exit,
    parts: &mut [Part],
    ways_in: &mut [usize],
) -> bool {
    let Exit::Branch { node, tests, ways } = exit else { return false };
    for (shared, onward) in [(0, 1), (1, 0)] {
        let is_bare = |next: &usize| {
            *next > index
                && ways_in[*next] == 1
                && ways[onward].statements.is_empty()
                && parts[*next].statements.is_empty()
                && flow.blocks()[*next].innermost_loop == flow.blocks()[index].innermost_loop
        };
        let Some(next) =
            ways[onward].target.filter(is_bare).filter(|_| flow.kind(*node) == Kind::Branch)
        else {
            continue;
        };
        let Exit::Branch { tests: later_tests, ways: later_ways, .. } = &mut parts[next].exit
        else {
            continue;
        };
        let Some(alike) = later_ways.iter().position(|way| way.is_like(&ways[shared])) else {
            continue;
        };
        if tests[0].text.len() + later_tests[0].text.len() > LONGEST_CONDITION {
            continue;
        }
        let take = std::mem::take::<Words>;
        tests[shared] =
            Words::joined(take(&mut tests[shared]), Binding::Or, take(&mut later_tests[alike]));
        tests[onward] = Words::joined(
            take(&mut tests[onward]),
            Binding::And,
            take(&mut later_tests[1 - alike]),
        );
        ways[shared].starts.append(&mut later_ways[alike].starts);
        ways[onward] = std::mem::take(&mut later_ways[1 - alike]);
        ways[shared].target.into_iter().for_each(|target| ways_in[target] -= 1);
        parts[next] = Part { is_gone: true, ..Part::default() };
        return true;
    }
    false
}
