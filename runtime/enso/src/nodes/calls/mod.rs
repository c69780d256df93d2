//! How a call is made.
//!
//! A [`Dispatch`] caches a plan for each class of callee that its site has met. The plan says which
//! [`Argument`]s are evaluated. Then, [`Linked`] to the site, it does the rest. A function's result
//! can be applied to leftover arguments, so these nest.

mod argument;
mod dispatch;

pub(crate) use argument::Argument;
pub(crate) use dispatch::{Dispatch, Linked};
