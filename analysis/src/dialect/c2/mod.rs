//! The words of HotSpot's C2, and of JRuby, which borrows its format.
//!
//! XML only numbers a node's inputs, and control flows along inputs too. So `restate` first gives each
//! node a class that holds its [`Sort`](sort::Sort), and each edge a [`Port`](port::Port). The rest
//! answers from those.

mod absent;
mod code;
mod compilations;
mod glossary;
mod instructions;
mod nodes;
mod port;
mod positions;
mod restate;
mod schedule;
mod sort;
mod spec;
mod values;

use seaglass_formats::Graph;

use super::Dialect;

pub(super) struct C2;

impl Dialect for C2 {
    fn restated(&self, graph: &Graph) -> Option<Graph> {
        let first = graph.nodes().first().filter(|it| sort::Class::of(it.class()).is_none())?;
        let is_of_instructions =
            first.property("idx").is_none() && first.property("label").is_some();
        Some(if is_of_instructions {
            instructions::restate(graph)
        } else {
            restate::restate(graph)
        })
    }
}

/// The properties that `restate` works out from others, and from the graph.
mod derived {
    /// How often a node runs for each entry.
    pub(super) const FREQUENCY: &str = "relativeFrequency";
    pub(super) const PROBABILITY: &str = "trueProbability";
    pub(super) const ALLOCATED: &str = "allocatedClass";
}
