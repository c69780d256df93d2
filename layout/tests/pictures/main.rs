//! Tests of control flow, simplification, layout, painting and export, on constructed graphs.

#![cfg(test)]

mod export;
mod flow;
mod graphs;
mod handling;
mod invariants;
mod layout;
mod random;
mod simplify;
