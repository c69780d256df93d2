//! Spreads work over the cores, and hands each result back on the calling thread.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Gives `receive` each item's position and the result of `work` on it as soon as that is done,
/// until it breaks.
pub(crate) fn map_as_done<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut receive: impl FnMut(usize, R) -> ControlFlow<()>,
) {
    let workers = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let (next, work) = (&AtomicUsize::new(0), &work);
    thread::scope(|scope| {
        // The bound holds the workers back while the receiver is slow, as behind a pager.
        let (sender, results) = mpsc::sync_channel(workers);
        for sender in std::iter::repeat_n(sender, workers) {
            scope.spawn(move || {
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .map_while(|position| Some((position, work(items.get(position)?))))
                    .all(|done| sender.send(done).is_ok())
            });
        }
        _ = results.into_iter().try_for_each(|(position, result)| receive(position, result));
    });
}

/// Does `work` on all cores. `receive` gets each item and its result in order, on the calling
/// thread and as early as it can, until it breaks.
pub fn map_in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut receive: impl FnMut(&T, R) -> ControlFlow<()>,
) {
    let (mut early, mut awaited) = (BTreeMap::new(), 0);
    map_as_done(items, work, |position, result| {
        early.insert(position, result);
        while let Some(result) = early.remove(&awaited) {
            receive(&items[awaited], result)?;
            awaited += 1;
        }
        ControlFlow::Continue(())
    });
}
