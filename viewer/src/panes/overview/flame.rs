//! The profile as a flame graph: who called whom, how much of the time that took, and in which tier.

use std::ops::Range;

use egui::{Color32, Ui};
use seaglass_analysis::run::{Function, Run, TimeBar};

use super::choice::Choice;
use super::tiers;
use crate::jobs::Shared;
use crate::state::Workspace;
use crate::theme;
use crate::widgets::{self, Flame, FlameBar};

const WHOLE: Range<f64> = 0.0..1.0;

#[derive(Default)]
pub(super) struct TimeFlame {
    /// The stretch of one run's profile that fills the width.
    zoomed: Option<(Shared<Run>, Range<f64>)>,
}

impl TimeFlame {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        shown: Option<&Choice>,
    ) -> Option<Choice> {
        let run = workspace.library.run();
        let Some(time) = run.time() else {
            widgets::hint(
                ui,
                "A flame graph needs the sampler's profile, which `seaglass record` keeps.",
            );
            return None;
        };
        widgets::footnote(ui, |ui| {
            widgets::hint(
                ui,
                "A bar has the colour of the tier in which it spent most of its own time. Double-click one to zoom.",
            )
        });
        self.zoomed.take_if(|(zoomed, _)| zoomed != run);
        let span = self.zoomed.as_ref().map_or(WHOLE, |(_, span)| span.clone());
        let rows = time.bars().iter().map(|bar| bar.depth + 2).max().unwrap_or(1);
        let mut chosen = None;
        Flame::show(ui, rows, span, |ui, room| {
            let whole = || FlameBar {
                label: "The whole run",
                amount: widgets::counted(time.samples() as usize, "sample"),
                name: "The whole run".to_owned(),
                fill: fill(ui, [0.0; 3]),
                is_chosen: false,
            };
            if room.bar(ui, usize::MAX, (0, &WHOLE), whole).is_some_and(|bar| bar.clicked()) {
                self.zoomed = None;
            }
            for (position, bar) in time.bars().iter().enumerate() {
                let (function, extent) =
                    (&run.functions()[bar.function], bar.start..bar.start + bar.width);
                let look = || FlameBar {
                    label: function.label(),
                    amount: widgets::percent(bar.width),
                    name: format!("Time in {}, {}", function.label(), widgets::percent(bar.width)),
                    fill: fill(ui, bar.own_by_tier),
                    is_chosen: shown.is_some_and(|shown| shown.is_of(function)),
                };
                let Some(response) = room.bar(ui, position, (bar.depth + 1, &extent), look) else {
                    continue;
                };
                let response = response.on_hover_ui_at_pointer(|ui| describe(ui, function, bar));
                if response.double_clicked() {
                    self.zoomed = Some((run.clone(), extent));
                } else if response.clicked() {
                    chosen = Some(Choice::new(function, None));
                }
            }
        });
        chosen
    }
}

fn fill(ui: &Ui, own_by_tier: [f64; 3]) -> Color32 {
    let colours = theme::colours(ui);
    let used = own_by_tier.into_iter().zip(tiers::colours(ui)).filter(|(share, _)| *share > 0.0);
    let most = used.max_by(|(left, _), (right, _)| left.total_cmp(right));
    colours.panel.lerp_to_gamma(most.map_or(colours.faint, |(_, colour)| colour), 0.32)
}

fn describe(ui: &mut Ui, function: &Function, bar: &TimeBar) {
    ui.strong(widgets::one_line(function.label()));
    ui.label(format!("{} of the run, with its callees", widgets::percent(bar.width)));
    if bar.own_by_tier.iter().any(|share| *share > 0.0) {
        ui.weak(format!("Itself: {}", tiers::in_words(bar.own_by_tier)));
    }
}
