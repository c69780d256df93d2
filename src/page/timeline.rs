//! Each function's life along the run, as a row of marks.

use maud::{Markup, html};
use seaglass_analysis::numbers::{duration, round_step};
use seaglass_analysis::run::{EventKind, Function};
use seaglass_analysis::timeline::{Mark, marks};

use super::function::Section;
use super::{Material, text};
use crate::terminal::counted;

const SPOTS: usize = 200;
const MOST_ROWS: usize = 30;
const MOST_MARKS: usize = 4000;
const MOST_CHARACTERS: usize = 160;
const MOST_TICKS: usize = 8;
const LEGEND: [(&str, &str); 6] = [
    ("queued", "queued"),
    ("tier1", "first tier"),
    ("tier2", "last tier"),
    ("deoptimised", "deoptimised"),
    ("invalidated", "invalidated"),
    ("failed", "failed"),
];

pub(super) fn section(
    material: &Material<'_>,
    sections: &[Section],
    left_out: &mut Vec<String>,
) -> Markup {
    let traced =
        material.rows.iter().enumerate().filter(|(_, row)| row.function.events().len() > 0);
    let (mut lives, mut count) = (Vec::new(), 0);
    for (position, row) in traced.clone().take(MOST_ROWS) {
        let mut marks = marks(&row.function, &(0.0..1.0), SPOTS);
        marks.retain(|mark| class_of(mark).is_some());
        count += marks.len();
        if count > MOST_MARKS {
            break;
        }
        lives.push((position, &row.function, marks));
    }
    let rest = traced.count() - lives.len();
    left_out.extend(
        (rest > 0).then(|| format!("the timelines of {}", counted(rest, "lesser function"))),
    );
    html! {
        section #timeline {
            h2 { "Timeline" }
            @if lives.is_empty() {
                p.weak { "This run has no trace, so it does not tell when code was compiled or lost." }
            } @else {
                .life.axis { span {} span.track { (axis(material.run.seconds())) } }
                @for (position, function, marks) in &lives {
                    .life {
                        @match sections.iter().any(|it| it.row == *position) {
                            true => a href={ "#f" (position) } { (text(function.label())) },
                            false => span { (text(function.label())) },
                        }
                        span.track { @for it in marks { (mark(function, it)) } }
                    }
                }
                p.legend { @for (class, name) in LEGEND { span { i.mark.(class) {} (name) } } }
            }
        }
    }
}

fn axis(seconds: Option<f64>) -> Markup {
    html! {
        @match seconds {
            Some(seconds) => @for tick in ticks(seconds) {
                span style=(left((tick / seconds) as f32)) { @if tick == 0.0 { "0" } @else { (duration(tick)) } }
            },
            None => "In order, since the trace has no clock",
        }
    }
}

fn mark(function: &Function, mark: &Mark) -> Markup {
    let words = function.event(mark.event).map(|event| {
        let about = if event.is_time_inferred() { "~" } else { "" };
        let time =
            event.seconds().map(|it| format!("{about}{}: ", duration(it))).unwrap_or_default();
        let more =
            if mark.count > 1 { format!(", and {} more", mark.count - 1) } else { String::new() };
        format!("{time}{}{more}", event.summary().chars().take(MOST_CHARACTERS).collect::<String>())
    });
    html! { i.mark.(class_of(mark).unwrap_or_default()) style=(left(mark.at)) title=[words.as_deref().map(text)] {} }
}

fn left(part: f32) -> String {
    format!("left:{:.1}%", 100.0 * part)
}

fn class_of(mark: &Mark) -> Option<&'static str> {
    Some(match mark.kind {
        EventKind::Queued => "queued",
        EventKind::Compiled if mark.tier == Some(1) => "tier1",
        EventKind::Compiled => "tier2",
        EventKind::Deoptimised => "deoptimised",
        EventKind::Invalidated => "invalidated",
        EventKind::Failed => "failed",
        _ => return None,
    })
}

/// Round times from 0 on, that lie within so many seconds.
fn ticks(seconds: f64) -> impl Iterator<Item = f64> {
    let step = round_step(seconds / MOST_TICKS as f64);
    (0..=MOST_TICKS).map(move |tick| tick as f64 * step).take_while(move |&tick| tick < seconds)
}
