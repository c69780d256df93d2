//! C2's graphs. Each is constructed, in the shape that C2 gives such code.

use std::fmt::Write;
use std::sync::Arc;

use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::{Compilation, Ending, GraphRef};
use seaglass_analysis::findings::{Finding, Report};
use seaglass_analysis::glossary::explain_class;
use seaglass_analysis::listing::{Context, Listing};
use seaglass_analysis::method_code::MethodCode;
use seaglass_analysis::query::Query;
use seaglass_analysis::simplify::{Scene, Style, View};
use seaglass_analysis::source::Sources;
use seaglass_analysis::stack::Stack;
use seaglass_formats::Dump;

use crate::support::fixture;

/// A line for each node: `id name inputs | category type | dump_spec | con | jvms`. A gap is `_`.
const ENTRY: &str = "\
    1 Con 0 | other top
    3 Start 3 0 | mixed tuple:
    5 Parm 3 | control control | | 0
    6 Parm 3 | other abIO | | 1
    7 Parm 3 | memory memory | | 2
    8 Parm 3 | data rawptr: | | 3
    9 Parm 3 | data return_address | | 4
    10 Parm 3 | data inst: | | 5
    11 Parm 3 | data int: | | 6
    12 ConI 0 | data int: | #int:0
    13 ConL 0 | data long: | #long:12
";

/// `while (n > 0) { sink(new Point(), 100 / n); n = n - 1; } return n;`, with the division inlined.
const LOOP: &str = "\
    0 Root 0 60 36 71 | other bottom
    20 Region 20 47 5 | control control
    21 Phi 20 50 11 | data int:
    22 CmpI _ 21 12 | data int:
    23 Bool _ 22 | data int: | [gt]
    24 If 20 23 | control tuple: | P=0.900000, C=500.000000
    25 IfTrue 24 | control control | | 1
    26 IfFalse 24 | control control | | 0
    30 Bool _ 22 | data int: | [ne]
    31 If 25 30 | control tuple: | P=0.999999, C=-1.000000
    32 IfTrue 31 | control control | | 1
    33 IfFalse 31 | control control | | 0
    34 CallStaticJava 33 6 7 8 9 12 21 | mixed tuple: | # Static uncommon_trap(reason='div0_check' action='maybe_recompile')  void ( int )
    35 Proj 34 | control control | | 0
    36 Halt 35 1 1 8 1 | other bottom
    37 ConI 0 | data int: | #int:100
    38 DivI 32 37 21 | data int: | | | Shop::share @ bci:3 (line 9) Shop::run @ bci:7 (line 4)
    39 ConP 0 | data klassptr: | #precise a/Point: 0x00007f0000000000:Constant:exact *
    40 Allocate 32 6 7 8 1 13 39 12 1 21 | mixed tuple: | rawptr:NotNull ( int, java/lang/Object:NotNull *, bool, top )
    41 Proj 40 | control control | | 0
    42 Proj 40 | data rawptr: | | 5
    43 CheckCastPP 41 42 | data inst:
    44 CallStaticJava 41 6 7 8 1 43 38 21 | mixed tuple: | # Static  a.Shop::sink void ( a/Point:NotNull:exact *, int ) Shop::run @ bci:12
    45 Proj 44 | control control | | 0
    46 Catch 45 6 | control tuple:
    47 CatchProj 46 | control control | | 0
    48 CatchProj 46 | control control | | 1
    49 ConI 0 | data int: | #int:-1
    50 AddI _ 21 49 | data int:
    60 Return 26 6 7 8 9 21 | other bottom
    70 CreateEx 48 6 | data inst:
    71 Rethrow 48 6 7 8 9 70 | other bottom";

/// `old = p.next.x; p.x = n; p.next = p; return old`. The stores come first in the file.
const STORES: &str = "\
    0 Root 0 60 | other bottom
    30 StoreI 5 7 20 11 | memory memory | @P+12 *, name=x, idx=4;
    31 StoreP 5 7 21 10 | memory memory | @P+16 *, name=next, idx=5;
    20 AddP _ 10 10 13 | data inst:
    21 AddP _ 10 10 14 | data inst:
    14 ConL 0 | data long: | #long:16
    22 LoadP _ 7 21 | data inst: | @P+16 *, name=next, idx=5;
    23 AddP _ 22 22 13 | data inst:
    24 LoadI _ 7 23 | data int: | @P+12 *, name=x, idx=4;
    40 MergeMem _ 1 7 1 30 31 | memory memory
    60 Return 5 6 40 8 9 24 | other bottom";

