//! All of the engine that depends on the operating system: stopping a thread wherever it is, and
//! reading its registers.

/// Where a thread was stopped.
#[derive(Clone, Copy)]
pub(super) struct Registers {
    pub(super) instruction: usize,
    pub(super) stack: usize,
    pub(super) frame: usize,
    /// Where a call leaves its return address, on a processor that does not push it.
    #[cfg(target_arch = "aarch64")]
    pub(super) link: usize,
}

pub(super) use self::threads::Thread;

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod threads {
    use std::ffi::{c_int, c_void};

    use std::sync::atomic::{AtomicPtr, Ordering};
    use std::time::{Duration, Instant};
    use std::{io, mem, ptr, thread};

    use super::Registers;

    type Look<'a> = &'a mut (dyn FnMut(Registers) + Send);

    /// A thread that is running has answered by then. Waiting costs both threads less than being woken.
    const PATIENCE: Duration = Duration::from_micros(60);
    const LONGEST_NAP: Duration = Duration::from_millis(2);

    thread_local! {
        /// The `Look` that the signal is to serve. The handler clears it when it has.
        static REQUEST: AtomicPtr<c_void> = const { AtomicPtr::new(ptr::null_mut()) };
    }

    /// A thread that others can stop.
    pub(in crate::native) struct Thread {
        id: libc::pthread_t,
        request: *const AtomicPtr<c_void>,
    }

    // SAFETY: the id is only a name, and the request is atomic.
    unsafe impl Send for Thread {}

    impl Thread {
        /// The running thread. From now on the process handles `SIGPROF`.
        pub(in crate::native) fn current() -> io::Result<Self> {
            // SAFETY: zeros are a valid action and a valid set, and the handler has the signature
            // that `SA_SIGINFO` asks for.
            unsafe {
                let mut action: libc::sigaction = mem::zeroed();
                action.sa_sigaction = (on_signal as *const ()).expose_provenance();
                action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                if libc::sigaction(libc::SIGPROF, &action, ptr::null_mut()) != 0 {
                    return Err(io::Error::last_os_error());
                }
                let mut signals: libc::sigset_t = mem::zeroed();
                libc::sigaddset(&mut signals, libc::SIGPROF);
                libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, ptr::null_mut());
                let request = REQUEST.with(ptr::from_ref);
                Ok(Self { id: libc::pthread_self(), request })
            }
        }

        /// Has the thread run `look` between any two of its instructions, and waits for that.
        ///
        /// # Safety
        /// The thread must be alive, and not be looked at by another. `look` must not allocate,
        /// lock or panic.
        pub(in crate::native) unsafe fn look(&self, mut look: Look<'_>) {
            // SAFETY: the thread's variables live as long as it does.
            let request = unsafe { &*self.request };
            request.store((&raw mut look).cast(), Ordering::Release);
            // SAFETY: the thread is alive, so this cannot fail.
            unsafe { libc::pthread_kill(self.id, libc::SIGPROF) };
            let start = Instant::now();
            while !request.load(Ordering::Acquire).is_null() {
                match start.elapsed() {
                    waited if waited < PATIENCE => thread::yield_now(),
                    waited => thread::sleep(waited.min(LONGEST_NAP)),
                }
            }
        }
    }

    extern "C" fn on_signal(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
        REQUEST.with(|request| {
            let wanted = request.load(Ordering::Acquire).cast::<Look<'_>>();
            // SAFETY: `Thread::look` keeps its request alive and untouched until this is cleared.
            if let Some(look) = unsafe { wanted.as_mut() } {
                // SAFETY: the system passes the context that the signal interrupted.
                look(unsafe { registers(context.cast()) });

                request.store(ptr::null_mut(), Ordering::Release);
            }
        });
    }

    /// # Safety
    /// `context` must be a signal's.
    unsafe fn registers(context: *const libc::ucontext_t) -> Registers {
        // SAFETY: such a context holds the registers, or points to them.
        let saved = unsafe {
            cfg_select! {
                target_os = "linux" => &(*context).uc_mcontext,
                _ => &(*(*context).uc_mcontext).__ss,
            }
        };
        let [instruction, stack, frame] = cfg_select! {
            all(target_os = "linux", target_arch = "x86_64") => {
                [libc::REG_RIP, libc::REG_RSP, libc::REG_RBP].map(|name| saved.gregs[name as usize])
            }
            target_os = "linux" => [saved.pc, saved.sp, saved.regs[29]],
            target_arch = "x86_64" => [saved.__rip, saved.__rsp, saved.__rbp],
            _ => [saved.__pc, saved.__sp, saved.__fp],
        };
        Registers {
            instruction: instruction as usize,
            stack: stack as usize,
            frame: frame as usize,
            #[cfg(all(target_os = "linux", target_arch = "aarch64"))]
            link: saved.regs[30] as usize,
            #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
            link: saved.__lr as usize,
        }
    }
}

