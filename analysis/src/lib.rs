//! Answers questions about compiler graph dumps. The window and the command line both use it.
//!
//! A [`run`] opens dumps, traces and profiles, sorts them into [`compilation`]s and functions, and
//! decides how they are presented. A [`report`] says why it is slow.
//! Each of their graphs loads as an [`Analysis`], which the other modules ask things of.
//!
//! ```no_run
//! # use std::sync::Arc;
//! # use seaglass_analysis::{compilation::Compilation, findings::Report};
//! # use seaglass_formats::Dump;
//! let dump = Arc::new(Dump::open("TruffleHotSpotCompilation-12[fib].bgv")?);
//! for compilation in Compilation::find_all(&[dump]) {
//!     for finding in Report::load(&compilation, compilation.landing())?.findings() {
//!         println!("{} {}: {}", finding.kind.name(), finding.what, finding.explanation());
//!     }
//! }
//! # Ok::<(), seaglass_formats::Error>(())
//! ```

pub mod advice;
mod analysis;
pub mod bundle;
pub mod classify;
mod compilations;
mod dialect;
pub mod diff;
pub mod findings;
pub mod flow;
pub mod glossary;
pub mod listing;
pub mod machine;
pub mod markdown;
pub mod method_code;
#[doc(hidden)]
pub mod notebook;
pub mod numbers;
mod origin;
mod parallel;
mod pattern;
pub mod query;
#[doc(hidden)]
pub mod recording;
pub mod report;
pub mod run;
pub mod simplify;
pub mod source;
pub mod stack;
mod stack_tree;
pub mod timeline;
pub mod words;

pub use analysis::Analysis;

/// The compilations in some dumps, and the rows of their table.
pub mod compilation {
    pub use crate::compilations::{Compilation, Ending, GraphRef, plain_name};
    pub use crate::run::{Column, Row, RowMatch, Summary, sort_rows, summarise_all};
}
