//! How compiled code is called, and what it calls.

use std::sync::Arc;

use seaglass_heap::Value;
use seaglass_heap::layout::Allocator;

use crate::ir::Callee;

/// The words of a record, and the parameters of an entry, that come before the values.
pub(crate) const FIXED_WORDS: usize = 2;

/// How many arguments are passed in registers. A function that takes more gets the address of an
/// array of them all in place of the first.
pub const ARGUMENT_REGISTERS: usize = 4;

/// The signature of compiled code and of all that it calls: the caller's record, the callee's
/// [`Callee::data`], and the arguments. The result may be [`Value::UNWIND`].
pub type Entry = unsafe extern "C" fn(*const u64, usize, Value, Value, Value, Value) -> Value;

/// What compiled code needs from the runtime that it will run in.
#[derive(Clone, Debug)]
pub struct Linkage {
    /// What the code adds to a site's index to make the first word of its record.
    pub record_tag: u64,
    /// The address of the word that the stack pointer must stay above.
    pub stack_limit: usize,
    /// For inline allocation.
    pub allocator: Allocator,
    /// Takes over from the record that it is passed, and returns the function's result.
    pub deoptimize: Arc<Callee>,
    /// Returns the address of a free object cell, or if its data word is made a size in bytes, of a
    /// free cell for a record of that size.
    pub allocate: Arc<Callee>,
    /// Makes room for one more field in the object that it is passed.
    pub reserve_field: Arc<Callee>,
    /// Returns null, unless a guard should fail for a test.
    pub force_failure: Arc<Callee>,
}
