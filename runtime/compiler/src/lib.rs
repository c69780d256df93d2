//! The sea-of-nodes compiler of the Seaglass runtime.
//!
//! The engine builds a [`Graph`] by partial evaluation. [`compile`] takes it through the phases,
//! shows each result to an observer, and turns the last one into machine code. The compiler knows
//! the heap's layout, but nothing about syntax trees or any guest language.

mod cfg;
mod codegen;
mod frequency;
mod infer;
mod ir;
mod phases;
mod pipeline;
mod simplify;
mod verify;

pub use cfg::Cfg;
pub use codegen::{
    ARGUMENT_REGISTERS, Code, Entry, FrameLayout, Linkage, Refutation, Site, Source, Span,
};
pub use frequency::Frequencies;
pub use ir::{
    Access, Arithmetic, Belief, Block, BlockId, Callee, CalleeAddress, Comparison, Division,
    Effects, FloatArithmetic, FloatComparison, FloatFunction, Gap, Graph, Inputs, Node, NodeId, Op,
    OpenBlock, PointId, PositionId, Probability, Range, Reason, Splicer, Stamp,
};
pub use phases::clean_up;
pub use phases::schedule::Schedule;
pub use pipeline::{Bailout, Optimization, Settings, Snapshot, compile};
