//! The profile as JSON, with GraalVM's keys.

use std::io::{self, Write};
use std::time::SystemTime;

use serde_json::{Value, json};

use super::tree::{Call, Counts, Profile};
use crate::inert_json;

/// The version of GraalVM's format.
const VERSION: &str = "0.5.0";

/// The tree nests as deeply as the calls did, so it is written call by call and never built.
pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let mut times = vec![Vec::new(); profile.calls.len()];
    let started = profile.started.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    for &(call, time) in profile.hits.iter().flatten() {
        times[call].push((started + time).as_millis() as u64);
    }
    let context = json!({
        "sample_count": profile.sample_count(),
        "period": profile.period.as_millis() as u64,
        "gathered_hit_times": profile.hits.is_some(),
    });
    open(json!({ "tool": "cpusampler", "version": VERSION }), "contexts", out)?;
    open(context, "profile", out)?;
    open(json!({ "thread": "main" }), "samples", out)?;
    let mut opened = 0;
    for (index, depth) in profile.preorder(0) {
        if opened > depth {
            write!(out, "{},", "]}".repeat(opened - depth))?;
        }
        open(entry(profile, &profile.calls[index], &times[index]), "children", out)?;
        opened = depth + 1;
    }
    writeln!(out, "{}", "]}".repeat(opened + 3))
}

/// Writes an object's members, and begins one more that is an array.
fn open(object: Value, array: &str, out: &mut dyn Write) -> io::Result<()> {
    let text = inert_json::to_string(&object);
    write!(out, "{},\"{array}\":[", &text[..text.len() - 1])
}

fn entry(profile: &Profile, call: &Call, times: &[u64]) -> Value {
    let place = call.label.section().map_or(json!({}), |section| {
        let (end_line, end_column) = section.end();
        let mut place = json!({
            "language": profile.language,
            "source_name": section.source.name(),
            "start_line": section.line(),
            "start_column": section.column(),
            "end_line": end_line,
            "end_column": end_column,
        });
        if let Some(path) = section.source.path() {
            place["path"] = path.to_string_lossy().into();
        }
        place
    });
    json!({
        "root_name": call.label.name(),
        "source_section": place,
        "hit_count": call.total.sum(),
        "self_hit_count": call.own.sum(),
        "tier_count": by_tier(call.total, call.total),
        "self_tier_count": by_tier(call.own, call.total),
        "self_hit_times": times,
    })
}

/// Up to the highest tier seen. As in dumps, the one compiler counts as Truffle's last tier.
fn by_tier(counts: Counts, total: Counts) -> Value {
    match total.compiled {
        0 => json!([counts.interpreted]),
        _ => json!([counts.interpreted, 0, counts.compiled]),
    }
}
