//! The query language: finds nodes by name, property, kind, loop, source and neighbours.
//!
//! ```
//! # use seaglass_analysis::query::Query;
//! assert!(Query::parse("(is:allocation or is:call) and in:loop").is_ok());
//! let error = Query::parse("LoadField and frequency > high").unwrap_err();
//! assert_eq!(error.span(), 14..30);
//! ```

mod audit;
mod caveat;
mod evaluate;
mod lexer;
mod parser;
mod patterns;
mod premise;
mod rank;
mod search;
mod stack_text;
mod syntax;
mod words;

use std::ops::Range;

use seaglass_formats::NodeId;

use crate::Analysis;
use crate::stack::BytecodeIndex;
pub use audit::Audit;
pub use caveat::Caveat;
use evaluate::Evaluator;
use premise::Premise;
use rank::Rank;
pub use search::{GraphHits, Search};
use syntax::Expression;

/// The longest query, in bytes.
pub const MAX_QUERY_BYTES: usize = 16 << 10;
/// How deep parentheses, `not`, `input(..)` and `user(..)` may nest.
pub const MAX_QUERY_NESTING: usize = 64;
/// The memory that all patterns of a query may take once they are compiled.
const MAX_PATTERN_BYTES: usize = 32 << 20;

/// Each form of query, with what it finds.
pub const CHEAT_SHEET: &[(&str, &str)] = &[
    ("LoadField", "names that hold this text, in any case; quote it if need be"),
    ("303", "the node with this id"),
    ("*", "every node"),
    ("class=Invoke|Alloc", "a property that matches a regular expression; also != and =="),
    ("frequency>10", "a number compared; also < <= >=, loop_depth, inputs, users"),
    ("is:call", "a kind: call, allocation (boxes too), box, guard, deopt, memory and more"),
    ("in:loop", "nodes in a loop"),
    ("line:sieve.sl:41", "nodes from a line, or from a range such as line:39-52"),
    ("bytecode:18", "nodes of a guest's instruction (inferred); also fib:18, 7-18 and 18+"),
    ("method:SLAddNode", "nodes from an interpreter method"),
    ("input(is:phi)", "nodes with such an input; user(..) tests their users"),
    ("a and not (b or c)", "tests combined; a space also means and"),
    ("function:primesNext", "only compilations of this function"),
    ("compilation:latest", "only each function's last compilation; or give its number"),
    ("phase:optimized", "only the last graph before lowering; or name a phase"),
];

/// Where and why a query is malformed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message} (column {column})")]
pub struct QueryError {
    message: String,
    span: Range<usize>,
    column: usize,
}

impl QueryError {
    fn new(query: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { message: message.into(), column: query[..span.start].chars().count() + 1, span }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The bytes of the query that are at fault. It is empty where something is missing.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

/// A node that a query found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Its id.
    pub id: NodeId,
    /// Its name, as IGV gives it.
    pub name: String,
    function: Option<String>,
    /// Its class's full name.
    pub class: String,
    /// How well it matches.
    rank: Rank,
    /// The guest line that it came from, or else the interpreter's, such as `sieve.sl:41`.
    pub guest_line: Option<String>,
    /// Whether that line only stands for a [whole function](crate::stack::Frame::is_whole_function).
    pub is_whole_function: bool,
    /// Where it is in the bytecode of a guest function, if frame states tell.
    pub bytecode: Option<BytecodeIndex>,
}

impl Hit {
    /// Its [name for people](crate::glossary::name_of).
    pub fn plain_name(&self) -> &str {
        self.function.as_ref().unwrap_or(&self.name)
    }
}

/// A parsed query.
#[derive(Debug, Clone)]
pub struct Query {
    expression: Expression,
    premises: Vec<Premise>,
}

impl Query {
    /// Parses a query. See [`CHEAT_SHEET`] for its forms.
    pub fn parse(text: &str) -> Result<Self, QueryError> {
        let (written, as_igv_reads_it) = parser::parse(text)?;
        let premises = Premise::all_of(&written, as_igv_reads_it.as_ref());
        let expression = Expression::Any([written].into_iter().chain(as_igv_reads_it).collect());
        Ok(Self { expression, premises })
    }

    /// The nodes that match, in the graph's order. The graph is taken as already chosen, so it
    /// passes `function:`, `compilation:` and `phase:`. A [`Search`] applies those.
    pub fn matches(&self, analysis: &Analysis) -> Vec<NodeId> {
        let found = Evaluator::new(analysis, None).matching(&self.expression);
        found.into_iter().map(|index| analysis.graph().nodes()[index].id()).collect()
    }

    /// The same nodes as [`matches`](Self::matches), described, and the best first.
    pub fn search(&self, analysis: &Analysis) -> Vec<Hit> {
        let mut hits = Evaluator::new(analysis, None).hits(&self.expression);
        search::add_lines(&mut hits, analysis);
        hits
    }

    /// Why its [`matches`](Self::matches) in one graph may not be what was meant.
    pub fn caveats(&self, analysis: &Analysis) -> Vec<Caveat> {
        let audit = Audit::new(self);
        audit.examine(analysis, &Evaluator::new(analysis, None).hits(&self.expression));
        audit.caveats()
    }

    /// Whether it has `function:`, `compilation:` or `phase:`, and so chooses among graphs.
    pub fn chooses_graphs(&self) -> bool {
        !self.expression.graph_tests().is_empty()
    }
}
