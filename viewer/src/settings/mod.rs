//! What the window remembers between runs.
//!
//! Every field has a default, so a file from an older release still loads, and keys from a newer
//! one are written back as they were found.

mod file;
#[cfg(test)]
mod released;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use self::file::SettingsFile;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 10;
const INTERFACE_SCALES: RangeInclusive<f32> = 0.5..=3.0;
const WINDOW_SIDES: RangeInclusive<f32> = 480.0..=8192.0;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u32,
    pub(crate) theme: ThemeChoice,
    pub(crate) interface_scale: f32,
    pub(crate) window_size: [f32; 2],
    /// By the panel's name, in points.
    pub(crate) panel_sizes: BTreeMap<String, f32>,
    pub(crate) recent: Vec<PathBuf>,
    pub(crate) source_roots: Vec<PathBuf>,
    pub(crate) rules: Vec<Rule>,
    /// Empty for the editor that the environment names.
    pub(crate) editor: String,
    pub(crate) skip_unchanged: bool,
    pub(crate) scroll_zooms: bool,
    pub(crate) show_map: bool,
    pub(crate) show_legend: bool,
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            theme: ThemeChoice::System,
            interface_scale: 1.0,
            window_size: [1500.0, 940.0],
            panel_sizes: BTreeMap::new(),
            recent: Vec::new(),
            source_roots: Vec::new(),
            rules: Vec::new(),
            editor: String::new(),
            skip_unchanged: true,
            scroll_zooms: false,
            show_map: true,
            show_legend: true,
            unknown: serde_json::Map::new(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ThemeChoice {
    System,
    Light,
    Dark,
}

/// Colours or hides the nodes that match a query.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rule {
    pub(crate) enabled: bool,
    pub(crate) query: String,
    pub(crate) hide: bool,
    /// Red, green and blue.
    pub(crate) colour: [u8; 3],
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            enabled: true,
            query: String::new(),
            hide: false,
            colour: seaglass_layout::Rule::COLOURS[0],
        }
    }
}

impl Rule {
    /// Nothing if it is off, or if its query is malformed; the rules dialog then says why.
    pub(crate) fn in_force(&self) -> Option<seaglass_layout::Rule> {
        match (self.enabled, self.hide) {
            (false, _) => None,
            (true, true) => seaglass_layout::Rule::hiding(&self.query).ok(),
            (true, false) => seaglass_layout::Rule::colouring(&self.query, self.colour).ok(),
        }
    }
}

impl Settings {
    pub(crate) fn remember_opened(&mut self, path: &Path) {
        let Some(path) = storable(path) else { return };
        self.recent.retain(|recent| *recent != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }

    pub(crate) fn remember_source_root(&mut self, root: &Path) {
        let new = storable(root).filter(|root| !self.source_roots.contains(root));
        self.source_roots.extend(new);
    }

    /// Brings sizes that would make the window unusable back into range.
    fn sanitised(mut self) -> Self {
        self.interface_scale = egui::Rangef::from(INTERFACE_SCALES).clamp(self.interface_scale);
        self.window_size =
            self.window_size.map(|side| egui::Rangef::from(WINDOW_SIDES).clamp(side));
        self
    }
}

/// The path as it can be found again from any folder, if JSON can hold it.
fn storable(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
}
