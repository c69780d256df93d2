//! A search that finds nothing says so when the query, or the dump, is the cause.

use seaglass_formats::{Graph, Node, NodeClass};

use super::ask;
#[cfg(unix)]
use super::{
    columns,
    constructed::{Ir, write_compilation},
    rows,
};
use crate::common::{Outcome, address, command, fixture, real_dump, sample, write_dump};

#[test]
fn a_misspelt_key_file_method_or_prefix_earns_a_warning() {
    for (query, warning) in [
        ("stmap=i32", "no node has a property `stmap`; did you mean `stamp`?"),
        ("is:call and loopdepth > 0", "did you mean `loop_depth`?"),
        ("input(rawvalu!=1)", "did you mean `rawvalue`?"),
        ("Recursion Dpeth>1", "did you mean `Recursion Depth`?"),
        ("line:seive.sl:41", "no node comes from `seive.sl`; did you mean `sieve.sl`?"),
        ("line:other/sieve.sl:41", "did you mean `sieve.sl`?"),
        ("method:SLAdNode", "no node comes from a method `SLAdNode`"),
        ("fucntion:primesNext is:call", "did you mean `function:`?"),
    ] {
        let outcome = ask(&[&"search", &query, &real_dump()]).exits(1);
        assert!(outcome.stderr.contains(warning), "{query}: {outcome:?}");
    }
    let negated = ask(&[&"search", &"not stmap=i32", &real_dump()]).exits(0);
    assert!(negated.stderr.contains("`stmap`"));
}

#[test]
fn a_sound_query_that_finds_nothing_is_silent() {
    for query in ["STAMP=nothing", "IR Nodes>99999", "Load stamp=nothing", "line:sieve.sl:999"] {
        let outcome = ask(&[&"search", &query, &sample("graalvm")]).exits(1);
        assert_eq!(outcome.stderr, "", "{query}");
    }
}

#[test]
fn a_dump_with_no_positions_cannot_answer_for_a_line_or_a_method() {
    let folder = tempfile::tempdir().unwrap();
    let dump = folder.path().join("a.bgv");
    let node = Node::new(0, &NodeClass::new("StartNode", "").shared());
    write_dump(&dump, "f", &[Graph::new("After parsing", vec![node])]);
    for query in ["line:3", "line:a.sl:3", "method:Add"] {
        ask(&[&"search", &query, &address(&dump, "0")]).fails_with("no source positions");
    }
}

// Windows allows no such file names.
#[cfg(unix)]
#[test]
fn a_function_s_name_needs_no_quotes() {
    let folder = tempfile::tempdir().unwrap();
    let names = [
        "f(resume_bci=12)",
        "block (2 levels) in f",
        "block in Object#f",
        "block in <top (required)>",
        "<bytecode g at 4117e0c9><OSR@11>",
        "h <split-12>",
    ];
    for (id, name) in (1..).zip(names) {
        let graph = Ir::starting_at(id).graph("Before lowering");
        write_compilation(folder.path(), name, None, &[graph]);
    }
    for (id, name) in (1..).zip(names) {
        for query in [
            "function:NAME",
            "(function:NAME) Start",
            "function:NAME (Start or End)",
            "function:\"NAME\"",
        ] {
            let query = query.replace("NAME", name);
            let found = rows(&[&"search", &query, &folder.path()]);
            assert_eq!(columns(&found, &["id"]), [id.to_string()], "{query}");
        }
    }
}

#[test]
fn a_search_that_finds_nothing_warns_of_the_run_as_a_whole() {
    let warnings = |paths: &[&str]| {
        let paths = paths.iter().map(|path| fixture(path));
        Outcome::of(command().args(["search", "id=99999999"]).args(paths)).exits(1).stderr
    };
    let (graphs, asts) = ("orders/7050.bgv.gz", "orders/7050-ast.bgv.gz");
    assert_eq!(warnings(&[graphs, asts]) + &warnings(&[asts, graphs]), "");
    assert!(warnings(&[asts, "orders/7073.bgv.gz"]).contains("has no compiler graph"));
    assert_eq!(warnings(&[asts, asts]), warnings(&[asts]));
    assert!(warnings(&[asts, "orders/7073-ast.bgv.gz"]).contains("the same holds for 1 more"));
}
