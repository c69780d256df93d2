//! The lines of Truffle's engine, from GraalVM 20 on, and of our own.
//!
//! They are an event, a name, and columns behind bars. Releases differ in which columns there are
//! and in their order, so each is known by its first word. A name or a reason may hold a bar too.

use chrono::NaiveDate;

use super::{Happening, Parsed, Topic, TraceEvent, after, leading_number, name_and_tier};

/// `opt done`, `opt failed` and their like. `text` follows the `opt `. Unless the line
/// `is_vouched_for` by the engine's own prefix, it must have a call target's id.
pub(super) fn compilation(text: &str, is_vouched_for: bool) -> Option<Parsed<'_>> {
    let (word, rest) = text.split_once(' ')?;
    let happening = match word {
        "queued" => Happening::Queued,
        "unque." | "unqueued" => Happening::Dequeued,
        "start" => Happening::Started,
        "done" => Happening::Done,
        "failed" | "fail" => Happening::Failed,
        "deopt" => Happening::Deoptimised,
        "inval." | "inv." | "invalidated" => Happening::Invalidated,
        _ => return None,
    };
    let mut rest = rest.trim_ascii_start();
    let mut number = |key| {
        let (digits, tail) = rest.strip_prefix(key)?.split_once(' ')?;
        digits.parse::<u64>().ok().inspect(|_| rest = tail.trim_ascii_start())
    };
    let (engine, target) = (number("engine=").and_then(|it| it.try_into().ok()), number("id="));
    let (topic, event) =
        with_columns(Topic { happening, engine, target, ..Topic::default() }, rest);
    // Since `opt failed` took its place, `opt fail` only repeats it, to head a stack.
    let is_echo = word == "fail" && topic.reason.is_none();
    (topic.name.is_some() && (is_vouched_for || target.is_some()) && !is_echo)
        .then_some((topic, event))
}

/// `split 0-022f59fa-2  name |AST…`, where our own runtime has no number. `text` follows `split `.
pub(super) fn split(text: &str) -> Option<Parsed<'_>> {
    let is_number = |word: &str| {
        word.contains('-') && word.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
    };
    let rest = match text.trim_ascii_start().split_once(' ')? {
        ("failed", _) => return None,
        (word, rest) if is_number(word) => rest,
        _ => text,
    };
    let topic = Topic { happening: Happening::Split, ..Topic::default() };
    // GraalVM gives the place of the call, and not that of the function.
    let (topic, event) = with_columns(topic, rest.trim_ascii_start());
    (topic.name.is_some() && rest.contains("|AST")).then_some((topic, event))
}

/// `text` follows `assumption '`.
pub(super) fn assumption(text: &str) -> Option<Parsed<'_>> {
    let (reason, code) = text.split_once("' invalidated installed code '")?;
    let (code, tail) = code.rsplit_once('\'')?;
    let in_hotspot = after(code, ", name=").and_then(|it| Some(it.rsplit_once(", inOops")?.0));
    let (name, tier) = name_and_tier(in_hotspot.unwrap_or(code));
    let compilation = after(tail, "compilation ").and_then(leading_number).unwrap_or(u32::MAX);
    let (happening, name, reason) = (Happening::Assumption, Some(name), Some(reason));
    Some((
        Topic { happening, name, tier, reason, ..Topic::default() },
        TraceEvent { compilation, ..TraceEvent::BLANK },
    ))
}

/// The line after `transferToInterpreter at`, such as `  checksum(orders.py:53)`.
pub(super) fn transfer(frame: &str) -> Option<Parsed<'_>> {
    let frame = after(frame, "[engine] ").unwrap_or(frame).trim();
    let (name, rest) = frame.rsplit_once('(')?;
    let source = Some(rest.split_once(')')?.0).filter(|source| source.contains(':'));
    let topic = Topic { name: Some(name.trim_end()), source, ..Topic::default() };
    Some((Topic { happening: Happening::Transfer, ..topic }, TraceEvent::BLANK))
}

#[derive(Clone, Copy)]
enum Column {
    Name,
    Tier,
    Time,
    Nodes,
    CodeSize,
    Compilation,
    Date,
    Timestamp,
    Source,
    Reason,
    Node,
    Other,
}

