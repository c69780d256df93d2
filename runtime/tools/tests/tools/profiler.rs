//! The sampler and its reports. A test runs until it has enough samples, however busy the machine.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use seaglass_engine::Source;
use seaglass_tools::profiler::{CpuSampler, Format, Profile, Settings, Style};
use serde_json::Value;

use crate::harness::{COMPILED, EAGER, INTERPRETED, in_engine, run_main, setup};

const SAMPLES: u64 = 300;
const NAME: &str = "<b>&\u{1b}\u{202e}.sl";

const RECURSIVE: &str = r#"
    function down(n) { if (n == 0) { return text(n); } return up(n - 1); }
    function up(n) { o = new(); o.n = n; return down(o.n); }
    function text(n) { i = 0; while (i < 20) { s = "a" + i; i = i + 1; } return s; }
    function a(n) { return down(n); } function b(n) { return 1; } function c(n) { return 2; }
    function d(n) { return 3; } function e(n) { return 4; }
    function apply(f) { return f(12); }
    function main() {
        i = 0;
        while (i < 50) { apply(b); apply(c); apply(d); apply(e); apply(a); i = i + 1; }
    }"#;

/// The sampler starts after a first run, when there is compiled code already.
fn sampled(options: &str, program: &str, adjust: fn(&mut Settings)) -> Profile {
    let mut profile = None;
    let printed = in_engine(setup(options), |engine, transcript| {
        seaglass_sl::load(engine, &Source::new(NAME, None, program)).unwrap();
        run_main(engine, transcript);
        let mut settings = Settings::default();
        settings.period = Duration::from_micros(200);
        adjust(&mut settings);
        let sampler = CpuSampler::start(engine, settings).unwrap();
        while sampler.so_far().get().sample_count() < SAMPLES {
            run_main(engine, transcript);
        }
        profile = Some(sampler.stop());
    });
    assert_eq!(printed, "");
    profile.unwrap()
}

fn written(profile: &Profile, format: Format) -> String {
    let (mut style, mut bytes) = (Style::default(), Vec::new());
    style.format = format;
    profile.write(style, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Each call in the JSON, by its path of names with spaces between.
fn calls(profile: &Profile) -> BTreeMap<String, Value> {
    let json: Value = serde_json::from_str(&written(profile, Format::Json)).unwrap();
    assert_eq!(json["contexts"][0]["sample_count"], profile.sample_count());
    let mut pending = vec![(String::new(), &json["contexts"][0]["profile"][0]["samples"])];
    let mut calls = BTreeMap::new();
    while let Some((callers, callees)) = pending.pop() {
        for call in callees.as_array().unwrap() {
            let path = callers.clone() + call["root_name"].as_str().unwrap();
            pending.push((format!("{path} "), &call["children"]));
            calls.insert(path, call.clone());
        }
    }
    calls
}

/// The share of all samples that were in this very call, in compiled code.
fn compiled_share(profile: &Profile, path: &str) -> f64 {
    let count = calls(profile).get(path).and_then(|call| call["self_tier_count"][2].as_f64());
    count.unwrap_or(0.0) / profile.sample_count() as f64
}

/// `spin` is all one piece of code, with no call and no safepoint. A sampler that waited for one
/// would give all the time to `main`, or to `spin` if its loop had one.
#[test]
fn time_goes_to_an_inlined_function_that_has_no_safepoint() {
    let divisions = "x = 2000000000 / (x + 3);".repeat(12);
    let program = format!(
        "function costly(x) {{ {divisions} return x; }}
         function cheap(x) {{ return x + 1; }}
         function spin(n) {{ x = 1; while (n > 0) {{ x = cheap(costly(x)); n = n - 1; }} return x; }}
         function main() {{ i = 0; while (i < 20) {{ if (spin(20000) == 40000) {{ println(i); }} i = i + 1; }} }}"
    );
    let profile = sampled(EAGER, &program, |_| {});
    let shown = written(&profile, Format::CallTree);
    assert!(compiled_share(&profile, "main spin costly") > 0.8, "{shown}");
}

#[test]
fn time_in_the_runtime_goes_to_the_compiled_function_that_called_it() {
    let program = r#"
        function label(i) { return "item " + i; }
        function fill(n) { while (n > 0) { s = label(n); n = n - 1; } return s; }
        function main() { i = 0; while (i < 20) { fill(500); i = i + 1; } }"#;
    for options in [EAGER.to_owned(), format!("{EAGER} Inlining=false")] {
        let profile = sampled(&options, program, |_| {});
        let shown = written(&profile, Format::CallTree);
        assert!(compiled_share(&profile, "main fill label") > 0.7, "{shown}");
    }
}

#[test]
fn every_stack_is_one_that_the_program_can_have() {
    let possible = BTreeSet::from(
        ["main apply", "apply a", "apply b", "apply c", "apply d", "apply e", "a down", "down up"]
            .map(str::to_owned),
    );
    let possible = &possible | &["up down", "down text"].map(str::to_owned).into();
    let uninlined = format!("{EAGER} Inlining=false");
    for options in COMPILED.into_iter().chain([INTERPRETED, &uninlined]) {
        for path in calls(&sampled(options, RECURSIVE, |_| {})).keys() {
            let names: Vec<_> = path.split(' ').collect();
            let is_possible = names.windows(2).all(|pair| possible.contains(&pair.join(" ")));
            let is_whole = !path.ends_with("text") || names.len() == 29;
            assert!(names[0] == "main" && is_possible && is_whole, "{path}, with {options}");
        }
    }
}

#[test]
fn a_histogram_counts_a_sample_once_for_a_recursive_function() {
    let profile = sampled(INTERPRETED, RECURSIVE, |settings| {
        settings.period = Duration::from_millis(1);
    });
    let outermost = &calls(&profile)["main apply a down"];
    let histogram = written(&profile, Format::Histogram);
    let row = histogram.lines().find(|line| line.starts_with(" down ")).unwrap();
    let cells: Vec<_> = row.split(['|', ' ']).filter(|cell| !cell.is_empty()).collect();
    assert_eq!(cells[1], format!("{}ms", outermost["hit_count"]));
    assert_eq!(cells[3..5], ["100.0%", "0.0%"]);
    assert_eq!(outermost["tier_count"].as_array().unwrap().len(), 1);
}

#[test]
fn a_deep_stack_keeps_its_innermost_calls_and_says_that_it_is_cut() {
    let calls = calls(&sampled(EAGER, RECURSIVE, |settings| settings.stack_limit = 3));
    assert!(calls.contains_key("(outer calls) up down text"), "{:?}", calls.keys());
    assert!(calls.keys().all(|path| path.starts_with("main") || path.starts_with("(outer calls)")));
}

#[test]
fn builtins_and_other_functions_can_be_let_in_or_left_out() {
    let calls = calls(&sampled(INTERPRETED, RECURSIVE, |settings| {
        (settings.internal, settings.root_names) = (true, Some("m*,new".parse().unwrap()));
    }));
    assert_eq!(Vec::from_iter(calls.keys()), ["main", "main new"]);
}

#[test]
fn a_source_s_name_stays_text_in_every_format() {
    let profile = sampled(INTERPRETED, RECURSIVE, |_| {});
    for format in [Format::Histogram, Format::CallTree, Format::Json, Format::FlameGraph] {
        assert!(!written(&profile, format).contains(['\u{1b}', '\u{202e}']));
    }
    assert_eq!(calls(&profile)["main"]["source_section"]["source_name"], NAME);
    let picture = written(&profile, Format::FlameGraph);
    assert!(picture.contains("<title>main (&lt;b&gt;&amp;") && !picture.contains("<b>"));
}
