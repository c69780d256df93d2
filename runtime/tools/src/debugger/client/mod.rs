//! What the two protocols share: a client's connection, its requests, and what it is shown.

pub(super) mod connection;
pub(super) mod inspection;
pub(super) mod request;

use seaglass_engine::{Source, file_uri};

use super::{Debugger, Notice, Reason, Resume};

/// Sends a piece of the program's output to a client.
pub(super) type Printer = Box<dyn Fn(&str) + Send>;

/// One client's conversation, in its protocol.
pub(crate) trait Client {
    /// Answers a message.
    fn receive(&mut self, debugger: &Debugger<'_>, message: &[u8]) -> Option<Order>;

    /// Reports a halt, unless the client has not asked to hear of any.
    fn report_halt(&mut self, debugger: &Debugger<'_>, reason: Reason) -> bool;

    fn report_resumption(&mut self);

    fn report_notice(&mut self, debugger: &Debugger<'_>, notice: Notice);

    fn report_exit(&mut self, status: i32);

    /// How to send it the program's output, if it wants that.
    fn printer(&self) -> Option<Printer>;
}

/// What a message means for the program.
pub(crate) enum Order {
    /// The client is ready, and may have a wish of its own about halting on entry.
    Start {
        halts: Option<bool>,
    },
    Resume(Resume),
}

/// A `file:` URL, or the name of a source that has no file.
pub(super) fn url(source: &Source) -> String {
    source.path().map_or_else(|| source.name().to_owned(), file_uri)
}
