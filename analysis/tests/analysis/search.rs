//! Queries.

use std::collections::BTreeSet;

use seaglass_analysis::Analysis;
use seaglass_analysis::query::{CHEAT_SHEET, MAX_QUERY_BYTES, MAX_QUERY_NESTING, Query};
use seaglass_formats::{Dump, NodeId};

use crate::constructed::Ir;
use crate::support::{compilations_in, real_dump, sample};

fn real_graph(index: usize) -> Analysis {
    Analysis::new(Dump::open(real_dump()).unwrap().graph(index).unwrap())
}

fn ids(analysis: &Analysis, query: &str) -> BTreeSet<NodeId> {
    Query::parse(query).unwrap().matches(analysis).into_iter().collect()
}

/// 0 Start, 1 C(7), 2 C(25), 3 +, 4 ==, 5 LoadField#Point.x, 6 a guard, 7 its target, 8 a call.
fn small_graph() -> Analysis {
    let mut ir = Ir::starting_at(0);
    ir.at(3, "AddNode");
    let [seven, other] = ["7", "25"].map(|value| {
        let constant = ir.value("ConstantNode C({p#rawvalue}) i32", &[]);
        ir.set(constant, "rawvalue", value);
        ir.set(constant, "stamp", format!("i32 [{value}]"));
        constant
    });
    let sum = ir.value("calc.AddNode +", &[("x", &[seven]), ("y", &[other])]);
    let test =
        ir.at(4, "EqualNode").value("calc.IntegerEqualsNode ==", &[("x", &[sum]), ("y", &[seven])]);
    ir.value("LoadFieldNode LoadField#Point.x", &[]);
    let guard = ir.value("FixedGuardNode", &[("condition", &[test])]);
    ir.set(guard, "Recursion Depth", 2);
    ir.at(9, "CallNode").call("List<String>.add", &[sum]);
    Analysis::new(ir.graph("small"))
}

#[test]
fn each_form_of_query_finds_its_nodes() {
    let graph = small_graph();
    let cases: &[(&str, &[NodeId])] = &[
        ("*", &[0, 1, 2, 3, 4, 5, 6, 7, 8]),
        ("loadfield#point.X", &[5]),
        ("7", &[7]),
        ("\"7\"", &[1]),
        ("==", &[4]),
        ("+", &[3]),
        ("C(7) i32", &[1]),
        ("C(2", &[2]),
        ("List<String>", &[8]),
        ("id=2", &[2]),
        ("class=(Load|Store)Field", &[5]),
        (r"stamp=i32 \[2", &[2]),
        ("stamp=", &[1, 2]),
        ("stamp!=7", &[2]),
        ("name==+", &[3]),
        ("rawvalue > 7", &[2]),
        ("rawvalue >7", &[2]),
        ("rawvalue> 7", &[2]),
        ("rawvalue<=7", &[1]),
        ("class =Constant rawvalue >9", &[2]),
        ("stamp= is:input", &[1, 2]),
        ("rawvalue!=7", &[2]),
        ("Invoke <String>", &[8]),
        ("Recursion Depth=2", &[6]),
        ("\"recursion depth\">1", &[6]),
        ("users>=2", &[1, 3]),
        ("is:guard or is:call", &[6, 8]),
        ("is:input and not (id=1)", &[2]),
        ("id=1 or id=2 and id=3", &[1]),
        ("class=Constant rawvalue>9", &[2]),
        ("line:4", &[4, 5, 6]),
        ("line:app/main.toy:3-4 is:arithmetic", &[3, 4]),
        ("line:ain.toy:3", &[]),
        ("line:AddNode.java:5", &[1, 2, 3]),
        ("method:EqualNode.execute", &[4, 5, 6]),
        (r"nodeSourcePosition=CallNode\.java:5", &[7, 8]),
        ("input(C(25))", &[3]),
        ("user(user(is:guard))", &[1, 3]),
    ];
    for (query, expected) in cases {
        assert_eq!(ids(&graph, query), expected.iter().copied().collect(), "{query}");
    }
}

#[test]
fn a_malformed_query_says_where_and_why() {
    let deep = "(".repeat(MAX_QUERY_NESTING + 1);
    let long = "x".repeat(MAX_QUERY_BYTES + 1);
    let many_large = r"a=\w{100} ".repeat(50);
    for (query, fault, why) in [
        ("", "", "empty"),
        ("Load and", "", "query ends"),
        ("or Load", "or", "before this"),
        ("a (b or c", "(", "never closed"),
        ("a) b", ")", "no `(`"),
        ("a \"b c", "\"b c", "quote"),
        ("é name=[a", "name=[a", "unclosed character class"),
        ("frequency>hot", "frequency>hot", "needs a number"),
        ("is:slow", "is:slow", "allocation"),
        ("line:9-3", "line:9-3", "takes a line"),
        (r"a=\w{9999}", r"a=\w{9999}", "MiB"),
        (&many_large, r"a=\w{100}", "MiB"),
        (&deep, "(", "deep at most"),
        (&long, "x", "at most"),
    ] {
        let error = Query::parse(query).unwrap_err();
        assert_eq!(&query[error.span()], fault, "{error}");
        assert!(error.message().contains(why), "{error}");
    }
}

#[test]
fn no_splice_of_two_queries_panics() {
    let graph = small_graph();
    let texts: Vec<&str> = CHEAT_SHEET
        .iter()
        .map(|(example, _)| *example)
        .chain(["\"é\\\"\" = \\(", "a < 1 b != c"])
        .collect();
    for (left, right) in texts.iter().zip(texts.iter().cycle().skip(1)) {
        for (cut, _) in left.char_indices() {
            for (start, _) in right.char_indices().step_by(3) {
                let query = format!("{}{}", &left[..cut], &right[start..]);
                match Query::parse(&query) {
                    Ok(parsed) => {
                        assert!(parsed.search(&graph).len() <= graph.graph().nodes().len())
                    }
                    Err(error) => assert!(query.get(error.span()).is_some(), "{query}"),
                }
            }
        }
    }
}

#[test]
fn whole_words_rank_above_prefixes_and_fragments() {
    let mut ir = Ir::starting_at(0);
    for name in ["Unbox", "Boxing", "Alloc#box", "Box#int", "Box"] {
        ir.value(&format!("SomeNode {name}"), &[]);
    }
    let hits = Query::parse("box").unwrap().search(&Analysis::new(ir.graph("")));
    let names: Vec<_> = hits.iter().map(|hit| hit.name.as_str()).collect();
    assert_eq!(names, ["Box", "Box#int", "Alloc#box", "Boxing", "Unbox"]);
}

#[test]
fn a_pattern_finds_in_frames_what_it_finds_in_the_whole_stack_s_text() {
    let graph = compilations_in(&sample("graalvm-runs/first"))[1].landing().load().unwrap();
    for pattern in ["SLAddNode", r"SLBlockNode\.java:129", "sieve.sl:5", r"AddNode.*bci:\d+\]$"] {
        let in_whole_text = ids(&graph, &format!(r"nodeSourcePosition={pattern}|\Anever"));
        assert!(!in_whole_text.is_empty(), "{pattern}");
        assert_eq!(
            ids(&graph, &format!("nodeSourcePosition={pattern}")),
            in_whole_text,
            "{pattern}"
        );
    }
}

#[test]
fn an_allocation_counts_as_from_the_line_of_its_object() {
    assert_eq!(ids(&real_graph(3), "is:allocation and line:31"), [5947, 5964, 5968].into());
}
