//! Undo and redo for any value that is cheap to copy.

use std::collections::VecDeque;

/// How many steps back are kept.
const MOST_STEPS: usize = 200;

/// A value with its past and its undone future.
#[derive(Clone)]
pub(crate) struct Undoable<T> {
    past: VecDeque<T>,
    present: T,
    future: Vec<T>,
}

impl<T: Clone + PartialEq> Undoable<T> {
    pub(crate) fn new(present: T) -> Self {
        Self { past: VecDeque::new(), present, future: Vec::new() }
    }

    pub(crate) fn present(&self) -> &T {
        &self.present
    }

    /// Makes a change that can be undone. A change that alters nothing leaves no step.
    pub(crate) fn change(&mut self, change: impl FnOnce(&mut T)) {
        let before = self.present.clone();
        change(&mut self.present);
        if before == self.present {
            return;
        }
        if self.past.len() == MOST_STEPS {
            self.past.pop_front();
        }
        self.past.push_back(before);
        self.future.clear();
    }

    /// Completes the last step, without making a new one.
    pub(crate) fn amend(&mut self, change: impl FnOnce(&mut T)) {
        change(&mut self.present);
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(crate) fn undo(&mut self) {
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, earlier));
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, later));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_after_undo_drops_the_future() {
        let mut number = Undoable::new(0);
        number.change(|value| *value = 1);
        number.change(|value| *value = 1);
        number.change(|value| *value = 2);
        number.undo();
        number.undo();
        assert_eq!((*number.present(), number.can_undo()), (0, false));
        number.redo();
        number.change(|value| *value += 10);
        assert_eq!((*number.present(), number.can_redo()), (11, false));
    }

    #[test]
    fn the_oldest_steps_are_forgotten() {
        let mut number = Undoable::new(0);
        for _ in 0..MOST_STEPS + 5 {
            number.change(|value| *value += 1);
        }
        while number.can_undo() {
            number.undo();
        }
        assert_eq!(*number.present(), 5);
    }
}
