//! What a window starts with.

use std::path::PathBuf;

use seaglass_analysis::notebook;
use seaglass_formats::{Address, Listener};

/// What to open, and what of the user's desktop the window may use.
///
/// By default it opens nothing, stores no settings and starts no other program, as suits a test.
#[derive(Default)]
#[must_use]
pub struct Options {
    pub(crate) addresses: Vec<Address>,
    pub(crate) source_roots: Vec<PathBuf>,
    pub(crate) listener: Option<Listener>,
    pub(crate) settings_file: Option<PathBuf>,
    pub(crate) has_desktop: bool,
}

impl Options {
    /// With the user's settings, file dialogs and editor.
    pub fn for_user() -> Self {
        Self { settings_file: notebook::settings_path(), has_desktop: true, ..Self::default() }
    }

    /// Opens a file or folder, and follows it as it grows.
    pub fn address(mut self, address: Address) -> Self {
        self.addresses.push(address);
        self
    }

    /// Looks for sources here, before the roots that are remembered. It is remembered too.
    pub fn source_root(mut self, root: impl Into<PathBuf>) -> Self {
        self.source_roots.push(root.into());
        self
    }

    /// Shows what a listener receives, and keeps it listening.
    pub fn listener(self, listener: Listener) -> Self {
        Self { listener: Some(listener), ..self }
    }

    /// Keeps the settings in this file, and tabs and notes in the folder `notebooks` beside it.
    pub fn settings_file(self, path: impl Into<PathBuf>) -> Self {
        Self { settings_file: Some(path.into()), ..self }
    }
}
