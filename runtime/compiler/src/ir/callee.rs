//! What a call calls.

use std::sync::Arc;

use seaglass_heap::Kinds;

/// Something that compiled code calls, with the signature [`Entry`](crate::Entry).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    /// Its name, for people.
    pub name: Arc<str>,
    /// Where its code is.
    pub address: CalleeAddress,
    /// A word that it is passed along with the arguments.
    pub data: usize,
    /// What it can do.
    pub effects: Effects,
    /// The kinds that it can return, or `None` for a machine word.
    pub result: Option<Kinds>,
}

/// Where the code of a [`Callee`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CalleeAddress {
    /// A function of the runtime, at this address.
    Runtime(usize),
    /// A guest function. The word at this address says where its code is now.
    Guest(usize),
    /// The runtime's function for calling an unknown guest function, at this address.
    /// It takes its arguments in memory, however few they are.
    Dispatcher(usize),
}

/// What a call can do, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Effects {
    /// It may read objects, allocate and fail, but calling it twice does no harm.
    Pure,
    /// It may also change objects or the outside world.
    Writes,
    /// It may also run guest code, invalidate code, or look at its callers' frames.
    Reenters,
}

/// The usual case of a runtime function, which compiled code can do without calling it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shortcut {
    /// The function gives what [`Object::get_by`](seaglass_heap::Object::get_by) finds for (object, key).
    /// The first is known to have the kind `OBJECT`.
    ReadByKey,
    /// It does [`Object::set_by`](seaglass_heap::Object::set_by) with (object, key, value), and gives the value.
    WriteByKey,
    /// It says whether (x, y), which are known to be strings, have the same content.
    EqualTexts,
}
