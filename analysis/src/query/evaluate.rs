//! Runs a query over one graph.
//!
//! Each part of a query narrows a sorted list of node indices. So `a and b` tries `b` only on what
//! `a` found, and `input(..)` costs one more pass over the graph however deeply it nests.

use std::borrow::Cow;

use regex_automata::meta::Regex;
use seaglass_formats::{Graph, Node, NodeId, Value};

use super::syntax::{Expression, GraphTest, Key, NodeTest};
use super::{Hit, rank, stack_text};
use crate::flow::Kind;
use crate::origin::stand_ins;
use crate::stack::{BytecodeIndex, Frame};
use crate::{Analysis, dialect};

pub(super) struct Evaluator<'a> {
    analysis: &'a Analysis,
    graph: &'a Graph,
    /// The tests of whole graphs that this one passes, if it is not to pass them all.
    passed: Option<&'a [&'a GraphTest]>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(analysis: &'a Analysis, passed: Option<&'a [&'a GraphTest]>) -> Self {
        Self { analysis, graph: analysis.graph(), passed }
    }

    /// The matching nodes, best first, as yet without their lines.
    pub(super) fn hits(&self, expression: &Expression) -> Vec<Hit> {
        let describe = |index: usize| {
            let node = &self.graph.nodes()[index];
            Hit {
                id: node.id(),
                name: self.analysis.name(index).into_owned(),
                function: dialect::of(self.graph).function_title(node),
                class: node.class().name().to_owned(),
                rank: rank::of(expression, &|key| self.value(key, index)).unwrap_or_default(),
                guest_line: None,
                is_whole_function: false,
                bytecode: self.analysis.bytecodes().index_of(index),
            }
        };
        let mut hits: Vec<Hit> = self.matching(expression).into_iter().map(describe).collect();
        hits.sort_unstable_by_key(|hit| (hit.rank, hit.id));
        hits
    }

    pub(super) fn matching(&self, expression: &Expression) -> Vec<usize> {
        self.narrow((0..self.graph.nodes().len()).collect(), expression)
    }

    fn narrow(&self, mut nodes: Vec<usize>, expression: &Expression) -> Vec<usize> {
        if nodes.is_empty() {
            return nodes;
        }
        match expression {
            Expression::All(parts) => {
                return parts.iter().fold(nodes, |nodes, part| self.narrow(nodes, part));
            }
            Expression::Any(parts) => {
                let found = parts.iter().flat_map(|part| self.narrow(nodes.clone(), part));
                let is_found = self.marked(found);
                nodes.retain(|&node| is_found[node]);
            }
            Expression::Not(inner) => {
                let is_found = self.marked(self.narrow(nodes.clone(), inner));
                nodes.retain(|&node| !is_found[node]);
            }
            Expression::HasInput(inner) => {
                let is_found = self.marked(self.matching(inner));
                nodes.retain(|&node| self.inputs(node).any(|input| is_found[input]));
            }
            Expression::HasUser(inner) => {
                let used = self.matching(inner).into_iter().flat_map(|user| self.inputs(user));
                let is_used = self.marked(used);
                nodes.retain(|&node| is_used[node]);
            }
            Expression::Node(test) => self.retain_passing(&mut nodes, test),
            Expression::Graph(test) if self.passed.is_none_or(|passed| passed.contains(&test)) => {}
            Expression::Graph(_) => nodes.clear(),
        }
        nodes
    }

    fn retain_passing(&self, nodes: &mut Vec<usize>, test: &NodeTest) {
        let all = self.graph.nodes();
        match test {
            NodeTest::Name(text, _) => {
                nodes.retain(|&node| text.is_match(self.analysis.names().get(node)))
            }
            NodeTest::Id(id) => nodes.retain(|&node| i64::from(all[node].id()) == *id),
            NodeTest::Is(Kind::Allocation) => {
                nodes.retain(|&node| {
                    matches!(self.analysis.kind(node), Kind::Allocation | Kind::Box)
                });
            }
            NodeTest::Is(kind) => nodes.retain(|&node| self.analysis.kind(node) == *kind),
            NodeTest::InLoop => nodes.retain(|&node| self.analysis.flow().loop_depth(node) > 0),
            NodeTest::Compares { key, comparison, number } => nodes.retain(|&node| {
                let value = self.value(key, node);
                value
                    .and_then(|value| as_number(&value))
                    .is_some_and(|own| comparison.holds(own, *number))
            }),
            NodeTest::InStack(pattern, piece) => {
                stack_text::retain_matching(nodes, self.analysis, pattern, *piece);
            }
            NodeTest::Matches { key, pattern, number } => nodes.retain(|&node| {
                self.value(key, node).is_some_and(|value| value_matches(&value, pattern, *number))
            }),
            NodeTest::Line { file, first, last } => {
                let is_under = self.nodes_under(|frame| {
                    frame.line().is_some_and(|line| (*first..=*last).contains(&line))
                        && is_in_file(frame, file.as_deref())
                });
                nodes.retain(|&node| is_under[node]);
            }
            NodeTest::Bytecode(test) => nodes.retain(|&node| {
                self.analysis.bytecodes().indices_of(node).iter().any(|index| {
                    test.indices.contains(&index.index)
                        && (index.is_exact || test.takes_later)
                        && is_in_function(index, test.function.as_deref())
                })
            }),
            NodeTest::Method(text, _) => {
                let is_under = self.nodes_under(|frame| {
                    frame.qualified_method().is_some_and(|method| text.is_match(&method))
                });
                nodes.retain(|&node| is_under[node]);
            }
        }
    }

    /// An allocation has no stack worth the name, so it counts as from where its objects are.
    fn nodes_under(&self, test: impl Fn(&Frame) -> bool) -> Vec<bool> {
        let mut is_under = self.analysis.stacks().nodes_under(test);
        for (index, node) in self.graph.nodes().iter().enumerate() {
            if self.analysis.kind(index) == Kind::Allocation {
                is_under[index] |= stand_ins(self.graph, node).any(|object| is_under[object]);
            }
        }
        is_under
    }

    fn value(&self, key: &Key, index: usize) -> Option<Cow<'a, Value>> {
        let node = &self.graph.nodes()[index];
        let count = |count: usize| Value::Long(count as i64);
        Some(Cow::Owned(match key {
            Key::Dumped(key) => return dumped_property(node, key).map(Cow::Borrowed),
            Key::Id => node.id().into(),
            Key::Number => {
                let dumped = node.properties().get_str("idx").and_then(|it| it.parse().ok());
                dumped.unwrap_or(node.id()).into()
            }
            Key::Name => Value::from(&*self.analysis.name(index)),
            Key::Class => node.class().name().into(),
            Key::Block => self.graph.block_of(node.id())?.id.into(),
            Key::HasPredecessor => node.has_predecessor().into(),
            Key::Frequency => {
                let of_call_tree = dialect::of(node).call_facts(node).frequency;
                of_call_tree.unwrap_or_else(|| self.analysis.flow().frequency(index)).into()
            }
            Key::LoopDepth => count(self.analysis.flow().loop_depth(index)),
            Key::InputCount => count(node.inputs().count()),
            Key::UserCount => count(self.graph.users(node.id()).count()),
        }))
    }

    fn inputs(&self, node: usize) -> impl Iterator<Item = usize> {
        let ids = self.graph.nodes()[node].inputs().map(|edge| edge.from);
        ids.filter_map(|id: NodeId| self.graph.index_of(id))
    }

    fn marked(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut marks = vec![false; self.graph.nodes().len()];
        for node in nodes {
            marks[node] = true;
        }
        marks
    }
}

/// With no file named, any guest file will do.
pub(super) fn is_in_file(frame: &Frame, file: Option<&str>) -> bool {
    file.map_or(frame.is_guest(), |file| frame.source().ends_with(file))
}

pub(super) fn is_in_function(index: &BytecodeIndex, function: Option<&str>) -> bool {
    function.is_none_or(|function| index.function.as_deref() == Some(function))
}

/// The property with this key, or else one whose key differs only in case.
fn dumped_property<'a>(node: &'a Node, key: &str) -> Option<&'a Value> {
    let in_any_case = || node.properties().iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
    node.property(key).or_else(|| Some(in_any_case()?.1))
}

/// Graal writes many numbers as text, such as a constant's `rawvalue`.
fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

/// A number matches only an equal number: `id=25` does not find 125. An enum constant matches with
/// or without its class.
fn value_matches(value: &Value, pattern: &Regex, number: Option<f64>) -> bool {
    match number.and_then(|number| Some((number, as_number(value)?))) {
        Some((wanted, own)) => wanted == own,
        None if value.as_str().is_some_and(|text| pattern.is_match(text)) => true,
        None => !matches!(value, Value::String(_)) && pattern.is_match(&*value.text()),
    }
}
