//! `seaglass code`.

use serde_json::Value;

use super::rows;
use crate::common::{address, fixture, real_dump, seaglass};

#[test]
fn code_stands_beside_its_source_with_its_problems_marked() {
    let text = seaglass(&[&"code", &fixture("orders/7011.bgv.gz")]).exits(0).stdout;
    assert!(
        text.lines().any(|line| line.contains(" ! ") && line.contains("= new PList{")),
        "{text}"
    );
    assert!(text.lines().last().unwrap().starts_with("! allocates"));

    let text = seaglass(&[&"code", &real_dump()]).succeeds().stdout;
    assert!(
        text.lines()
            .any(|line| line.contains("loop") && line.ends_with("sieve.sl:40  while (1 == 1) {"))
    );
    assert!(text.contains("▸ cold: 5 lines, 2 guards, 1 call") && !text.contains("goto"), "{text}");
    assert!(!seaglass(&[&"code", &real_dump(), &"--unfold"]).stdout.contains('▸'));
    let lines = rows(&[&"code", &real_dump()]);
    assert_eq!(
        (&lines[1]["text"], &lines[2]["depth"], &lines[2]["guest_line"]),
        (&"loop".into(), &1.into(), &41.into())
    );
    seaglass(&[&"code", &address(&real_dump(), "after inline")]).fails_with("no control flow");
}

#[test]
fn each_callee_of_one_site_has_its_name_and_each_line_its_time() {
    let folder = tempfile::tempdir().unwrap();
    let (program, run) = (folder.path().join("two.sl"), folder.path().join("run"));
    let text = "function half(o) { o.a = o.b / 2 + 9; o.b = o.a + 1; }\n\
        function third(o) { o.b = o.a / 3 + 7; o.a = o.b + 2; }\n\
        function sum(f, g, o) { i = 0; while (i < 5000) { f(o); h = f; f = g; g = h; i = i + 1; } }\n\
        function main() { o = new(); o.a = 1; o.b = 2; n = 0; while (n < 9000) { sum(half, third, o); n = n + 1; } }";
    std::fs::write(&program, text).unwrap();
    let [seaglass_itself, only, in_turn] = [
        &crate::common::binary(),
        "--engine.CompileOnly=sum",
        "--engine.BackgroundCompilation=false",
    ];
    seaglass(&[
        &"record",
        &"--out",
        &run,
        &"--",
        &seaglass_itself,
        &"run",
        &only,
        &in_turn,
        &program,
    ])
    .exits(0);
    let compilations = rows(&[&"compilations", &run]);
    let listed = |row: &Value| {
        let file = row["file"].as_str().unwrap().to_owned();
        let share: f64 =
            rows(&[&"code", &file]).iter().filter_map(|line| line["share"].as_f64()).sum();
        let in_code: f64 =
            rows(&[&"asm", &file]).iter().filter_map(|line| line["share"].as_f64()).sum();
        (share, in_code, seaglass(&[&"code", &file]).stdout)
    };
    let (share, in_code, text) =
        compilations.iter().map(listed).max_by(|one, other| one.1.total_cmp(&other.1)).unwrap();
    assert!(share > in_code / 2.0 && share <= in_code + 1e-9, "{share} of {in_code}");
    assert!(
        text.contains("half, inlined") && text.contains("third, inlined") && text.contains("% "),
        "{text}"
    );
}

#[test]
fn two_compilations_differ_only_in_what_changed() {
    let [old, new] = ["7373", "7394"].map(|it| fixture(&format!("orders/{it}.bgv.gz")));
    let text = seaglass(&[&"code", &new, &"--against", &old]).exits(1).stdout;
    let changed: Vec<_> = text.lines().filter(|line| line.starts_with(['-', '+'])).collect();
    assert!(
        !changed.is_empty()
            && changed.iter().all(|it| it.contains(if it.starts_with('-') {
                "7500"
            } else {
                "9000"
            })),
        "{text}"
    );
    assert_eq!(seaglass(&[&"code", &new, &"--against", &new]).exits(0).stdout, "");
}
