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
mod code_slot;
mod engine;
mod entry_table;
mod error;
mod evaluate;
pub mod instrument;
mod interface;
mod interpret;
mod interpreter_sources;
mod interrupt;
mod jit;
mod journal;
mod machine;
mod native;
mod options;
mod outline;
mod printable;
mod profile;
mod pruning;
pub mod report;
mod runtime_function;
mod sampler;
mod signature;
mod slow_path;
mod source;
mod tags;
mod tail_calls;
mod unwinding;
mod view;

pub use budget::{Budget, Charge};
pub use class::Class;
pub use engine::{CallSite, Child, Definition, Description, Engine, Language, Loop};
pub use error::{GuestError, StackEntry};
pub use interface::{Setup, TreeBuilder};
pub use interpreter_sources::InterpreterSources;
pub use interrupt::Interrupter;
pub use machine::{Bitwise, Flow, Machine, Node};
pub use native::{FrameRef, Frames};
pub use options::{InvalidOption, OptionInfo, Options};
pub use outline::{Declared, DeclaredKind};
pub use printable::{printable, steers_terminal};
pub use profile::{BranchProfile, InlineCache, KindProfile, RangeProfile, ShapeCache, Switch};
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
pub use tags::Tags;
pub use tail_calls::CallKind;
pub use unwinding::Exit;
pub use view::{Identity, View};
