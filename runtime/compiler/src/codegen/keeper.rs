//! The one piece of code that all compilations share. It makes a call and keeps every register.
//!
//! It is passed the address of the words `| code | record | data | arguments ... |`, and leaves the
//! result in the first.

use std::sync::LazyLock;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self as clif, AbiParam, InstBuilder, MemFlagsData, Signature, UserFuncName,
};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use seaglass_heap::layout::WORD;

use super::host;
use super::memory::Executable;
use crate::Bailout;

pub(super) fn signature() -> Signature {
    Signature { params: vec![AbiParam::new(I64)], ..Signature::new(CallConv::PreserveAll) }
}

pub(super) fn address() -> Result<usize, Bailout> {
    static CODE: LazyLock<Result<Executable, Bailout>> = LazyLock::new(generate);
    CODE.as_ref().map(|code| code.bytes().as_ptr().expose_provenance()).map_err(Bailout::clone)
}

fn generate() -> Result<Executable, Bailout> {
    let isa = host::isa()?;
    let mut function = clif::Function::with_name_signature(UserFuncName::default(), signature());
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut context);
    let block = builder.create_block();
    builder.append_block_params_for_function_params(block);
    builder.switch_to_block(block);

    let (words, entry) = (builder.block_params(block)[0], host::entry_signature(isa));
    let load =
        |index| builder.ins().load(I64, MemFlagsData::trusted(), words, (index * WORD) as i32);
    let loaded: Vec<clif::Value> = (0..=entry.params.len()).map(load).collect();
    let entry = builder.import_signature(entry);
    let call = builder.ins().call_indirect(entry, loaded[0], &loaded[1..]);
    let result = builder.inst_results(call)[0];
    builder.ins().store(MemFlagsData::trusted(), result, words, 0);
    builder.ins().return_(&[]);

    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    host::assemble(function, |_| ()).map(|(code, ())| code)
}
