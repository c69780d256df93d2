//! What a sampler sees.

use std::sync::Arc;

use crate::Signature;

/// The guest stack at one moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The active calls, innermost first. A call that was inlined has a frame like any other.
    pub frames: Vec<SampledFrame>,
    /// Whether there were more calls than the sampler keeps, so that the outermost are missing.
    pub is_cut: bool,
    /// What the engine was doing for the innermost.
    pub activity: Activity,
    /// If the innermost is compiled: the number of its compilation, and an offset within the
    /// instruction that was next to run, or that had called the runtime.
    pub instruction: Option<(u32, u32)>,
    /// How many periods have gone without a sample since the last one, as on a busy machine.
    pub missed: u32,
}

/// One active call in a [`Sample`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SampledFrame {
    /// Its function. The copies that splitting makes share one.
    pub function: Arc<Signature>,
    /// Whether it was running as machine code.
    pub is_compiled: bool,
}

/// What the program's thread spends time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// The program.
    Running,
    /// Collecting garbage.
    Collecting,
    /// Partial evaluation, or waiting for the compiler's thread.
    Compiling,
}
