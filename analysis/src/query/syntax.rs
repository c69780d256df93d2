//! The tree that a query is parsed into, and the words that it is written with.

use std::ops::RangeInclusive;

use regex_automata::meta::Regex;

use super::stack_text::Piece;
use crate::flow::Kind;

#[derive(Debug, Clone)]
pub(super) enum Expression {
    /// With nothing in it, this is `*`.
    All(Vec<Expression>),
    Any(Vec<Expression>),
    Not(Box<Expression>),
    HasInput(Box<Expression>),
    HasUser(Box<Expression>),
    Node(NodeTest),
    Graph(GraphTest),
}

#[derive(Debug, Clone)]
pub(super) enum NodeTest {
    /// The pattern, and the text that it was made from.
    Name(Regex, String),
    Id(i64),
    Matches {
        key: Key,
        pattern: Regex,
        number: Option<f64>,
    },
    Compares {
        key: Key,
        comparison: Comparison,
        number: f64,
    },
    /// A pattern for the text of the inlining stack that needs only a piece of it at a time.
    InStack(Regex, Piece),
    Is(Kind),
    InLoop,
    /// With no file, any guest file will do.
    Line {
        file: Option<String>,
        first: u32,
        last: u32,
    },
    Method(Regex, String),
    Bytecode(BytecodeTest),
}

#[derive(Debug, Clone)]
pub(super) struct BytecodeTest {
    /// With none, any function will do.
    pub(super) function: Option<String>,
    pub(super) indices: RangeInclusive<u32>,
    /// Whether a node also passes if it is only known to come after such an index.
    pub(super) takes_later: bool,
}

/// A test that all nodes of a graph pass or fail together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum GraphTest {
    Function(String),
    Phase(String),
    /// The phase that shows best what the optimiser left.
    OptimizedPhase,
    Compilation(u64),
    LatestCompilation,
}

/// What a property test looks at.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Key {
    Id,
    /// The number that IGV shows: a node's own `idx`, or else its id.
    Number,
    Name,
    Class,
    Block,
    HasPredecessor,
    Frequency,
    LoopDepth,
    InputCount,
    UserCount,
    Dumped(String),
}

impl Key {
    /// The keys that no dump has to state.
    pub(super) const DERIVED: [&str; 9] = [
        "id",
        "name",
        "class",
        "block",
        "hasPredecessor",
        "frequency",
        "loop_depth",
        "inputs",
        "users",
    ];

    pub(super) fn named(name: &str) -> Self {
        match name {
            "id" => Self::Id,
            "idx" => Self::Number,
            "name" => Self::Name,
            "class" => Self::Class,
            "block" => Self::Block,
            "hasPredecessor" => Self::HasPredecessor,
            "frequency" => Self::Frequency,
            "loop_depth" => Self::LoopDepth,
            "inputs" => Self::InputCount,
            "users" => Self::UserCount,
            // IGV's name for a dumped property that one of the above would hide.
            _ => Self::Dumped(name.strip_prefix("!data.").unwrap_or(name).to_owned()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub(super) fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

impl Expression {
    /// Its tests of whole graphs.
    pub(super) fn graph_tests(&self) -> Vec<&GraphTest> {
        let tests = self.leaves().into_iter();
        tests
            .filter_map(|leaf| if let Self::Graph(test) = leaf { Some(test) } else { None })
            .collect()
    }

    /// Its tests of single nodes.
    pub(super) fn node_tests(&self) -> Vec<&NodeTest> {
        let tests = self.leaves().into_iter();
        tests
            .filter_map(|leaf| if let Self::Node(test) = leaf { Some(test) } else { None })
            .collect()
    }

    fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            Self::Not(inner) | Self::HasInput(inner) | Self::HasUser(inner) => inner.leaves(),
            Self::Node(_) | Self::Graph(_) => vec![self],
        }
    }

    /// What it says of every node of a graph that passes just these tests, if they settle that.
    pub(super) fn verdict(&self, passed: &[&GraphTest]) -> Option<bool> {
        let combine = |parts: &[Self], decisive: bool| {
            let verdicts: Vec<_> = parts.iter().map(|part| part.verdict(passed)).collect();
            if verdicts.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                verdicts.iter().all(Option::is_some).then_some(!decisive)
            }
        };
        match self {
            Self::All(parts) => combine(parts, false),
            Self::Any(parts) => combine(parts, true),
            Self::Not(inner) => inner.verdict(passed).map(|verdict| !verdict),
            Self::Graph(test) => Some(passed.contains(&test)),
            Self::HasInput(_) | Self::HasUser(_) | Self::Node(_) => None,
        }
    }
}
