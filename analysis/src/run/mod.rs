//! A run: all that one execution left behind.

mod summary;
mod table;

pub use summary::{Summary, summarise_all};
pub use table::{Column, Row, RowMatch, sort_rows};
