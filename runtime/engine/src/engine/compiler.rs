//! The interpreter's way to the JIT. Compiled code calls the interpreter, so the JIT lies above it.

use std::rc::Rc;

use super::{CallTarget, Engine, Unit};
use crate::code_slot::CodeSlot;

/// Makes machine code, and installs it. The state of a [`CodeSlot`] says what has come of that.
pub(crate) trait Compiler {
    /// Begins on something that has become hot. It waits for the code if the options say so.
    fn compile(&self, engine: &Engine, target: &Rc<CallTarget>, unit: Unit<'_>);

    /// Installs whatever has been finished, since `awaited` is wanted again.
    fn poll(&self, engine: &Engine, awaited: &CodeSlot);

    /// How many compilations have begun, whatever came of them.
    fn compilations_started(&self) -> u32;

    /// Finishes what someone is waiting to see.
    fn shut_down(&self, engine: &Engine);
}
