//! The left-to-right order of the columns: a linked list whose entries carry rising keys, so that
//! both moving a column and comparing two are quick (Dietz and Sleator's order maintenance).

/// Greater than every column's key.
pub(super) const KEY_LIMIT: u64 = 1 << 62;
/// The gap left after a column where there is plenty of room.
const STRIDE: u64 = 1 << 36;
const UNPLACED: u64 = 0;

pub(super) struct Order {
    keys: Vec<u64>,
    next: Vec<usize>,
    previous: Vec<usize>,
    /// Two entries past the columns mark the ends of the list.
    start: usize,
    end: usize,
}

impl Order {
    /// An order with none of its columns placed.
    pub(super) fn new(columns: usize) -> Self {
        let (start, end) = (columns, columns + 1);
        let mut keys = vec![UNPLACED; columns + 2];
        (keys[start], keys[end]) = (UNPLACED + 1, KEY_LIMIT);
        Order { keys, next: vec![end; columns + 2], previous: vec![start; columns + 2], start, end }
    }

    pub(super) fn key(&self, column: usize) -> u64 {
        self.keys[column]
    }

    pub(super) fn is_placed(&self, column: usize) -> bool {
        self.keys[column] != UNPLACED
    }

    pub(super) fn left_to_right(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.next[self.start]), |&column| Some(self.next[column]))
            .take_while(|&column| column != self.end)
    }

    pub(super) fn put_last(&mut self, column: usize) {
        self.put_before(column, self.end);
    }

    pub(super) fn put_before(&mut self, column: usize, right: usize) {
        self.remove(column);
        self.put_after(column, self.previous[right]);
    }

    pub(super) fn put_after(&mut self, column: usize, left: usize) {
        self.remove(column);
        let right = self.next[left];
        if self.keys[right] - self.keys[left] < 2 {
            self.make_room_after(left);
        }
        self.keys[column] = self.keys[left] + STRIDE.min((self.keys[right] - self.keys[left]) / 2);
        (self.previous[column], self.next[column]) = (left, right);
        (self.next[left], self.previous[right]) = (column, column);
    }

    fn remove(&mut self, column: usize) {
        if self.is_placed(column) {
            let (left, right) = (self.previous[column], self.next[column]);
            (self.next[left], self.previous[right]) = (right, left);
            self.keys[column] = UNPLACED;
        }
    }

    /// Spreads out the shortest run of columns that is sparse enough. Keys grow by at most a
    /// stride at a time, so there is always room before the end.
    fn make_room_after(&mut self, left: usize) {
        const SPARSENESS: u64 = 1 << 10;
        let base = self.keys[left];
        let (mut last, mut count) = (self.next[left], 1);
        while last != self.end && (self.keys[last] - base) / count < count * SPARSENESS {
            (last, count) = (self.next[last], count + 1);
        }
        let step = STRIDE.min((self.keys[last] - base) / count);
        let mut column = left;
        for place in 1..count {
            column = self.next[column];
            self.keys[column] = base + place * step;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_rising_when_everything_goes_into_one_gap() {
        let mut order = Order::new(5000);
        order.put_last(0);
        order.put_last(1);
        for column in 2..5000 {
            order.put_after(column, 0);
        }
        let columns: Vec<usize> = order.left_to_right().collect();
        assert_eq!(columns, [0].into_iter().chain((1..5000).rev()).collect::<Vec<_>>());
        assert!(columns.is_sorted_by(|&left, &right| order.key(left) < order.key(right)));
    }
}
