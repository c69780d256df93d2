//! Finds the first rounds that the compiler has copied in front of loops.
//!
//! Whether a loop is peeled differs from run to run and says nothing about the program. So when two
//! runs are compared, what such a round shares with its loop is counted once.

use rustc_hash::FxHashSet;

use crate::{Analysis, dialect};

/// For each block, whether it is in a peeled round.
///
/// A copy of an exit test is the nearest branch above the loop with that test's source position.
/// The round is all that lies between the first such copy and the loop.
pub(super) fn peeled_blocks(analysis: &Analysis) -> Vec<bool> {
    let (graph, flow) = (analysis.graph(), analysis.flow());
    let blocks = flow.blocks();
    let test_of = |block: usize| {
        graph.nodes()[blocks[block].last()]
            .position()
            .filter(|_| blocks[block].successors.len() > 1)
    };
    let mut exit_tests = vec![FxHashSet::default(); flow.loops().len()];
    for (index, block) in blocks.iter().enumerate() {
        if let Some(inner) = block.innermost_loop
            && block.successors.iter().any(|&next| !flow.loop_holds(inner, next))
        {
            exit_tests[inner].extend(test_of(index));
        }
    }
    let mut is_peeled = vec![false; blocks.len()];
    for (each, mut tests) in flow.loops().iter().zip(exit_tests) {
        let header = &graph.nodes()[blocks[each.header].first()];
        if each.parent.is_some() || !dialect::of(header).may_be_peeled(header) {
            continue;
        }
        let above = std::iter::successors(Some(each.header), |&block| flow.dominator(block));
        let steps = above.clone().zip(above.skip(1));
        let steps = steps.take_while(|&(_, branch)| blocks[branch].innermost_loop.is_none());
        let copies = steps.filter(|&(way_on, branch)| {
            blocks[way_on].predecessors == [branch]
                && test_of(branch).is_some_and(|it| tests.remove(it))
        });
        let Some((start, _)) = copies.last() else { continue };
        // Blocks are numbered so that all on the way to the loop come before it.
        let mut pending = blocks[each.header].predecessors.clone();
        while let Some(block) = pending.pop() {
            if (start..each.header).contains(&block)
                && !std::mem::replace(&mut is_peeled[block], true)
            {
                pending.extend(&blocks[block].predecessors);
            }
        }
    }
    is_peeled
}
