//! Lists of things that can die without saying so.

/// Drops what is dead whenever the list would have to grow, so that a program which keeps
/// redefining functions does not fill memory.
pub(crate) fn push_pruning<T>(list: &mut Vec<T>, item: T, is_alive: impl FnMut(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_alive);
        list.reserve(list.len());
    }
    list.push(item);
}
