//! `seaglass render`.

use std::fs;

use serde_json::Value;

use crate::common::{address, real_dump, seaglass};

/// The geometry of the sample's graph before lowering, with `node` added to its address.
fn geometry(node: &str, flags: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let (graph, out) =
        (address(&real_dump(), &format!("before lowering{node}")), folder.path().join("out.json"));
    let mut arguments: Vec<&dyn AsRef<std::ffi::OsStr>> = vec![&"render", &graph, &"--out", &out];
    arguments.extend(flags.iter().map(|flag| flag as &dyn AsRef<std::ffi::OsStr>));
    seaglass(&arguments).succeeds();
    serde_json::from_slice(&fs::read(out).unwrap()).unwrap()
}

fn count(geometry: &Value, key: &str) -> usize {
    geometry[key].as_array().unwrap().len()
}

#[test]
fn raw_draws_every_node_and_edge_and_each_style_draws_fewer() {
    let styles = ["raw", "igv", "simple", "blocks"].map(|style| geometry("", &["--style", style]));
    assert_eq!((count(&styles[0], "nodes"), count(&styles[0], "edges")), (700, 1481));
    assert!(styles.is_sorted_by(|more, fewer| count(more, "nodes") > count(fewer, "nodes")));
    assert!(styles.iter().all(|style| count(style, "loops") == 2));
    assert_eq!(geometry("", &[]), styles[2]);
    assert_eq!(geometry("", &["--style", "igv", "--without", "fold-constants"]), styles[0]);
}

#[test]
fn a_node_is_drawn_with_as_many_neighbours_as_asked_for() {
    let flags: [&[&str]; 3] = [&["--no-neighbours"], &[], &["--depth", "1", "--curved"]];
    let [alone, faint, wider] = flags.map(|flags| count(&geometry(":583", flags), "nodes"));
    assert_eq!((alone, faint), (1, 5));
    assert!(wider > faint);
}

#[test]
fn a_loop_and_an_inlined_call_can_be_folded() {
    assert_eq!(count(&geometry("", &["--fold-loop", "583"]), "loops"), 0);
    let whole = geometry("", &[]);
    let mut nodes = whole["nodes"].as_array().unwrap().iter();
    let inlined = nodes.find(|node| node["name"] == "IntegerMulExact").unwrap()["id"].to_string();
    assert!(geometry("", &["--fold-call", &inlined]).to_string().contains("call at sieve.sl:47"));
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let starts: [(&str, &[u8]); 5] = [
        ("svg", b"<svg"),
        ("PNG", b"\x89PNG"),
        ("pdf", b"%PDF"),
        ("dot", b"digraph"),
        ("mmd", b"flowchart"),
    ];
    for (extension, start) in starts {
        let out = folder.path().join("tree").with_extension(extension);
        seaglass(&[&"render", &address(&real_dump(), "0"), &"--out", &out]).succeeds();
        assert!(fs::read(out).unwrap().starts_with(start), "{extension}");
    }
}

#[test]
fn a_mistake_is_named_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (name, flag, cause) in [
        ("out.gif", "--style=raw", "cannot tell the format of"),
        ("out.svg", "--nodes=999999", "has no node 999999"),
        ("out.svg", "--fold-loop=0", "node 0 is not in a loop"),
        ("out.svg", "--curved", "extract fewer nodes"),
        ("out.svg", "--with=magic", "hide-state"),
        ("missing/out.svg", "--style=raw", "cannot write"),
    ] {
        let (graph, out) = (address(&real_dump(), "3"), folder.path().join(name));
        seaglass(&[&"render", &graph, &"--out", &out, &flag]).fails_with(cause);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_picture_does_not_replace_its_dump() {
    let folder = tempfile::tempdir().unwrap();
    let dump = folder.path().join("dump.json");
    std::fs::copy(real_dump(), &dump).unwrap();
    seaglass(&[&"render", &address(&dump, "0"), &"--out", &dump]).fails_with("not overwritten");
    assert_eq!(dump.metadata().unwrap().len(), real_dump().metadata().unwrap().len());
}

#[test]
fn a_diff_is_drawn_with_the_nodes_that_were_removed() {
    let older = address(&real_dump(), "after truffletier");
    let differences = seaglass(&[&"diff", &"--json", &older, &address(&real_dump(), "3")]);
    let lines = differences.json_lines();
    let removed = lines.iter().filter(|line| line["kind"] == "removed").count();
    let drawn = geometry("", &["--style", "raw", "--diff", &older]);
    assert!(removed > 0);
    assert_eq!(count(&drawn, "nodes"), 700 + removed);
}

#[test]
fn a_query_hides_or_marks_nodes_as_a_rule_does_in_the_window() {
    let found = seaglass(&[&"search", &"--json", &"is:call", &address(&real_dump(), "3")]);
    let without = geometry("", &["--style", "raw", "--hide-matching", "is:call"]);
    assert_eq!(count(&without, "nodes"), 700 - found.succeeds().json_lines().len());

    let folder = tempfile::tempdir().unwrap();
    let (graph, out) = (address(&real_dump(), "3"), folder.path().join("out.svg"));
    seaglass(&[&"render", &graph, &"--mark", &"is:call", &"--out", &out]).succeeds();
    let picture = fs::read_to_string(&out).unwrap();
    assert!(picture.contains(">is:call<") && picture.contains("#f0e442"));
    seaglass(&[&"render", &graph, &"--mark", &"(", &"--out", &out]).fails_with("in the query `(`");
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_is_an_error_that_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    for (command, name) in [("render", "out.svg"), ("export", "out.bgv")] {
        let out = folder.path().join(name);
        fs::write(&out, "precious").unwrap();
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", r#"ulimit -f 8 && exec "$@""#, "sh", &crate::common::binary()]);
        limited.args([command, &address(&real_dump(), "3"), "--out"]).arg(&out);
        crate::common::Outcome::of(&mut limited).fails_with(&format!("{name}: File too large"));
        assert_eq!(fs::read_to_string(&out).unwrap(), "precious");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
