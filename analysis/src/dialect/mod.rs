//! The only place that knows a compiler's words: its names of classes, ports, properties and phases.
//!
//! Each file here is a topic: a trait of typed questions, and the types of their answers. A
//! compiler is a folder that answers them all. Everything else asks [`of`] for the dialect.

mod bytecode;
mod c2;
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

use seaglass_formats::{Graph, GraphEntry, Node, NodeClass, xml};

pub(crate) use self::bytecode::{BytecodeLine, BytecodeWords};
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
pub(crate) use self::positions::{ANY_FOLDER, PositionWords, Purpose};
pub(crate) use self::profile::{ProfileWords, Rounds};
pub(crate) use self::states::{DispatchState, StateWords};
pub(crate) use self::targets::{Extent, Failure, TargetName, TargetWords};
pub use self::values::ValueType;
pub(crate) use self::values::{Form, Held, ValueWords};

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
    + BytecodeWords
{
    /// The same nodes and edges, with classes and ports that say what each is for, if the format
    /// has none such. All other questions are about that graph.
    fn restated(&self, _: &Graph) -> Option<Graph> {
        None
    }
}

/// Every dialect. The first is the only one with traces, profiles, machine code and a way to record.
pub(crate) const ALL: &[&dyn Dialect] = &[&graal::Graal, &c2::C2];

/// What is written in a dialect.
pub(crate) trait Worded {
    fn came_from_xml(&self) -> bool {
        false
    }
}

impl Worded for seaglass_formats::CodeFile {}
impl Worded for seaglass_formats::Profile {}
impl Worded for seaglass_formats::Topic {}

impl Worded for GraphEntry {
    fn came_from_xml(&self) -> bool {
        xml::is_origin_of(&self.properties)
    }
}

impl Worded for Graph {
    fn came_from_xml(&self) -> bool {
        self.nodes()
            .first()
            .map_or_else(|| xml::is_origin_of(self.properties()), Node::came_from_xml)
    }
}

impl Worded for Node {
    fn came_from_xml(&self) -> bool {
        self.class().came_from_xml()
    }
}

impl Worded for NodeClass {
    fn came_from_xml(&self) -> bool {
        self.name().starts_with(xml::PACKAGE)
    }
}

/// The dialect of a graph, a node, a class or a log. BGV is in Graal's, our own runtime's too,
/// unless it is a copy of XML.
pub(crate) fn of(worded: &impl Worded) -> &'static dyn Dialect {
    if worded.came_from_xml() { &c2::C2 } else { &graal::Graal }
}
