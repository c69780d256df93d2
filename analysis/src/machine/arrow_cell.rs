//! The margin beside a line of code, in which the arrows of jumps are drawn.

pub(super) const LANES: usize = 5;
/// The lanes, and then a cell for the arrows' ends.
pub(super) const CELLS: usize = LANES + 1;

/// One character's worth of arrows: the sides of it that lines reach from its middle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the sides")]
pub struct ArrowCell {
    pub up: bool,
    pub down: bool,
    pub left: bool,
    pub right: bool,
    /// A head in the last cell: `▶` where jumps arrive, or `↑` or `↓` at one that has no arrow.
    pub head: Option<char>,
}

impl ArrowCell {
    /// As text.
    pub fn character(self) -> char {
        self.head.unwrap_or(match (self.up, self.down, self.left, self.right) {
            (false, false, false, false) => ' ',
            (false, false, ..) => '─',
            (true, true, false, false) => '│',
            (true, true, false, true) => '├',
            (true, true, true, _) => '┼',
            (true, false, false, _) => '└',
            (true, false, true, _) => '┴',
            (false, true, false, _) => '┌',
            (false, true, true, _) => '┬',
        })
    }
}
