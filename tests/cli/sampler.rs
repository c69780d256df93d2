//! What `seaglass run` tells of where its time goes: the sampler, statistics, `perf` and slow paths.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::common::{Outcome, command};

/// It takes a third of a second, whatever the machine.
pub(crate) const BUSY: &str = r#"
function label(i) { return "item " + i; }
function main() {
  end = nanoTime() + 300000000;
  while (nanoTime() < end) { label(end); o = new(); o.next = new(); label(o); }
  println("done");
}"#;

fn run(folder: &Path, program: &str, options: &[&str]) -> Outcome {
    fs::write(folder.join("test.sl"), program).unwrap();
    Outcome::of(command().current_dir(folder).arg("run").args(options).arg("test.sl"))
}

#[test]
fn the_report_follows_the_program_s_output_or_goes_to_a_file() {
    let folder = tempdir().unwrap();
    let table = run(folder.path(), BUSY, &["--cpusampler"]).succeeds().stdout;
    assert!(table.starts_with("done\n---") && table.contains("Sampling Histogram"), "{table}");
    assert!(table.contains("|| test.sl~3-7:"), "{table}");

    assert_eq!(run(folder.path(), BUSY, &["--cpusampler=flamegraph"]).exits(0).stdout, "done\n");
    let picture = fs::read_to_string(folder.path().join("flamegraph.svg")).unwrap();
    assert!(picture.contains("<title>main (test.sl:3): 100.0% in all"), "{picture}");
}

#[test]
fn a_compilation_s_time_is_that_of_its_own_code() {
    let folder = tempdir().unwrap();
    let program = "function sum() { s = 0; i = 0; while (i < 90000) { s = s / 3 + i; i = i + 1; } return s; }
        function main() { sum(); sum(); end = nanoTime() + 400000000; while (nanoTime() < end) { sum(); } }";
    let options = [
        "--dump-path=run",
        "--cpusampler.Output=json",
        "--cpusampler.OutputFile=run/profile.json",
        "--engine.BackgroundCompilation=false",
        "--engine.CompileOnly=sum",
    ];
    fs::create_dir(folder.path().join("run")).unwrap();
    run(folder.path(), program, &options).exits(0);
    let listed =
        Outcome::of(command().current_dir(&folder).args(["compilations", "run", "--json"]));
    let rows = listed.exits(0).json_lines();
    let time_of =
        |name: &str| rows.iter().find(|it| it["name"] == name).unwrap()["share"].as_f64().unwrap();
    assert!(time_of("sum") > 2.0 * time_of("sum<OSR@1>"), "{rows:?}");
}

#[test]
fn a_profile_that_lacks_callers_says_so() {
    let folder = tempdir().unwrap();
    let nested = BUSY.replace("function main", "function main() { inner(); } function inner");
    for (limit, is_cut) in
        [("--cpusampler.StackLimit=1", true), ("--cpusampler.StackLimit=9", false)]
    {
        let said = run(folder.path(), &nested, &[limit]).exits(0).stderr;
        assert_eq!(said.contains("samples lack their outer calls"), is_cut, "{said}");
    }
}

#[test]
fn a_program_that_fails_keeps_its_status_and_its_profile() {
    let (folder, failing) = (tempdir().unwrap(), BUSY.replace("println(\"done\")", "exit(7)"));
    let options = ["--cpusampler.Output=json", "--cpusampler.GatherHitTimes"];
    let profile = &run(folder.path(), &failing, &options).exits(7).json_lines()[0]["contexts"][0];
    let main = &profile["profile"][0]["samples"][0];
    assert_eq!((&main["root_name"], &profile["period"]), (&"main".into(), &10.into()));
    assert_eq!(main["self_hit_count"], main["self_hit_times"].as_array().unwrap().len());
}

