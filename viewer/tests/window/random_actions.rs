//! Seeded random input, over real and damaged dumps: the window must neither panic nor freeze.
//!
//! A command or a pane that the run misses is then tried by itself. `SEAGLASS_SEED` and
//! `SEAGLASS_ACTIONS` choose another run, and `SEAGLASS_DUMPS` adds a folder.

use std::collections::BTreeSet;
use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use fastrand::Rng;

use crate::driver::{Driver, SCREEN, Widget};
use crate::{opening, orders, sample_at, sample_bytes, sample_folder};

const ACTIONS: u64 = 1_000;
const DAMAGED_COPIES: usize = 4;

const PANES: [&str; 12] = [
    "Phases",
    "Findings",
    "Inlining",
    "Notes",
    "History",
    "Sources",
    "Size",
    "Two runs",
    "Problems",
    "Timeline",
    "Flame graph",
    "Events",
];
const REPORT_PANES: &[&str] = PANES.split_at(8).1;
const TEXTS: &[&str] = &[
    "Load",
    "*",
    "0",
    "303",
    "is:guard",
    " and (",
    "class=[",
    "é\u{202e}😀\0語",
    "debug_id=12",
    "in:loop",
];

type Move = fn(&mut Monkey);

/// What the monkey does, and how often.
const MOVES: [(usize, Move); 10] = [
    (40, Monkey::give_command),
    (6, |monkey| monkey.window.harness.key_press(Key::Escape)),
    (24, Monkey::click_a_widget),
    (10, Monkey::click_anywhere),
    (5, Monkey::drag),
    (4, Monkey::zoom),
    (5, Monkey::write),
    (1, Monkey::resize),
    (4, Monkey::open_a_pane),
    (1, Monkey::start_afresh),
];

struct Monkey {
    window: Driver,
    random: Rng,
    /// As they were after the last frame.
    widgets: Vec<Widget>,
    commands: Vec<(String, Modifiers, Key)>,
    /// The commands and panes that it has yet to reach.
    unreached: BTreeSet<String>,
    other_run: String,
}

#[test]
fn random_actions_cause_no_panic_and_no_freeze() {
    let mut random = Rng::with_seed(number_from("SEAGLASS_SEED", 1));
    let damaged = tempfile::tempdir().unwrap();
    write_damaged_copies(damaged.path(), &mut random);
    let more = std::env::var_os("SEAGLASS_DUMPS").map_or_else(sample_folder, Into::into);
    let options = opening(damaged.path()).address(more.into());
    let logs = ["trace.log.gz", "deopt.log", "cpusampler.json"].map(|log| orders().join(log));
    let mut window = Driver::open(logs.into_iter().fold(options, |it, log| it.address(log.into())));
    let commands = commands_in_help(&mut window);
    let names = commands.iter().map(|(name, ..)| name.as_str()).chain(PANES);
    let unreached = names.map(str::to_owned).collect();
    let other_run = damaged.path().to_str().unwrap().to_owned();
    let mut monkey = Monkey { window, random, widgets: Vec::new(), commands, unreached, other_run };

    for _ in 0..number_from("SEAGLASS_ACTIONS", ACTIONS) {
        monkey.act();
    }
    monkey.window.settle();
    // How far it gets depends on timing.
    let Monkey { commands, unreached, .. } = monkey;
    assert!(unreached.len() < commands.len() / 2, "it was stuck, and missed {unreached:?}");
    for (_, modifiers, key) in commands.into_iter().filter(|(name, ..)| unreached.contains(name)) {
        sample_at("LoadField").press(modifiers, key);
    }
    for pane in PANES.into_iter().filter(|&pane| unreached.contains(pane)) {
        let mut window = match REPORT_PANES.contains(&pane) {
            true => Driver::at_first_screen(opening(orders())),
            false => sample_at("LoadField"),
        };
        let is_its_tab = |widget: &Widget| widget.name == pane;
        let tab = window.widgets().into_iter().find(is_its_tab).unwrap();
        window.click_at(tab.rect.center(), 1, Modifiers::NONE);
        window.settle();
        assert!(window.widgets().iter().any(|it| is_its_tab(it) && it.is_selected), "{pane}");
    }
}

fn number_from(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().unwrap())
}

fn write_damaged_copies(folder: &Path, random: &mut Rng) {
    let whole = sample_bytes();
    for copy in 0..DAMAGED_COPIES {
        let mut bytes = whole[..random.usize(whole.len() / 3..whole.len())].to_vec();
        for _ in 0..copy * 4 {
            let position = random.usize(..bytes.len());
            bytes[position] = random.u8(..);
        }
        std::fs::write(folder.join(format!("damaged-{copy}.bgv")), bytes).unwrap();
    }
}

