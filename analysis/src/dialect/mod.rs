//! The only place that knows a compiler's words: its names of classes, ports, properties and phases.
//!
//! Each file here is a topic: a trait of typed questions, and the types of their answers. A
//! compiler is a folder that answers them all. Everything else asks [`of`] for the dialect.

mod calls;
mod changes;
mod code;
mod compilations;
mod glossary;
mod graal;
mod guards;
mod labels;
mod launch;
mod machine;
mod nodes;
mod objects;
mod options;
mod positions;
mod profile;
mod states;
mod targets;
mod values;

use std::panic::RefUnwindSafe;

use seaglass_formats::NodeClass;

pub use self::calls::CallState;
pub(crate) use self::calls::{CallFacts, CallKind, CallWords, Callee, Errand};
pub(crate) use self::changes::{ChangeWords, Lifetime};
pub(crate) use self::code::{Address, Code, CodeWords, Place};
pub use self::compilations::Ending;
pub(crate) use self::compilations::{CompilationWords, Course, Identity, Shows};
pub(crate) use self::glossary::GlossaryWords;
pub(crate) use self::guards::{GuardFacts, GuardWords, Happening, HostPlace, TraceEvent};
pub use self::labels::AstCost;
pub(crate) use self::labels::{LabelWords, Remark};
pub use self::launch::{EachVm, Plan, Wishes, names};
pub(crate) use self::launch::{LaunchWords, joined};
pub(crate) use self::machine::{MachineWords, Note};
pub use self::nodes::Kind;
pub(crate) use self::nodes::{NodeWords, Op, Role};
pub(crate) use self::objects::ObjectWords;
pub use self::options::Setting;
pub(crate) use self::options::{Making, OptionWords, Release};
pub(crate) use self::positions::{PositionWords, Purpose};
pub(crate) use self::profile::{ProfileWords, Rounds};
pub(crate) use self::states::{DispatchState, StateWords};
pub(crate) use self::targets::{Extent, Failure, TargetName, TargetWords};
pub use self::values::ValueType;
pub(crate) use self::values::{Form, ValueWords};

/// How one compiler words its dumps.
pub(crate) trait Dialect:
    Sync
    + RefUnwindSafe
    + CompilationWords
    + TargetWords
    + OptionWords
    + LaunchWords
    + NodeWords
    + ValueWords
    + CodeWords
    + ObjectWords
    + CallWords
    + GuardWords
    + ProfileWords
    + PositionWords
    + StateWords
    + ChangeWords
    + LabelWords
    + GlossaryWords
    + MachineWords
{
}

/// Every dialect.
pub(crate) const ALL: &[&dyn Dialect] = &[&graal::Graal];

/// What is written in a dialect.
pub(crate) trait Worded {}

impl Worded for seaglass_formats::CodeFile {}
impl Worded for seaglass_formats::Dump {}
impl Worded for seaglass_formats::Graph {}
impl Worded for seaglass_formats::Node {}
impl Worded for seaglass_formats::Profile {}
impl Worded for seaglass_formats::Topic {}
impl Worded for NodeClass {}

/// The dialect of a dump, a graph, a node, a class or a log. All BGV is in Graal's, our own runtime's too.
pub(crate) fn of(_: &impl Worded) -> &'static dyn Dialect {
    &graal::Graal
}
