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
mod class;
mod code;
mod engine;
mod error;
mod evaluate;
mod function;
mod hooks;
pub mod instrument;
mod interpret;
mod interrupt;
mod jit;
mod journal;
mod language;
mod machine;
mod native;
mod options;
mod outline;
mod printable;
mod pruning;
pub mod report;
mod runtime_function;
mod sampler;
mod signature;
mod slow_path;
mod source;
mod splitting;
mod tail_calls;
mod tree;
mod view;

pub use budget::{Budget, Charge};
pub use class::Class;
pub use engine::{Engine, Setup};
pub use error::{GuestError, StackEntry};
pub use function::Definition;
pub use interrupt::Interrupter;
pub use language::{InterpreterSources, Language};
pub use machine::{Bitwise, Exit, Flow, Machine};
pub use native::{FrameRef, Frames};
pub use options::{InvalidOption, OptionInfo, Options};
pub use outline::{Declared, DeclaredKind};
pub use printable::{printable, steers_terminal};
pub use runtime_function::RuntimeFunction;
pub use sampler::{Activity, Sample, SampledFrame, Sampler};
pub use seaglass_compiler::{Effects, FloatArithmetic, FloatComparison, FloatFunction, Shortcut};
pub use seaglass_heap::{
    BigInteger, Exhausted, Family, Field, Heap, IntegerOperation, Key, Kinds, Member, Mutability,
    Object, Record, Root, Shape, ShapeId, Value, Vector,
};
pub use signature::{Capture, Signature, Variable};
pub use slow_path::SlowPath;
pub use source::{Section, Source, Span, file_uri};
pub use tree::{
    BranchProfile, CallKind, CallSite, Child, Description, InlineCache, KindProfile, Loop, Node,
    RangeProfile, ShapeCache, Switch, Tags, TreeBuilder,
};
pub use view::{Identity, View};

/// The engine's own code, which the nodes of instruments cite.
static SOURCES: InterpreterSources = InterpreterSources::new(
    file!(),
    "runtime/engine/src",
    &include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