/// Every command with its first key, so that a new one is tried as soon as it is there.
fn commands_in_help(window: &mut Driver) -> Vec<(String, Modifiers, Key)> {
    let before: BTreeSet<String> = window.widgets().into_iter().map(|it| it.name).collect();
    window.key(Key::F1);
    let rows = window.widgets().into_iter().map(|widget| widget.name);
    let rows = rows.filter(|name| !before.contains(name)).take_while(|name| name != "Mouse");
    let command_of = |row: String| {
        let (name, keys) = row.split_once(": ")?;
        let mut rest = keys.split(' ').next()?;
        let mut modifiers = Modifiers::NONE;
        for (prefix, modifier) in [("Ctrl+", Modifiers::COMMAND), ("Shift+", Modifiers::SHIFT)] {
            if let Some(after) = rest.strip_prefix(prefix) {
                (rest, modifiers) = (after, modifiers | modifier);
            }
        }
        let arrows = [("↑", "Up"), ("↓", "Down"), ("←", "Left"), ("→", "Right")];
        let key = arrows.iter().find(|(arrow, _)| *arrow == rest).map_or(rest, |(_, key)| key);
        Some((name.to_owned(), modifiers, Key::from_name(key).unwrap()))
    };
    let commands: Vec<_> = rows.filter_map(command_of).collect();
    window.key(Key::Escape);
    assert!(commands.len() > 40, "{commands:?}");
    commands
}

impl Monkey {
    fn act(&mut self) {
        self.widgets = self.window.widgets();
        for pane in self.widgets.iter().filter(|widget| widget.is_selected) {
            self.unreached.remove(&pane.name);
        }
        // Going on there would write a file.
        if self.sees("Export picture") {
            self.window.harness.key_press(Key::Escape);
        } else {
            let moves = MOVES.iter().flat_map(|&(weight, act)| std::iter::repeat_n(act, weight));
            self.random.choice(Vec::from_iter(moves)).unwrap()(self);
        }
        self.window.harness.step();
        // Mostly the next action comes while work is still running, as an impatient user's does.
        if self.random.u8(..25) == 0 {
            self.window.settle();
        }
    }

    fn sees(&self, name: &str) -> bool {
        self.widgets.iter().any(|widget| widget.name == name)
    }

    fn anywhere(&mut self) -> Pos2 {
        let screen = self.window.harness.ctx.content_rect().size();
        (vec2(self.random.f32(), self.random.f32()) * screen).to_pos2()
    }

    /// It counts as given only if a graph is open, and no dialog or field takes the key.
    fn give_command(&mut self) {
        let fresh = self.commands.iter().filter(|(name, ..)| self.unreached.contains(name));
        let choices = Vec::from_iter(self.commands.iter().chain(fresh));
        let (name, modifiers, key) = self.random.choice(choices).unwrap();
        let is_taken = self.sees("Close dialog") || self.window.harness.ctx.text_edit_focused();
        if (self.sees("Graph canvas") || self.sees("Unfold all")) && !is_taken {
            self.unreached.remove(name);
        }
        let key = if is_taken && self.random.bool() { Key::Escape } else { *key };
        self.window.harness.key_press_modifiers(*modifiers, key);
    }

    fn click_a_widget(&mut self) {
        let target = self.random.choice(&self.widgets).unwrap().rect.center();
        self.click(target);
    }

    fn click_anywhere(&mut self) {
        let target = self.anywhere();
        self.click(target);
    }

    fn open_a_pane(&mut self) {
        let tabs = self.widgets.iter().filter(|widget| PANES.contains(&widget.name.as_str()));
        if let Some(tab) = self.random.choice(Vec::from_iter(tabs)) {
            self.click(tab.rect.center());
        }
    }

    fn click(&mut self, target: Pos2) {
        // The second half of a double click there could export, or leave nothing to test.
        let is_avoided = |widget: &Widget| {
            ["Export", "Replace", "Close all dumps"]
                .iter()
                .any(|name| widget.name.starts_with(name))
                && widget.rect.expand(6.0).contains(target)
        };
        if !self.widgets.iter().any(is_avoided) {
            let held =
                [Modifiers::SHIFT, Modifiers::COMMAND].into_iter().nth(self.random.usize(..6));
            let times = if self.random.u8(..6) == 0 { 2 } else { 1 };
            self.window.click_at(target, times, held.unwrap_or_default());
        }
    }

    fn drag(&mut self) {
        let from = self.anywhere();
        let (button, to) = match self.random.bool() {
            true => (PointerButton::Primary, self.anywhere()),
            false => (PointerButton::Secondary, from),
        };
        self.window.drag(button, [from, to], Modifiers::NONE);
    }

    fn zoom(&mut self) {
        let pointer = self.anywhere();
        self.window.harness.hover_at(pointer);
        self.window.harness.event(Event::Zoom((self.random.f32() * 6.0 - 3.0).exp()));
    }

    fn write(&mut self) {
        let text = self.random.choice(TEXTS).unwrap().to_string();
        let text =
            if self.sees("Compare with another run") { self.other_run.clone() } else { text };
        let event = if self.random.bool() { Event::Text(text) } else { Event::Paste(text) };
        self.window.harness.event(event);
        if self.random.bool() {
            self.window.harness.key_press(Key::Enter);
        }
    }

    fn resize(&mut self) {
        const SMALLEST: Vec2 = vec2(300.0, 200.0);
        let size = SMALLEST + vec2(self.random.f32(), self.random.f32()) * SCREEN;
        self.window.harness.set_size(size);
    }

    /// Gets out of any corner: leaves the dialog, clears the filter, and opens a compilation.
    fn start_afresh(&mut self) {
        let harness = &mut self.window.harness;
        harness.set_size(SCREEN);
        harness.key_press(Key::Escape);
        self.window.settle();
        self.window.leave_report();
        self.window.harness.key_press_modifiers(Modifiers::COMMAND, Key::P);
        for key in [Key::Backspace, Key::Enter, Key::ArrowDown] {
            self.window.settle();
            self.window.harness.key_press(key);
        }
    }
}
