//! `seaglass completions`, `seaglass manual`, and the help texts.

use crate::common::seaglass;

#[test]
fn completions_know_the_commands() {
    assert!(seaglass(&[&"completions", &"bash"]).succeeds().stdout.contains("findings"));
}

#[test]
fn every_command_has_a_manual_page_and_an_example() {
    let folder = tempfile::tempdir().unwrap();
    seaglass(&[&"manual", &"--out", &folder.path()]).succeeds();
    let pages = std::fs::read_dir(folder.path())
        .unwrap()
        .map(|page| page.unwrap().file_name().into_string().unwrap());
    let commands: Vec<String> = pages
        .filter_map(|page| Some(page.strip_prefix("seaglass-")?.strip_suffix(".1")?.to_owned()))
        .collect();
    assert!(commands.len() >= 10, "{commands:?}");
    for command in commands {
        let help = seaglass(&[&command, &"--help"]).succeeds().stdout;
        assert!(help.contains("Example"), "{command} has no example");
    }
}
