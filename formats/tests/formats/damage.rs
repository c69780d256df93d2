//! A damaged file gives up its whole graphs, says where the damage is, and never panics.

use proptest::collection::vec;
use proptest::prelude::*;
use seaglass_formats::{Dump, Error, Group, WarningKind, Writer};

use crate::generate::{config, graph};
use crate::support::{
    Bytes, all_graphs, gzipped, offset_of, open, phase, phases, warnings, written,
};

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn a_file_cut_at_any_byte_keeps_its_whole_graphs(graphs in vec(graph(), 2)) {
        let bytes = written(&graphs);
        let ends = [0, 1, 2].map(|count| written(&graphs[..count]).len() - 1);
        for length in ends[0]..bytes.len() {
            let dump = open(&bytes[..length]);
            let whole = ends.iter().filter(|&&end| end <= length).count() - 1;
            prop_assert_eq!(all_graphs(&dump), &graphs[..whole]);
            let is_cut = dump.warnings().iter().any(|warning| warning.kind == WarningKind::CutShort);
            prop_assert_eq!(is_cut, !ends.contains(&length));
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn whatever_is_listed_after_corruption_can_be_decoded(
        graphs in vec(graph(), 1..3),
        blows in vec((any::<prop::sample::Index>(), prop_oneof![0..11_u8, any::<u8>()]), 1..6),
    ) {
        let mut bytes = written(&graphs);
        for (place, byte) in blows {
            *place.get_mut(&mut bytes[6..]) = byte;
        }
        let dump = open(bytes);
        for (entry, graph) in dump.graphs().iter().zip(all_graphs(&dump)) {
            prop_assert_eq!((entry.nodes, entry.edges), (graph.nodes().len(), graph.edges().count()));
        }
    }
}

#[test]
fn a_gzip_file_cut_at_any_byte_says_so() {
    let graphs = phases(3, 3);
    let bytes = gzipped(&written(&graphs));
    for length in 2..bytes.len() {
        match Dump::from_bytes("cut.gz", bytes[..length].to_vec()) {
            Ok(dump) => {
                assert!(graphs.starts_with(&all_graphs(&dump)));
                assert_eq!(dump.warnings()[0].kind, WarningKind::CutShort);
            }
            Err(error) => assert!(matches!(error, Error::Empty { .. }), "{error}"),
        }
    }
}

#[test]
fn damage_in_one_graph_spares_the_later_ones_and_their_groups() {
    let graphs = phases(4, 20);
    let mut writer = Writer::new(Vec::new()).unwrap();
    for (name, graphs) in ["first", "second"].into_iter().zip(graphs.chunks(2)) {
        writer.begin_group(&Group::new(name)).unwrap();
        graphs.iter().for_each(|graph| writer.write_graph(graph).unwrap());
        writer.end_group().unwrap();
    }
    let mut bytes = writer.finish().unwrap();
    // The tag of the first node's class. Later graphs use what the rest of this one defines.
    let tag = offset_of(&bytes, "After step 1") + "After step 1".len() + 4 + 2 + 4 + 4;
    bytes[tag] = 99;

    let dump = open(bytes);
    assert_eq!(all_graphs(&dump), [0, 2, 3].map(|index| graphs[index].clone()));
    assert_eq!(dump.groups_of(1), [&Group::new("second")]);
    let expected = format!("test.bgv: graph 1, node 0, byte {}: 99 is not a tag", tag + 1);
    assert!(warnings(&dump).starts_with(&expected), "{}", warnings(&dump));
    assert_eq!(dump.warnings().len(), 1);
}

#[test]
fn a_cut_file_with_another_joined_to_it_loses_only_the_cut_graph() {
    let first = written(&phases(2, 5));
    for cut in 2..60 {
        let dump = open([&first[..first.len() - cut], &written(&[phase(7, 5)])].concat());
        let graphs = all_graphs(&dump);
        assert_eq!((&graphs[0], graphs.last()), (&phase(0, 5), Some(&phase(7, 5))), "cut {cut}");
    }
}

#[test]
fn a_bad_reference_in_a_position_costs_only_that_frame() {
    let position = Bytes::stream(7).graph(1).node(4, 1).key("at").define(0, 9).refer(77).int(3);
    let dump = open(position.raw([Bytes::NULL; 2]).no_blocks());
    assert_eq!(dump.graph(0).unwrap().nodes()[0].property("at").unwrap().text(), "?.? [bci:3]");
    assert_eq!(
        warnings(&dump),
        "test.bgv: graph 0, node 4, byte 112: pool slot 77 is not defined, and is read as null\n"
    );
}

#[test]
fn huge_counts_and_deep_nesting_are_refused_by_name() {
    let node = || Bytes::stream(7).graph(1).node(0, 1);
    let nest = |inner: fn(Bytes) -> Bytes, start| (0..10_000).fold(start, |bytes, _| inner(bytes));
    let cases = [
        (Bytes::stream(7).graph(i32::MAX), "2147483647 nodes are over the limit"),
        (Bytes::stream(7).graph(-5), "-5 is not a number of nodes"),
        (node().key("k").define(0, 1).int(i32::MAX), "the limit is 64 MiB"),
        (node().string(0, "k").raw([7, 1]).int(i32::MAX), "the file ends within this graph"),
        (nest(|bytes| bytes.define(0, 2), node().key("k")), "nested more than the limit of 32"),
        (
            nest(|bytes| bytes.refer(900).raw([8]).short(1), node()),
            "nested more than the limit of 32",
        ),
        (
            nest(|bytes| bytes.raw([0]).refer(900).raw([5, 5]).int(0).short(0), Bytes::stream(7)),
            "groups nest over",
        ),
    ];
    for (bytes, expected) in cases {
        let dump = open(bytes.0);
        assert!(warnings(&dump).contains(expected), "{}", warnings(&dump));
    }
}

#[test]
fn groups_past_the_limit_of_depth_lose_no_graph() {
    let begin = |bytes: Bytes, _| bytes.raw([0]).refer(900).raw([5, 5]).int(0).short(0);
    let deep = (0..1001).fold(Bytes::stream(7), begin).graph(0).int(0);
    let dump = open(deep.raw([2; 1001]).graph(0).no_blocks());
    assert_eq!([0, 1].map(|graph| dump.groups_of(graph).len()), [1000, 1]);
}
