//! The settings file that the release wrote, with every setting changed.

use serde_json::Value;

use super::{Settings, SettingsFile};

const RELEASED: &str = include_str!("../../tests/fixtures/released-settings.json");

#[test]
fn released_settings_are_all_understood_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    std::fs::write(&path, RELEASED).unwrap();
    let (file, trouble) = SettingsFile::load(Some(path));
    assert_eq!(trouble, None);

    let settings: &Settings = file.stored();
    assert!(settings.unknown.is_empty(), "no longer understood: {:?}", settings.unknown);
    let now = serde_json::to_value(settings).unwrap();
    let released: serde_json::Map<String, Value> = serde_json::from_str(RELEASED).unwrap();
    for (key, value) in released.iter().filter(|(key, _)| *key != "version") {
        assert_eq!(&now[key], value, "{key}");
    }
}
