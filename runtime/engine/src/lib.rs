//! Runs self-specialising syntax trees, and compiles the hot ones by partial evaluation.
//!
//! A guest language writes each kind of [`Node`] once, generic over a [`Machine`]. Three machines
//! run that same code:
//!
//! - the **interpreter** runs it on values, and fills the node's profiles;
//! - the **evaluator** runs it on IR nodes, and so builds the graph that the compiler takes;
//! - **replay** runs it after a deoptimisation, to find the place where compiled code left off.
//!
//! The engine knows no guest language. What it needs of one is in [`Language`].

mod assumption;
mod budget;
mod compile;
mod engine;
mod error;
mod evaluate;
mod function;
pub mod instrument;
mod interpret;
mod interrupt;
mod language;
mod machine;
mod native;
mod options;
mod printable;
mod pruning;
mod sampler;
mod slow_path;
mod source;
mod splitting;
mod tree;

pub use budget::{Budget, Charge};
pub use compile::report;
pub use engine::{Engine, Setup};
pub use error::{GuestError, StackEntry};
pub use function::{Definition, Signature, Variable};
pub use interrupt::Interrupter;
pub use language::{InterpreterSources, Language};
pub use machine::{Exit, Flow, Machine, RuntimeFunction};
pub use native::{FrameRef, Frames};
pub use options::{InvalidOption, OptionInfo, Options};
pub use printable::{printable, steers_terminal};
pub use sampler::{Activity, Sample, SampledFrame, Sampler};
pub use seaglass_compiler::Effects;
pub use seaglass_heap::{
    BigInteger, Exhausted, Field, Heap, Key, Kinds, Object, Root, Shape, ShapeId, Value,
};
pub use slow_path::SlowPath;
pub use source::{Section, Source, Span, file_uri};
pub use tree::{
    BranchProfile, CallSite, Child, Description, InlineCache, Loop, Node, RangeProfile, Tags,
    TreeBuilder,
};

/// The engine's own code, which the nodes of instruments cite.
static SOURCES: InterpreterSources = InterpreterSources::new(
    file!(),
    "runtime/engine/src",
    &include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
