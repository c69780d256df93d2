//! Text to trees. Names are not looked up here.
//!
//! ```text
//! text → lexer → lines of tokens → layout → nested blocks → declarations, statements, expressions
//! ```
//!
//! Nothing nests deeper than [`MOST_DEPTH`], so code that walks a tree may recurse.

mod declarations;
mod expressions;
mod layout;
mod lexer;
mod operators;
pub(crate) mod outline;
mod roles;
mod statements;
mod text;
mod token;
pub(crate) mod tree;

use seaglass_engine::Span;

pub(crate) use self::declarations::dotted;
pub(crate) use self::roles::{Header, Parameter};
use self::tree::{Declaration, Tree};

/// How deeply brackets, blocks and operators may nest.
pub(crate) const MOST_DEPTH: usize = 1000;

/// Why a program cannot run, and where.
#[derive(Debug)]
pub(crate) struct CompileError {
    pub(crate) span: Span,
    pub(crate) message: String,
}

pub(crate) type Checked<T> = Result<T, CompileError>;

pub(crate) fn error<T>(span: Span, message: impl Into<String>) -> Checked<T> {
    Err(CompileError { span, message: message.into() })
}

/// For what is Enso, but not its core. `what` starts the sentence.
pub(crate) fn outside_core<T>(span: Span, what: &str) -> Checked<T> {
    error(span, format!("{what} is outside the core of Enso that Seaglass runs."))
}

pub(crate) fn too_deep<T>(span: Span) -> Checked<T> {
    error(span, format!("The code nests too deeply: the limit is {MOST_DEPTH} levels."))
}

/// From the start of one span to the end of another.
pub(crate) fn join(first: Span, last: Span) -> Span {
    Span { start: first.start, end: last.end }
}

pub(crate) fn parse_module(text: &str) -> Checked<Vec<Declaration>> {
    declarations::module(&layout::nest(lexer::lines(text)?)?)
}

/// A tool's expression, which may have several lines.
pub(crate) fn parse_block(text: &str) -> Checked<Tree> {
    let lines = layout::nest(lexer::lines(text)?)?;
    statements::block(&lines, Span { start: 0, end: text.len() })
}
