//! Cranelift for this processor.

use std::fmt::Display;
use std::sync::LazyLock;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Function, Signature};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, Final, MachBufferFinalized};

use super::memory::Executable;
use crate::Bailout;
use crate::linkage::{ARGUMENT_REGISTERS, FIXED_WORDS};

pub(super) fn failed(error: impl Display) -> Bailout {
    Bailout::new(format!("No machine code: {error}"))
}

pub(super) fn isa() -> Result<&'static dyn TargetIsa, Bailout> {
    static HOST: LazyLock<Result<OwnedTargetIsa, Bailout>> = LazyLock::new(|| {
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", "none"),
            ("enable_verifier", "false"),
            ("unwind_info", "false"),
            // Windows grows a stack only page by page, so a larger frame has to touch each.
            ("enable_probestack", if cfg!(windows) { "true" } else { "false" }),
            ("probestack_strategy", "inline"),
        ] {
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
) -> Result<(Executable, T), Bailout> {
    let mut context = Context::for_function(function);
    let compiled = context.compile(isa()?, &mut ControlPlane::default());
    let compiled = compiled.map_err(|error| failed(error.inner))?;
    if !compiled.buffer.relocs().is_empty() {
        return Err(failed("this processor lacks an instruction that the code needs"));
    }
    Ok((Executable::new(compiled.code_buffer()).map_err(failed)?, read(&compiled.buffer)))
}