#[test]
fn a_bad_option_is_refused_before_the_program_runs() {
    let folder = tempdir().unwrap();
    for (option, cause) in [
        ("--cpusampler=pie", "histogram, calltree, json and flamegraph"),
        ("--cpusampler.Period=0", "0 is not in"),
        ("--cpusampler.OutputFile=test.sl", "one of the inputs"),
        ("--cpusampler.OutputFile=absent/profile", "cannot write"),
        ("--log.file=test.sl", "one of the inputs"),
    ] {
        let outcome = run(folder.path(), BUSY, &[option]);
        assert!(outcome.status != Some(0) && outcome.stderr.contains(cause), "{outcome:#?}");
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn statistics_divide_the_time() {
    let folder = tempdir().unwrap();
    // With a collection at each allocation, every sample of `BUSY` alone may meet the collector.
    let spin = "end = nanoTime() + 300000000; while (nanoTime() < end) {} println(";
    let program = BUSY.replace("println(", spin);
    let times = |option: &str| {
        let options = ["--engine.CompilationStatistics", "--engine.CollectAlways", option];
        let statistics = run(folder.path(), &program, &options).exits(0).stderr;
        ["Time (ms)", "Interpreting", "Compiled code", "Collecting", "Waiting"].map(|name| {
            let row = statistics.lines().find(|line| line.contains(name)).unwrap();
            row.rsplit(' ').next().unwrap().parse::<f64>().unwrap()
        })
    };
    let [total, interpreting, compiled, collecting, waiting] = times("--engine.Compilation=false");
    assert!(collecting > 0.0 && compiled == 0.0 && interpreting + collecting < total + 0.2);
    let [.., waiting_more] = times("--engine.CompileImmediately");
    assert!(waiting_more > waiting);
}

#[cfg(target_os = "linux")]
#[test]
fn a_perf_map_names_each_compilation() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("test.sl"), "function f() {} function main() { f(); }").unwrap();
    let options = ["run", "--engine.PerfMap", "--engine.CompileImmediately", "test.sl"];
    let mut child = command()
        .current_dir(&folder)
        .args(options)
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    assert!(child.wait().unwrap().success());
    let path = format!("/tmp/perf-{}.map", child.id());
    let map = fs::read_to_string(&path).unwrap();
    fs::remove_file(path).unwrap();
    let first: Vec<_> = map.lines().next().unwrap().splitn(3, ' ').collect();
    assert!(first[..2].iter().all(|number| u64::from_str_radix(number, 16).unwrap() > 0));
    assert_eq!(first[2], "main [compilation 1]");
}

#[test]
fn a_call_to_the_runtime_says_why_it_is_there() {
    let folder = tempdir().unwrap();
    let shapes = ["a", "b", "c", "d", "e"]
        .map(|name| format!("p = new(); p.{name} = 0; p.x = 1; shapes(p);"))
        .concat();
    let crowd: String = (0..12).map(|index| format!("table.f{index} = 0;")).collect();
    let program = format!(
        r#"function shapes(o) {{ return o.x; }}
        function outside(o) {{ return o.xy; }}
        function computed(o, key) {{ return o[key]; }}
        function grows(o, i) {{ o[i] = i; }}
        function overflows(x) {{ return x + x; }}
        function joins(x) {{ return x + x; }}
        function main() {{
          table = new(); {crowd} table["x" + "y"] = 1; list = new(); i = 0;
          while (i < 40) {{
            {shapes} outside(table); computed(table, "xy"); grows(list, i);
            overflows(4000000000000000000); joins("a"); i = i + 1;
          }}
        }}"#
    );
    let options = [
        "--dump-path=dumps",
        "--engine.CompilationThreshold=30",
        "--engine.BackgroundCompilation=false",
        "--engine.Splitting=false",
    ];
    run(folder.path(), &program, &options).exits(0);
    for (function, reason) in [
        ("shapes", "too many shapes"),
        ("outside", "property outside the shape"),
        ("computed", "computed key"),
        ("grows", "growth"),
        ("overflows", "overflow"),
        ("joins", "operands are not small integers"),
    ] {
        let query = format!("function:{function} phase:optimized slowPath=\"{reason}\"");
        let arguments = ["search", &query, "dumps", "--json"];
        let found = Outcome::of(command().current_dir(&folder).args(arguments)).exits(0);
        let files: BTreeSet<_> =
            found.json_lines().iter().map(|it| it["file"].to_string()).collect();
        assert_eq!(files.len(), 1, "{function}: {found:#?}");
    }
}
