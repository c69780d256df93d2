//! Which values are written inside their use, and which get a line and a name.

use super::roles::{Roles, Sort};

/// An expression of more operations than this is hard to read, and its parts get names.
const MOST_OPERATIONS: usize = 6;

/// For each node, whether it is written inside its use. No node thereby passes one that it must
/// stay in front of.
pub(super) fn inlined(roles: &Roles<'_>, order: &[Vec<usize>]) -> Vec<bool> {
    let (flow, count) = (roles.flow, roles.sorts.len());
    let (mut is_inlined, mut sizes) = (vec![false; count], vec![0; count]);
    let mut users = vec![0; count];
    for &node in order.iter().flatten() {
        roles.operands[node].iter().for_each(|&operand| users[operand] = node);
        sizes[node] = 1 + roles.operands[node].iter().map(|&operand| sizes[operand]).sum::<usize>();
        is_inlined[node] = match roles.sorts[node] {
            Sort::Pure | Sort::Read => roles.uses[node] == 1,
            Sort::Repeated => true,
            _ => false,
        };
        // A condition is best read where it is tested, so its operands give way.
        if sizes[node] > MOST_OPERATIONS && roles.sorts[node] == Sort::Repeated {
            for &operand in
                roles.operands[node].iter().filter(|&&it| sizes[it] > MOST_OPERATIONS / 2)
            {
                is_inlined[operand] = false;
            }
            sizes[node] = MOST_OPERATIONS;
        }
        is_inlined[node] &= sizes[node] <= MOST_OPERATIONS;
        sizes[node] *= usize::from(is_inlined[node]);
    }

    // Each node's block, and the place in it of the line that it is written on.
    let mut lines = vec![(usize::MAX, 0); count];
    for (block, nodes) in order.iter().enumerate().rev() {
        let (mut next_fixed, mut next_write) = (usize::MAX, usize::MAX);
        for (place, &node) in nodes.iter().enumerate().rev() {
            let (user_block, user_line) = lines[users[node]];
            let is_fixed = flow.position(node).is_some();
            let innermost = |block: usize| flow.blocks().get(block).map(|it| it.innermost_loop);
            is_inlined[node] &= match roles.sorts[node] {
                Sort::Read if is_fixed => user_block == block && user_line <= next_fixed,
                Sort::Read => user_block == block && user_line <= next_write,
                // One that the compiler took out of a loop must not seem to be in it.
                Sort::Pure => innermost(user_block) == innermost(block),
                _ => true,
            };
            lines[node] = if is_inlined[node] && roles.uses[node] == 1 {
                lines[users[node]]
            } else {
                (block, place)
            };
            if matches!(roles.sorts[node], Sort::Effect)
                || (is_fixed && roles.sorts[node] == Sort::Read)
            {
                next_fixed = lines[node].1;
            }
            if roles.may_write(node) {
                next_write = place;
            }
        }
    }
    is_inlined
}
