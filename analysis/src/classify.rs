//! Ways to sort nodes besides their [`Kind`](crate::flow::Kind), for colouring them.

pub use crate::dialect::{AstCost, CallState, ValueType};
