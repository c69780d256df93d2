//! Seaglass agrees with the engine's traces, about every compilation.

use std::collections::{BTreeMap, BTreeSet};

use crate::recording::{Recording, between, js, shops, text};

/// What `TraceInlining` and `TraceCompilation` say of a compilation, or Seaglass does.
#[derive(Debug, Default, PartialEq)]
struct Account {
    function: String,
    tier: u64,
    inlined: BTreeSet<String>,
    /// The state and the name of each callee that is still called.
    left: BTreeSet<(String, String)>,
}

fn without_split(name: &str) -> String {
    name.split_once(" <split-").map_or(name, |(name, _)| name).to_owned()
}

/// Compilation is synchronous, so the decisions come just before their `opt done`.
fn traced(run: &Recording) -> BTreeMap<u64, Account> {
    let mut accounts = BTreeMap::new();
    let mut account = Account::default();
    for line in run.trace().lines() {
        let Some(line) = line.strip_prefix("[engine] ") else { continue };
        let (event, _) = line.split_once(' ').unwrap_or_default();
        let callee = || without_split(between(line, event, "|"));
        if event == "Inlined" {
            account.inlined.insert(callee());
        } else if ["Cutoff", "Expanded", "BailedOut"].contains(&event) {
            account.left.insert((event.to_owned(), callee()));
        } else if line.starts_with("opt done") {
            let (_target, name) = between(line, " id=", "|Tier").split_once(' ').unwrap();
            account.function = without_split(name.trim());
            account.tier = between(line, "|Tier", "|").parse().unwrap();
            let id = between(line, "|CompId", "|").parse().unwrap();
            accounts.insert(id, std::mem::take(&mut account));
        }
    }
    accounts
}

fn reported(run: &Recording) -> BTreeMap<u64, Account> {
    let calls = run.json(&["findings", ".", "--kind", "call"]);
    let accounts = run.compilations().into_iter().map(|row| {
        let left = calls.iter().filter(|call| call["file"] == row["file"]).filter_map(|call| {
            let state = call["decision"]["state"].as_str().filter(|state| *state != "Indirect")?;
            Some((state.to_owned(), without_split(text(&call["what"]))))
        });
        let inlined = row["inlined"].as_array().unwrap().iter();
        let account = Account {
            function: text(&row["function"]).to_owned(),
            tier: row["tier"].as_u64().unwrap(),
            inlined: inlined.map(|name| without_split(text(name))).collect(),
            left: left.collect(),
        };
        (row["id"].as_u64().unwrap(), account)
    });
    accounts.collect()
}

#[test]
fn names_tiers_and_inlining_are_those_of_the_trace() {
    for run in shops().into_iter().chain([js("js-every-phase"), js("js-no-budget")]) {
        let (traced, reported) = (traced(&run), reported(&run));
        assert!(traced.len() >= 2, "{}: nothing was compiled", run.name);
        assert!(traced.keys().eq(reported.keys()), "{}: {traced:#?} {reported:#?}", run.name);
        for (id, account) in &traced {
            assert_eq!(&reported[id], account, "{}: compilation {id}", run.name);
        }
    }
}

#[test]
fn every_trap_leads_to_its_guard_in_its_compilation() {
    for run in shops() {
        for line in run.trace_lines(&["UNCOMMON TRAP", "installed code name="]) {
            let found = run.json(&["findings", ".", "--deopt", &line]);
            let file = format!("Compilation-{}[", between(&line, "compile_id=", " "));
            assert_eq!(found.len(), 1, "{line}");
            assert_eq!(found[0]["id"].to_string(), between(&line, "debug_id=", " "));
            assert!(text(&found[0]["file"]).contains(&file), "{line}: {found:#?}");
            assert!(found[0]["frequency"].as_f64().unwrap() < 1e9, "{found:#?}");
        }
    }
}

#[test]
fn an_overflow_is_traced_to_its_multiplication() {
    for run in shops() {
        let id = format!("compile_id={} ", run.hot("deopt", 2)["id"]);
        let trap = &run.trace_lines(&["UNCOMMON TRAP", &id])[0];
        let guard = &run.json(&["findings", ".", "--deopt", trap])[0];
        assert!(run.is_at(guard, "deopt"), "{guard:#}");
        assert_eq!(guard["what"], "ArithmeticException");
        let explanation = text(&guard["explanation"]);
        assert!(explanation.contains(" * ") && explanation.contains("overflows"), "{guard:#}");
    }
}

#[test]
fn an_invalidation_is_answered_with_its_function_and_reason() {
    for run in shops() {
        let function = run.hot("deopt", 2)["function"].clone();
        let line = &run.trace_lines(&["opt inval.", text(&function)])[0];
        let answer = run.ask(&["findings", ".", "--deopt", line]).exits(0).stdout;
        let name = answer.split(" invalidated").next().unwrap();
        assert!(name.to_lowercase().replace('_', "").ends_with("hotdeopt"), "{answer}");
        assert!(answer.contains(between(line, "|Reason", "|")), "{answer}");
    }
}
