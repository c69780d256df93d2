//! The file that the settings are kept in. A damaged one is set aside, never overwritten.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use seaglass_formats::WholeFile;

use super::Settings;

const MOST_BYTES: usize = 1 << 20;

/// Where the settings are kept, and what is there now.
pub(crate) struct SettingsFile {
    /// Nothing when the settings are not to be stored, or cannot be.
    path: Option<PathBuf>,
    stored: Settings,
}

impl SettingsFile {
    /// Reads `path`. Trouble gives the defaults, and a message for the user.
    pub(crate) fn load(path: Option<PathBuf>) -> (Self, Option<String>) {
        let defaults = |path| Self { path, stored: Settings::default() };
        let Some(path) = path else { return (defaults(None), None) };
        let damage = match read(&path).map(|bytes| parse(&bytes)) {
            Ok(Ok(stored)) => return (Self { path: Some(path), stored }, None),
            Ok(Err(damage)) => damage,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return (defaults(Some(path)), None);
            }
            Err(error) => {
                let message = format!("Cannot read the settings in {}: {error}", path.display());
                return (defaults(None), Some(message));
            }
        };
        let problem = format!("The settings in {} are damaged ({damage})", path.display());
        match set_aside(&path) {
            Ok(aside) => {
                let message = format!("{problem}. They were set aside as {}.", aside.display());
                (defaults(Some(path)), Some(message))
            }
            Err(error) => {
                (defaults(None), Some(format!("{problem}, and cannot be set aside: {error}")))
            }
        }
    }

    pub(crate) fn stored(&self) -> &Settings {
        &self.stored
    }

    /// Writes `settings` if they have changed. After one failure it stops trying.
    pub(crate) fn save(&mut self, settings: &Settings) -> Result<(), String> {
        let Some(path) = self.path.take_if(|_| self.stored != *settings) else { return Ok(()) };
        write(&path, settings)
            .map_err(|error| format!("Cannot save the settings in {}: {error}", path.display()))?;
        *self = Self { path: Some(path), stored: settings.clone() };
        Ok(())
    }
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn parse(bytes: &[u8]) -> Result<Settings, String> {
    if bytes.len() > MOST_BYTES {
        return Err(format!("the file is larger than {} MB", MOST_BYTES >> 20));
    }
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(json).map(Settings::sanitised).map_err(|error| error.to_string())
}

/// Renames `path` to a name that no earlier damaged file has.
fn set_aside(path: &Path) -> std::io::Result<PathBuf> {
    let mut aside = path.with_added_extension("damaged");
    let mut copies = 1;
    while aside.exists() {
        copies += 1;
        aside = path.with_added_extension(format!("damaged-{copies}"));
    }
    std::fs::rename(path, &aside).map(|()| aside)
}

/// Replaces the file in one step, so that a crash or a second window cannot leave half of one.
fn write(path: &Path, settings: &Settings) -> std::io::Result<()> {
    let path = std::path::absolute(path)?;
    std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
    WholeFile::write(&path, &serde_json::to_vec_pretty(settings)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::ThemeChoice;

    fn folder_with(contents: &str) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, contents).unwrap();
        (folder, path)
    }

    #[test]
    fn a_newer_file_keeps_what_this_release_does_not_know() {
        let (_folder, path) =
            folder_with("\u{feff}{\"version\": 2, \"theme\": \"light\",\r\n\"hats\": [3]}");
        let (mut file, message) = SettingsFile::load(Some(path.clone()));
        assert_eq!((file.stored().theme, message), (ThemeChoice::Light, None));
        let changed = Settings { show_map: false, ..file.stored().clone() };
        file.save(&changed).unwrap();
        let json: serde_json::Value = serde_json::from_slice(&read(&path).unwrap()).unwrap();
        assert_eq!((&json["version"], &json["hats"][0]), (&2.into(), &3.into()));
        assert_eq!(SettingsFile::load(Some(path)).0.stored(), &changed);
    }

    #[test]
    fn each_damaged_file_is_set_aside_under_its_own_name() {
        let (folder, path) = folder_with("");
        for (damaged, aside) in [("{\"theme\": ", "damaged"), ("{\"rules\": 7}", "damaged-2")] {
            std::fs::write(&path, damaged).unwrap();
            let (file, message) = SettingsFile::load(Some(path.clone()));
            let aside = folder.path().join(format!("settings.json.{aside}"));
            assert!(message.unwrap().contains(aside.to_str().unwrap()));
            assert_eq!(std::fs::read_to_string(aside).unwrap(), damaged);
            assert_eq!(file.stored(), &Settings::default());
        }
    }

    #[test]
    fn a_file_past_the_limit_is_named_as_such() {
        let (_folder, path) = folder_with(&format!("{{}}{}", " ".repeat(MOST_BYTES)));
        assert!(SettingsFile::load(Some(path)).1.unwrap().contains("larger than 1 MB"));
    }

    #[test]
    fn absurd_sizes_are_brought_into_range() {
        let settings = parse(br#"{"interface_scale": 0, "window_size": [-5, 1e30]}"#).unwrap();
        assert_eq!((settings.interface_scale, settings.window_size), (0.5, [480.0, 8192.0]));
    }
}
