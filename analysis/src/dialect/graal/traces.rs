//! Reads what Truffle, HotSpot, a native image and our own runtime print when code deoptimises.
//!
//! The text is first cut into records, one for each event, so that no event borrows another's
//! words. A record is a line, or a native image's block. Text that was pasted into one line of a
//! window is cut where each record begins.

use std::sync::LazyLock;

use regex::Regex;

use super::java::without_packages;
use crate::dialect::{Happening, HostPlace, TraceEvent};
use crate::pattern::fixed_regex;

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {
        $($(#[$doc])* static $name: LazyLock<Regex> = LazyLock::new(|| fixed_regex($pattern));)*
    };
}

const NATIVE_START: &str = "[Deoptimization initiated";

patterns! {
    RECORD_START = r"\[engine\] |Uncommon trap |UNCOMMON TRAP |\[Deoptimization ";
    /// A name or a reason may hold a bar, so each ends only at a column that is known.
    ENGINE = concat!(
        r"opt (?<event>deopt|inval\.|failed)\s+(?:engine=[0-9]+\s+)?id=[0-9]+\s+(?<name>.*?)\s*",
        r"(?:\|(?:\s+\||Tier |UTC |Timestamp |Src |Compilation |Guard |Invalidated |Reason)|$)"
    );
    REASON = r"\|Reason:? (.*?)\s*(?:\|(?:UTC|Timestamp|Src) |$)";
    TIER = r"\|Tier ([0-9])\|";
    /// The name is followed by its tier, and may hold parentheses itself.
    CODE_NAME = r"installed code name=(.+?)(?:#([0-9]))?\)\s*(?:\(@|thread=|reason=|debug_id=|$)";
    NATIVE_NAME = r"(?:^|\s)name: (.+?)(?:#[0-9])?(?: \(SubstrateCompilation-[0-9]+\))?\s+sp: ";
    GUARD = r"(?:\|Guard\s+|\bdebug_id='?|\bdebugId: )([0-9]+)";
    CYCLE = r"too many times(?::|\. Deopt Node:) ([0-9]+)\|";
    COMPILATION = r"(?:\|Compilation\s+|Compilation-|\bcompile_id='?)([0-9]+)";
    /// The method in which the interpreter resumes, which may have been inlined.
    METHOD = r"\bmethod=([^\s(]+)\(";
    BCI = r"\bbci=([0-9]+) pc=";
    /// The method that was compiled.
    ROOT_METHOD = r"trap occurred in (\S+)";
    TRAP_ADDRESS = r"(?:\spc=|\(@)(0x[0-9a-f]+)";
}

pub(super) fn events(text: &str) -> Vec<TraceEvent> {
    records(text).iter().filter_map(|(line, record)| event(*line, record)).collect()
}

/// Each record, with the line on which it begins.
fn records(text: &str) -> Vec<(usize, String)> {
    let mut records: Vec<(usize, String)> = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let mut cuts: Vec<usize> = RECORD_START.find_iter(text).map(|it| it.start()).collect();
        cuts.insert(0, 0);
        cuts.push(text.len());
        for piece in cuts.windows(2).map(|cut| text[cut[0]..cut[1]].trim()) {
            match records.last_mut() {
                _ if piece.is_empty() => {}
                Some((_, record)) if continues(record, piece) => record.extend([" ", piece]),
                _ => records.push((line, piece.to_owned())),
            }
        }
    }
    records
}

fn continues(record: &str, piece: &str) -> bool {
    let is_open_block = record.starts_with(NATIVE_START) || record.starts_with("name: ");
    if is_open_block && !record.contains("debugId: ") {
        return !RECORD_START.is_match(piece);
    }
    // JDK 17 prints two lines for a trap, and only the second names the compilation.
    let address = |text| captured(&TRAP_ADDRESS, text);
    ROOT_METHOD.is_match(piece)
        && !COMPILATION.is_match(record)
        && address(record).is_some_and(|first| Some(first) == address(piece))
}

fn event(line: usize, record: &str) -> Option<TraceEvent> {
    let engine = ENGINE.captures(record);
    let in_engine = |part| Some(engine.as_ref()?.name(part)?.as_str());
    let code_name = CODE_NAME.captures(record);
    let in_code_name = |part| Some(code_name.as_ref()?.get(part)?.as_str());
    let function = in_engine("name").or(in_code_name(1)).or(captured(&NATIVE_NAME, record));
    let compilation = number(&COMPILATION, record);
    let reason = || captured(&REASON, record).unwrap_or_default().to_owned();
    let method = |pattern| Some(without_packages(&captured(pattern, record)?.replace("::", ".")));

    let happening = match (number(&CYCLE, record), number(&GUARD, record), in_engine("event")) {
        (Some(node), ..) => Happening::Cycle { node },
        (.., Some("inval.")) => Happening::Invalidated { reason: reason() },
        (.., Some("failed")) => Happening::Failed { reason: reason() },
        (_, Some(guard), _) => match method(&ROOT_METHOD).or_else(|| method(&METHOD)) {
            // Truffle names all code that it installs.
            Some(method) if compilation.is_some() && function.is_none() => {
                Happening::HostTrap { guard, method }
            }
            _ => {
                let place = |method| HostPlace { method, bci: number(&BCI, record) };
                Happening::Trap { guard, resumed_at: method(&METHOD).map(place) }
            }
        },
        _ => function.map(|_| Happening::Deoptimised)?,
    };
    let tier = in_code_name(2).and_then(|tier| tier.parse().ok()).or(number(&TIER, record));
    Some(TraceEvent { line, function: function.map(str::to_owned), compilation, tier, happening })
}