#[cfg(all(windows, target_arch = "x86_64"))]
mod threads {
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::{io, mem};

    use windows_sys::Win32::System::Diagnostics::Debug::{
        CONTEXT, CONTEXT_CONTROL_AMD64, CONTEXT_INTEGER_AMD64, GetThreadContext,
    };
    use windows_sys::Win32::System::Threading::{
        GetCurrentThreadId, OpenThread, ResumeThread, SuspendThread, THREAD_GET_CONTEXT,
        THREAD_SUSPEND_RESUME,
    };

    use super::Registers;

    /// The system needs more alignment than the declaration has.
    #[repr(C, align(16))]
    struct Context(CONTEXT);

    /// A thread that others can stop.
    pub(in crate::native) struct Thread(OwnedHandle);

    impl Thread {
        /// The running thread.
        pub(in crate::native) fn current() -> io::Result<Self> {
            // SAFETY: a handle that is not null is new, and ours to close.
            unsafe {
                match OpenThread(
                    THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT,
                    0,
                    GetCurrentThreadId(),
                ) {
                    handle if handle.is_null() => Err(io::Error::last_os_error()),
                    handle => Ok(Self(OwnedHandle::from_raw_handle(handle))),
                }
            }
        }

        /// Runs `look` while the thread stands still between any two of its instructions.
        ///
        /// # Safety
        /// The thread must not be looked at by another. `look` must not allocate, lock or panic.
        pub(in crate::native) unsafe fn look(&self, look: &mut (dyn FnMut(Registers) + Send)) {
            let thread = self.0.as_raw_handle();
            // SAFETY: zeros are a valid context. Asking for it waits until the thread has really stopped.
            unsafe {
                let mut context: Context = mem::zeroed();
                context.0.ContextFlags = CONTEXT_CONTROL_AMD64 | CONTEXT_INTEGER_AMD64;
                if SuspendThread(thread) == u32::MAX {
                    return;
                }
                if GetThreadContext(thread, &raw mut context.0) != 0 {
                    let [instruction, stack, frame] =
                        [context.0.Rip, context.0.Rsp, context.0.Rbp].map(|word| word as usize);
                    look(Registers { instruction, stack, frame });
                }
                ResumeThread(thread);
            }
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos", all(windows, target_arch = "x86_64"))))]
mod threads {
    use std::io;

    /// No thread can be stopped here.
    pub(in crate::native) enum Thread {}

    impl Thread {
        pub(in crate::native) fn current() -> io::Result<Self> {
            Err(io::Error::new(
                io::ErrorKind::Unsupported,
                "sampling needs Linux, macOS, or Windows on x86-64",
            ))
        }

        /// # Safety
        /// There is no thread to call it on.
        pub(in crate::native) unsafe fn look(&self, _: &mut (dyn FnMut(super::Registers) + Send)) {
            match *self {}
        }
    }
}
