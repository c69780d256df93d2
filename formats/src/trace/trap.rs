//! What HotSpot and a native image print when a guard fails.

use super::{Parsed, Topic, TraceEvent, after, leading_number, name_and_tier};

/// One trap of HotSpot's, with its lines joined.
pub(super) fn hotspot(text: &str) -> Option<Parsed<'_>> {
    let code = after(text, "installed code name=").and_then(code_name).map(name_and_tier);
    let method = after(text, " method=").and_then(|it| Some(it.split_once('(')?.0));
    let topic = Topic {
        name: code.map(|(name, _)| name),
        tier: code.and_then(|(_, tier)| tier),
        node: after(text, "debug_id=").and_then(leading_number),
        reason: word_after(text, " reason="),
        action: word_after(text, " action="),
        compiled_method: word_after(text, "trap occurred in "),
        resumed_method: method.filter(|method| !method.contains(' ')),
        bci: after(text, " bci=").and_then(leading_number),
        ..Topic::default()
    };
    with_compilation(topic, after(text, "compile_id="))
}

/// A native image's block, with its lines joined.
pub(super) fn native(text: &str) -> Option<Parsed<'_>> {
    const NUMBER: &str = " (SubstrateCompilation-";
    let code = after(text, "name: ").and_then(|it| Some(it.split_once(" sp: ")?.0.trim_end()));
    let code = code.map(|code| name_and_tier(code.rsplit_once(NUMBER).map_or(code, |it| it.0)));
    let topic = Topic {
        name: code.map(|(name, _)| name),
        tier: code.and_then(|(_, tier)| tier),
        node: after(text, "debugId: ").and_then(leading_number),
        reason: word_after(text, "reason: "),
        action: word_after(text, "action: "),
        ..Topic::default()
    };
    with_compilation(topic, after(text, "Compilation-"))
}

/// Whether the second of JDK 17's two lines for a trap is of the same trap as the first.
pub(super) fn are_of_one_trap(first: &str, second: &str) -> bool {
    let address = |text: Option<&str>| {
        let digits = text?.split(|letter: char| !letter.is_ascii_hexdigit()).next()?;
        u64::from_str_radix(digits, 16).ok()
    };
    address(after(first, " pc=0x")).is_some_and(|it| Some(it) == address(after(second, "(@0x")))
}

fn with_compilation<'a>(topic: Topic<&'a str>, number: Option<&str>) -> Option<Parsed<'a>> {
    let compilation = number.and_then(leading_number).unwrap_or(u32::MAX);
    (topic.node.is_some() || topic.name.is_some())
        .then_some((topic, TraceEvent { compilation, ..TraceEvent::BLANK }))
}

/// The name may hold parentheses, so it ends at the one that the next field follows.
fn code_name(text: &str) -> Option<&str> {
    let is_end = |&at: &usize| {
        let rest = text[at + 1..].trim_ascii_start();
        let fields = ["(@", "thread=", "reason=", "debug_id="];
        rest.is_empty() || fields.iter().any(|field| rest.starts_with(field))
    };
    memchr::memchr_iter(b')', text.as_bytes()).find(is_end).map(|end| &text[..end])
}

fn word_after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    after(text, key)?.split_ascii_whitespace().next()
}
