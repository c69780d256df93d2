//! Answers questions about compiler graph dumps.

pub mod flow;
pub mod simplify;
