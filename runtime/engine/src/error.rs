//! What ends a guest program early.

use std::fmt;
use std::sync::Arc;

use seaglass_heap::{Exhausted, SharedRoot, Value};

use crate::{Section, Signature};

/// Runaway recursion would otherwise fill the heap with its own stack trace.
const MOST_STACK_ENTRIES: usize = 1000;

/// How a call ends.
pub(crate) type Outcome = Result<Value, GuestError>;

/// An error of the guest program, or its request to exit. It collects its stack as it unwinds.
#[derive(Clone)]
pub struct GuestError(Box<Details>);

#[derive(Clone)]
struct Details {
    cause: Cause,
    payload: Option<SharedRoot>,
    /// The innermost node that the error has passed in the function that it is leaving.
    place: Option<Section>,
    stack: Vec<StackEntry>,
    omitted: usize,
    /// Whether it has passed a node of the program, which is when the error trap hears of it.
    has_surfaced: bool,
}

type Describe = dyn Fn(Option<&Section>) -> String + Send + Sync;

#[derive(Clone)]
enum Cause {
    Failure(Arc<Describe>),
    Exit(i32),
}

/// A function that was active when an error arose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StackEntry {
    /// Its name.
    pub function: Arc<str>,
    /// The expression that it was at. A builtin has none.
    pub section: Option<Section>,
    /// Whether it is the language's and not the program's.
    pub is_internal: bool,
}

impl GuestError {
    /// What a shell reports for a program that a closed pipe has ended.
    pub const BROKEN_PIPE_STATUS: i32 = 141;

    /// An error with this message.
    pub fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self::naming_its_place(move |_| message.clone())
    }

    /// An error whose message says where it arose, which is not known until it unwinds.
    pub fn naming_its_place(
        describe: impl Fn(Option<&Section>) -> String + Send + Sync + 'static,
    ) -> Self {
        Self::with_cause(Cause::Failure(Arc::new(describe)))
    }

    pub(crate) fn carrying(mut self, payload: SharedRoot) -> Self {
        self.0.payload = Some(payload);
        self
    }

    pub(crate) fn carried(&self) -> Option<&SharedRoot> {
        self.0.payload.as_ref()
    }

    /// The same failure in other words. A request to exit stays as it is.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        if self.exit_status().is_none() {
            self.0.cause = Self::new(message).0.cause;
        }
        self
    }

    /// The program's request to end with this status.
    pub fn exit(status: i32) -> Self {
        Self::with_cause(Cause::Exit(status))
    }

    fn with_cause(cause: Cause) -> Self {
        Self(Box::new(Details {
            cause,
            payload: None,
            place: None,
            stack: Vec::new(),
            omitted: 0,
            has_surfaced: false,
        }))
    }

    /// Gives an error a place that is no node, such as that of a syntax error.
    #[must_use]
    pub fn at(mut self, section: Section) -> Self {
        self.0.stack.push(StackEntry {
            function: "".into(),
            section: Some(section),
            is_internal: false,
        });
        self
    }

    /// The status, if this is a request to exit.
    pub fn exit_status(&self) -> Option<i32> {
        if let Cause::Exit(status) = self.0.cause { Some(status) } else { None }
    }

    /// The functions that it has left so far, innermost first. An entry from
    /// [`GuestError::at`] has an empty name.
    pub fn stack(&self) -> &[StackEntry] {
        &self.0.stack
    }

    /// How many more functions it has left than [`GuestError::stack`] has room for.
    pub fn omitted_entries(&self) -> usize {
        self.0.omitted
    }

    /// Whether it is a failure that has not passed a node of the program yet.
    pub(crate) fn is_news(&self) -> bool {
        !self.0.has_surfaced && self.exit_status().is_none()
    }

    pub(crate) fn pass_node(&mut self, section: Option<&Section>) {
        self.0.has_surfaced |= section.is_some();
        if self.0.place.is_none() {
            self.0.place = section.cloned();
        }
    }

    pub(crate) fn leave_function(&mut self, function: &Signature) {
        let section = self.0.place.take();
        if self.0.stack.len() < MOST_STACK_ENTRIES {
            let (name, is_internal) = (Arc::clone(&function.name), function.is_internal());
            self.0.stack.push(StackEntry { function: name, section, is_internal });
        } else {
            self.0.omitted += 1;
        }
    }
}

/// The message alone.
impl fmt::Display for GuestError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = self.0.stack.first().map_or(&self.0.place, |entry| &entry.section);
        match &self.0.cause {
            Cause::Failure(describe) => out.write_str(&describe(origin.as_ref())),
            Cause::Exit(status) => write!(out, "Exit was called with exit code {status}."),
        }
    }
}

impl fmt::Debug for GuestError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for GuestError {}

impl From<Exhausted> for GuestError {
    #[cold]
    fn from(limit: Exhausted) -> Self {
        Self::new(format!("Resource exhausted: {limit}"))
    }
}
