//! Spreads work over the cores and hands the results back in order, each as soon as it can be.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Gives `receive` each item and the result of `work` on it, on the calling thread, until it breaks.
pub(crate) fn map_in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut receive: impl FnMut(&T, R) -> ControlFlow<()>,
) {
    let workers = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let next_item = AtomicUsize::new(0);
    thread::scope(|scope| {
        // The bound holds the workers back while the receiver is slow, as behind a pager.
        let (sender, results) = mpsc::sync_channel(workers);
        for _ in 0..workers {
            let (sender, next_item, work) = (sender.clone(), &next_item, &work);
            scope.spawn(move || {
                loop {
                    let position = next_item.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(position) else { break };
                    if sender.send((position, work(item))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let (mut early, mut awaited) = (BTreeMap::new(), 0);
        for (position, result) in results {
            early.insert(position, result);
            while let Some(result) = early.remove(&awaited) {
                awaited += 1;
                if receive(&items[awaited - 1], result).is_break() {
                    return;
                }
            }
        }
    });
}
