//! All of the binary that depends on the operating system: signals, and links to folders.

use std::ffi::c_int;
use std::io;
use std::path::Path;
use std::process::{Child, ExitCode, ExitStatus};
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
        Self::hold_these(&[SIGINT, SIGTERM])
    }

    /// Also those that a terminal sends to a whole job, and that a child may answer in its own way.
    pub(crate) fn hold_for_child() -> io::Result<Self> {
        cfg_select! {
            unix => {
                use signal_hook::consts::{SIGHUP, SIGQUIT};
                Self::hold_these(&[SIGINT, SIGTERM, SIGHUP, SIGQUIT])
            }
            _ => Self::hold(),
        }
    }

    fn hold_these(signals: &[c_int]) -> io::Result<Self> {
        let held = Self { pending: Arc::default(), is_released: Arc::default() };
        for &signal in signals.iter().filter(|&&signal| !is_ignored(signal)) {
            flag::register_conditional_default(signal, Arc::clone(&held.is_released))?;
            flag::register_usize(signal, Arc::clone(&held.pending), signal as usize)?;
        }
        Ok(held)
    }

    pub(crate) fn pending(&self) -> Option<c_int> {
        Some(self.pending.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
    }

    /// Lets the signal that came end the process, after `work`. A second one ends it at once.
    #[cfg(feature = "runtime")]
    pub(crate) fn end_after(self, work: impl FnOnce()) {
        self.is_released.store(true, Ordering::SeqCst);
        work();
    }

    /// The signal that came, which will then not end the process.
    pub(crate) fn take(&self) -> Option<c_int> {
        Some(self.pending.swap(0, Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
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

/// Whether the process was started to ignore it, as by `nohup`. A handler would end that, for
/// children too. Only Linux tells without `unsafe`.
fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Whether a child has had this signal too, because it comes from the keys of their terminal.
pub(crate) fn is_from_keyboard(signal: c_int) -> bool {
    cfg_select! {
        unix => {
            let group = rustix::process::getpgrp();
            let is_in_front = |terminal| rustix::termios::tcgetpgrp(terminal) == Ok(group);
            [SIGINT, signal_hook::consts::SIGQUIT].contains(&signal)
                && std::fs::File::open("/dev/tty").is_ok_and(is_in_front)
        }
        _ => signal == SIGINT,
    }
}

/// Sends a child a signal. Where there are none to send, it is ended.
pub(crate) fn pass_on(signal: c_int, child: &mut Child) {
    cfg_select! {
        unix => {
            use rustix::process::{Pid, Signal, kill_process};
            if let Some(signal) = Signal::from_named_raw(signal) {
                _ = kill_process(Pid::from_child(child), signal);
            }
        }
        _ => drop((signal, child.kill())),
    }
}

/// The signal that ended a process.
pub(crate) fn signal_of(status: ExitStatus) -> Option<c_int> {
    cfg_select! {
        unix => std::os::unix::process::ExitStatusExt::signal(&status),
        _ => status.code().and(None),
    }
}

/// Ends as a child did. A shell reads both a signal and 128 plus its number as that number.
pub(crate) fn exit_as(status: ExitStatus) -> ExitCode {
    if let Some(signal @ (SIGINT | SIGTERM)) = signal_of(status) {
        _ = low_level::emulate_default_handler(signal);
    }
    let code = status.code().or(signal_of(status).map(|signal| 128 + signal)).unwrap_or(1);
    u8::try_from(code).map_or_else(|_| std::process::exit(code), ExitCode::from)
}

/// Gives a folder a second name.
pub(crate) fn link_folder(folder: &Path, link: &Path) -> io::Result<()> {
    cfg_select! {
        unix => std::os::unix::fs::symlink(folder, link),
        windows => std::os::windows::fs::symlink_dir(folder, link),
    }
}
