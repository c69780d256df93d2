//! The profile as a flame graph: an SVG picture with no script in it.

use std::io::{self, Write};

use seaglass_engine::printable;

use super::text::percent;
use super::tree::{Call, Profile};

const WIDTH: f64 = 1200.0;
const MARGIN: f64 = 10.0;
const HEADING: usize = 40;
const ROW: usize = 18;
/// Of a character of the 12-pixel type.
const ADVANCE: f64 = 7.3;
/// A narrower box could not be seen.
const LEAST_WIDTH: f64 = 0.2;
const INTERPRETED: &str = "#f4b26b";
const COMPILED: &str = "#8fd0c2";

pub(super) fn write(profile: &Profile, least_samples: u64, out: &mut dyn Write) -> io::Result<()> {
    let samples = profile.sample_count();
    let scale = (WIDTH - 2.0 * MARGIN) / samples.max(1) as f64;
    let least_samples = least_samples.max((LEAST_WIDTH / scale) as u64);
    let calls: Vec<_> = profile.preorder(least_samples).collect();
    let rows = calls.iter().map(|&(_, depth)| depth + 1).max().unwrap_or(0);
    let (height, period) = (HEADING + (rows + 1) * ROW, profile.period.as_millis());
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="monospace" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="{MARGIN}" y="22">{samples} samples, one each {period} ms</text>
<rect x="960" y="12" width="12" height="12" fill="{INTERPRETED}"/><text x="977" y="22">interpreted</text>
<rect x="1090" y="12" width="12" height="12" fill="{COMPILED}"/><text x="1107" y="22">compiled</text>"##
    )?;
    // Where the next box starts in each row.
    let mut next = vec![MARGIN; rows + 1];
    for (index, depth) in calls {
        let call = &profile.calls[index];
        let x = next[depth];
        (next[depth], next[depth + 1]) = (x + call.total.sum() as f64 * scale, x);
        draw(call, samples, scale, (x, HEADING + (rows - 1 - depth) * ROW), out)?;
    }
    writeln!(out, "</svg>")
}

/// A box is coloured from the left by the share of its samples in which it was interpreted.
fn draw(
    call: &Call,
    samples: u64,
    scale: f64,
    (x, y): (f64, usize),
    out: &mut dyn Write,
) -> io::Result<()> {
    let (total, name) = (call.total.sum(), printable(call.label.name()));
    let [width, interpreted] = [total, call.total.interpreted].map(|count| count as f64 * scale);
    let place = call.label.section().map(|at| format!(" ({at})")).unwrap_or_default();
    let title = format!(
        "{name}{}: {:.1}% in all, {:.1}% in itself, {:.0}% interpreted",
        printable(&place),
        percent(total, samples),
        percent(call.own.sum(), samples),
        percent(call.total.interpreted, total),
    );
    let shown: String = name.chars().take(((width - 4.0) / ADVANCE) as usize).collect();
    let rect = |width: f64, fill: &str| {
        format!(r##"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{ROW}" fill="{fill}"/>"##)
    };
    writeln!(
        out,
        r##"<g><title>{}</title>{}{}<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{ROW}" fill="none" stroke="#fff"/><text x="{:.1}" y="{}">{}</text></g>"##,
        as_xml(&title),
        rect(width, COMPILED),
        rect(interpreted, INTERPRETED),
        x + 3.0,
        y + 13,
        as_xml(&shown),
    )
}

fn as_xml(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write these two.
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
