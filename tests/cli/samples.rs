//! `seaglass samples`.

use std::fs;

use crate::common::{sample, seaglass};

#[test]
fn the_samples_are_written_and_an_edited_one_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    seaglass(&[&"samples", &folder.path()]).exits(0);
    let [sieve, nested] =
        ["sieve.sl", "investigations/good.sl"].map(|name| folder.path().join(name));
    assert_eq!(fs::read(&sieve).unwrap(), fs::read(sample("sieve.sl")).unwrap());
    seaglass(&[&"list", &folder.path().join("graalvm")]).succeeds();

    fs::write(&sieve, "mine").unwrap();
    fs::remove_file(&nested).unwrap();
    let again = seaglass(&[&"samples", &folder.path()]).exits(0);
    assert_eq!(again.stderr.matches("warning").count(), 1, "{again:?}");
    assert_eq!(fs::read_to_string(&sieve).unwrap(), "mine");
    assert!(nested.exists());
}

#[test]
fn a_file_in_the_folder_s_place_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    seaglass(&[&"samples", &file.path()]).fails_with("cannot make");
}
