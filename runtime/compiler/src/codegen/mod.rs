//! Machine code for a lowered, scheduled graph.
//!
//! Cranelift selects instructions and allocates registers, with its own optimiser off, so the
//! graph that was dumped is the code that runs. Every address is a constant in the code, which
//! therefore needs no relocation.
//!
//! Each activation has a *record* in its native frame:
//!
//! ```text
//! | Linkage::record_tag + site | the caller's record | reserved words ... | the site's values ... |
//! ```
//!
//! It is filled in before a call that may look at its callers, and before leaving for the
//! interpreter. The [`Site`] says how to make interpreter frames of it.

mod calls;
mod emit;
mod expressions;
mod floats;
mod host;
mod keeper;
mod memory;
mod records;
mod refutation;
mod shapes;
mod site;
mod spans;

use std::ops::Range;

use self::memory::Executable;
pub use self::records::{Records, Stores};
pub use self::refutation::Refutation;
pub use self::site::{FrameLayout, Site, Source};
use self::spans::Tables;
pub use self::spans::{JumpTable, Span};
use crate::ir::{Graph, PositionId};
use crate::phases::lower::Lowered;
use crate::{Bailout, Linkage, Schedule, Settings};

/// Executable machine code. Dropping it frees it.
pub struct Code {
    memory: Executable,
    sites: Vec<Site>,
    tables: Tables,
}

impl Code {
    /// The address of its [`Entry`](crate::linkage::Entry).
    pub fn address(&self) -> usize {
        self.bytes().as_ptr().expose_provenance()
    }

    /// The instructions.
    pub fn bytes(&self) -> &[u8] {
        self.memory.bytes()
    }

    /// The places where it can hand over to the interpreter.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// Where the instructions came from, each from its offset until the next. What comes before
    /// the first sets up the frame.
    pub fn origins(&self) -> &[(u32, PositionId)] {
        &self.tables.origins
    }

    /// The instructions of each node, in order. The prologue is in none, and nor are the moves with
    /// which the register allocator starts a block.
    pub fn spans(&self) -> &[Span] {
        &self.tables.spans
    }

    /// Where there are tables of jumps among the instructions. Each entry has four bytes, and holds
    /// its target's distance from the table's start.
    pub fn jump_tables(&self) -> &[JumpTable] {
        &self.tables.jump_tables
    }

    /// The instructions in which every way out to the interpreter ends, if there is one.
    pub fn hand_over(&self) -> Option<Range<u32>> {
        self.tables.hand_over.clone()
    }

    /// For each of its [`sites`](Self::sites) that is a call, an offset within that instruction.
    pub fn calls(&self) -> &[Option<u32>] {
        &self.tables.calls
    }
}

pub(crate) fn generate(
    graph: &Graph,
    schedule: &Schedule,
    lowered: &Lowered,
    records: Records,
    linkage: &Linkage,
    settings: &Settings,
) -> Result<Code, Bailout> {
    let isa = host::isa()?;
    let (function, sites) =
        emit::emit(graph, schedule, records, linkage, settings, keeper::address()?, isa);
    if settings.verify {
        cranelift_codegen::verify_function(&function, isa).map_err(host::failed)?;
    }
    let (memory, tables) =
        host::assemble(function, |code| Tables::read(code, graph, schedule, lowered, &sites))?;
    Ok(Code { memory, sites, tables })
}
