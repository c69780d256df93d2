//! Each function's life along the run: queued, compiled, deoptimised, invalidated, failed.

use std::ops::Range;

use egui::{Align2, Color32, Pos2, Rangef, Sense, Shape, Stroke, Ui, pos2, vec2};
use rustc_hash::FxHashMap;
use seaglass_analysis::numbers::round_step;
use seaglass_analysis::run::{EventKind, Function, Run};
use seaglass_analysis::timeline::{Mark, marks};

use super::choice::Choice;
use super::events;
use super::problems::Listing;
use crate::jobs::{Derived, Shared};
use crate::state::Workspace;
use crate::theme;
use crate::widgets::{self, Line, ROW_HEIGHT};

const NAME_WIDTH: f32 = 200.0;
const SHARE_WIDTH: f32 = 40.0;
/// Keeps the last mark clear of the scroll bar.
const END_MARGIN: f32 = 22.0;
const SPOTS: usize = 400;
const RADIUS: f32 = 3.5;
/// How near to a mark the pointer has to be.
const REACH: f32 = 9.0;
const LEAST_TICK_GAP: f32 = 70.0;
const SHORTEST_STRETCH: f32 = 1e-4;
const LEGEND: [(EventKind, Option<u32>, &str); 6] = [
    (EventKind::Queued, None, "queued"),
    (EventKind::Compiled, Some(1), "first tier"),
    (EventKind::Compiled, Some(2), "last tier"),
    (EventKind::Deoptimised, None, "deoptimised"),
    (EventKind::Invalidated, None, "invalidated"),
    (EventKind::Failed, None, "failed"),
];

/// By each function's label.
type Marks = FxHashMap<String, Vec<Mark>>;

#[derive(Default)]
pub(super) struct Timeline {
    /// The part of the run that fills the width, unless all of it does.
    zoomed: Option<Range<f32>>,
    /// Where a drag along the axis began.
    drag_start: Option<f32>,
    marks: Derived<(Shared<Run>, Range<f32>), Marks>,
}

impl Timeline {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        listing: &Listing,
        shown: Option<&Choice>,
    ) -> Option<Choice> {
        let run = workspace.library.run();
        if !run.has_trace() {
            widgets::hint(
                ui,
                "A timeline needs the engine's trace, which `seaglass record` keeps.",
            );
            return None;
        }
        let stretch = self.zoomed.clone().unwrap_or(0.0..1.0);
        self.marks.get(&workspace.jobs, (run.clone(), stretch.clone()), |(run, stretch), _| {
            run.functions()
                .iter()
                .map(|it| (it.label().to_owned(), marks(it, stretch, SPOTS)))
                .collect()
        });
        let room = ui.available_rect_before_wrap();
        let track = Rangef::new(
            room.left() + NAME_WIDTH + 2.0 * widgets::PADDING,
            room.right() - END_MARGIN,
        );
        widgets::footnote(ui, legend_ui);
        self.axis_ui(ui, track, &stretch, run.seconds());

        let all_marks = self.marks.latest()?;
        let functions: Vec<&Function> =
            listing.rows().map(|row| &row.function).filter(|it| it.events().len() > 0).collect();
        let position = functions.iter().position(|it| shown.is_some_and(|shown| shown.is_of(it)));
        let mut chosen = None;
        widgets::List::new("timeline", functions.len()).follow(position).show(ui, |ui, index| {
            let marks = all_marks.get(functions[index].label()).map_or(&[][..], Vec::as_slice);
            let clicked = row_ui(ui, functions[index], marks, track, position == Some(index));
            chosen = clicked.or(chosen.take());
        });
        chosen
    }

    fn axis_ui(&mut self, ui: &mut Ui, track: Rangef, stretch: &Range<f32>, seconds: Option<f64>) {
        let colours = theme::colours(ui);
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        ui.add_space(-ui.spacing().item_spacing.y);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Time axis"));
        let hint = if self.zoomed.is_some() {
            "Click the axis to see all"
        } else {
            "Drag along the axis to zoom"
        };
        Line::new(ui, rect.shrink2(vec2(widgets::PADDING, 0.0))).left(
            hint,
            theme::SMALL,
            colours.faint,
        );
        ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, colours.border));
        let label = |x: f32, align, text: String| {
            ui.painter().text(pos2(x, rect.center().y), align, text, theme::SMALL, colours.weak);
        };
        match seconds.map(|seconds| seconds as f32).filter(|seconds| *seconds > 0.0) {
            None => {
                label(track.min, Align2::LEFT_CENTER, "In order: the trace has no clock".into())
            }
            Some(seconds) => {
                let shown = Rangef::new(stretch.start * seconds, stretch.end * seconds);
                for (at, text) in ticks(shown, track.span() / LEAST_TICK_GAP) {
                    let x = egui::remap(at, shown, track);
                    ui.painter().vline(
                        x,
                        rect.bottom() - 4.0..=rect.bottom(),
                        (1.0, colours.faint),
                    );
                    label(x, Align2::CENTER_CENTER, text);
                }
            }
        }

        if response.drag_started() {
            self.drag_start = ui.input(|input| input.pointer.press_origin()).map(|at| at.x);
        }
        if let Some((from, to)) = self.drag_start.zip(response.interact_pointer_pos()) {
            let dragged = Rangef::new(from, to.x).as_positive().intersection(track);
            let band = egui::Rect::from_x_y_ranges(dragged, rect.y_range());
            ui.painter().rect_filled(band, 0, colours.accent.gamma_multiply(0.3));
            let [start, end] = [dragged.min, dragged.max]
                .map(|x| egui::remap(x, track, stretch.start..=stretch.end));
            if response.drag_stopped() && end - start > SHORTEST_STRETCH {
                self.zoomed = Some(start..end);
            }
        }
        self.drag_start.take_if(|_| !response.dragged());
        self.zoomed.take_if(|_| response.clicked());
    }
}

