//! A listing is faithful to its graph. `SEAGLASS_DUMPS` adds a folder to those that are tried.

use std::collections::HashMap;
use std::path::PathBuf;

use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::flow::Kind;
use seaglass_analysis::listing::{Context, Folding, Line, Listing};
use seaglass_formats::{Dump, EdgeKind, Graph, Node, NodeClass, NodeId, dump_files};

use crate::support::{fixture, sample};

/// The lines whose `break` is said to land outside a loop that it does not leave.
fn stray_jumps(lines: &[Line]) -> impl Iterator<Item = usize> {
    let (mut open, mut loops_kept, mut ends) = (Vec::<usize>::new(), Vec::new(), HashMap::new());
    for (position, line) in lines.iter().enumerate() {
        while let Some(closed) = open.pop_if(|it| lines[*it].depth >= line.depth) {
            ends.insert(closed, position);
        }
        if let Some((_, count)) = line.text.rsplit_once("break").filter(|_| line.target.is_some()) {
            let kept = &open[..open.len() - count.trim().parse().unwrap_or(1)];
            loops_kept.extend(
                kept.iter().rfind(|&&it| lines[it].text == "loop").map(|&it| (position, it)),
            );
        }
        open.extend(["loop", "block"].contains(&&*line.text).then_some(position));
    }
    loops_kept.into_iter().filter_map(move |(jump, start)| {
        let inside = start..ends.get(&start).copied().unwrap_or(lines.len());
        (!inside.contains(&lines[jump].target?)).then_some(jump)
    })
}

/// What is wrong with a graph's listing.
fn faults(analysis: &Analysis) -> Vec<String> {
    let (graph, flow, listing) =
        (analysis.graph(), analysis.flow(), Listing::new(analysis, &Context::default()));
    let (lines, mut faults) = (listing.lines(), Vec::new());
    let mut places = HashMap::<NodeId, Vec<usize>>::new();
    for (position, line) in lines.iter().enumerate() {
        line.nodes.iter().for_each(|&node| places.entry(node).or_default().push(position));
        faults.extend(line.text.contains("goto ").then(|| format!("a label at {position}")));
    }
    faults.extend(stray_jumps(lines).map(|line| format!("line {line} jumps out of its loop")));
    let has_effect = |node: usize| {
        let name = graph.nodes()[node].class().simple_name();
        let writes =
            ["Store", "Write", "Return", "Unwind", "Monitor"].iter().any(|it| name.starts_with(it));
        matches!(flow.kind(node), Kind::Call | Kind::Guard | Kind::Deopt | Kind::Allocation | Kind::Box if flow.position(node).is_some() || flow.kind(node) == Kind::Guard)
            || (writes && flow.position(node).is_some())
    };
    let line_of =
        |node: usize| places.get(&graph.nodes()[node].id()).map_or(&[][..], Vec::as_slice);
    for node in (0..graph.nodes().len())
        .filter(|&node| !flow.is_tree() && has_effect(node) && line_of(node).len() != 1)
    {
        faults.push(format!(
            "node {} is on the lines {:?}",
            graph.nodes()[node].id(),
            line_of(node)
        ));
    }
    // An effect comes after those before it in its block, and in the only block that leads there.
    let mut last_lines = vec![0; flow.blocks().len()];
    for (index, block) in flow
        .blocks()
        .iter()
        .enumerate()
        .filter(|_| faults.is_empty() && !flow.is_tree())
        .collect::<Vec<_>>()
    {
        let mut last = if let [only] = block.predecessors[..] { last_lines[only] } else { 0 };
        for &node in
            block.nodes.iter().filter(|&&node| has_effect(node) && flow.kind(node) != Kind::Box)
        {
            faults.extend(
                (line_of(node)[0] < last)
                    .then(|| format!("node {} is too early", graph.nodes()[node].id())),
            );
            last = line_of(node)[0];
        }
        last_lines[index] = last;
    }
    if graph.nodes().len() > 8 && lines.len() * 2 > graph.nodes().len() {
        faults.push(format!("{} lines for {} nodes", lines.len(), graph.nodes().len()));
    }
    let shown = |folding| {
        listing.rows(&folding).iter().map(|row| listing.lines_of(row).len()).sum::<usize>()
    };
    assert_eq!([shown(Folding::default()), shown(Folding::open())], [lines.len(); 2]);
    faults
}

#[test]
fn every_effect_is_on_one_line_and_in_order() {
    let more = std::env::var_os("SEAGLASS_DUMPS").map(PathBuf::from);
    let folders = more.map_or_else(
        || {
            vec![
                sample(""),
                fixture("java"),
                fixture("tier"),
                fixture("release"),
                fixture("split-block"),
            ]
        },
        |it| vec![it],
    );
    let (mut all, mut count) = (Vec::new(), 0);
    for dump in
        folders.iter().flat_map(|it| dump_files(it)).filter_map(|file| Dump::open(file).ok())
    {
        for (index, graph) in
            (0..dump.graphs().len()).filter_map(|it| Some((it, dump.graph(it).ok()?)))
        {
            let found = faults(&Analysis::in_dump(graph, &dump, index));
            all.extend(
                found.first().map(|it| {
                    format!("{}:{index}: {it}, of {}", dump.path().display(), found.len())
                }),
            );
            count += 1;
        }
    }
    assert!(count > 0 && all.is_empty(), "{} of {count} graphs:\n{}", all.len(), all.join("\n"));
}

