//! Jump tables: a chain of tests of one integer against constants that lie close together becomes
//! one jump through a table, if the profiles say that it mostly takes several tests to get through.
//!
//! ```text
//! if x == 1 { a } else if x == 3 { b } else if x == 2 { c } else { d }   =>   switch x
//! ```
//!
//! Nothing may happen between the tests, and no key may come twice, so their order does not matter.
//! It runs last, because the other phases only know branches with two sides.

use std::sync::Arc;

use crate::ir::{BlockId, Cases, Comparison, Graph, NodeId, Op, Probability};

/// A jump through a table costs about as much as this many tests.
const LEAST_TESTS: f64 = 3.5;
/// The keys that a dump can hold, with one to spare for a table's last entry.
const KEYS: std::ops::Range<i64> = i32::MIN as i64..i32::MAX as i64;
const MOST_KEYS: usize = 256;
const MOST_ENTRIES_PER_KEY: u64 = 4;

/// A branch on whether a word is a certain integer.
#[derive(Clone, Copy)]
struct Test {
    block: BlockId,
    word: NodeId,
    key: i64,
    holds: Probability,
}

/// Says whether it has made any.
pub(crate) fn run(graph: &mut Graph) -> bool {
    let mut has_changed = false;
    for block in graph.reverse_postorder() {
        let chain = chain_from(graph, block);
        let (cases, expected_tests) = cases_of(&chain);
        if expected_tests >= LEAST_TESTS {
            convert(graph, &chain, cases);
            has_changed = true;
        }
    }
    has_changed
}

fn test_at(graph: &Graph, block: BlockId) -> Option<Test> {
    let end = graph[block].end();
    // A block that has joined a switch has no successors left.
    let (&Op::If(holds), [_, _]) = (&graph[end].op, &graph[block].successors[..]) else {
        return None;
    };
    let condition = graph.input(end, 0);
    let (Op::Identical | Op::Compare(Comparison::Equal)) = graph[condition].op else { return None };
    let (x, y) = (graph.input(condition, 0), graph.input(condition, 1));
    [(x, y), (y, x)].into_iter().find_map(|(word, constant)| {
        let key = match graph[constant].op {
            Op::Integer(integer) => integer,
            Op::Constant(value) => value.as_small()?,
            _ => return None,
        };
        KEYS.contains(&key).then_some(Test { block, word, key, holds })
    })
}

/// The longest that is dense enough.
fn chain_from(graph: &Graph, block: BlockId) -> Vec<Test> {
    let mut chain = Vec::from_iter(test_at(graph, block));
    let (mut low, mut high, mut dense) = (i64::MAX, i64::MIN, 0);
    while let Some(&last) = chain.last() {
        (low, high) = (low.min(last.key), high.max(last.key));
        if high.abs_diff(low) < MOST_ENTRIES_PER_KEY * chain.len() as u64 {
            dense = chain.len();
        }
        let otherwise = graph[last.block].successors[1];
        let goes_on = |next: &Test| {
            next.word == last.word
                && graph.work(otherwise).next().is_none()
                && chain.len() < MOST_KEYS
                && chain.iter().all(|earlier| earlier.key != next.key)
        };
        let Some(next) = test_at(graph, otherwise).filter(goes_on) else { break };
        chain.push(next);
    }
    chain.truncate(dense);
    chain
}

/// Also how many of the tests run, on average.
fn cases_of(chain: &[Test]) -> (Cases, f64) {
    let (mut reached, mut expected_tests, mut probabilities) = (1.0, 0.0, Vec::new());
    for test in chain {
        expected_tests += reached;
        probabilities.push(Probability::new(reached * test.holds.fraction()));
        reached *= test.holds.complement().fraction();
    }
    probabilities.push(Probability::new(reached));
    (Cases { keys: chain.iter().map(|test| test.key).collect(), probabilities }, expected_tests)
}

fn convert(graph: &mut Graph, chain: &[Test], cases: Cases) {
    let (first, last) = (chain[0], chain[chain.len() - 1]);
    let matches = chain.iter().map(|test| graph[test.block].successors[0]);
    let ways: Vec<BlockId> = matches.chain([graph[last.block].successors[1]]).collect();
    chain.iter().for_each(|test| graph.detach(test.block));
    graph.position = graph[graph[first.block].end()].position;
    graph.finish(first.block, Op::Switch(Arc::new(cases)), &[first.word]);
    ways.into_iter().for_each(|way| graph.add_edge(first.block, way));
}