/// The column that starts here, after a bar, and the length of its key.
fn column_at(text: &[u8]) -> Option<(Column, usize)> {
    let length = text.iter().position(|byte| matches!(byte, b' ' | b':'))?;
    let column = match &text[..length] {
        b"Tier" => Column::Tier,
        b"Time" => Column::Time,
        b"IR" | b"GraalNodes" => Column::Nodes,
        b"CodeSize" => Column::CodeSize,
        b"CompId" | b"Compilation" => Column::Compilation,
        b"UTC" => Column::Date,
        b"Timestamp" => Column::Timestamp,
        b"Src" | b"Source" => Column::Source,
        b"Reason" => Column::Reason,
        b"Guard" | b"Node" => Column::Node,
        b"AST"
        | b"ASTSize"
        | b"Inlined"
        | b"DirectCallNodes"
        | b"Addr"
        | b"CodeAddress"
        | b"Count/Thres"
        | b"Calls/Thres"
        | b"CallsAndLoop/Thres"
        | b"Queue"
        | b"QueueSize"
        | b"Priority"
        | b"Rate"
        | b"Bonuses"
        | b"Invalidated"
        | b"Inval#"
        | b"Caller"
        | b"SourceSection" => Column::Other,
        _ => return None,
    };
    Some((column, length + 1))
}

fn with_columns<'a>(topic: Topic<&'a str>, text: &'a str) -> Parsed<'a> {
    /// Longer than any key.
    const KEY_BYTES: usize = 20;
    let mut parsed = (topic, TraceEvent::BLANK);
    let (bytes, mut column, mut start) = (text.as_bytes(), Column::Name, 0);
    for bar in memchr::memchr_iter(b'|', bytes) {
        if let Some((next, key)) = column_at(&bytes[bar + 1..bytes.len().min(bar + 1 + KEY_BYTES)])
        {
            fill(&mut parsed, column, &text[start..bar]);
            (column, start) = (next, bar + 1 + key);
        }
    }
    fill(&mut parsed, column, &text[start..]);
    parsed
}

fn fill<'a>((topic, event): &mut Parsed<'a>, column: Column, padded: &'a str) {
    let value = padded.trim_ascii();
    let words = |nothing: &[&str]| Some(value).filter(|it| !it.is_empty() && !nothing.contains(it));
    let number = |text| leading_number(text).unwrap_or(u32::MAX);
    match column {
        // An empty column follows the name.
        Column::Name if topic.happening == Happening::Deoptimised && padded.ends_with(' ') => {
            let name =
                value.strip_suffix('|').filter(|name| name.ends_with(' ') || name.len() > 40);
            topic.name = name.map(str::trim_ascii).or(words(&[]));
        }
        Column::Name => topic.name = words(&[]),
        Column::Tier => topic.tier = leading_number(value),
        Column::Time if value.ends_with("ms") => {
            let total = value.split('(').next().and_then(|it| it.trim_ascii().parse::<f64>().ok());
            event.duration = total.map_or(u32::MAX, |milliseconds| (milliseconds * 1e3) as u32);
        }
        Column::Nodes => event.nodes = value.split_once('/').map_or(u32::MAX, |it| number(it.1)),
        Column::CodeSize => event.code_size = number(value),
        Column::Compilation => event.compilation = number(value),
        Column::Date => event.time = microseconds_of(value).unwrap_or(i64::MAX),
        Column::Timestamp => event.time = value.parse::<i64>().map_or(i64::MAX, |it| it / 1000),
        // A hash of the source may follow.
        Column::Source => {
            topic.source = words(&["n/a"]).map(|it| match it.rsplit_once(' ') {
                Some((place, hash)) if hash.starts_with("0x") => place,
                _ => it,
            });
        }
        Column::Reason => topic.reason = words(&["null", "unknown"]),
        Column::Node => topic.node = leading_number(value),
        Column::Time | Column::Other => {}
    }
}

/// Of `2026-01-31T12:00:00.000`. chrono's own parser would take as long as the rest of the line.
fn microseconds_of(date: &str) -> Option<i64> {
    let part = |from, to| date.get(from..to)?.parse::<u32>().ok();
    let day = NaiveDate::from_ymd_opt(part(0, 4)? as i32, part(5, 7)?, part(8, 10)?)?;
    let milliseconds = part(20, 23).unwrap_or(0);
    let time = day.and_hms_milli_opt(part(11, 13)?, part(14, 16)?, part(17, 19)?, milliseconds)?;
    Some(time.and_utc().timestamp_micros())
}
