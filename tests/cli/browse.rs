//! `list`, `show` and `export`, and what all commands share: addresses, errors, safe output.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use seaglass_formats::{Dump, Graph, Node, NodeClass, Title};
use serde_json::json;

use crate::common::{Outcome, address, command, real_dump, sample, seaglass, write_dump};

fn graph_with(title: &str, node: impl Fn(Node) -> Node) -> Graph {
    let class = NodeClass::new("test.ThingNode", "{p#label}").shared();
    Graph::new(Title::new(0, title), vec![node(Node::new(1, &class))])
}

#[test]
fn list_shows_graphs_under_their_groups() {
    let listed = seaglass(&[&"list", &real_dump()]).succeeds();
    let lines: Vec<_> = listed.stdout.lines().skip(1).take(4).collect();
    let expected = [
        "  graph  nodes  edges  blocks  name",
        "                               TruffleIR::root_primesNext()",
        "                                 Call Tree",
        "      0      4      3       0      0: Before Inline",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_phase_name_selects_in_every_file_of_a_folder_that_has_it() {
    let lowering = address(&sample("graalvm"), "Before lowering");
    let expected = json!({
        "file": real_dump(),
        "index": 3,
        "groups": [
            "TruffleIR::root_primesNext()",
            "org.graalvm.compiler.truffle.runtime.OptimizedCallTarget.profiledPERoot(Object[])",
        ],
        "name": "1: Before phase HighTierLowering",
        "nodes": 700,
        "edges": 1481,
        "blocks": 48,
    });
    assert_eq!(seaglass(&[&"list", &"--json", &lowering]).succeeds().json_lines(), [expected]);
}

#[test]
fn what_is_missing_is_named() {
    let show = |rest| seaglass(&[&"show", &address(&real_dump(), rest)]);
    show("7").fails_with("there is no graph 7: the last is 6");
    show("nonsense").fails_with("no phase is like \"nonsense\"; the file has \"Before Inline\"");
    show("0:99").fails_with("has no node 99");
    show("0:x").fails_with("\"x\" is not a node's id");
    show("0:0:body").fails_with("node 0 has no subgraph \"body\"; it has ir");
    seaglass(&[&"list", &"absent.bgv:3"]).fails_with("absent.bgv: ");
    let empty = tempfile::tempdir().unwrap();
    seaglass(&[&"list", &empty.path()]).fails_with("there are no dumps in this folder");
}

#[test]
fn a_bad_file_fails_the_command_but_spares_the_others() {
    let listed = seaglass(&[&"list", &"--json", &sample("graalvm/sieve.sl"), &real_dump()]);
    assert_eq!(listed.fails_with("sieve.sl: not a BGV dump").json_lines().len(), 7);
}

#[test]
fn a_cut_file_lists_its_whole_graphs_and_warns() {
    let folder = tempfile::tempdir().unwrap();
    let (cut, whole) = (folder.path().join("cut.bgv.gz"), fs::read(real_dump()).unwrap());
    fs::write(&cut, &whole[..whole.len() - 100]).unwrap();
    let listed = seaglass(&[&"list", &"--json", &cut]).exits(0);
    assert_eq!(listed.json_lines().len(), 6);
    assert!(listed.stderr.contains("cut.bgv.gz: graph 6, byte "), "{}", listed.stderr);
}

#[test]
fn show_describes_a_file_a_graph_a_subgraph_and_a_node() {
    assert!(seaglass(&[&"show", &real_dump()]).succeeds().stdout.contains("7 graphs in 3 groups"));
    let show = |rest| seaglass(&[&"show", &address(&real_dump(), rest)]).succeeds().stdout;
    assert!(show("after truffletier").contains("745 nodes, 1575 edges, 48 blocks"));
    assert!(show("0:0:ir").starts_with("0: ir\n"));
    let node = show("2:414");
    assert!(node.starts_with("414 LoadField#DynamicObject.shape\n"), "{node}");
    assert!(node.contains("44  Pi  object (Value)") && node.contains("sieve.sl:41"), "{node}");
}

#[test]
fn a_node_as_json_leads_to_its_frames() {
    let shown = seaglass(&[&"show", &"--json", &address(&real_dump(), "2:414")]).succeeds();
    let node = &shown.json_lines()[0];
    let innermost = node["properties"]["nodeSourcePosition"]["frame"].as_u64().unwrap();
    let frame = &node["frames"][innermost as usize];
    assert_eq!(frame["method"], "com.oracle.truffle.api.object.DynamicObject.getShape");
    assert_eq!(frame["locations"][1]["line"], 41);
    assert_eq!(frame["caller"], json!({"frame": innermost - 1}));
}

#[test]
fn exported_graphs_read_back_equal_in_their_groups() {
    let folder = tempfile::tempdir().unwrap();
    let original = Dump::open(real_dump()).unwrap();
    for name in ["out.bgv", "out.bgv.gz"] {
        let out = folder.path().join(name);
        let [first, second] = ["2", "0"].map(|graph| address(&real_dump(), graph));
        seaglass(&[&"export", &first, &second, &"--out", &out]).succeeds();
        let copy = Dump::open(&out).unwrap();
        assert_eq!(copy.properties(), original.properties());
        for (index, source) in [2, 0].into_iter().enumerate() {
            assert!(copy.graph(index).unwrap() == original.graph(source).unwrap());
            assert_eq!(copy.groups_of(index), original.groups_of(source));
        }
    }
}

#[test]
fn exported_json_is_valid_with_nan_and_infinities() {
    let folder = tempfile::tempdir().unwrap();
    let (dump, out) = (folder.path().join("in.bgv"), folder.path().join("out.json"));
    let numbers = |node: Node| {
        node.with_property("a", f64::NAN)
            .with_property("b", f32::INFINITY)
            .with_property("c", vec![f64::NEG_INFINITY, 0.5])
    };
    write_dump(&dump, "group", &[graph_with("one", numbers), graph_with("two", numbers)]);
    seaglass(&[&"export", &dump, &"--out", &out]).succeeds();
    let exported: serde_json::Value = serde_json::from_slice(&fs::read(out).unwrap()).unwrap();
    let expected = json!({"a": "NaN", "b": "Infinity", "c": ["-Infinity", 0.5]});
    assert_eq!(exported["graphs"][1]["nodes"][0]["properties"], expected);
}

#[test]
fn a_failed_export_leaves_everything_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (dump, out) = (folder.path().join("in.bgv"), folder.path().join("out.bgv"));
    write_dump(&dump, "group", &[graph_with("one", |node| node)]);
    fs::write(&out, "precious").unwrap();
    seaglass(&[&"export", &address(&dump, "0:1:ir"), &"--out", &out]).fails_with("no subgraph");
    seaglass(&[&"export", &dump, &"--out", &dump]).fails_with("is not overwritten");
    seaglass(&[&"export", &dump, &"--out", &"x.txt"]).fails_with("must end in .bgv");
    assert_eq!(fs::read_to_string(out).unwrap(), "precious");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn an_interrupted_export_leaves_no_file() {
    use std::os::unix::process::ExitStatusExt;
    const SIGINT: i32 = 2;
    // A background job ignores the signal, and so would its children, unless it has a handler.
    signal_hook::flag::register_conditional_default(SIGINT, std::sync::Arc::new(true.into()))
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut export = command();
    export.arg("export").args(vec![real_dump(); 20]).arg("--out").arg(folder.path().join("a.json"));
    let mut child = export.spawn().unwrap();
    let files = || fs::read_dir(folder.path()).unwrap().count();
    while files() == 0 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let interrupt = format!("kill -INT {}", child.id());
    std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap();
    assert_eq!((child.wait().unwrap().signal(), files()), (Some(SIGINT), 0));
}

#[cfg(unix)]
#[test]
fn an_export_through_a_link_keeps_the_link() {
    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link.json"), folder.path().join("target.json"));
    std::os::unix::fs::symlink(&target, &link).unwrap();
    // The target does not exist the first time, and does the second.
    for _ in 0..2 {
        seaglass(&[&"export", &address(&real_dump(), "0"), &"--out", &link]).succeeds();
        assert!(link.is_symlink() && fs::metadata(&target).unwrap().len() > 0);
    }
}

#[test]
fn colour_in_a_pipe_has_to_be_asked_for() {
    assert!(!seaglass(&[&"list", &real_dump()]).succeeds().stdout.contains('\u{1b}'));
    let forced = Outcome::of(command().env("CLICOLOR_FORCE", "1").arg("list").arg(real_dump()));
    assert!(forced.succeeds().stdout.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let mut child = command()
        .args(["show", "--json", &address(&real_dump(), "2")])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
}
