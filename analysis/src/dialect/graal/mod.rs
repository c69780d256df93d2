//! The words of Graal and Truffle, from GraalVM 20 to 25, and of our own runtime, which borrows them.

mod compilations;
mod glossary;
mod options;

use super::Dialect;

pub(super) struct Graal;

impl Dialect for Graal {}
