//! IGV's XML. `SEAGLASS_XML` names a folder of more files, whose `expected.json` has their counts.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};

use seaglass_formats::{
    Change, Dump, DumpFolder, ExportFormat, Exporter, Follower, Listener, Progress, WarningKind,
    dump_files, xml,
};

use crate::listener::wait_until;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/c2").join(name)
}

/// Each graph's name, nodes and edges, which the index and every way of decoding must agree on.
fn counts(dump: &Dump) -> Vec<(String, usize, usize)> {
    let mut reader = dump.reader();
    for entry in dump.graphs().iter().chain(dump.graphs().iter().rev()) {
        let graph = reader.graph(entry.index).unwrap();
        assert_eq!(graph, dump.graph(entry.index).unwrap());
        assert_eq!(
            (graph.nodes().len(), graph.edges().count()),
            (entry.nodes, entry.edges),
            "{}",
            entry.name
        );
    }
    dump.graphs().iter().map(|it| (it.name.clone(), it.nodes, it.edges)).collect()
}

fn in_group(graphs: &str) -> Dump {
    let text = format!("<graphDocument><group>{graphs}</group></graphDocument>");
    Dump::from_bytes("a.xml", text.into_bytes()).unwrap()
}

#[test]
fn differences_nested_groups_and_archives_have_their_counts() {
    for (name, expected) in [
        ("difference.xml", &[(4, 3), (3, 3), (3, 3), (3, 4), (3, 3), (2, 3)][..]),
        ("nested-groups.xml", &[(2, 1), (1, 0), (2, 1), (3, 2)]),
        ("jruby.xml", &[(5, 5), (4, 4)]),
        ("workspace.igv", &[(2, 1), (3, 2)]),
        ("cut-off.xml", &[(5, 8)]),
    ] {
        let dump = Dump::open(fixture(name)).unwrap();
        let found: Vec<_> =
            counts(&dump).into_iter().map(|(_, nodes, edges)| (nodes, edges)).collect();
        assert_eq!(
            (&found[..], dump.warnings().len()),
            (expected, usize::from(name == "cut-off.xml")),
            "{name}"
        );
    }
    let replaced = Dump::open(fixture("difference.xml")).unwrap().graph(1).unwrap();
    let node = replaced.node(3).unwrap();
    assert_eq!(
        (&*node.name(), node.property("note"), node.ids_at(xml::INPUTS)),
        ("AddI", None, &[-1, 1, 1][..])
    );
}

#[test]
#[ignore = "needs the folder that SEAGLASS_XML names"]
fn real_files_have_the_expected_counts() {
    let folder = PathBuf::from(std::env::var_os("SEAGLASS_XML").unwrap());
    let expected: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert_eq!(dump_files(&folder).len(), expected.as_object().unwrap().len());
    for (name, graphs) in expected.as_object().unwrap() {
        assert_eq!(
            &serde_json::json!(counts(&Dump::open(folder.join(name)).unwrap())),
            graphs,
            "{name}"
        );
    }
}

