//! Work on all cores that can fail, and whose progress is watched.

use std::ops::ControlFlow;

use seaglass_formats::Progress;
pub(crate) use seaglass_formats::map_in_order;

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

/// Does two things side by side.
pub(crate) fn both<A: Send, B>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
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
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            if item < 150 { Ok(item) } else { Err(item) }
        };
        let mut received = Vec::new();
        let outcome =
            try_map_in_order(&items, &Progress::default(), work, |item| received.push(item));
        assert_eq!((outcome, &received[..]), (Err(150), &items[..150]));
    }
}
