//! Everything in the window that depends on the operating system.

use std::path::PathBuf;

/// Elsewhere the dialog is a program that may not be installed.
pub(crate) const MAY_LACK_FILE_DIALOG: bool = !cfg!(any(windows, target_os = "macos"));

/// Whether there may be a display. Only X11 and Wayland can be seen to be missing.
pub(crate) fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos")) || variable("DISPLAY").is_some() || has_wayland()
}

/// `winit` prefers Wayland, and hears of no dropped file there.
pub(crate) fn takes_dropped_files() -> bool {
    cfg!(any(windows, target_os = "macos")) || !has_wayland()
}

fn has_wayland() -> bool {
    ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(|name| variable(name).is_some())
}

/// A path as people type or paste it: perhaps in quotes, perhaps starting with `~`.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let in_home = text.strip_prefix("~/").or((text == "~").then_some(""));
    in_home.and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| text.into())
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
