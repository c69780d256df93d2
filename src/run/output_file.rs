//! A file that a run is to write.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::terminal::ensure_not_input;

/// Its absolute path. It is refused now, rather than after a long run, if it cannot be written or
/// would take the place of one of the `inputs`.
pub(super) fn checked(file: &Path, inputs: &[&Path]) -> anyhow::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    file.parent().unwrap_or(&file).read_dir().with_context(|| cannot_write(&file))?;
    ensure!(!file.is_dir(), "{}: it is a folder", cannot_write(&file));
    inputs.iter().try_for_each(|input| ensure_not_input(&file, input))?;
    Ok(file)
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
