//! Where the operating system keeps a user's settings.

use std::path::PathBuf;

use etcetera::BaseStrategy;

/// The user's settings file: `SEAGLASS_SETTINGS`, or else the platform's usual place.
pub fn settings_path() -> Option<PathBuf> {
    let chosen = std::env::var_os("SEAGLASS_SETTINGS").filter(|value| !value.is_empty());
    chosen.map(PathBuf::from).or_else(|| {
        let folders = etcetera::base_strategy::choose_native_strategy().ok()?;
        // macOS keeps its `Preferences` for property lists, so this is `Application Support`.
        let folder =
            if cfg!(target_os = "macos") { folders.data_dir() } else { folders.config_dir() };
        Some(folder.join("seaglass").join("settings.json"))
    })
}