fn element(name: &str, body: &str) -> String {
    let (mut nodes, mut edges) = (String::new(), String::new());
    for line in ENTRY.lines().chain(body.lines()) {
        let parts: Vec<&str> = line.split('|').map(str::trim).collect();
        let [id, name, inputs @ ..] = &parts[0].split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (category, sort) = parts[1].split_once(' ').unwrap();
        let stated =
            [("name", *name), ("idx", &format!("1{id}")), ("category", category), ("type", sort)];
        let details = ["dump_spec", "con", "jvms"].into_iter().zip(parts[2..].iter().copied());
        let properties: String = stated
            .into_iter()
            .chain(details)
            .map(|(key, it)| format!("<p name='{key}'>\n{it}</p>"))
            .collect();
        write!(nodes, "<node id='{id}'><properties>{properties}</properties></node>").unwrap();
        for (index, from) in inputs.iter().enumerate().filter(|(_, from)| **from != "_") {
            write!(edges, "<edge from='{from}' to='{id}' index='{index}'/>").unwrap();
        }
    }
    format!("<graph name='{name}'><nodes>{nodes}</nodes><edges>{edges}</edges></graph>")
}

fn dump_of(phases: &[&str], body: &str) -> Arc<Dump> {
    let graphs: String = phases.iter().map(|name| element(name, body)).collect();
    let heading =
        "<properties><p name='name'>static jint a.Shop.run(jobject, jint)</p></properties>";
    let text = format!("<graphDocument><group>{heading}{graphs}</group></graphDocument>");
    Arc::new(Dump::from_bytes("shop.xml", text.into_bytes()).unwrap())
}

fn analysis_of(body: &str) -> Analysis {
    Analysis::new(dump_of(&["After Parsing"], body).graph(0).unwrap())
}

fn code(body: &str) -> Vec<String> {
    let listing = Listing::new(&analysis_of(body), &Context::default());
    listing.lines().iter().map(|it| "  ".repeat(it.depth) + &it.text).collect()
}

#[test]
fn a_loop_with_a_trap_an_allocation_and_a_call_reads_as_code() {
    let expected = [
        "n = p1",
        "loop",
        "  if n <= 0: return n",
        "  if n == 0: deoptimise",
        "  point = new Point",
        "  Shop.sink(point, 100 / n)",
        "  if it threw: throw CreateEx",
        "  n = n + -1",
    ];
    assert_eq!(code(LOOP), expected);
}

#[test]
fn loads_come_before_the_stores_that_replace_their_memory() {
    assert_eq!(code(STORES), ["x = p0.next.x", "p0.x = p1", "p0.next = p0", "return x"]);
}

#[test]
fn matched_instructions_keep_their_offsets_and_a_table_its_entries() {
    let loads = "\
        0 Root 0 60 | other bottom
        20 loadI 5 7 10 11 | data int: | #2/0x00000002#16/0x0000000000000010
        21 loadI 5 7 10 11 | data int: | #2/0x00000002#20/0x0000000000000014
        22 subI_rReg _ 20 21 | data int:
        60 Return 5 6 7 8 9 22 | other bottom";
    assert_eq!(code(loads), ["return subI_rReg(loadI[2, 16](p0, p1), loadI[2, 20](p0, p1))"]);
    let table = "\
        0 Root 0 60 61 | other bottom
        20 Jump 5 11 | control tuple:
        21 JumpProj 20 | control control | | 1
        22 JumpProj 20 | control control | | 0
        60 Return 21 6 7 8 9 11 | other bottom
        61 Return 22 6 7 8 9 12 | other bottom";
    assert_eq!(code(table), ["switch p1", "  case entry 1: return p1", "  case entry 0: return 0"]);
}

#[test]
fn findings_have_their_frequencies_and_reasons() {
    let report = Report::new(&analysis_of(LOOP), None);
    let told = |it: &Finding| {
        format!("{} {}, {:.0} times: {}", it.kind.name(), it.title(), it.frequency, it.remark())
    };
    let expected = [
        "call Shop.sink, 9 times: a method that was not inlined",
        "allocation Point, 9 times: escapes as an argument of CallStaticJava (inferred path: 40 > 42 > 43 > 44)",
        "deopt if phi#21 == 0, 0 times: would deoptimise (div0_check, maybe_recompile)",
    ];
    assert_eq!(report.findings().iter().map(told).collect::<Vec<_>>(), expected);
}

#[test]
fn every_edge_is_kept_and_only_the_simple_style_hides_any() {
    let (read, analysis) = (dump_of(&["a"], LOOP).graph(0).unwrap(), analysis_of(LOOP));
    let ends = |graph: &seaglass_formats::Graph| {
        let mut ends: Vec<_> = graph.edges().map(|edge| (edge.from, edge.to)).collect();
        ends.sort_unstable();
        ends
    };
    assert_eq!(ends(analysis.graph()), ends(&read));
    let scene = |style| Scene::new(analysis.graph(), analysis.flow(), &View::new(style));
    assert_eq!(scene(Style::Igv).counts.shown, read.nodes().len());
    let titles: Vec<String> = scene(Style::Simple).nodes.into_iter().map(|it| it.title).collect();
    assert!(
        ["Root", "Con", "Parm", "Halt"].iter().all(|name| !titles.contains(&(*name).to_owned())),
        "{titles:?}"
    );
    assert_eq!(read.nodes().iter().find(|it| explain_class(it.class()).is_none()), None);
}

