//! What `seaglass record` left: with `java` itself, under a script and under Maven.

use serde_json::Value;

use crate::recording::{Recording, js, shops, text};

fn read(run: &Recording, start: &str) -> Value {
    let [file] = &run.files(start, ".json")[..] else { panic!("{}: no one {start}", run.name) };
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

#[test]
fn a_run_has_a_profile_of_the_program_and_lacks_nothing() {
    for run in shops().into_iter().chain([js("js-no-budget")]) {
        let [profile] = &run.files("cpusampler", ".json")[..] else { panic!("{}", run.name) };
        assert!(std::fs::read_to_string(profile).unwrap().contains(run.program), "{}", run.name);
        assert_eq!(read(&run, "run")["missing"], Value::Array(Vec::new()), "{}", run.name);
        assert!(!run.trace_lines(&["opt queued"]).is_empty());
    }
}

#[test]
fn the_program_s_output_has_nothing_of_the_recording_in_it() {
    for run in shops().into_iter().chain([js("js-no-budget")]) {
        let output = run.output();
        let is_the_vm_s = |words: &&str| output.contains(words);
        let found =
            ["Printing output", "[engine]", "UNCOMMON", "Dumping"].into_iter().find(is_the_vm_s);
        assert_eq!(found, None, "{}", run.name);
    }
}

#[test]
fn sources_are_copied_and_machine_code_lies_beside_its_dump() {
    let run = js("js");
    let programs = format!("sources{}/tests/graalvm/programs", env!("CARGO_MANIFEST_DIR"));
    assert!(run.files("sources", "")[0].with_file_name(programs).join(run.program).is_file());
    let dumps = run.files("", ".bgv");
    assert!(!dumps.is_empty() && dumps.iter().all(|dump| dump.with_extension("cfg").is_file()));
}

#[test]
fn a_java_method_is_dumped_by_name_and_the_program_keeps_its_streams() {
    let run = Recording::new("plain é", "Plain.java");
    assert_eq!(run.output(), "typed\n");
    assert_eq!(read(&run, "run")["exit_code"], 3);
    let compilations = run.compilations();
    assert!(!compilations.is_empty());
    assert!(compilations.iter().all(|row| text(&row["function"]).contains("hotSum")));
}
