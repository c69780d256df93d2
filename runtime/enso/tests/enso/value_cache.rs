//! What `--watch` reuses. After any edit, a cached run must print what a fresh one prints.

use seaglass_tools::value_cache::ValueCache;

use crate::harness::{run, run_with};

const PROGRAM: &str = "\
type Tree
    Leaf
    Node left (value : Number) right=Tree.Leaf

    sum self = case self of
        Tree.Node left value right -> left.sum + value + right.sum
        _ -> 0

type Stream
    Next head ~rest

grow depth (step : Integer = 1) = if depth == 0 then Tree.Leaf else Tree.Node (grow depth-1) depth*step

name n = case n of
    6 -> 'six'
    _ -> 'other'

count n = Stream.Next n (count n+1)

main =
    depth = 3
    tree = grow depth
    total = tree.sum
    factor = 2
    scaled = [total, 0.5].map (x-> x * factor)
    label = name total + tree.to_text
    adder = (+ total)
    stream = count total
    IO.println [tree, total, scaled, label, adder 1, stream.rest.head]
";

/// Gives the output, and the variables that were computed.
fn cached(text: &str, cache: &mut ValueCache) -> (String, Vec<String>) {
    let mut computed = Vec::new();
    let run = run_with(text, "", |engine| {
        let attached = cache.attach(engine, &seaglass_enso::main_definition(engine).unwrap());
        let outcome = seaglass_enso::run_main(engine);
        let variables = attached.finish(engine, cache).variables;
        computed.extend(
            variables.iter().filter(|each| each.computed > 0).map(|each| each.name.to_string()),
        );
        outcome
    });
    (run.behaviour.output, computed)
}

/// The variables that are computed again after the edit.
fn after_edit(old: &str, new: &str) -> Vec<String> {
    let mut cache = ValueCache::default();
    let (before, _) = cached(PROGRAM, &mut cache);
    let edited = PROGRAM.replacen(old, new, 1);
    let (after, computed) = cached(&edited, &mut cache);
    assert_eq!(after, run(&edited, "").behaviour.output, "{new}");
    assert!(!after.is_empty() && (after != before) != computed.is_empty(), "{new}: {computed:?}");
    computed
}

#[test]
fn atoms_vectors_closures_and_lazy_streams_are_reused() {
    assert_eq!(after_edit("main =", "unused = 1\n\n# A comment.\nmain ="), [""; 0]);
    assert_eq!(after_edit("factor = 2", "factor = 3"), ["factor", "scaled"]);
}

#[test]
fn no_edit_leaves_a_stale_value() {
    for (old, new) in [
        ("6 -> 'six'", "7 -> 'six'"),
        (
            "Tree.Node left value right ->",
            "Tree.Node left _ right ->\n            value = 1\n           ",
        ),
        ("step : Integer = 1", "step : Float = 1"),
        ("step : Integer = 1", "step : Integer = 2"),
        ("(value : Number)", "(value : Float)"),
        ("right=Tree.Leaf", "right=(Tree.Node Tree.Leaf 1 Tree.Leaf)"),
        ("    sum self", "    to_text self = 'tree'\n    sum self"),
        ("x * factor", "x + factor"),
        ("(+ total)", "(- total)"),
        ("count n+1", "count n+2"),
        ("main =", "Vector.map self f = 'hidden'\nmain ="),
    ] {
        after_edit(old, new);
    }
}
