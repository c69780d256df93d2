//! `seaglass report`, and what a whole run adds to the other commands.

use std::fs;

use unicode_width::UnicodeWidthStr;

use super::{columns, rows};
use crate::common::{fixture, seaglass};

#[test]
fn each_problem_s_address_leads_to_its_node() {
    let rows = rows(&[&"report", &fixture("orders")]);
    let leading = columns(&rows[..5], &["function", "guest_line", "compilations"]);
    assert_eq!(
        leading,
        ["histogram 37 2", "total_tax 31 2", "window 44 2", "checksum 53 4", "scaled 62 15"]
    );
    assert_eq!(rows[1]["share"], 277.0 / 1116.0);
    for (row, kind, node) in [
        (1, "indirect-call", "callBoundary"),
        (2, "allocation", "Array"),
        (3, "recompiled", "Guard"),
    ] {
        let problem = &rows[row]["problems"][0];
        assert_eq!(
            (&problem["kind"], &problem["guest_line"]),
            (&kind.into(), &rows[row]["guest_line"])
        );
        let shown = seaglass(&[&"show", &problem["address"].as_str().unwrap()]).exits(0).stdout;
        assert!(shown.contains(node), "{shown}");
    }
}

#[test]
fn the_text_fits_one_screen_whatever_the_run_holds() {
    let folder = tempfile::tempdir().unwrap();
    let failure = |id| {
        let (name, reason) = (format!("語{id}\u{7}").repeat(60), "long 語 ".repeat(200));
        format!("[engine] opt failed id={id} {name} |Tier 2|Reason: {reason}|Src a.js:{id}\n")
    };
    fs::write(folder.path().join("log"), (1..300).map(failure).collect::<String>()).unwrap();
    for run in [folder.path(), &fixture("orders")] {
        let text = seaglass(&[&"report", &run]).succeeds().stdout;
        assert!(
            text.lines().count() <= 50 && text.lines().all(|line| line.width() <= 120),
            "{text}"
        );
        assert!(!text.contains('\u{7}'));
    }
    assert!(
        seaglass(&[&"report", &folder.path()])
            .stdout
            .contains("functions with problems. See --all")
    );
    let all = seaglass(&[&"report", &folder.path(), &"--all"]).stdout;
    assert_eq!(all.matches("- fails to compile").count(), 299);
}

#[test]
fn a_threshold_makes_it_a_check() {
    let orders = fixture("orders");
    seaglass(&[&"report", &orders, &"--threshold", &"20"]).exits(1);
    seaglass(&[&"report", &orders, &"--threshold", &"26%"]).exits(0);
    seaglass(&[&"report", &orders, &"--threshold", &"0", &"--function", &"tax"]).exits(0);
    seaglass(&[&"report", &orders.join("trace.log.gz"), &"--threshold", &"99"]).exits(1);
    seaglass(&[&"report", &orders, &"--threshold", &"NaN"]).fails_with("from 0 to 100");
}

#[test]
fn nothing_to_report_on_is_an_error_and_not_a_clean_bill() {
    let (folder, orders) = (tempfile::tempdir().unwrap(), fixture("orders"));
    seaglass(&[&"report", &folder.path()]).fails_with("no dump, trace or profile");
    seaglass(&[&"report", &orders, &folder.path().join("missing")]).fails_with("missing");
    seaglass(&[&"report", &orders.join("orders.py")]).fails_with("no trace or profile");
    seaglass(&[&"report", &orders, &"--function", &"totl_tax"])
        .fails_with("no function is called totl_tax");
}

#[test]
fn findings_go_by_the_function_s_time_and_can_be_narrowed() {
    let orders = fixture("orders");
    let top = rows(&[&"findings", &orders, &"--top", &"1"]);
    assert_eq!(columns(&top, &["id", "title"]), ["8097 OptimizedCallTarget.callBoundary"]);
    let [all, latest] = [None, Some("--latest")].map(|option| match option {
        Some(option) => rows(&[&"findings", &orders, &"--function", &"scaled", &option]),
        None => rows(&[&"findings", &orders, &"--function", &"scaled"]),
    });
    assert!(
        all.len() == 2 * latest.len()
            && latest.iter().all(|it| it["file"].as_str().unwrap().contains("7394"))
    );
    let text = seaglass(&[&"findings", &orders]).exits(0).stdout;
    assert!(
        text.starts_with("total_tax (tier 2), 25% of the time") && text.contains(" guards "),
        "{text}"
    );
    assert!(text.lines().count() < 70 && !text.contains("<bytecode"), "{text}");
}

#[test]
fn compilations_have_plain_names_time_and_code() {
    let found =
        rows(&[&"compilations", &fixture("orders"), &"--filter", &"tax", &"--sort", &"time"]);
    assert_eq!(
        columns(&found, &["name", "code_size"]),
        ["total_tax 14872", "tax (line 11) 472", "tax (line 9) 472"]
    );
    assert_eq!(found[0]["function"], "<bytecode total_tax at 7ee3a2ed>");
}

#[test]
fn a_diff_of_two_runs_starts_with_the_problems_that_went() {
    let (orders, mended) = (fixture("orders"), tempfile::tempdir().unwrap());
    for file in ["7011.bgv.gz", "cpusampler.json", "trace.log.gz", "deopt.log"] {
        fs::copy(orders.join(file), mended.path().join(file)).unwrap();
    }
    let outcome = seaglass(&[&"diff", &orders, &mended.path()]).exits(1);
    let text = outcome.stdout;
    let row = text.lines().take(5).find(|line| line.contains("total_tax")).unwrap();
    assert!(["25% → 25%", "gone", "indirect call"].iter().all(|it| row.contains(it)), "{text}");
    assert!(outcome.stderr.contains("in the newer run, the last tier's code was not dumped"));
    seaglass(&[&"diff", &orders, &mended.path(), &"--function", &"window"]).exits(0);
    seaglass(&[&"diff", &orders, &orders, &"--summary"]).exits(0);
}

#[test]
fn a_call_tree_has_plain_names_too() {
    let tree = format!("{}:After Inline", fixture("orders/7002.bgv.gz").display());
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("tree.svg");
    seaglass(&[&"render", &tree, &"--out", &picture]).exits(0);
    let found = seaglass(&[&"search", &"checksum", &tree]).exits(0).stdout;
    for text in [std::fs::read_to_string(picture).unwrap(), found] {
        assert!(text.contains("checksum") && !text.contains("checksum at"), "{text}");
    }
    let hits = rows(&[&"search", &"checksum", &tree]);
    assert_eq!(hits[0]["name"], "<bytecode checksum at 361d8567>");
}

#[test]
fn a_call_tree_gets_no_clean_bill() {
    let tree = format!("{}:After Inline", fixture("orders/7002.bgv.gz").display());
    seaglass(&[&"findings", &tree]).fails_with("a call tree has no findings");
}
