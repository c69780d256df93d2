//! What the events of Truffle, HotSpot, a native image and our own runtime mean for compiled code.

use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{self as formats, Topic};

use super::java::without_packages;
use crate::dialect::{Happening, HostPlace, TraceEvent};
use crate::pattern::fixed_regex;

static CYCLE: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"too many times(?::|\. Deopt Node:) ([0-9]+)\|"));

pub(super) fn meaning(topic: &Topic, event: &formats::TraceEvent) -> Option<TraceEvent> {
    use formats::Happening::{Deoptimised, Failed, Invalidated, Trap};
    let reason = topic.reason.as_deref().unwrap_or_default().to_owned();
    let method =
        |name: &Option<Box<str>>| Some(without_packages(&name.as_ref()?.replace("::", ".")));
    let compilation = event.compilation();
    let happening = match (topic.happening, topic.node) {
        (Invalidated, _) => Happening::Invalidated { reason },
        (Failed, _) => match CYCLE.captures(&reason).and_then(|found| found[1].parse().ok()) {
            Some(node) => Happening::Cycle { node },
            None => Happening::Failed { reason },
        },
        (Deoptimised | Trap, None) => Happening::Deoptimised,
        (Deoptimised | Trap, Some(guard)) => {
            match method(&topic.compiled_method).or_else(|| method(&topic.resumed_method)) {
                // Truffle names all code that it installs.
                Some(method) if compilation.is_some() && topic.name.is_none() => {
                    Happening::HostTrap { guard, method }
                }
                _ => {
                    let place = |method| HostPlace { method, bci: topic.bci.map(i64::from) };
                    Happening::Trap { guard, resumed_at: method(&topic.resumed_method).map(place) }
                }
            }
        }
        _ => return None,
    };
    let function = topic.name.as_deref().map(str::to_owned);
    Some(TraceEvent {
        line: event.line() as usize,
        function,
        compilation,
        tier: topic.tier,
        happening,
    })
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
        let trace = formats::Trace::parse(text);
        let events = trace.events().filter_map(|it| meaning(&trace.topics()[it.topic()], it));
        assert_eq!(events.map(shown).collect::<Vec<_>>(), expected);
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
    fn a_native_image_s_block_is_one_event_with_the_frame_s_block_in_it() {
        let block = "[Deoptimization initiated
    name: transfers (SubstrateCompilation-2446)
    sp: 0x7ffc9428ae40  ip: 0x7f7cbd0d64d3
    reason: TransferToInterpreter  action: None
    debugId: 2  speculation: jdk.vm.ci.meta.SpeculationLog$NoSpeculationReason@757f675c
[Deoptimization of frame (timestamp 1798711797863)
    name: transfers (SubstrateCompilation-2446)
    sp: 0x00007ffc9428ae40  ip: 0x00007f7cbd0d64d3
    stack trace where execution continues:
]
]
";
        let trap = "transfers 2446 0 Trap { guard: 2, resumed_at: None }";
        check(&block.repeat(2), &[&format!("1 {trap}"), &format!("12 {trap}")]);
        check(&block.replace('\n', " "), &[&format!("1 {trap}")]);
    }

    #[test]
    fn reads_both_wordings_of_a_cycle() {
        let cycle = ["1  0 0 Cycle { node: 270 }"];
        check("Deopt taken too many times. Deopt Node: 270|Deopt. This could", &cycle);
        check("deopt taken too many times: 270|Deopt", &cycle);
    }

    #[test]
    fn reads_a_line_that_was_copied_from_hotspot_s_log() {
        let line = "UNCOMMON TRAP compile_id=8 (JVMCI: installed code name=&lt;f&gt;#2) debug_id=5";
        check(line, &["1 <f> 8 2 Trap { guard: 5, resumed_at: None }"]);
    }

    #[test]
    fn a_query_is_no_trace() {
        for query in ["LoadField", "id=25", "25 or 26", "debugId=25", "name: x"] {
            check(query, &[]);
        }
    }
}
