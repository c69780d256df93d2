//! The questions that one asks of a path, with a bundle taken for a folder.

use std::path::Path;

use super::Bundle;

/// Whether a path is a folder, a bundle, or a folder in a bundle.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || inside(path, |bundle| bundle.files_under(path).next().is_some())
}

/// Whether it is a regular file, or an entry of a bundle.
pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file() || inside(path, |bundle| bundle.entry(path).is_some())
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists() || is_file(path) || is_folder(path)
}

fn inside(path: &Path, holds: impl FnOnce(&Bundle) -> bool) -> bool {
    Bundle::around(path).ok().flatten().is_some_and(|bundle| holds(&bundle))
}
