//! A user who presses, clicks, drags and types at random.

use std::collections::BTreeSet;
use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use fastrand::Rng;

use crate::driver::{Driver, SCREEN, Widget};

pub(crate) const PANES: [&str; 13] = [
    "Phases",
    "Findings",
    "Inlining",
    "Notes",
    "History",
    "Sources",
    "Bytecode",
    "Size",
    "Two runs",
    "Problems",
    "Timeline",
    "Flame graph",
    "Events",
];
pub(crate) const REPORT_PANES: &[&str] = PANES.split_at(9).1;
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
const MOVES: [(usize, Move); 12] = [
    (40, Monkey::give_command),
    (6, |monkey| monkey.window.harness.key_press(Key::Escape)),
    (24, Monkey::click_a_widget),
    (10, Monkey::click_anywhere),
    (5, Monkey::drag),
    (4, Monkey::zoom),
    (5, Monkey::write),
    (1, Monkey::resize),
    (4, Monkey::open_a_pane),
    (3, Monkey::read_code),
    (2, Monkey::leave_a_note),
    (1, Monkey::start_afresh),
];

pub(crate) struct Monkey {
    pub(crate) window: Driver,
    random: Rng,
    /// As they were after the last frame.
    widgets: Vec<Widget>,
    pub(crate) commands: Vec<(String, Modifiers, Key)>,
    /// The commands and panes that it has yet to reach.
    pub(crate) unreached: BTreeSet<String>,
    other_run: String,
    /// The first word of each name that it has seen.
    pub(crate) seen: BTreeSet<String>,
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
    /// `other_run` is what it compares with.
    pub(crate) fn new(mut window: Driver, random: Rng, other_run: &Path) -> Self {
        let commands = commands_in_help(&mut window);
        let names = commands.iter().map(|(name, ..)| name.as_str()).chain(PANES);
        let unreached = names.map(str::to_owned).collect();
        let (other_run, seen) = (other_run.to_str().unwrap().to_owned(), BTreeSet::new());
        Self { window, random, widgets: Vec::new(), commands, unreached, other_run, seen }
    }

    pub(crate) fn act(&mut self) {
        self.widgets = self.window.widgets();
        let first_words = self.widgets.iter().filter_map(|widget| widget.name.split(' ').next());
        self.seen.extend(first_words.map(str::to_owned));
        for pane in self.widgets.iter().filter(|widget| widget.is_selected) {
            self.unreached.remove(&pane.name);
        }
        // Going on there would write a file.
        if self.sees("Export picture") {
            self.window.harness.key_press(Key::Escape);
        } else if self.sees("The whole run") {
            self.choose_for_a_bundle();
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

    /// Its ticks are tried, and no key but Escape, since Enter would write the file.
    fn choose_for_a_bundle(&mut self) {
        let is_choice = |widget: &&Widget| {
            ["The whole run", "Only th", "With "].iter().any(|name| widget.name.starts_with(name))
        };
        let choice = self.random.choice(Vec::from_iter(self.widgets.iter().filter(is_choice)));
        // A dialog that grows as its sources are found could move its button under the pointer.
        let is_still = !self.window.is_busy() && self.random.bool();
        match choice.map(|widget| widget.rect.center()).filter(|_| is_still) {
            Some(target) => self.click(target),
            None if self.random.u8(..3) == 0 => self.window.harness.key_press(Key::Escape),
            None => {}
        }
        self.window.settle();
    }

    /// Clicks a row of the listing or of the machine code, or else asks for those.
    fn read_code(&mut self) {
        let is_row = |widget: &&Widget| {
            ["Code", "Fold ", "Instruction ", "LIR"].iter().any(|it| widget.name.starts_with(it))
        };
        match self.random.choice(Vec::from_iter(self.widgets.iter().filter(is_row))) {
            Some(row) => self.click(row.rect.center()),
            None => self.window.harness.key_press_modifiers(Modifiers::SHIFT, Key::K),
        }
    }

    fn leave_a_note(&mut self) {
        let on = [Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND];
        self.window.harness.key_press_modifiers(self.random.choice(on).unwrap(), Key::B);
        self.window.harness.step();
        self.write();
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
