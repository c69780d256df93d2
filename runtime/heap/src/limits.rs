//! The limits that a program can run into.

pub(crate) const MOST_TEXT_BYTES: usize = 1 << 30;

/// About ten million digits. Past this, a single multiplication takes many seconds.
pub(crate) const MOST_BITS: usize = 1 << 25;

/// So that a record fits the largest cell that can be allocated without failing.
pub(crate) const MOST_MEMBERS: usize = 999;

/// A language makes fixed shapes for pieces of code, so only a huge program comes near this.
pub(crate) const MOST_FIXED_SHAPES: usize = 2_000_000;

/// A limit that the program has run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Exhausted {
    /// More is alive than [`HeapOptions::limit`](crate::HeapOptions::limit) allows.
    #[error("Out of memory: the heap limit is {} MB", .limit >> 20)]
    Memory {
        /// The limit, in bytes.
        limit: usize,
    },
    /// Calls nest too deeply.
    #[error("Stack overflow")]
    Stack,
    /// A string would be too long.
    #[error("A string can hold at most {} bytes", MOST_TEXT_BYTES)]
    Text,
    /// An integer would be too large.
    #[error("A number can have at most {} bits", MOST_BITS)]
    Integer,
    /// The program has added more code, names and the like than it may keep outside the heap.
    #[error("Out of memory outside the heap, for code and the like: the limit is {} MB", .limit >> 20)]
    Outside {
        /// The limit, in bytes.
        limit: usize,
    },
    /// A record would have too many members.
    #[error("A record can have at most {} fields", MOST_MEMBERS)]
    Members,
    /// The program needs too many kinds of record.
    #[error("A program can have at most {} kinds of record", MOST_FIXED_SHAPES)]
    Shapes,
    /// Too many of those kinds are for functions that have been given some of their arguments.
    #[error("A program can have at most {limit} forms of partial application")]
    PartialApplications {
        /// How many there may be.
        limit: usize,
    },
}
