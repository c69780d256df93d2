//! Addresses, and the loose phase names in them.

use std::fs;

use seaglass_formats::{Address, Graph, GraphSelector, Title};

use crate::support::{open, written};

fn dump_bytes(phases: &[&str]) -> Vec<u8> {
    let graphs =
        (0..).zip(phases).map(|(id, &phase)| Graph::new(Title::new(id, phase), Vec::new()));
    written(&graphs.collect::<Vec<_>>())
}

#[track_caller]
fn check_phase(phases: &[&str], wanted: &str, expected: Option<usize>) {
    assert_eq!(open(dump_bytes(phases)).find_phase(wanted), expected);
}

#[test]
fn before_lowering_finds_that_phase_under_each_of_its_names() {
    for name in ["Before lowering", "Before phase Lowering", "Before phase HighTierLowering"] {
        check_phase(
            &["After parsing", name, "Before phase GuardLowering"],
            "Before lowering",
            Some(1),
        );
    }
    let only_after = ["After parsing", "After phase Inlining", "After phase HighTierLowering"];
    check_phase(&only_after, "Before lowering", Some(1));
}

#[test]
fn the_closest_phase_name_wins() {
    let phases = [
        "After phase TruffleHostInlining",
        "Before phase Inlining",
        "After phase Inlining",
        "After phase HighTier",
        "After high tier",
    ];
    check_phase(&phases, "inlining", Some(2));
    check_phase(&phases, "InliningPhase", Some(2));
    check_phase(&phases, "after high tier", Some(4));
    check_phase(&phases, "3: After phase HighTier", Some(3));
    check_phase(&phases, "host", Some(0));
    check_phase(&phases, "last", Some(4));
    check_phase(&phases, "tier high", None);
    check_phase(&phases, "?", None);
}

#[test]
fn a_phase_is_selected_in_each_compilation_of_a_file() {
    let dump = open(dump_bytes(&["After parsing", "After low tier"]).repeat(2));
    assert_eq!(dump.select(Some(&GraphSelector::Phase("low".to_owned()))), [1, 3]);
}

#[test]
fn the_parts_of_an_address_follow_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.bgv");
    fs::write(&file, "").unwrap();
    let parse = |rest: &str| Address::parse(format!("{}{rest}", file.display()));
    let parts =
        |rest| parse(rest).map(|address| (address.graph, address.subgraphs, address.node)).unwrap();
    let phase = |name: &str| Some(GraphSelector::Phase(name.to_owned()));
    assert_eq!(parts(""), (None, vec![], None));
    assert_eq!(parts(":3:41"), (Some(GraphSelector::Index(3)), vec![], Some(41)));
    assert_eq!(parts(":3: After x:41"), (phase("3: After x"), vec![], Some(41)));
    assert_eq!(parts(":a.sl:9~<OSR>"), (phase("a.sl:9~<OSR>"), vec![], None));
    assert_eq!(parts(":inline:0:ir:5"), (phase("inline"), vec![(0, "ir".to_owned())], Some(5)));
    assert!(parse(":0:0:ir:5").unwrap().to_string().ends_with("a.bgv:0:0:ir:5"));
    for mistake in [":", "::1", ":1:x", ":1:99999999999"] {
        assert!(
            parse(mistake).unwrap_err().to_string().contains("an address is PATH[:GRAPH[:NODE]]")
        );
    }
}

#[cfg(unix)]
#[test]
fn the_longest_path_that_exists_wins() {
    let folder = tempfile::tempdir().unwrap();
    ["a", "a:1"].iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    let address = Address::parse(folder.path().join("a:1:2")).unwrap();
    assert_eq!(
        (address.path, address.graph),
        (folder.path().join("a:1"), Some(GraphSelector::Index(2)))
    );
}
