//! Options are spelt for the GraalVM that made the dump, and are not advised where they were on.

use seaglass_analysis::Analysis;
use seaglass_analysis::advice::{Lack, Producer, Setting};
use seaglass_formats::{Dump, Graph, Group, Node, NodeClass, Properties, Writer};

use crate::support::{compilations_in, real_dump, sample};

const OLD: &str = "org.graalvm.compiler";
const NEW: &str = "jdk.graal.compiler";

fn producer(group: &str, package: &str, properties: &[(&str, &str)]) -> Producer {
    let properties = properties.iter().fold(Properties::new(), |all, &(key, it)| all.with(key, it));
    let start = NodeClass::new(format!("{package}.nodes.StartNode"), "").shared();
    let graph = Graph::new("X", vec![Node::new(0, &start)])
        .with_properties(Properties::new().with("compilationIdentifier", "Compilation-1[f]"));
    let mut writer = Writer::new(Vec::new()).unwrap();
    writer.begin_group(&Group::new(group).with_properties(properties)).unwrap();
    writer.write_graph(&graph).unwrap();
    let dump = Dump::from_bytes("constructed", writer.finish().unwrap()).unwrap();
    Analysis::in_dump(graph, &dump, 0).producer().clone()
}

#[track_caller]
fn check(producer: &Producer, name: &str, [positions, phases]: [&str; 2]) {
    let options = [Setting::Positions, Setting::EveryPhase].map(|it| producer.option(it).unwrap());
    assert_eq!((&*producer.to_string(), options), (name, [positions, phases].map(String::from)));
}

#[test]
fn each_release_gets_its_own_spelling_and_an_unknown_one_both() {
    let engine = "--experimental-options --engine.NodeSourcePositions";
    let compiler = "--experimental-options --compiler.NodeSourcePositions";
    let (old, new) = ("-Dgraal.Dump=Truffle:2", "-Djdk.graal.Dump=Truffle:2");
    check(&producer("TruffleIR::f()", OLD, &[]), "GraalVM before 23.1", [engine, old]);
    check(&producer("TruffleIR.Tier1.f()", OLD, &[]), "GraalVM 23.1", [compiler, old]);
    check(&producer("TruffleIR.Tier1.f()", NEW, &[]), "GraalVM 24.0 or later", [compiler, new]);
    let both = [
        &*format!("{compiler} (before GraalVM 23.1, {engine})"),
        &*format!("{new} (before GraalVM 24.0, {old})"),
    ];
    check(&Producer::default(), "an unknown compiler", both);
}

#[test]
fn java_a_launcher_and_an_embedder_each_take_options_in_their_own_way() {
    let java = ["-Dgraal.TrackNodeSourcePosition=true", "-Dgraal.Dump=:2"];
    check(&producer("7:Main.f()", OLD, &[]), "GraalVM before 24.0", java);
    let run_by = |main| producer("TruffleIR.Tier1.f()", NEW, &[("sun.java.command", main)]);
    let launcher = run_by("org.truffleruby.launcher.RubyLauncher f.rb");
    assert_eq!(launcher.option(Setting::EveryPhase).unwrap(), "--vm.Djdk.graal.Dump=Truffle:2");
    assert!(run_by("my.Main").option(Setting::Positions).unwrap().starts_with(
        "-Dpolyglot.engine.AllowExperimentalOptions=true -Dpolyglot.compiler.NodeSourcePositions=true"
    ));
}

#[test]
fn our_own_dumps_get_no_option_of_graalvm_s() {
    let ours = producer("TruffleIR::f", NEW, &[("version.seaglass", "0.1.0")]);
    assert_eq!((&*ours.to_string(), ours.option(Setting::Schedule)), ("Seaglass", None));
    assert!(!ours.advice(Lack::Frequencies).contains("dump with"));
}

#[test]
fn an_option_is_known_to_be_on_only_if_the_dump_has_it() {
    for (arguments, was_on) in [
        ("--engine.NodeSourcePositions x.sl", Some(true)),
        ("-Dpolyglot.compiler.NodeSourcePositions=true", Some(true)),
        ("--compiler.NodeSourcePositions --compiler.NodeSourcePositions=false", Some(false)),
        ("--engine.TraceCompilation engine.NodeSourcePositions", None),
    ] {
        let command = format!("my.Main {arguments}");
        let found = producer("TruffleIR.Tier1.f()", NEW, &[("sun.java.command", &command)]);
        assert_eq!(found.was_on(Setting::Positions), was_on, "{arguments}");
    }
    assert_eq!(compilations_in(&real_dump())[0].producer().was_on(Setting::Positions), Some(true));
}

#[test]
fn an_interpreter_that_records_no_lines_is_not_blamed_on_the_option() {
    let found = compilations_in(&sample("../tests/fixtures/no-lines"));
    let analysis = found[0].landing().load().unwrap();
    assert_eq!(analysis.lack_of_positions(), Some(Lack::GuestLines));
    let advice = analysis.producer().advice(Lack::GuestLines);
    assert!(advice.starts_with("this interpreter recorded no guest lines"), "{advice}");
    assert!(!advice.contains("NodeSourcePositions"), "{advice}");
}

#[test]
fn a_schedule_is_not_advised_for_a_graph_that_has_one() {
    let advice = |path: &str| {
        let analysis = compilations_in(&sample(path))[0].landing().load().unwrap();
        analysis.producer().advice(Lack::Frequencies)
    };
    assert!(!advice("graalvm").contains("dump with"));
    let unscheduled = advice("../tests/fixtures/no-lines");
    assert!(unscheduled.ends_with("dump with -Djdk.graal.PrintGraphWithSchedule=true"));
}

#[test]
fn no_option_is_advised_for_the_positions_of_a_tree() {
    let tree = compilations_in(&sample("../tests/fixtures/orphan"))[0].landing().load().unwrap();
    assert!(tree.producer().advice(Lack::Positions).ends_with("only IR has them"));
}

#[test]
fn a_listener_says_which_releases_cannot_send() {
    let [usual, other] = [4445, 9000].map(|port| Producer::default().advice_on_sending(port));
    assert!(usual.contains("from 24.2 on cannot send") && !usual.contains("PrintGraphPort"));
    assert!(other.contains("-Djdk.graal.PrintGraphPort=9000"));
}