#[test]
fn queries_know_kinds_loops_lines_and_the_number_that_c2_prints() {
    let analysis = analysis_of(LOOP);
    for (query, expected) in
        [("is:deopt", 34), ("is:call in:loop", 44), ("line:Shop.java:9", 38), ("idx=124", 24)]
    {
        let hits = Query::parse(query).unwrap().search(&analysis);
        assert_eq!(hits.iter().map(|hit| hit.id).collect::<Vec<_>>(), [expected], "{query}");
    }
}

#[test]
fn a_stack_leads_to_its_source_in_any_package() {
    let (analysis, folder) = (analysis_of(LOOP), tempfile::tempdir().unwrap());
    let stack = Stack::in_graph(&analysis, 38);
    let frames: Vec<String> = stack.rows().iter().map(|row| row.frame.to_string()).collect();
    assert_eq!(frames, ["Shop.share:9", "Shop.run:4"]);
    std::fs::create_dir_all(folder.path().join("src/a")).unwrap();
    std::fs::write(
        folder.path().join("src/a/Shop.java"),
        "package a;\nclass Shop {\nint run() {\nshare(n);\n",
    )
    .unwrap();
    let (sources, frame) = (Sources::new([folder.path().to_owned()]), &stack.rows()[1].frame);
    assert_eq!(
        sources.find_for(&folder.path().join("g.xml"), frame, &[]).unwrap().line_of(frame),
        Some("share(n);")
    );
}

#[test]
fn a_compilation_opens_before_its_macros_are_expanded() {
    for (phases, landing, ending) in [
        (
            &["After Parsing", "Before Macro Expansion", "Macro expand", "Final code"][..],
            1,
            Ending::Whole,
        ),
        (
            &["After Parsing", "PhaseCCP 1", "Macro expand", "Before matching", "Final Code"],
            1,
            Ending::Whole,
        ),
        (
            &[
                "After Parsing",
                "Iter GVN 2",
                "After Macro Expansion",
                "Before matching",
                "Final Code",
            ],
            1,
            Ending::Whole,
        ),
        (&["After Parsing", "Before matching"], 1, Ending::Stopped("Before matching".into())),
        (&["After Parsing"], 0, Ending::Unfinished("After Parsing".into())),
    ] {
        let [only] = &Compilation::find_all(&[dump_of(phases, STORES)])[..] else { panic!() };
        assert_eq!(
            (only.function(), only.landing().index(), only.ending()),
            ("Shop.run", landing, &ending)
        );
    }
}

#[test]
fn bytecode_is_tied_to_its_nodes_in_xml_and_in_bgv() {
    let ties = |path, index, node| {
        let graph = GraphRef::new(&Arc::new(Dump::open(path).unwrap()), index).unwrap();
        let analysis = graph.load().unwrap();
        let tie = |frame: Arc<_>| {
            let code = MethodCode::new(&analysis, &graph, &frame);
            let instruction = &code.instructions[code.position_of(&frame).unwrap()];
            let place = instruction.nodes.iter().position(|&it| it == node).unwrap();
            format!(
                "{} {} {}",
                code.name,
                instruction.text,
                if place < instruction.own_nodes { "own" } else { "inlined" }
            )
        };
        MethodCode::frames(&analysis, &graph, Some(node)).into_iter().map(tie).collect::<Vec<_>>()
    };
    assert_eq!(
        ties(fixture("c2/cut-off.xml"), 0, 10),
        ["Tiny.inner ireturn own", "Tiny.outer invokestatic 2 <Tiny.inner(I)I> inlined"]
    );
    let java = fixture("switches/hotDense.bgv.gz");
    let graph = Dump::open(&java).unwrap().graph(0).unwrap();
    let switch = graph.nodes().iter().find(|node| node.name() == "IntegerSwitch").unwrap();
    let tied = &ties(java, 0, switch.id())[0];
    assert!(tied.contains("hotDense tableswitch 1: 48, ") && tied.ends_with(" own"), "{tied}");
}

#[test]
fn jruby_s_instructions_are_control_flow() {
    let analysis = Analysis::new(Dump::open(fixture("c2/jruby.xml")).unwrap().graph(0).unwrap());
    let scene = Scene::new(analysis.graph(), analysis.flow(), &View::default());
    assert_eq!((scene.nodes.len(), scene.edges.len()), (5, 4));
    assert_eq!(scene.nodes[2].title, "%v_2 = call(a, :<, fixnum<0>)");
    assert!(
        !analysis.flow().is_tree()
            && (0..5).all(|node| analysis.flow().position(node) == Some(node))
    );
}

#[test]
fn jruby_s_return_leads_nowhere_whatever_edge_the_dump_has() {
    let whole = std::fs::read_to_string(fixture("c2/jruby.xml")).unwrap();
    let onward = whole.replacen("<edges>", r#"<edges><edge from="990368553" to="295530567" />"#, 1);
    let graph = Dump::from_bytes("a.xml", onward.into_bytes()).unwrap().graph(0).unwrap();
    assert_eq!(Analysis::new(graph).graph().node(990_368_553).unwrap().successors().count(), 0);
}