#[test]
fn a_file_that_grows_is_read_alike_wherever_it_was_cut() {
    let whole = fs::read(fixture("nested-groups.xml")).unwrap();
    let expected = counts(&Dump::from_bytes("a.xml", whole.clone()).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let mut file = fs::File::create(folder.path().join("g.xml")).unwrap();
    let (mut follower, mut last) = (Follower::new([folder.path()]), None);
    for piece in whole.chunks(7) {
        file.write_all(piece).unwrap();
        follower.poll(&Progress::default(), |change| match change {
            Change::Opened(dump) | Change::Grew(dump) => last = Some(dump),
            other => panic!("{other:?}"),
        });
        if let Some(dump) = &last {
            assert!(expected.starts_with(&counts(dump)));
            assert!(dump.warnings().iter().all(|it| it.kind == WarningKind::CutShort));
        }
    }
    let dump = last.unwrap();
    assert_eq!((counts(&dump), dump.groups().len(), dump.warnings()), (expected, 2, &[][..]));
}

#[test]
fn text_is_kept_as_it_is_and_no_entity_is_fetched_or_expanded() {
    let secret = tempfile::NamedTempFile::new().unwrap();
    fs::write(secret.path(), "secret").unwrap();
    let text = format!(
        "\u{feff}<?xml version='1.0'?>\r\n<!DOCTYPE d [<!ENTITY far SYSTEM 'file://{}'><!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>\
         <graphDocument><group><graph name='a &amp; b'><nodes><node id='1'><properties>\
         <p name='name'>\r\n x & y &lt; &#x41;&far;&b; </p></properties></node></nodes></graph><graph name='none'/>\
         </group></graphDocument>",
        secret.path().display()
    );
    let dump = Dump::from_bytes("a.xml", text.into_bytes()).unwrap();
    assert_eq!(counts(&dump), [("a & b".to_owned(), 1, 0), ("none".to_owned(), 0, 0)]);
    assert_eq!(dump.graph(0).unwrap().nodes()[0].name(), "x & y < A&far;&b;");
}

#[test]
fn damage_and_what_is_past_a_limit_lose_only_the_rest() {
    for (rest, cause) in [
        ("<graph><nodes><node/></nodes></graph>".to_owned(), "lacks its attribute `id`"),
        ("<graph><nodes></edges></graph>".to_owned(), "</edges>"),
        ("<a>".repeat(501), "nested more than the limit of 500"),
        ("<method><inlined>".repeat(300), "nested more than the limit of 500"),
        ("<group>".repeat(1000), "groups nest over the limit of 1000"),
    ] {
        let dump = in_group(&format!("<graph name='whole'/>{rest}"));
        let [warning] = dump.warnings() else { panic!("{:?}", dump.warnings()) };
        assert!(
            warning.kind == WarningKind::Damaged && warning.message.contains(cause),
            "{warning}"
        );
        assert_eq!(dump.graphs().len(), 1);
    }
    let far = in_group(
        "<graph><nodes><node id='1'/></nodes><edges><edge from='1' to='1' index='2000000000'/></edges></graph>",
    );
    assert_eq!(far.graph(0).unwrap().nodes()[0].ids_at(xml::MORE_INPUTS), [1]);
}

#[test]
fn other_xml_in_a_folder_is_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("pom.xml"),
        "<?xml version='1.0'?><!-- <graphDocument> --><project/>",
    )
    .unwrap();
    fs::copy(fixture("workspace.igv"), folder.path().join("saved")).unwrap();
    assert_eq!(dump_files(folder.path()), [folder.path().join("saved")]);
}

#[test]
fn an_export_to_bgv_reads_back_equal() {
    let dump = Dump::open(fixture("cut-off.xml")).unwrap();
    let (graph, mut exporter) =
        (dump.graph(0).unwrap(), Exporter::new(Vec::new(), ExportFormat::Bgv).unwrap());
    exporter.add(&dump, 0, &graph).unwrap();
    let copy = Dump::from_bytes("a.bgv", exporter.finish().unwrap()).unwrap();
    assert_eq!((copy.graph(0).unwrap(), copy.groups_of(0)), (graph, dump.groups_of(0)));
    let inlined = copy.groups_of(0)[0].properties.get_str(&xml::bytecode_key([(4, "Tiny::inner")]));
    assert_eq!(inlined, Some("1 ireturn"));
}

#[test]
fn a_sender_is_greeted_and_need_not_wait_for_that() {
    let folder = tempfile::tempdir().unwrap();
    let mut listener = Listener::bind(0, DumpFolder::at(folder.path()).unwrap()).unwrap();
    let address = listener.bind_xml(0).unwrap();
    assert!(address.ip().is_loopback());
    let bytes = fs::read(fixture("jruby.xml")).unwrap();
    let (mut waiting, mut greeting) = (TcpStream::connect(address).unwrap(), [0]);
    waiting.read_exact(&mut greeting).unwrap();
    assert_eq!(&greeting, b"y");
    waiting.write_all(&bytes).unwrap();
    TcpStream::connect(address).unwrap().write_all(&bytes).unwrap();
    let saved = || dump_files(folder.path()).into_iter().map(|path| fs::read(path).unwrap());
    wait_until(|| saved().eq([bytes.clone(), bytes.clone()]));
    assert_eq!(listener.take_problems(), Vec::<String>::new());
}
