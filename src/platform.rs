//! All of the binary that depends on the operating system: its signals.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Makes a write past the limit on a file's size an error to report. Unix would end the process.
pub(crate) fn survive_file_size_limit() {
    // If this fails, the limit only does what it always did.
    #[cfg(unix)]
    drop(flag::register(signal_hook::consts::SIGXFSZ, Arc::default()));
}

/// Puts off the signals that ask the process to end, until it is dropped.
pub(crate) struct HeldSignals {
    /// The number of the one that came, or 0.
    pending: Arc<AtomicUsize>,
    is_released: Arc<AtomicBool>,
}

impl HeldSignals {
    pub(crate) fn hold() -> io::Result<Self> {
        let held = Self { pending: Arc::default(), is_released: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, Arc::clone(&held.is_released))?;
            flag::register_usize(signal, Arc::clone(&held.pending), signal as usize)?;
        }
        Ok(held)
    }

    pub(crate) fn pending(&self) -> Option<c_int> {
        Some(self.pending.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        self.is_released.store(true, Ordering::SeqCst);
        if let Some(signal) = self.pending() {
            // A shell stops its script only if the command died of the signal itself.
            _ = low_level::emulate_default_handler(signal);
        }
    }
}