/// At most so many round numbers of seconds within a range.
fn ticks(range: Rangef, most: f32) -> Vec<(f32, String)> {
    let step = round_step((range.span() / most.max(1.0)).into()) as f32;
    let decimals = (-step.log10()).ceil().max(0.0) as usize;
    let all = (0..=most as usize).map(|count| ((range.min / step).ceil() + count as f32) * step);
    all.filter(|at| *at <= range.max).map(|at| (at, format!("{at:.decimals$} s"))).collect()
}

fn row_ui(
    ui: &mut Ui,
    function: &Function,
    marks: &[Mark],
    track: Rangef,
    is_shown: bool,
) -> Option<Choice> {
    let colours = theme::colours(ui);
    let (response, mut line) = widgets::row(ui, &format!("Life of {}", function.label()), is_shown);
    let mut name = line.left_column(NAME_WIDTH);
    let share = function.time().map(|time| widgets::percent(time.own)).unwrap_or_default();
    name.right_column(SHARE_WIDTH).right(&share, theme::SMALL, colours.weak);
    name.left(function.label(), theme::BODY, colours.text);

    let middle = response.rect.center().y;
    ui.painter().hline(track, middle, (0.5, colours.border));
    // What takes code away has the lower lane, so that the next compilation does not hide it.
    let centre = |mark: &Mark| {
        let is_loss = matches!(mark.kind, EventKind::Deoptimised | EventKind::Invalidated);
        pos2(egui::lerp(track, mark.at), middle + if is_loss { 4.0 } else { -3.0 })
    };
    for (kind, ..) in LEGEND {
        for mark in marks.iter().filter(|mark| mark.kind == kind) {
            ui.painter().add(symbol(kind, centre(mark), events::colour(ui, kind, mark.tier)));
        }
    }
    let pointer = response.hover_pos().or(response.interact_pointer_pos());
    let distance = |mark: &&Mark| pointer.map_or(f32::INFINITY, |at| at.distance(centre(mark)));
    let drawn = marks.iter().filter(|mark| LEGEND.iter().any(|(kind, ..)| *kind == mark.kind));
    let near = drawn.filter(|mark| distance(mark) < REACH);
    let nearest = near.min_by(|left, right| distance(left).total_cmp(&distance(right)));
    let event = nearest.and_then(|mark| function.event(mark.event));
    if let Some((mark, event)) = nearest.zip(event.as_ref()) {
        ui.painter().circle_stroke(centre(mark), RADIUS + 3.0, (1.0, colours.text));
        let more = (mark.count > 1).then(|| format!(" (and {} more here)", mark.count - 1));
        let text =
            format!("{}: {}{}", events::when(event), event.summary(), more.unwrap_or_default());
        response.clone().on_hover_text_at_pointer(widgets::paragraph(&text));
    }
    response.clicked().then(|| Choice::of_event(function, event))
}

/// Each kind has a shape of its own, so that colour is not needed to tell them apart.
fn symbol(kind: EventKind, centre: Pos2, colour: Color32) -> Shape {
    let at = |x: f32, y: f32| centre + vec2(x, y) * (RADIUS + 0.5);
    let filled = |corners| Shape::convex_polygon(corners, colour, Stroke::NONE);
    match kind {
        EventKind::Compiled => Shape::circle_filled(centre, RADIUS, colour),
        EventKind::Deoptimised => filled(vec![at(-1.0, -0.8), at(1.0, -0.8), at(0.0, 1.0)]),
        EventKind::Invalidated => {
            filled(vec![at(0.0, -1.0), at(1.0, 0.0), at(0.0, 1.0), at(-1.0, 0.0)])
        }
        EventKind::Failed => Shape::Vec(
            [1.0, -1.0]
                .map(|y| Shape::line_segment([at(-1.0, -y), at(1.0, y)], (2.0, colour)))
                .into(),
        ),
        _ => Shape::circle_stroke(centre, RADIUS - 1.0, (1.0, colour)),
    }
}

fn legend_ui(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let mut line = Line::new(ui, rect.shrink2(vec2(widgets::PADDING, 0.0)));
    for (kind, tier, name) in LEGEND {
        let centre = line.left_column(15.0).room().center();
        ui.painter().add(symbol(kind, centre, events::colour(ui, kind, tier)));
        line.left(name, theme::SMALL, theme::colours(ui).weak);
        line.indent(8.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_within_the_range() {
        let texts = |from, to| {
            ticks(Rangef::new(from, to), 5.0).into_iter().map(|(_, text)| text).collect::<Vec<_>>()
        };
        assert_eq!(texts(0.0, 17.0), ["0 s", "5 s", "10 s", "15 s"]);
        assert_eq!(texts(1.23, 1.95), ["1.4 s", "1.6 s", "1.8 s"]);
    }
}
