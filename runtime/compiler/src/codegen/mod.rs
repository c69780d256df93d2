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

mod emit;
mod expressions;
mod refutation;
mod site;

use std::sync::{Arc, LazyLock};

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use memmap2::{Mmap, MmapMut};
use seaglass_heap::Value;
use seaglass_heap::layout::Allocator;

pub(crate) use self::emit::FIXED_WORDS;
pub use self::refutation::Refutation;
pub use self::site::{FrameLayout, Site, Source};
use crate::ir::{Callee, Graph};
use crate::{Bailout, Schedule};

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
    /// Returns the address of a free object cell.
    pub allocate: Arc<Callee>,
    /// Makes room for one more field in the object that it is passed.
    pub reserve_field: Arc<Callee>,
    /// Returns null, unless a guard should fail for a test.
    pub force_failure: Arc<Callee>,
}

/// Executable machine code. Dropping it frees it.
pub struct Code {
    memory: Mmap,
    sites: Vec<Site>,
}

impl Code {
    /// The address of its [`Entry`].
    pub fn address(&self) -> usize {
        self.memory.as_ptr().expose_provenance()
    }

    /// The instructions.
    pub fn bytes(&self) -> &[u8] {
        &self.memory
    }

    /// The places where it can hand over to the interpreter.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }
}

static HOST: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    for (name, value) in
        [("opt_level", "none"), ("enable_verifier", "false"), ("unwind_info", "false")]
    {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift_native::builder()?
        .finish(settings::Flags::new(flags))
        .map_err(|error| error.to_string())
});

pub(crate) fn generate(
    graph: &Graph,
    schedule: &Schedule,
    linkage: &Linkage,
    verify: bool,
) -> Result<Code, Bailout> {
    let failed = |error: &dyn std::fmt::Display| Bailout::new(format!("No machine code: {error}"));
    let isa = &**HOST.as_ref().map_err(|error| failed(error))?;
    let (function, sites) = emit::emit(graph, schedule, linkage, isa);
    if verify {
        cranelift_codegen::verify_function(&function, isa).map_err(|error| failed(&error))?;
    }
    let mut context = Context::for_function(function);
    let compiled =
        context.compile(isa, &mut ControlPlane::default()).map_err(|error| failed(&error.inner))?;
    let mut memory =
        MmapMut::map_anon(compiled.code_buffer().len()).map_err(|error| failed(&error))?;
    memory.copy_from_slice(compiled.code_buffer());
    Ok(Code { memory: memory.make_exec().map_err(|error| failed(&error))?, sites })
}
