//! The sea-of-nodes compiler of the Seaglass runtime.
//!
//! The engine builds a [`Graph`] by partial evaluation. [`compile`] takes it through the phases,
//! shows each result to an observer, and turns the last one into machine code. The compiler knows
//! the heap's layout, but nothing about syntax trees or any guest language.

mod bailout;
mod cfg;
mod codegen;
mod frequency;

mod ir;
mod linkage;
mod phases;
mod pipeline;
mod settings;
mod verify;

pub use bailout::Bailout;
pub use cfg::Cfg;
pub use codegen::{Code, FrameLayout, JumpTable, Records, Refutation, Site, Source, Span, Stores};
pub use frequency::Frequencies;
pub use ir::{
    Access, Arithmetic, Belief, Block, BlockId, Callee, CalleeAddress, Cases, Comparison, Division,
    Effects, FloatArithmetic, FloatComparison, FloatFunction, Gap, Graph, Inputs, Node, NodeId, Op,
    OpenBlock, PointId, PositionId, Probability, Range, Reason, Shortcut, Splicer, Stamp,
};
pub use linkage::{ARGUMENT_REGISTERS, Entry, Linkage};
pub use phases::clean_up;
pub use phases::schedule::Schedule;
pub use pipeline::{Snapshot, compile};
pub use settings::{Optimization, Settings};
