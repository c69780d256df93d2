//! Memory that holds machine code. It can never be written and run by one thread at once.
//!
//! The compiler's thread writes the code and the program's thread runs it. On AArch64 that takes more
//! than a change of protection: the caches have to be flushed, and each core has to drop the
//! instructions that it has already fetched.

#![expect(unsafe_code, reason = "making memory executable takes calls of the system")]

pub(super) use self::system::Executable;

#[cfg(not(target_os = "macos"))]
mod system {
    use std::io;

    use memmap2::{Mmap, MmapMut};
    use wasmtime_internal_jit_icache_coherence as caches;

    pub(in crate::codegen) struct Executable(Mmap);

    impl Executable {
        pub(in crate::codegen) fn new(code: &[u8]) -> io::Result<Self> {
            let mut memory = MmapMut::map_anon(code.len())?;
            memory.copy_from_slice(code);
            // SAFETY: these are the bytes that have just been written.
            unsafe { caches::clear_cache(memory.as_ptr().cast(), memory.len()) }
                .map_err(io::Error::other)?;
            let memory = memory.make_exec()?;
            caches::pipeline_flush_mt().map_err(io::Error::other)?;
            Ok(Self(memory))
        }

        pub(in crate::codegen) fn bytes(&self) -> &[u8] {
            &self.0
        }
    }
}

/// The steps are those of Apple's "Porting just-in-time compilers to Apple silicon".
#[cfg(target_os = "macos")]
mod system {
    use std::ffi::c_void;
    use std::{io, ptr, slice};

    unsafe extern "C" {
        fn sys_icache_invalidate(start: *mut c_void, length: usize);
    }

    pub(in crate::codegen) struct Executable {
        address: usize,
        length: usize,
    }

    impl Executable {
        pub(in crate::codegen) fn new(code: &[u8]) -> io::Result<Self> {
            let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
            let kind = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
            // SAFETY: the mapping is new and as long as the code. While this thread may write to such
            // mappings it runs none, and other threads keep their own permission.
            unsafe {
                let start = libc::mmap(ptr::null_mut(), code.len(), access, kind, -1, 0);
                if start == libc::MAP_FAILED {
                    return Err(io::Error::last_os_error());
                }
                libc::pthread_jit_write_protect_np(0);
                start.cast::<u8>().copy_from_nonoverlapping(code.as_ptr(), code.len());
                libc::pthread_jit_write_protect_np(1);
                sys_icache_invalidate(start, code.len());
                Ok(Self { address: start.expose_provenance(), length: code.len() })
            }
        }

        pub(in crate::codegen) fn bytes(&self) -> &[u8] {
            // SAFETY: `new` has written that many, and they stay mapped until this is dropped.
            unsafe {
                slice::from_raw_parts(ptr::with_exposed_provenance(self.address), self.length)
            }
        }
    }

    impl Drop for Executable {
        fn drop(&mut self) {
            // SAFETY: this is what `new` has mapped.
            unsafe { libc::munmap(ptr::with_exposed_provenance_mut(self.address), self.length) };
        }
    }
}
