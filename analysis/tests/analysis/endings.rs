//! What a compilation was of and how it ended, in the shapes that GraalVM's releases give a dump.

use seaglass_analysis::compilation::{Compilation, Ending};
use seaglass_formats::{Dump, Graph, Group, Node, NodeClass, Properties, Writer};

/// One compilation, from lines: `+GROUP` opens one, `-` closes it, and any other is a graph's
/// title, perhaps followed by `|KEY=VALUE`s. A graph's one node is named by its `root`.
fn compilation(lines: &[&str]) -> Compilation {
    let mut writer = Writer::new(Vec::new()).unwrap();
    let class = NodeClass::new("CallNode", "{p#root}").shared();
    for line in lines {
        let mut parts = line.split('|');
        let title = parts.next().unwrap();
        let pairs = parts.map(|part| part.split_once('=').unwrap());
        let properties = pairs.fold(Properties::new(), |all, (key, value)| all.with(key, value));
        let root = Node::new(0, &class).with_property("root", properties.get_str("root"));
        match title.strip_prefix('+') {
            Some(name) => writer.begin_group(&Group::new(name).with_properties(properties)),
            None if title == "-" => writer.end_group(),
            None => writer.write_graph(&Graph::new(title, vec![root]).with_properties(properties)),
        }
        .unwrap();
    }
    let dump = Dump::from_bytes("constructed", writer.finish().unwrap()).unwrap();
    let [found] = &Compilation::find_all(&[dump.into()])[..] else { panic!("not one") };
    found.clone()
}

#[track_caller]
fn check_ending(lines: &[&str], ending: Ending, landing: &str) {
    let found = compilation(&[&["+TruffleIR.Tier2.f()"], lines].concat());
    assert_eq!((found.ending(), found.landing().entry().phase.as_str()), (&ending, landing));
}

fn failed(reason: &str) -> Ending {
    Ending::Failed(reason.to_owned())
}

#[test]
fn an_exception_that_ends_the_dump_is_a_failure_in_any_phase() {
    check_ending(&["Exception: too big"], failed("too big"), "Exception: too big");
    let late = ["After PE Tier", "Before phase Lowering", "After mid tier", "Exception: cycle"];
    check_ending(&late, failed("cycle"), "Exception: cycle");
    let in_callee = ["+callee", "Exception: deep", "-", "Exception: deep"];
    check_ending(&in_callee, failed("deep"), "Exception: deep");
}

#[test]
fn an_exception_that_the_compiler_survives_is_not() {
    let lines =
        ["After PE Tier", "Exception: no lowering", "Before phase Lowering", "After low tier"];
    check_ending(&lines, Ending::Whole, "Before phase Lowering");
}

#[test]
fn a_second_attempt_for_diagnosis_does_not_hide_the_failure() {
    let lines = ["+Original failure", "Exception: bug", "-", "After PE Tier", "After low tier"];
    check_ending(&lines, failed("bug"), "Exception: bug");
}

#[test]
fn a_dump_that_just_stops_says_how_far_it_came() {
    check_ending(&["After PE Tier"], Ending::Unfinished("After PE Tier".into()), "After PE Tier");
    let cut = ["After PE Tier", "Before phase Lowering", "After high tier"];
    check_ending(&cut, Ending::Stopped("After high tier".into()), "Before phase Lowering");
    check_ending(&["+Call Tree", "Before Inline"], Ending::NoIr, "Before Inline");
}

#[test]
fn a_choice_of_graphs_is_not_called_cut() {
    let lines = ["Before phase Lowering", "+Call Tree", "After Inline"];
    check_ending(&["After parsing"], Ending::Whole, "After parsing");
    check_ending(&lines, Ending::Whole, "Before phase Lowering");
}

#[test]
fn a_tier_that_is_not_stated_is_inferred_from_any_release_s_traces() {
    for (properties, tier) in [
        ("StageFlags=[PARTIAL_ESCAPE, HIGH_TIER_LOWERING]", Some(2)),
        ("StageFlags=[FINAL_PARTIAL_ESCAPE]", Some(2)),
        ("StageFlags=[HIGH_TIER, FLOATING_READS]", Some(2)),
        ("StageFlags=[HIGH_TIER]", Some(1)),
        ("StageFlags=[HIGH_TIER_LOWERING]|scope=FrontEnd.EnterpriseHighTier.Lowering", Some(2)),
        ("StageFlags=[]|scope=FrontEnd.EconomyHighTier.LoweringPhase", Some(1)),
        ("StageFlags=[]|scope=Truffle.TruffleTier", None),
    ] {
        let found = compilation(&["+TruffleIR::f()", &format!("Some phase|{properties}")]);
        assert_eq!(
            (found.tier(), found.is_tier_inferred()),
            (tier, tier.is_some()),
            "{properties}"
        );
    }
    assert!(!compilation(&["+TruffleIR.Tier1.f()", "Some phase"]).is_tier_inferred());
    let java = ["+7:TruffleString.f()", "Some phase|StageFlags=[FINAL_PARTIAL_ESCAPE]"];
    assert_eq!(compilation(&java).tier(), None);
}

#[test]
fn a_name_is_spelt_truly_wherever_that_is_written() {
    let group = "+TruffleIR::root_a_b_c()";
    let stated = format!("{group}|compilationId=TruffleHotSpotCompilation-5[root a.b_c]");
    let object = "X|graph=StructuredGraph:9{root a.b_c, SubstrateMethod<OptimizedCallTarget.root>}";
    let shapes: [&[&str]; 3] =
        [&[&stated, "X"], &[group, object], &[group, "+Call Tree", "X|root=root a.b_c"]];
    for lines in shapes {
        assert_eq!(compilation(lines).function(), "a.b_c", "{lines:?}");
    }
}

#[test]
fn a_name_is_not_cut_at_a_parenthesis() {
    let cases: [(&str, &[&str], &[&str]); 7] = [
        ("f(resume_bci=12)", &["f"], &["f(resume_bci=13)", "f(resume_bci=1"]),
        ("block (2 levels) in f", &["f"], &["block", "block in f", "block (2 levels) in g"]),
        ("block (2 levels) in Cart#f", &["block (2 levels) in f", "Cart#f"], &["Cart"]),
        ("<bytecode C.g (generator resume bci=12)>", &["g", "C.g"], &["generator"]),
        ("Main.work(java.util.List, int)", &["work", "work(java.util.List, int)"], &["List"]),
        ("Hot.work(int[])@48", &["Hot.work", "work(int[])"], &["work(int[])@49"]),
        ("WhileNode$Repeating@ce9b9a9 shop.js:77~ 'spin'<OSR>", &["spin"], &["js:77"]),
    ];
    for (name, others, strangers) in cases {
        let identifier = format!("+TruffleIR::x()|compilationId=Compilation-1[{name}]");
        let found = compilation(&[&identifier, "X"]);
        assert_eq!(found.function(), name);
        assert!(found.is_of(name) && others.iter().all(|other| found.is_of(other)), "{name}");
        assert!(!strangers.iter().any(|stranger| found.is_of(stranger)), "{name}");
    }
}
