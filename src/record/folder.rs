//! The folder of a run, and a name for it that every VM can be given.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use seaglass_formats::DumpFolder;
use tempfile::TempDir;

use crate::platform;

pub(super) struct Folder {
    path: PathBuf,
    plain_name: String,
    /// Holds a link to the folder, if its own name is not plain.
    _link: Option<TempDir>,
}

impl Folder {
    /// Two runs in one folder would be read as one, so a folder with anything in it is refused.
    pub(super) fn create(chosen: Option<&Path>) -> anyhow::Result<Self> {
        let made = chosen.map_or_else(|| DumpFolder::timestamped(""), DumpFolder::at);
        let wanted = chosen.unwrap_or(Path::new("graal_dumps")).display();
        let path =
            made.with_context(|| format!("cannot make the folder {wanted}"))?.path().to_owned();
        let mut entries = fs::read_dir(&path).with_context(|| format!("cannot read {wanted}"))?;
        ensure!(
            entries.next().is_none(),
            "{wanted} is not empty: remove it, or choose another folder"
        );

        let absolute = std::path::absolute(&path)?;
        if let Some(plain_name) = plain(&absolute) {
            return Ok(Self { path, plain_name, _link: None });
        }
        let unusable = || format!("a VM cannot be given the name {}", absolute.display());
        let holder =
            tempfile::Builder::new().prefix("seaglass-").tempdir().with_context(unusable)?;
        let link = holder.path().join("run");
        platform::link_folder(&absolute, &link).with_context(unusable)?;
        Ok(Self { path, plain_name: plain(&link).with_context(unusable)?, _link: Some(holder) })
    }

    /// As the user would write it.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// An absolute path that leads to it.
    pub(super) fn plain_name(&self) -> &str {
        &self.plain_name
    }

    pub(super) fn cannot_write(&self) -> String {
        format!("cannot write in {}", self.path.display())
    }

    /// For a command that never started. The folder was empty, so all that is in it is ours.
    pub(super) fn discard(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir(entry.path()));
        }
    }
}

/// A JVM reads paths in the locale's encoding, and its options give meanings to quotes, `%` and `$`.
fn plain(path: &Path) -> Option<String> {
    let text = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " /._-+:@~()".contains(c);
    text.chars().all(is_plain).then_some(text)
}
