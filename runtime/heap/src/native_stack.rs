//! The runtime's only code that depends on the processor: reading the stack and the registers.

use std::arch::asm;

use crate::layout::WORD;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!(
    "the runtime needs x86-64 or AArch64: build with `--no-default-features --features gui`"
);

/// The address of the top of the native stack, which grows downwards.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer: usize;
    // SAFETY: this only copies a register.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    pointer
}

/// Calls `visit` with every word that the callers hold in a register, or on the stack below `base`.
#[inline(never)]
pub(crate) fn scan(base: usize, mut visit: impl FnMut(usize)) {
    let mut registers = [0_usize; 28];
    // SAFETY: this writes the registers that calls preserve into `registers`, which has room.
    // Any of them that this function has used is already saved in its frame. Those for floats count
    // too, since a compiler may keep any word there.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12", "mov [rax + 24], r13",
            "mov [rax + 32], r14", "mov [rax + 40], r15", "mov [rax + 48], rsi", "mov [rax + 56], rdi",
            in("rax") registers.as_mut_ptr(),
        );
        #[cfg(all(target_arch = "x86_64", windows))]
        asm!(
            "movups [rax], xmm6", "movups [rax + 16], xmm7", "movups [rax + 32], xmm8",
            "movups [rax + 48], xmm9", "movups [rax + 64], xmm10", "movups [rax + 80], xmm11",
            "movups [rax + 96], xmm12", "movups [rax + 112], xmm13", "movups [rax + 128], xmm14",
            "movups [rax + 144], xmm15",
            in("rax") registers.as_mut_ptr().add(8),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]", "stp x27, x28, [x0, 64]", "str x29, [x0, 80]",
            "stp d8, d9, [x0, 96]", "stp d10, d11, [x0, 112]", "stp d12, d13, [x0, 128]",
            "stp d14, d15, [x0, 144]",
            in("x0") registers.as_mut_ptr(),
        );
    }
    registers.into_iter().for_each(&mut visit);
    for address in (stack_pointer()..base).step_by(WORD) {
        visit(read_stack_word(address));
    }
}

/// Reads in assembly, because to Rust much of a stack is uninitialised or someone else's.
#[inline]
fn read_stack_word(address: usize) -> usize {
    let word: usize;
    // SAFETY: the address lies between this thread's stack pointer and one of its frames.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, [{}]", out(reg) word, in(reg) address, options(readonly, nostack));
        #[cfg(target_arch = "aarch64")]
        asm!("ldr {}, [{}]", out(reg) word, in(reg) address, options(readonly, nostack));
    }
    word
}
