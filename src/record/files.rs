//! The files that VMs have written in a folder, and whose each is.

use std::fs;
use std::path::{Path, PathBuf};

use seaglass_analysis::recording::names;

/// The files in a folder itself, as they are now.
pub(super) fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect::<Vec<_>>().into_iter()
}

/// The logs of the VMs that wrote in a folder.
pub(super) fn logs_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_in(folder).filter(|file| process_of(file, names::VM_LOG).is_some())
}

pub(super) fn process_of(file: &Path, start: &str) -> Option<u32> {
    file.file_stem()?.to_str()?.strip_prefix(start)?.strip_prefix(names::PROCESS)?.parse().ok()
}