fn captured<'a>(pattern: &Regex, text: &'a str) -> Option<&'a str> {
    Some(pattern.captures(text)?.get(1)?.as_str())
}

fn number<T: std::str::FromStr>(pattern: &Regex, text: &str) -> Option<T> {
    captured(pattern, text)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each event as `line function compilation tier happening`.
    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let shown = |event: TraceEvent| {
            let TraceEvent { line, function, compilation, tier, happening } = event;
            let (function, compilation) = (function.unwrap_or_default(), compilation.unwrap_or(0));
            format!("{line} {function} {compilation} {} {happening:?}", tier.unwrap_or(0))
        };
        assert_eq!(events(text).into_iter().map(shown).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn reads_the_engine_s_lines() {
        check(
            "[engine] opt deopt  id=7 next |Compilation 12|Guard 345|Reason x|Src a.sl:41\r\n\
             [engine] opt done   id=7 next |Compilation 13|Time 1\r\n\
             [engine] opt deopt  id=5634  Integer#|     |    |Timestamp 25|Src d.rb:1\r\n\
             12:00 INFO [engine] opt inval. engine=1  id=2  f(resume_bci=12) |UTC 2|Src n/a|Reason a|b\n\
             [engine] opt failed engine=1 id=2 g |Tier 2|Time 9|Reason: Too (big).|UTC 2|Src n/a",
            &[
                "1 next 12 0 Trap { guard: 345, resumed_at: None }",
                "3 Integer#| 0 0 Deoptimised",
                "4 f(resume_bci=12) 0 0 Invalidated { reason: \"a|b\" }",
                "5 g 0 2 Failed { reason: \"Too (big).\" }",
            ],
        );
    }

    #[test]
    fn reads_hotspot_s_lines_and_pairs_only_those_of_one_trap() {
        let first =
            "Uncommon trap   bci=4 pc=0x7f01, relative_pc=0x5, method=a.B.c([La/B;)V, debug_id=25";
        let second = "Uncommon trap occurred in a.T::root compiler=jvmci compile_id=26 (JVMCI: \
            installed code name=block (2 levels) in f#2)  (@0x7f01) thread=1 debug_id=25";
        let trap =
            "Trap { guard: 25, resumed_at: Some(HostPlace { method: \"B.c\", bci: Some(4) }) }";
        for between in ["\n", " "] {
            check(
                &[first, second].join(between),
                &[&format!("1 block (2 levels) in f 26 2 {trap}")],
            );
        }
        check(
            &format!("{first}\nUncommon trap occurred in a.D::e compile_id=9 (@0x7f02) debug_id=3"),
            &[&format!("1  0 0 {trap}"), "2  9 0 HostTrap { guard: 3, method: \"D.e\" }"],
        );
        check(
            "UNCOMMON TRAP method=a.B.c()V  bci=4 pc=0x7f01, relative_pc=0x5, debug_id=0 \
             compiler=c2 compile_id=8 (@0x7f01) thread=1 debug_id=0",
            &["1  8 0 HostTrap { guard: 0, method: \"B.c\" }"],
        );
    }

    #[test]
    fn reads_a_native_image_s_blocks() {
        let block = "[Deoptimization initiated\n    name: String#[] (SubstrateCompilation-5)\n    \
            sp: 0x7f  ip: 0x7e\n    reason: A  action: B\n    debugId: 25  speculation: x\n    \
            stack trace that triggered deoptimization:\n        at a.B.c(B.java:1)\n]\n";
        let trap = "String#[] 5 0 Trap { guard: 25, resumed_at: None }";
        check(&block.repeat(2), &[&format!("1 {trap}"), &format!("9 {trap}")]);
        check(&block.replace('\n', " "), &[&format!("1 {trap}")]);
        check("debugId: 25", &["1  0 0 Trap { guard: 25, resumed_at: None }"]);
    }

    #[test]
    fn reads_both_wordings_of_a_cycle() {
        let cycle = ["1  0 0 Cycle { node: 270 }"];
        check("Deopt taken too many times. Deopt Node: 270|Deopt. This could", &cycle);
        check("deopt taken too many times: 270|Deopt", &cycle);
    }

    #[test]
    fn a_query_is_no_trace() {
        for query in ["LoadField", "id=25", "25 or 26", "debugId=25", "name: x"] {
            check(query, &[]);
        }
    }
}
