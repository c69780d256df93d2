//! The versions of the format and its oddities, from bytes written by hand.

use seaglass_formats::{Dump, Location, Value};

use crate::support::{Bytes, all_graphs, open, phase, warnings, written};

fn property(bytes: Vec<u8>, key: &str) -> Value {
    let dump = open(bytes);
    dump.graph(dump.graphs().len() - 1).unwrap().nodes()[0].property(key).unwrap().clone()
}

fn refusal(bytes: &[u8]) -> String {
    Dump::from_bytes("x", bytes.to_vec()).unwrap_err().to_string()
}

#[test]
fn version_1_has_plain_titles_and_inline_class_names() {
    let graph = Bytes::stream(1).raw([1]).string(0, "12:  After parsing").short(0).int(1);
    let node =
        graph.int(4).define(1, 6).text("BeginNode").text("").short(0).short(0).raw([0]).short(0);
    let dump = open(node.no_blocks());
    assert_eq!(dump.graphs()[0].name, "12: After parsing");
    assert_eq!(dump.graph(0).unwrap().nodes()[0].name(), "Begin");
}

#[test]
fn title_arguments_are_bare_in_version_2_and_tagged_from_3() {
    for (major, tag) in [(2, &[][..]), (3, &[0])] {
        let title = Bytes::stream(major).raw([1]).int(3).text("After %s").int(1).raw(tag);
        let dump = open(title.class(0, "a.FooPhase").short(0).int(0).no_blocks());
        assert_eq!(dump.graphs()[0].name, "3: After Foo");
    }
}

#[test]
fn before_version_6_a_frame_has_one_java_location() {
    let position =
        Bytes::stream(4).graph(1).node(0, 1).key("at").define(0, 9).raw([Bytes::NULL]).int(7);
    let caller = position.string(1, "A.java").int(12).define(2, 9).raw([Bytes::NULL]).int(8);
    let value = property(caller.raw([Bytes::NULL; 2]).no_blocks(), "at");
    let frames: Vec<_> =
        value.as_position().unwrap().frames().map(|frame| frame.locations()).collect();
    assert_eq!(frames, [&[Location::new("Java", "A.java", 12)][..], &[]]);
}

#[test]
fn version_8_can_escape_a_property_count() {
    let node = Bytes::stream(8).graph(1).node(0, u16::MAX).int(1);
    assert_eq!(property(node.key("k").string(0, "v").no_blocks(), "k"), "v".into());
}

#[test]
fn other_files_are_refused_with_the_reason() {
    assert_eq!(
        refusal(b"BIGV\x09\x00"),
        "x: BGV 9.0 is newer than the versions that can be read, 1.0 to 8.0"
    );
    assert!(refusal(b"BIGV\x08\x01").contains("BGV 8.1 is newer"));
    assert!(refusal(b"BIG").contains("cut short within its header"));
    assert!(refusal(b"<?xml version='1.0'?><project>").contains("it is XML, but not IGV's"));
    assert!(
        refusal(b"hello").contains("not a BGV dump, nor IGV's XML: it does not start with BIGV")
    );
}

#[test]
fn joined_streams_have_their_own_pools_and_versions() {
    let stale = Bytes::stream(8).graph(1).node(0, 1).key("k").refer(2).no_blocks();
    let dump = open(
        [written(&[phase(0, 2)]), stale, b"BIGV\x09\x00junk".to_vec(), written(&[phase(1, 2)])]
            .concat(),
    );
    let graphs = all_graphs(&dump);
    assert_eq!([&graphs[0], &graphs[2]], [&phase(0, 2), &phase(1, 2)]);
    assert_eq!(graphs[1].nodes()[0].property("k"), Some(&Value::Null));
    assert_eq!(dump.groups_of(2).len(), 1);
    let warnings = warnings(&dump);
    assert!(
        warnings.contains("pool slot 2 is not defined") && warnings.contains("BGV 9.0 is newer")
    );
}

#[test]
fn a_slot_changes_only_when_its_definition_ends() {
    let first = Bytes::stream(7).graph(1).node(0, 2).key("old").string(0, "Owner");
    let field = first.key("new").define(0, 7).refer(0).string(0, "inner").refer(0).int(0).int(0);
    let Value::Field(field) =
        property(field.graph(1).node(0, 1).key("k").refer(0).no_blocks(), "k")
    else {
        panic!("the outer definition should win");
    };
    assert_eq!([&*field.class.name, &field.name, &field.type_name], ["Owner", "inner", "inner"]);
}

#[test]
fn a_repeated_key_keeps_its_first_place_and_last_value() {
    let node = Bytes::stream(7).graph(1).node(0, 3).key("a").string(0, "1").key("b").refer(0);
    let graph = open(node.key("a").string(0, "2").no_blocks()).graph(0).unwrap();
    let properties: Vec<_> = graph.nodes()[0].properties().iter().collect();
    assert_eq!(properties, [("a", &"2".into()), ("b", &"1".into())]);
}

#[test]
fn what_igv_refuses_is_read_with_a_warning() {
    let twins = Bytes::stream(7).graph(2).node(3, 0).node(3, 0).int(0);
    let stranger = twins.graph(0).int(1).int(0).int(1).int(5).int(0);
    let dump = open(stranger.raw([2, 2]).graph(0).no_blocks());
    assert_eq!(all_graphs(&dump).len(), 3);
    let messages: Vec<_> = dump.warnings().iter().map(|warning| &warning.message).collect();
    assert_eq!(
        messages,
        [
            "two nodes have the id 3",
            "block 0 lists node 5, which is not there",
            "a group is closed that was never opened",
            "the graph is in no group",
        ]
    );
}

/// These files were written by the `GraphOutput` of GraalVM CE 23.0, asked for each version in turn.
#[test]
fn graal_s_own_writer_is_understood_in_versions_4_to_6() {
    let written: [(&[u8], &str); 4] = [
        (include_bytes!("versions/4.0.bgv"), "java.lang.Runnable"),
        (include_bytes!("versions/5.0.bgv"), "1 : Runnable"),
        (include_bytes!("versions/6.0.bgv"), "1 : Runnable"),
        (include_bytes!("versions/6.1.bgv"), "1 : Runnable"),
    ];
    for (bytes, node_as_value) in written {
        let dump = open(bytes);
        assert_eq!((&*dump.graphs()[0].name, &*warnings(&dump)), ("3: After parsing", ""));
        let graph = dump.graph(0).unwrap();
        let node = graph.node(2).unwrap();
        assert_eq!(node.name(), "+(1)");
        assert_eq!(node.property("other").unwrap().text(), node_as_value);
        let lines = node.position().unwrap().frames().map(|frame| frame.locations()[0].line);
        assert_eq!(lines.collect::<Vec<_>>(), [20, 10]);
    }
}
