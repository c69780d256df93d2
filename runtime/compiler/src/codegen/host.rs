//! Cranelift for this processor, and memory that can run what it makes.

use std::fmt::Display;
use std::sync::LazyLock;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Function, Signature};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, Final, MachBufferFinalized};
use memmap2::{Mmap, MmapMut};

use crate::Bailout;
use crate::linkage::{ARGUMENT_REGISTERS, FIXED_WORDS};

pub(super) fn failed(error: impl Display) -> Bailout {
    Bailout::new(format!("No machine code: {error}"))
}

pub(super) fn isa() -> Result<&'static dyn TargetIsa, Bailout> {
    static HOST: LazyLock<Result<OwnedTargetIsa, Bailout>> = LazyLock::new(|| {
        let mut flags = settings::builder();
        for (name, value) in
            [("opt_level", "none"), ("enable_verifier", "false"), ("unwind_info", "false")]
        {
            flags.set(name, value).map_err(failed)?;
        }
        let builder = cranelift_native::builder().map_err(failed)?;
        builder.finish(settings::Flags::new(flags)).map_err(failed)
    });
    HOST.as_deref().map_err(Bailout::clone)
}

/// That of an [`Entry`](crate::Entry).
pub(super) fn entry_signature(isa: &dyn TargetIsa) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); FIXED_WORDS + ARGUMENT_REGISTERS],
        returns: vec![AbiParam::new(I64)],
        call_conv: isa.default_call_conv(),
    }
}

/// The function as executable code, and what `read` makes of Cranelift's notes on it.
pub(super) fn assemble<T>(
    function: Function,
    read: impl FnOnce(&MachBufferFinalized<Final>) -> T,
) -> Result<(Mmap, T), Bailout> {
    let mut context = Context::for_function(function);
    let compiled = context.compile(isa()?, &mut ControlPlane::default());
    let compiled = compiled.map_err(|error| failed(error.inner))?;
    if !compiled.buffer.relocs().is_empty() {
        return Err(failed("this processor lacks an instruction that the code needs"));
    }
    let mut memory = MmapMut::map_anon(compiled.code_buffer().len()).map_err(failed)?;
    memory.copy_from_slice(compiled.code_buffer());
    Ok((memory.make_exec().map_err(failed)?, read(&compiled.buffer)))
}
