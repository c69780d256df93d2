//! Answers questions about compiler graph dumps.
