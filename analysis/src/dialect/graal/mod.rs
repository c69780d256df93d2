//! The words of Graal and Truffle, from GraalVM 20 to 25, and of our own runtime, which borrows them.

mod bytecode;
mod calls;
mod changes;
mod code;
mod compilations;
mod glossary;
mod guards;
mod java;
mod labels;
mod launch;
mod machine;
mod nodes;
mod objects;
mod options;
mod positions;
mod profile;
mod stamp;
mod states;
mod targets;
mod traces;
mod values;

use super::Dialect;

pub(super) struct Graal;

impl Dialect for Graal {}
