//! A compilation's machine code, from the `.cfg` file beside its dump.
//!
//! [`MachineCode`] is a handle, and an [`Assembly`] is the code, or the LIR of one stage, as lines
//! to read. Blocks are exact. Nodes are exact in our own runtime's code, and inferred in Graal's.

mod arrow_cell;
mod arrows;
mod assembly;
mod decode;
mod disassemble;
mod labels;
mod lir;
mod nodes;
mod spans;
mod text;
mod time;

use seaglass_formats::Error;

pub use self::arrow_cell::ArrowCell;
pub use self::assembly::{Assembly, Line, LineKind};
pub use self::text::Columns;
pub use self::time::NodeTime;
use crate::Analysis;
use crate::compilations::GraphRef;
pub use crate::compilations::machine_code::MachineCode;

/// How to get machine code, for whoever has none.
pub const NO_MACHINE_CODE_ADVICE: &str = "record the run with `seaglass record --machine-code`, or \
    dump with -Djdk.graal.PrintBackendCFG=true (-Dgraal.… before GraalVM 24), and keep each .cfg \
    file beside its dump. IGV's XML never holds any";

impl MachineCode {
    /// Disassembles it. The lines' nodes are those of `shown`, which may be any phase of its
    /// compilation, and by default is the last.
    pub fn assembly(&self, shown: Option<&Analysis>) -> Result<Assembly, Error> {
        self.completed(disassemble::read(self)?, shown)
    }

    /// The same for the LIR after one of its [stages](seaglass_formats::CodeUnit::stages).
    pub fn lir(&self, stage: usize, shown: Option<&Analysis>) -> Result<Assembly, Error> {
        self.completed(lir::read(self, stage)?, shown)
    }

    fn completed(
        &self,
        mut assembly: Assembly,
        shown: Option<&Analysis>,
    ) -> Result<Assembly, Error> {
        if let Some(last) = self.last_phase().map(GraphRef::load).transpose()? {
            nodes::tie(&mut assembly.lines, &last, shown.unwrap_or(&last));
        }
        Ok(assembly)
    }
}
