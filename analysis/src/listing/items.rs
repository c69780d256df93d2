//! Questions about a structure's row of items: what is needed, what closes what, and what comes next.

use rustc_hash::{FxHashMap, FxHashSet};

use super::structure::{Item, Opening};

/// Without the blocks that nothing breaks out of, and the labels that nothing goes to. With them comes
/// the position of each part's first item.
pub(super) fn without_unused(mut items: Vec<Item>) -> (Vec<Item>, FxHashMap<usize, usize>) {
    let (mut scopes, mut labels) = (FxHashSet::default(), FxHashSet::default());
    for item in &items {
        match *item {
            Item::Jump { scope, .. } => _ = scopes.insert(scope),
            Item::Goto { target, .. } => _ = labels.insert(target),
            _ => {}
        }
    }
    let (mut are_kept, mut starts, mut count) = (Vec::new(), FxHashMap::default(), 0);
    items.retain(|item| {
        let is_kept = match item {
            Item::Open(opening) => {
                *are_kept.push_mut(!matches!(opening, Opening::Block(it) if !scopes.contains(it)))
            }
            Item::Close => are_kept.pop() == Some(true),
            Item::Label(block) => {
                starts.insert(*block, count);
                labels.contains(block)
            }
            _ => true,
        };
        count += usize::from(is_kept);
        is_kept
    });
    (items, starts)
}

/// For each item that opens, the one that closes it.
pub(super) fn closes(items: &[Item]) -> Vec<usize> {
    let (mut closes, mut open) = (vec![0; items.len()], Vec::new());
    for (at, item) in items.iter().enumerate() {
        match item {
            Item::Open(_) => open.push(at),
            Item::Close => open.pop().into_iter().for_each(|opening| closes[opening] = at),
            _ => {}
        }
    }
    closes
}

/// Whether an `else` holds one `if` and no more, with or without an `else` of its own.
pub(super) fn is_else_if(items: &[Item], closes: &[usize], at: usize) -> bool {
    let is_else = |at: usize| matches!(items.get(at), Some(Item::Open(Opening::Else { .. })));
    if !is_else(at) || !matches!(items.get(at + 1), Some(Item::Open(Opening::If { .. }))) {
        return false;
    }
    let after = closes[at + 1] + 1;
    closes[at] == if is_else(after) { closes[after] + 1 } else { after }
}

/// For each position, and the one past the end, the item that control comes to from there. The end
/// of a loop leads to its start, and that of a way past the other ways.
pub(super) fn landings(items: &[Item], closes: &[usize]) -> Vec<usize> {
    let mut landings: Vec<usize> = (0..=items.len()).collect();
    let mut openings = vec![None; items.len()];
    for (at, item) in items.iter().enumerate() {
        if let Item::Open(opening) = item {
            openings[closes[at]] = Some((at, opening));
        }
    }
    for (at, closed) in openings.into_iter().enumerate().rev() {
        landings[at] = match (closed, items.get(at + 1)) {
            (None, _) => at,
            (Some((start, Opening::Loop { .. })), _) => start,
            (_, Some(Item::Open(Opening::Else { .. } | Opening::Case { .. }))) => {
                landings[closes[at + 1]]
            }
            _ => landings[at + 1],
        };
    }
    landings
}
