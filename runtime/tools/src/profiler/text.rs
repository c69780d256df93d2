//! The histogram and the call tree, laid out as GraalVM's are.

use std::cmp::Reverse;
use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_engine::printable;

use super::tree::{Counts, Label, Profile};

struct Row<'a> {
    label: &'a Label,
    depth: usize,
    total: Counts,
    own: Counts,
}

pub(super) fn histogram(
    profile: &Profile,
    hides_tiers: bool,
    least_samples: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut rows = FxHashMap::default();
    // A sample counts once for a function, however deeply that has recursed.
    let mut active = FxHashSet::default();
    let mut path: Vec<Option<&Label>> = Vec::new();
    for (index, depth) in profile.preorder(0) {
        for left in path.drain(depth..).flatten() {
            active.remove(&left.key());
        }
        let (call, none) = (&profile.calls[index], Counts::default());
        let label = &call.label;
        let row =
            rows.entry(label.key()).or_insert(Row { label, depth: 0, total: none, own: none });
        let is_outermost = active.insert(label.key());
        row.total += if is_outermost { call.total } else { none };
        row.own += call.own;
        path.push(is_outermost.then_some(label));
    }
    let mut rows: Vec<_> =
        rows.into_values().filter(|it| it.total.sum() >= least_samples).collect();
    rows.sort_by_key(|row| (Reverse((row.own.sum(), row.total.sum())), row.label.name()));
    table("Histogram", profile, &rows, hides_tiers, out)
}

pub(super) fn call_tree(
    profile: &Profile,
    hides_tiers: bool,
    least_samples: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let rows = profile.preorder(least_samples).map(|(index, depth)| {
        let call = &profile.calls[index];
        Row { label: &call.label, depth, total: call.total, own: call.own }
    });
    table("Call Tree", profile, &rows.collect::<Vec<_>>(), hides_tiers, out)
}

pub(super) fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn table(
    title: &str,
    profile: &Profile,
    rows: &[Row<'_>],
    hides_tiers: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (samples, period) = (profile.sample_count(), profile.period.as_secs_f64() * 1e3);
    let name = |row: &Row<'_>| " ".repeat(row.depth) + &printable(row.label.name());
    let width = rows.iter().map(|row| name(row).chars().count()).fold("Name".len(), usize::max);
    let tiers = if hides_tiers { "" } else { "|   T0   |   T2   " };
    let heading = format!(
        " {:width$} ||             Total Time    {tiers}||              Self Time    {tiers}|| Location             ",
        "Name"
    );
    let rule = "-".repeat(heading.len());
    let missed = match profile.missed {
        0 => String::new(),
        count => format!(" Missed {count} samples."),
    };
    writeln!(out, "{rule}")?;
    writeln!(out, "Sampling {title}. Recorded {samples} samples with period {period}ms.{missed}")?;
    writeln!(out, "  Self Time: Time spent on the top of the stack.")?;
    writeln!(out, "  Total Time: Time spent somewhere on the stack.")?;
    if !hides_tiers {
        writeln!(out, "  T0: Percent of time spent in interpreter.")?;
        writeln!(out, "  T2: Percent of time spent in compiled code, which has only this tier.")?;
    }
    writeln!(out, "{rule}\n{}\n{rule}", heading.trim_end())?;
    let columns = |counts: Counts| {
        let (time, share) = (counts.sum() as f64 * period, percent(counts.sum(), samples));
        let by_tier = [counts.interpreted, counts.compiled].into_iter().filter(|_| !hides_tiers);
        let by_tier = by_tier.map(|count| format!("| {:5.1}% ", percent(count, counts.sum())));
        format!(" {time:16.0}ms {share:5.1}% {}", by_tier.collect::<String>())
    };
    for row in rows {
        let (total, own) = (columns(row.total), columns(row.own));
        writeln!(out, " {:width$} ||{total}||{own}|| {}", name(row), location(row.label))?;
    }
    writeln!(out, "{rule}")
}

/// As in `sieve.sl~3-9:40-212`: the lines, and then the characters.
fn location(label: &Label) -> String {
    let Some(section) = label.section() else { return "n/a".to_owned() };
    let lines = match (section.line(), section.end().0) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    };
    let [start, end] =
        [section.span.start, section.span.end].map(|at| section.source.utf16_offset(at));
    format!("{}~{lines}:{start}-{}", printable(section.source.name()), end.saturating_sub(1))
}