#[test]
fn only_a_cycle_with_two_ways_in_gets_a_label() {
    let node = |id, name: &str, ends: &[NodeId], successors: &[(&str, NodeId)]| {
        let class = NodeClass::new(format!("jdk.graal.compiler.nodes.{name}Node"), "");
        let class = class
            .with_input_list("ends", EdgeKind::Association)
            .with_input("condition", EdgeKind::Condition);
        let class = successors.iter().fold(class, |it, (port, _)| it.with_successor(*port));
        let node = Node::new(id, &class.shared()).with_edges("ends", ends.to_vec());
        let node = node.with_edges("condition", [if name == "If" { 10 } else { Node::NONE }]);
        successors.iter().fold(node, |it, &(port, to)| it.with_edges(port, [to]))
    };
    let nodes = vec![
        node(0, "Start", &[], &[("next", 1)]),
        node(1, "If", &[], &[("trueSuccessor", 2), ("falseSuccessor", 3)]),
        node(2, "End", &[], &[]),
        node(3, "End", &[], &[]),
        node(4, "Merge", &[2, 9], &[("next", 5)]),
        node(5, "Invoke", &[], &[("next", 6)]).with_property("targetMethod", "f"),
        node(6, "End", &[], &[]),
        node(7, "Merge", &[3, 6], &[("next", 8)]),
        node(8, "Invoke", &[], &[("next", 9)]).with_property("targetMethod", "g"),
        node(9, "End", &[], &[]),
        node(10, "Parameter", &[], &[]).with_property("index", 0),
    ];
    let listing = Listing::new(&Analysis::new(Graph::new("", nodes)), &Context::default());
    let text: Vec<_> = listing.lines().iter().map(|it| "  ".repeat(it.depth) + &it.text).collect();
    assert_eq!(text, ["if not p0", "  L3:", "  g()", "f()", "goto L3"]);
}

fn lines_of(path: PathBuf) -> Vec<Line> {
    let dump = std::sync::Arc::new(Dump::open(path).unwrap());
    let compilation = Compilation::find_all(&[dump]).remove(0);
    Listing::new(&compilation.landing().load().unwrap(), &Context::default()).lines().to_vec()
}

#[test]
fn the_test_of_a_cast_lets_null_pass() {
    let lines = lines_of(fixture("java/work.bgv.gz"));
    let texts: Vec<&str> = lines.iter().map(|line| &*line.text).collect();
    assert!(texts.iter().any(|it| it.ends_with(" is (an Integer or null)")), "{texts:#?}");
}

#[test]
fn a_switch_s_cases_have_the_odds_of_its_profile() {
    let lines = lines_of(fixture("switches/hotDense.bgv.gz"));
    let frequency = |start: &str| {
        lines.iter().find(|it| it.text.starts_with(start)).unwrap().frequency.unwrap()
    };
    assert!((frequency("case 1") - 0.1).abs() < 1e-6 && (frequency("default") - 0.2).abs() < 1e-6);
}

#[test]
fn an_ast_with_a_shared_node_is_not_read_as_control_flow() {
    let class =
        NodeClass::new("js.Node", "").with_successor("left").with_successor("right").shared();
    let node = |id, left, right| {
        let node = Node::new(id, &class).with_property("cost", "MONOMORPHIC");
        node.with_edges("left", [left]).with_edges("right", [right])
    };
    let none = Node::NONE;
    let nodes = vec![node(0, 1, 2), node(1, 3, none), node(2, 3, none), node(3, none, none)];
    let analysis = Analysis::new(Graph::new("", nodes));
    assert!(analysis.flow().is_tree());
    assert!(Listing::new(&analysis, &Context::default()).lines().is_empty());
}

#[test]
fn an_aarch64_address_scales_its_index_but_not_its_displacement() {
    let class = |name: &str| NodeClass::new(format!("jdk.graal.compiler.nodes.{name}Node"), "");
    let with_inputs = |name, ports: &[&str]| {
        ports.iter().fold(class(name), |it, port| it.with_input(*port, EdgeKind::Value))
    };
    let written = |index: NodeId, displacement: i32| {
        let parameter =
            |id| Node::new(id, &class("Parameter").shared()).with_property("index", id - 3);
        let write = with_inputs("Write", &["address", "value"]).with_successor("next").shared();
        let nodes = vec![
            Node::new(0, &class("Start").with_successor("next").shared()).with_edges("next", [1]),
            Node::new(1, &write)
                .with_property("location", "Array: int")
                .with_edges("address", [6])
                .with_edges("value", [5])
                .with_edges("next", [2]),
            Node::new(2, &class("Return").shared()),
            parameter(3),
            parameter(4),
            parameter(5),
            Node::new(6, &with_inputs("AArch64Address", &["base", "index"]).shared())
                .with_property("bitMemoryTransferSize", 32)
                .with_property("scaleFactor", 4)
                .with_property("displacement", displacement)
                .with_edges("base", [3])
                .with_edges("index", [index]),
        ];
        let listing = Listing::new(&Analysis::new(Graph::new("", nodes)), &Context::default());
        listing.lines()[0].text.clone()
    };
    assert_eq!(written(Node::NONE, 16), "int[p0 + 16] = p2");
    assert_eq!(written(4, 0), "int[p0 + p1 * 4] = p2");
}
