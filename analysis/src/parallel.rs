//! Spreads work over the cores and hands the results back in order, each as soon as it can be.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use seaglass_formats::Progress;

/// Gives `receive` the result of `work` on each item in turn, and counts it as done. It stops at
/// the first error, or when `progress` is cancelled.
pub(crate) fn try_map_in_order<T: Sync, R: Send, E: Send>(
    items: &[T],
    progress: &Progress,
    work: impl Fn(&T) -> Result<R, E> + Sync,
    mut receive: impl FnMut(R),
) -> Result<(), E> {
    let mut outcome = Ok(());
    map_in_order(items, work, |_, result| {
        progress.advance(1);
        outcome = result.map(&mut receive);
        let goes_on = outcome.is_ok() && !progress.is_cancelled();
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    outcome
}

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
            let sender = sender.clone();
            let next_item = &next_item;
            let work = &work;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_up_to_the_first_error() {
        let items: Vec<u64> = (0..200).collect();
        let work = |&item: &u64| {
            // Later items overtake this one.
            if item == 0 {
                thread::sleep(std::time::Duration::from_millis(20));
            }
            if item < 150 { Ok(item) } else { Err(item) }
        };
        let mut received = Vec::new();
        let outcome =
            try_map_in_order(&items, &Progress::default(), work, |item| received.push(item));
        assert_eq!((outcome, &received[..]), (Err(150), &items[..150]));
    }
}
